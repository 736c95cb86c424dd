#define _GNU_SOURCE
#include "fuzzers/triage/child.h"

#include "fuzzers/triage/stall.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

static void require(bool ok, const char *what) {
    if (!ok) {
        perror(what);
        _exit(2);
    }
}

void *map_shared(size_t size) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    require(memory != MAP_FAILED, "objfuzz: mmap");
    return memory;
}

Child child_start(unsigned cpu_seconds) {
    Child child = {.reply = memfd_create("reply", 0), .log = memfd_create("log", 0)};
    require(child.reply >= 0 && child.log >= 0, "objfuzz: memfd_create");
    int ends[2];
    require(pipe2(ends, O_CLOEXEC) == 0, "objfuzz: pipe");
    child.hang_up = ends[0];
    fflush(NULL);
    child.pid = fork();
    require(child.pid >= 0, "objfuzz: fork");
    close(ends[child.pid != 0]);
    if (child.pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(child.log, STDERR_FILENO);
        struct itimerval limit = {.it_value.tv_sec = cpu_seconds};
        setitimer(ITIMER_PROF, &limit, NULL);
    }
    return child;
}

void child_reply(const Child *child, const void *data, size_t size) {
    require(write(child->reply, data, size) == (ssize_t)size, "objfuzz: write");
}

void child_take_back_reply(const Child *child) {
    require(ftruncate(child->reply, 0) == 0 && lseek(child->reply, 0, SEEK_SET) == 0, "objfuzz: ftruncate");
}

static void read_whole(int file, Buffer *buffer) {
    size_t size = (size_t)lseek(file, 0, SEEK_END);
    buffer->size = 0;
    require(pread(file, buffer_reserve(buffer, size), size, 0) == (ssize_t)size, "objfuzz: read");
    buffer->size = size;
}

ChildEnd child_finish(const Child *child, bool may_stall, Buffer *reply, Buffer *log) {
    bool has_stalled = may_stall && child_stalls(child->pid, child->hang_up, child->log);
    if (has_stalled)
        kill(child->pid, SIGKILL);
    int status;
    while (waitpid(child->pid, &status, 0) != child->pid)
        require(errno == EINTR, "objfuzz: waitpid");
    read_whole(child->reply, reply);
    if (status != 0 && log)
        read_whole(child->log, log);
    close(child->reply);
    close(child->log);
    close(child->hang_up);
    if (status == 0)
        return CHILD_SUCCEEDED;
    if (has_stalled)
        return CHILD_STALLED;
    return WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF ? CHILD_OUT_OF_TIME : CHILD_DIED;
}
