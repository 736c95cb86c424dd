#define _GNU_SOURCE
#include "fuzzers/module/server/deaths.h"

#include "fuzzers/module/breed/tactics.h"
#include "fuzzers/module/server/allocator.h"
#include "fuzzers/module/server/clock.h"
#include "fuzzers/module/server/run.h"
#include "fuzzers/module/server/stacks.h"

#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

enum {
    TICK_MICROSECONDS = 10000,
    SIGNAL_STACK_SIZE = 128 << 10,
    CRASH_MICROSECONDS = 4000, /* what the next fork costs */
    SANITIZER_SLOWNESS = 20
};

static uintptr_t stack_start; /* 0 under a sanitizer */
static unsigned patience;     /* in microseconds */

static void *sanitizer_function(const char *name) {
    return dlsym(RTLD_DEFAULT, name);
}

bool has_sanitizer(void) {
    return sanitizer_function("__asan_init");
}

static void blame_crash(void) {
    deaths_rest();
    charge_target(CRASH_MICROSECONDS);
    if (run_phase % 2)
        blame_subject(CHECK_MEMORY, 1);
}

/* A program can ask for such memory, and then has itself to blame for touching it. */
static bool was_mapped_without_access(const siginfo_t *signal) {
    return signal->si_code == SEGV_ACCERR && !is_guarded(signal->si_addr) &&
           access(signal->si_addr, F_OK) != 0 && errno == EFAULT;
}

static void on_crash(int number, siginfo_t *signal, void *context) {
    bool is_out_of_memory = errno == ENOMEM;
    uintptr_t depth = stack_start - (uintptr_t)signal->si_addr;
    bool is_overflow = number == SIGSEGV && depth > SERVER_STACK_SIZE / 2 && depth < 2 * SERVER_STACK_SIZE;
    /* Rust, C++ and GMP abort on purpose when they get no memory. */
    if ((number == SIGABRT && is_out_of_memory) ||
        (number == SIGSEGV && !is_overflow && was_mapped_without_access(signal))) {
        blame_subject(CHECK_NONE, 3);
        _exit(1);
    }
    blame_crash();
    dprintf(STDERR_FILENO, "%s%s\n", sigdescr_np(number),
            is_overflow        ? " (stack-overflow)"
            : is_out_of_memory ? " (out of memory)"
                               : "");
    Stack stack;
    stack_capture(&stack);
    size_t first = 0;
    while (first < stack.count && !stack.frames[first].was_interrupted)
        first++;
    stack_print(&stack, first);
    raise(number); /* It is pending until this returns, and its action is the default by now. */
}

/* Real time says little on a loaded machine. So a run is stopped for its CPU time, or if it keeps sleeping.
 */
static void on_tick(int number) {
    static struct {
        uint32_t phase, sleeps;
        uint64_t started;
        long switches;
    } run;
    struct rusage usage;
    getrusage(RUSAGE_THREAD, &usage);
    if (run.phase != run_phase || run_phase % 2 == 0) {
        run.phase = run_phase;
        run.sleeps = 0;
        run.started = cpu_microseconds();
    } else {
        run.sleeps += usage.ru_nvcsw != run.switches;
    }
    run.switches = usage.ru_nvcsw;
    if (cpu_microseconds() - run.started < patience && run.sleeps * TICK_MICROSECONDS < patience)
        return;
    charge_target(patience);
    blame_subject(CHECK_NONE, 2);
    _exit(RUNNER_STALLED);
}

void deaths_prepare(void) {
    static char stack[SIGNAL_STACK_SIZE];
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_tick, .sa_flags = SA_RESTART | SA_ONSTACK}, NULL);
    stacks_prepare();
    if (has_sanitizer()) {
        void (*set_callback)(void (*)(void)) = sanitizer_function("__sanitizer_set_death_callback");
        set_callback(blame_crash);
        return;
    }
    stack_start = (uintptr_t)__builtin_frame_address(0);
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGABRT, SIGILL, SIGFPE, SIGTRAP};
    struct sigaction action = {.sa_sigaction = on_crash, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND};
    sigaddset(&action.sa_mask, SIGALRM);
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++)
        sigaction(fatal[i], &action, NULL);
}

void deaths_watch(unsigned milliseconds) {
    patience = milliseconds * 1000 * (stack_start ? 1 : SANITIZER_SLOWNESS);
    struct timeval tick = {.tv_usec = TICK_MICROSECONDS};
    setitimer(ITIMER_REAL, &(struct itimerval){tick, tick}, NULL);
}

void deaths_rest(void) {
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
}
