#define _GNU_SOURCE
#include "fuzzers/triage/child.h"

#include "fuzzers/triage/stall.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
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

pid_t fork_with_line(int *line) {
    int ends[2];
    require(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0, "objfuzz: socketpair");
    fflush(NULL);
    pid_t pid = fork();
    require(pid >= 0, "objfuzz: fork");
    close(ends[pid != 0]);
    *line = ends[pid == 0];
    if (pid == 0)
        prctl(PR_SET_PDEATHSIG, SIGKILL);
    return pid;
}

/* If the other side is gone, the next wait says so. */
void send_byte(int line) {
    send(line, "", 1, MSG_NOSIGNAL);
}

bool await_byte(int line) {
    char byte;
    return TEMP_FAILURE_RETRY(read(line, &byte, 1)) == 1;
}

static void limit_time(double cpu_seconds) {
    long microseconds = (long)(cpu_seconds * 1e6);
    struct itimerval limit = {.it_value = {microseconds / 1000000, microseconds % 1000000}};
    setitimer(ITIMER_PROF, &limit, NULL);
}

Child child_start(double cpu_seconds) {
    Child child = {.reply = memfd_create("reply", 0), .log = memfd_create("log", 0)};
    require(child.reply >= 0 && child.log >= 0, "objfuzz: memfd_create");
    child.pid = fork_with_line(&child.line);
    if (child.pid == 0) {
        dup2(child.log, STDERR_FILENO);
        limit_time(cpu_seconds);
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

/* A request travels in the file of the reply. */
void child_request(const Child *child, const Buffer *request) {
    child_take_back_reply(child);
    child_reply(child, request->data, request->size);
    send_byte(child->line);
}

void child_await_request(const Child *child, Buffer *request, double cpu_seconds) {
    send_byte(child->line);
    if (!await_byte(child->line))
        _exit(0);
    read_whole(child->reply, request);
    child_take_back_reply(child);
    limit_time(cpu_seconds);
}

static int reap(const Child *child) {
    int status;
    require(TEMP_FAILURE_RETRY(waitpid(child->pid, &status, 0)) == child->pid, "objfuzz: waitpid");
    return status;
}

static void close_files(const Child *child) {
    close(child->reply);
    close(child->log);
    close(child->line);
}

void child_dismiss(const Child *child) {
    kill(child->pid, SIGKILL);
    reap(child);
    close_files(child);
}

ChildEnd child_finish(const Child *child, bool may_stall, Buffer *reply, Buffer *log) {
    bool has_stalled = may_stall && child_stalls(child->pid, child->line, child->log);
    if (has_stalled) {
        kill(child->pid, SIGKILL);
    } else if (await_byte(child->line)) {
        read_whole(child->reply, reply);
        return CHILD_WAITING;
    }
    int status = reap(child);
    read_whole(child->reply, reply);
    if (status != 0 && log)
        read_whole(child->log, log);
    close_files(child);
    if (status == 0)
        return CHILD_SUCCEEDED;
    if (has_stalled)
        return CHILD_STALLED;
    return WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF ? CHILD_OUT_OF_TIME : CHILD_DIED;
}
