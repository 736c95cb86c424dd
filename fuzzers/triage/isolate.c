#include "fuzzers/triage/isolate.h"

#include "fuzzers/execute/counters.h"
#include "fuzzers/execute/scheduler.h"
#include "fuzzers/triage/child.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* Of CPU time, so that a busy machine causes no false alarm. A bounded program takes milliseconds. */
enum {
    PATIENT_SECONDS = 10,
    HURRIED_SECONDS = 1
};

/* A program whose threads run freely is run again and again. ThreadSanitizer needs the accesses only to be
 * unordered, while CPython must lose the race. */
enum {
    FREE_RUNS_ON_RUNTIME = 16,
    FREE_RUNS_ON_ORACLE = 4096,
    FREE_RUNS_PERCENT_OF_TIME = 40
};

enum {
    CONFIRMATIONS = 3
};

static bool in_a_hurry;
static Buffer last_log, reply;
static uint8_t *kept_edges; /* shared with the children, or NULL */

void isolate_in_a_hurry(bool hurry) {
    in_a_hurry = hurry;
}

const char *isolated_log(void) {
    return buffer_string(&last_log);
}

const uint8_t *isolate_keep_edges(void) {
    start_runtime();
    if (!kept_edges) {
        kept_edges = map_shared(edge_count() + 1);
        memset(edge_counters(), 0, edge_count());
    }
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

static Failure failure_of(ChildEnd end) {
    if (end != CHILD_DIED)
        return end == CHILD_SUCCEEDED ? FAILURE_NONE : FAILURE_TIMEOUT;
    return strstr(isolated_log(), "ThreadSanitizer: data race") ? FAILURE_RACE
           : strstr(isolated_log(), SCHEDULER_DEADLOCK)         ? FAILURE_INVARIANT
                                                                : FAILURE_CRASH;
}

/* The reply is a Run, then its trace, then its checkpoints. */
static void unpack_reply(Run *run) {
    Run received;
    memcpy(&received, reply.data, sizeof received);
    const char *trace = reply.data + sizeof received;
    buffer_bytes(&run->trace, trace, received.trace.size);
    buffer_bytes(&run->checkpoints, trace + received.trace.size, received.checkpoints.size);
    received.trace = run->trace;
    received.checkpoints = run->checkpoints;
    *run = received;
}

typedef struct Side {
    Executor *execute;
    unsigned free_runs;
    bool may_stall_on_one_thread;
} Side;

static ChildEnd execute_in_child(Side side, unsigned seconds, const Program *program,
                                 const Resolution *resolution, const RunOptions *options, Run *run) {
    static uint32_t *running_site;
    if (!running_site)
        running_site = map_shared(sizeof *running_site);
    *running_site = 0;
    if (kept_edges)
        memset(kept_edges, 0, edge_count());
    Child child = child_start(seconds);
    if (child.pid == 0) {
        RunOptions watched = *options;
        watched.running_site = running_site;
        clock_t last_start = CLOCKS_PER_SEC / 100 * FREE_RUNS_PERCENT_OF_TIME * seconds;
        do
            side.execute(program, resolution, &watched, run);
        while (run->ran_freely && !run->failure && --side.free_runs && clock() < last_start);
        hand_over_edges();
        child_reply(&child, run, sizeof *run);
        child_reply(&child, run->trace.data, run->trace.size);
        child_reply(&child, run->checkpoints.data, run->checkpoints.size);
        _exit(0);
    }
    bool may_stall = side.may_stall_on_one_thread || program->schedule->size;
    ChildEnd end = child_finish(&child, may_stall, &reply, &last_log);
    *run = (Run){.trace = run->trace, .checkpoints = run->checkpoints, .failure = failure_of(end)};
    run->trace.size = run->checkpoints.size = 0;
    if (end == CHILD_SUCCEEDED)
        unpack_reply(run);
    run->failure_site = run->failure ? *running_site : 0;
    return end;
}

/* A run is called a hang only when it has passed a short limit, and then a long one. */
static void execute_isolated(Side side, const Program *program, const Resolution *resolution,
                             const RunOptions *options, Run *run) {
    bool needs_all_time = !in_a_hurry && strcmp(program->schedule->text, "free") == 0;
    unsigned seconds = needs_all_time ? PATIENT_SECONDS : HURRIED_SECONDS;
    if (execute_in_child(side, seconds, program, resolution, options, run) == CHILD_OUT_OF_TIME &&
        !in_a_hurry)
        execute_in_child(side, PATIENT_SECONDS, program, resolution, options, run);
}

static void execute_on_isolated_runtime(const Program *program, const Resolution *resolution,
                                        const RunOptions *options, Run *run) {
    start_runtime();
    execute_isolated((Side){execute_on_runtime, FREE_RUNS_ON_RUNTIME, false}, program, resolution, options,
                     run);
}

static void execute_on_shuffled_oracle(const Program *program, const Resolution *resolution,
                                       const RunOptions *options, Run *run) {
    if (options->setting)
        shuffle_oracle_heap(options->setting);
    execute_on_oracle(program, resolution, options, run);
}

/* A free-threaded CPython can deadlock with one thread. */
static void execute_on_isolated_oracle(const Program *program, const Resolution *resolution,
                                       const RunOptions *options, Run *run) {
    start_oracle();
    execute_isolated((Side){execute_on_shuffled_oracle, FREE_RUNS_ON_ORACLE, true}, program, resolution,
                     options, run);
}

/* If another setting kills the runtime, nothing is excused. */
static size_t count_excused_in_child(const Program *program, const Resolution *resolution,
                                     const RunOptions *options, const Run *run,
                                     const Differences *differences) {
    size_t count = 0;
    Child child = child_start(in_a_hurry ? HURRIED_SECONDS : PATIENT_SECONDS);
    if (child.pid == 0) {
        count = count_excused(program, resolution, options, run, differences);
        child_reply(&child, &count, sizeof count);
        _exit(0);
    }
    if (child_finish(&child, program->schedule->size != 0, &reply, NULL) == CHILD_SUCCEEDED)
        memcpy(&count, reply.data, sizeof count);
    return count;
}

Sides isolated_sides(bool with_oracle) {
    return (Sides){.runtime = execute_on_isolated_runtime,
                   .oracle = with_oracle ? execute_on_isolated_oracle : NULL,
                   .count_excused = count_excused_in_child,
                   .confirmations = CONFIRMATIONS,
                   .other_version = getenv("OBJFUZZ_OTHER_VERSION") != NULL};
}
