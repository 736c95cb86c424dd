/* Landlock keeps writes inside the scratch folder. A list of allowed system calls does the rest, since root
 * has too many ways to do harm for a list of forbidden ones. */
#define _GNU_SOURCE
#include "fuzzers/module/confine.h"

#include "fuzzers/program/tree.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/landlock.h>
#include <sched.h>
#include <seccomp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    LARGEST_FILE = 128 << 20,
    ACCESS_TRUNCATE = 1 << 14, /* newer than some systems' headers */
    FIRST_LANDLOCK_WITH_TRUNCATE = 3
};

/* Landlock judges those of them that take a path. A name that this machine lacks is passed over. */
static const char harmless_calls[] =
    "read readv pread64 preadv write writev pwrite64 pwritev lseek close close_range dup dup2 dup3 pipe "
    "pipe2 "
    "stat fstat lstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat "
    "getdents64 "
    "getcwd chdir fchdir umask mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 ftruncate fsync "
    "fdatasync fadvise64 memfd_create eventfd2 "
    "brk mmap munmap mremap mprotect madvise msync mincore membarrier get_mempolicy "
    "rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend sigaltstack restart_syscall "
    "setitimer getitimer alarm nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times "
    "poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait futex sched_yield "
    "sched_getaffinity getcpu getpid getppid gettid getuid geteuid getgid getegid getgroups getpgrp "
    "getrusage "
    "getrlimit getrandom uname sysinfo arch_prctl prctl seccomp set_tid_address set_robust_list rseq "
    "clone fork vfork wait4 tgkill exit exit_group";

static void require(bool done, const char *step) {
    if (!done) {
        fprintf(stderr, "objfuzz: cannot confine the fuzzed calls, so none will run: %s: %s\n", step,
                strerror(errno));
        _exit(CONFINEMENT_FAILED);
    }
}

static void require_of_seccomp(int status) {
    errno = -status;
    require(status == 0, "seccomp");
}

static void allow_beneath(int rules, const char *path, uint64_t access) {
    struct landlock_path_beneath_attr rule = {access, open(path, O_PATH | O_CLOEXEC)};
    require(rule.parent_fd >= 0, path);
    require(syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &rule, 0) == 0, "Landlock");
    close(rule.parent_fd);
}

static void restrict_files(void) {
    long version = syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
    require(version > 0, "the kernel offers no Landlock");
    uint64_t writing =
        LANDLOCK_ACCESS_FS_WRITE_FILE | (version >= FIRST_LANDLOCK_WITH_TRUNCATE ? ACCESS_TRUNCATE : 0);
    uint64_t in_scratch = writing | LANDLOCK_ACCESS_FS_REMOVE_DIR | LANDLOCK_ACCESS_FS_REMOVE_FILE |
                          LANDLOCK_ACCESS_FS_MAKE_DIR | LANDLOCK_ACCESS_FS_MAKE_REG;
    uint64_t nowhere = LANDLOCK_ACCESS_FS_MAKE_CHAR | LANDLOCK_ACCESS_FS_MAKE_BLOCK |
                       LANDLOCK_ACCESS_FS_MAKE_SOCK | LANDLOCK_ACCESS_FS_MAKE_FIFO |
                       LANDLOCK_ACCESS_FS_MAKE_SYM;
    struct landlock_ruleset_attr handled = {.handled_access_fs = in_scratch | nowhere};
    int rules = (int)syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
    require(rules >= 0, "Landlock");
    allow_beneath(rules, ".", in_scratch);
    allow_beneath(rules, "/dev/null", writing);
    require(syscall(SYS_landlock_restrict_self, rules, 0) == 0, "Landlock");
    close(rules);
}

static void allow_if(scmp_filter_ctx filter, int call, struct scmp_arg_cmp condition) {
    require_of_seccomp(seccomp_rule_add(filter, SCMP_ACT_ALLOW, call, 1, condition));
}

/* An old Landlock lets a file that is opened for reading be truncated. */
static void allow_opening(scmp_filter_ctx filter, int call, unsigned flags_position) {
    allow_if(filter, call, SCMP_CMP(flags_position, SCMP_CMP_MASKED_EQ, O_TRUNC, 0));
    allow_if(filter, call, SCMP_CMP(flags_position, SCMP_CMP_MASKED_EQ, O_ACCMODE, O_WRONLY));
    allow_if(filter, call, SCMP_CMP(flags_position, SCMP_CMP_MASKED_EQ, O_ACCMODE, O_RDWR));
}

static void load(scmp_filter_ctx filter) {
    require_of_seccomp(seccomp_load(filter));
    seccomp_release(filter);
}

static void restrict_calls(const char *program) {
    static const int controls[] = {FIOCLEX, FIONCLEX, FIONBIO, FIONREAD, TCGETS, TIOCGWINSZ};
    static const int commands[] = {F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD,
                                   F_GETFL, F_SETFL,         F_GETLK, F_SETLK};
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ERRNO(EPERM));
    require(filter, "seccomp");
    char names[sizeof harmless_calls], *rest = memcpy(names, harmless_calls, sizeof names);
    for (const char *name; (name = strsep(&rest, " "));) {
        int call = seccomp_syscall_resolve_name(name);
        if (call >= 0)
            require_of_seccomp(seccomp_rule_add(filter, SCMP_ACT_ALLOW, call, 0));
    }
    allow_opening(filter, SCMP_SYS(open), 1);
    allow_opening(filter, SCMP_SYS(openat), 2);
    for (size_t i = 0; i < COUNT_OF(controls); i++)
        allow_if(filter, SCMP_SYS(ioctl), SCMP_A1(SCMP_CMP_EQ, controls[i]));
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        allow_if(filter, SCMP_SYS(fcntl), SCMP_A1(SCMP_CMP_EQ, commands[i]));
    allow_if(filter, SCMP_SYS(prlimit64), SCMP_A0(SCMP_CMP_EQ, 0));
    /* Only the string at this address may be executed, and the address is gone once it has been. */
    allow_if(filter, SCMP_SYS(execve), SCMP_A0(SCMP_CMP_EQ, (uintptr_t)program));
    /* A filter cannot read its flags. With this error, the C library uses clone instead. */
    require_of_seccomp(seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(clone3), 0));
    load(filter);
}

void confine_alone(void) {
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    require(filter, "seccomp");
    uint32_t refuse = SCMP_ACT_ERRNO(EPERM);
    require_of_seccomp(seccomp_rule_add(filter, refuse, SCMP_SYS(fork), 0));
    require_of_seccomp(seccomp_rule_add(filter, refuse, SCMP_SYS(vfork), 0));
    require_of_seccomp(
        seccomp_rule_add(filter, refuse, SCMP_SYS(clone), 1, SCMP_A0(SCMP_CMP_MASKED_EQ, CLONE_THREAD, 0)));
    require_of_seccomp(seccomp_rule_add(filter, refuse, SCMP_SYS(tgkill), 1, SCMP_A0(SCMP_CMP_NE, getpid())));
    load(filter);
}

void confine_and_execute(const char *scratch, char *const *argv, bool may_fork) {
    require(chdir(scratch) == 0 && setenv("TMPDIR", scratch, 1) == 0, scratch);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){LARGEST_FILE, LARGEST_FILE});
    require(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0, "prctl");
    restrict_files();
    restrict_calls(argv[0]);
    if (!may_fork)
        confine_alone();
    execv(argv[0], argv);
    fprintf(stderr, "objfuzz: cannot run %s: %s\n", argv[0], strerror(errno));
    _exit(CONFINEMENT_FAILED);
}
