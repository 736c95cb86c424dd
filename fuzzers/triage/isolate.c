#define _GNU_SOURCE
#include "fuzzers/triage/isolate.h"

#include "fuzzers/execute/counters.h"
#include "fuzzers/execute/scheduler.h"
#include "fuzzers/triage/stall.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* Of CPU time, so that a busy machine causes no false alarm. A bounded program takes milliseconds. */
enum {
    PATIENT_SECONDS = 10,
    HURRIED_SECONDS = 1
};

enum {
    /* Threads that run freely use no CPU time when they deadlock, so they also get this much real time for
     * each second of it. */
    REAL_SECONDS_PER_SECOND = 10,
    /* Such a program is run again and again. ThreadSanitizer needs the accesses only to be unordered, while
     * CPython must lose the race. */
    FREE_RUNS_ON_RUNTIME = 16,
    FREE_RUNS_ON_ORACLE = 4096,
    FREE_RUNS_PERCENT_OF_TIME = 40
};

static bool in_a_hurry;
static Buffer last_log;
static uint8_t *kept_edges; /* shared with the children, or NULL */

/* A child writes its reply and its standard error to files in memory, which cannot fill up as pipes do. */
typedef struct Child {
    pid_t pid; /* 0 in the child */
    int reply, log;
    int hang_up; /* a pipe that only the child can write to */
} Child;

void isolate_in_a_hurry(bool hurry) {
    in_a_hurry = hurry;
}

const char *isolated_log(void) {
    return buffer_string(&last_log);
}

const uint8_t *isolated_edge_counters(void) {
    return kept_edges;
}

static void hand_over_edges(void) {
    if (kept_edges)
        memcpy(kept_edges, edge_counters(), edge_count());
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the sanitizers call these before they report. */
void __asan_on_error(void);
void __ubsan_on_report(void);

void __asan_on_error(void) {
    hand_over_edges();
    if (in_a_hurry)
        _exit(EXIT_FAILURE);
}

void __ubsan_on_report(void) {
    __asan_on_error();
}
/* NOLINTEND(bugprone-reserved-identifier) */

static void require(bool ok, const char *what) {
    if (!ok) {
        perror(what);
        _exit(2);
    }
}

static void *map_shared(size_t size) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    require(memory != MAP_FAILED, "objfuzz: mmap");
    return memory;
}

void isolate_keep_edges(void) {
    start_runtime();
    if (!kept_edges && edge_count()) {
        kept_edges = map_shared(edge_count());
        memset(edge_counters(), 0, edge_count());
    }
}

static unsigned seconds_allowed(void) {
    return in_a_hurry ? HURRIED_SECONDS : PATIENT_SECONDS;
}

static Child start_child(void) {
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
        struct itimerval limit = {.it_value.tv_sec = seconds_allowed()};
        setitimer(ITIMER_PROF, &limit, NULL);
    }
    return child;
}

static void send_reply(Child child, const void *data, size_t size) {
    require(write(child.reply, data, size) == (ssize_t)size, "objfuzz: write");
}

static void receive(int file, Buffer *buffer, size_t size) {
    buffer->size = 0;
    require(read(file, buffer_reserve(buffer, size), size) == (ssize_t)size, "objfuzz: read");
    buffer->size = size;
}

static Failure cause_of_death(int status) {
    if (WIFSIGNALED(status) && (WTERMSIG(status) == SIGPROF || WTERMSIG(status) == SIGALRM))
        return FAILURE_TIMEOUT;
    return strstr(isolated_log(), "ThreadSanitizer: data race") ? FAILURE_RACE
           : strstr(isolated_log(), SCHEDULER_DEADLOCK)         ? FAILURE_INVARIANT
                                                                : FAILURE_CRASH;
}

/* Leaves the reply ready to be read. */
static Failure wait_for(Child child) {
    int status;
    require(waitpid(child.pid, &status, 0) == child.pid, "objfuzz: waitpid");
    lseek(child.reply, 0, SEEK_SET);
    if (status != 0) {
        size_t size = (size_t)lseek(child.log, 0, SEEK_END);
        lseek(child.log, 0, SEEK_SET);
        receive(child.log, &last_log, size);
    }
    close(child.log);
    close(child.hang_up);
    return status == 0 ? FAILURE_NONE : cause_of_death(status);
}

static bool has_time_for_another_run(void) {
    return clock() < CLOCKS_PER_SEC / 100 * FREE_RUNS_PERCENT_OF_TIME * seconds_allowed();
}

static void execute_in_child(Executor *executor, unsigned free_runs, const Program *program,
                             const Resolution *resolution, const RunOptions *options, Run *run) {
    static uint32_t *running_site;
    if (!running_site)
        running_site = map_shared(sizeof *running_site);
    *running_site = 0;
    Child child = start_child();
    if (child.pid == 0) {
        RunOptions watched = *options;
        watched.running_site = running_site;
        do {
            alarm(program->schedule->size ? seconds_allowed() * REAL_SECONDS_PER_SECOND : 0);
            executor(program, resolution, &watched, run);
        } while (run->ran_freely && !run->failure && --free_runs && has_time_for_another_run());
        hand_over_edges();
        send_reply(child, run, sizeof *run);
        send_reply(child, run->trace.data, run->trace.size);
        send_reply(child, run->checkpoints.data, run->checkpoints.size);
        _exit(0);
    }
    /* A free-threaded CPython can deadlock with one thread. The runtime reports a scheduled deadlock itself.
     */
    if (executor != execute_on_runtime && child_stalls(child.pid, child.hang_up, child.log))
        kill(child.pid, SIGALRM);
    Run reply = {.failure = wait_for(child)};
    if (!reply.failure)
        require(read(child.reply, &reply, sizeof reply) == sizeof reply, "objfuzz: read");
    receive(child.reply, &run->trace, reply.trace.size);
    receive(child.reply, &run->checkpoints, reply.checkpoints.size);
    close(child.reply);
    reply.failure_site = reply.failure ? *running_site : 0;
    reply.trace = run->trace;
    reply.checkpoints = run->checkpoints;
    *run = reply;
}

void execute_on_isolated_runtime(const Program *program, const Resolution *resolution,
                                 const RunOptions *options, Run *run) {
    start_runtime();
    execute_in_child(execute_on_runtime, FREE_RUNS_ON_RUNTIME, program, resolution, options, run);
}

static void execute_on_shuffled_oracle(const Program *program, const Resolution *resolution,
                                       const RunOptions *options, Run *run) {
    if (options->setting)
        shuffle_oracle_heap(options->setting);
    execute_on_oracle(program, resolution, options, run);
}

void execute_on_isolated_oracle(const Program *program, const Resolution *resolution,
                                const RunOptions *options, Run *run) {
    start_oracle();
    execute_in_child(execute_on_shuffled_oracle, FREE_RUNS_ON_ORACLE, program, resolution, options, run);
}

/* If another setting kills the runtime, nothing is excused. */
size_t isolated_stable_trace_size(const Program *program, const Resolution *resolution,
                                  const RunOptions *options, const Run *run, size_t needed) {
    size_t size = SIZE_MAX;
    Child child = start_child();
    if (child.pid == 0) {
        size = stable_trace_size(program, resolution, options, run, needed);
        send_reply(child, &size, sizeof size);
        _exit(0);
    }
    if (!wait_for(child))
        require(read(child.reply, &size, sizeof size) == sizeof size, "objfuzz: read");
    close(child.reply);
    return size;
}
