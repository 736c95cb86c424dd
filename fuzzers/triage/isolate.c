#include "fuzzers/triage/isolate.h"

#include "fuzzers/execute/counters.h"
#include "fuzzers/execute/scheduler.h"
#include "fuzzers/program/codec.h"
#include "fuzzers/triage/child.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* Of CPU time, so that a busy machine causes no false alarm. A bounded program takes milliseconds. */
#define PATIENT_SECONDS 5.0
#define PATIENT_SECONDS_OF_A_SCRIPT 10.0
#define HURRIED_SECONDS 0.25
#define HURRIED_SECONDS_OF_MORE 1.0 /* for threads, a script's bounds, or several runs */
#define SECONDS_FOR_FREE_RUNS 10.0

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

typedef struct Side {
    Executor *execute;
    unsigned free_runs;
    bool may_stall_on_one_thread;
    Child child; /* the pid is 0 unless it waits for another program */
} Side;

static Executor execute_on_shuffled_oracle;

/* A free-threaded CPython can deadlock with one thread. */
static Side runtime_side = {execute_on_runtime, FREE_RUNS_ON_RUNTIME, false},
            oracle_side = {execute_on_shuffled_oracle, FREE_RUNS_ON_ORACLE, true};
static bool in_a_hurry, has_reused_a_process;
static Buffer last_log, reply;
static uint8_t *kept_edges; /* shared with the children, or NULL */

static void dismiss(Side *side) {
    if (side->child.pid)
        child_dismiss(&side->child);
    side->child.pid = 0;
}

bool isolate_afresh(void) {
    bool was_needed = has_reused_a_process;
    has_reused_a_process = false;
    dismiss(&runtime_side);
    dismiss(&oracle_side);
    return was_needed;
}

void isolate_in_a_hurry(bool hurry) {
    in_a_hurry = hurry;
    isolate_afresh();
}

const char *isolated_log(void) {
    return buffer_string(&last_log);
}

const uint8_t *isolate_keep_edges(void) {
    start_runtime();
    if (!kept_edges)
        kept_edges = map_shared(edge_count() + 1);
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
        return end == CHILD_SUCCEEDED || end == CHILD_WAITING ? FAILURE_NONE : FAILURE_TIMEOUT;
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

/* A request is the options and then the program. What the options point to is older than the child. */
static void send_request(const Child *child, const Program *program, const RunOptions *options) {
    static Buffer request, encoded;
    program_encode(program, &encoded);
    request.size = 0;
    buffer_bytes(&request, options, sizeof *options);
    buffer_bytes(&request, encoded.data, encoded.size);
    child_request(child, &request);
    has_reused_a_process = true;
}

static void run_and_reply(Side *side, double seconds, const Program *program, const Resolution *resolution,
                          const RunOptions *options, Run *run) {
    double last_start = CLOCKS_PER_SEC * seconds * FREE_RUNS_PERCENT_OF_TIME / 100;
    if (kept_edges)
        memset(edge_counters(), 0, edge_count());
    do
        side->execute(program, resolution, options, run);
    while (run->ran_freely && !run->failure && --side->free_runs && (double)clock() < last_start);
    hand_over_edges();
    child_reply(&side->child, run, sizeof *run);
    child_reply(&side->child, run->trace.data, run->trace.size);
    child_reply(&side->child, run->checkpoints.data, run->checkpoints.size);
}

static void serve_requests(Side *side, double seconds, Run *run) {
    Program *program = program_new();
    for (Buffer request = {0}; !run->failure;) {
        RunOptions options;
        child_await_request(&side->child, &request, seconds);
        memcpy(&options, request.data, sizeof options);
        program_decode(program, (uint8_t *)request.data + sizeof options, request.size - sizeof options);
        run_and_reply(side, seconds, program, program_resolve(program), &options, run);
    }
}

static ChildEnd execute_in_child(Side *side, double seconds, const Program *program,
                                 const Resolution *resolution, RunOptions options, Run *run) {
    static uint32_t *running_site;
    options.running_site = running_site = running_site ? running_site : map_shared(sizeof *running_site);
    *running_site = 0;
    if (kept_edges)
        memset(kept_edges, 0, edge_count());
    bool has_threads = program->schedule->size;
    if (side->child.pid) {
        send_request(&side->child, program, &options);
    } else if ((side->child = child_start(seconds)).pid == 0) {
        run_and_reply(side, seconds, program, resolution, &options, run);
        if (in_a_hurry && !has_threads)
            serve_requests(side, seconds, run);
        _exit(0);
    }
    ChildEnd end =
        child_finish(&side->child, side->may_stall_on_one_thread || has_threads, &reply, &last_log);
    side->child.pid = end == CHILD_WAITING ? side->child.pid : 0;
    *run = (Run){.trace = run->trace, .checkpoints = run->checkpoints, .failure = failure_of(end)};
    run->trace.size = run->checkpoints.size = 0;
    if (!run->failure)
        unpack_reply(run);
    run->failure_site = run->failure ? *running_site : 0;
    return end;
}

static double first_limit(const Program *program, const RunOptions *options) {
    if (!in_a_hurry && strcmp(program->schedule->text, "free") == 0)
        return SECONDS_FOR_FREE_RUNS;
    return program->schedule->size || options->doublings ? HURRIED_SECONDS_OF_MORE : HURRIED_SECONDS;
}

static double patient_limit(const Program *program) {
    return program->from_script ? PATIENT_SECONDS_OF_A_SCRIPT : PATIENT_SECONDS;
}

/* A run is called a hang only when it has passed a short limit, and then a long one. */
static void execute_isolated(Side *side, const Program *program, const Resolution *resolution,
                             const RunOptions *options, Run *run) {
    double seconds = first_limit(program, options);
    if (execute_in_child(side, seconds, program, resolution, *options, run) == CHILD_OUT_OF_TIME &&
        !in_a_hurry)
        execute_in_child(side, fmax(seconds, patient_limit(program)), program, resolution, *options, run);
}

static void execute_on_isolated_runtime(const Program *program, const Resolution *resolution,
                                        const RunOptions *options, Run *run) {
    start_runtime();
    execute_isolated(&runtime_side, program, resolution, options, run);
}

static void execute_on_shuffled_oracle(const Program *program, const Resolution *resolution,
                                       const RunOptions *options, Run *run) {
    if (options->setting)
        shuffle_oracle_heap(options->setting);
    execute_on_oracle(program, resolution, options, run);
}

static void execute_on_isolated_oracle(const Program *program, const Resolution *resolution,
                                       const RunOptions *options, Run *run) {
    start_oracle();
    execute_isolated(&oracle_side, program, resolution, options, run);
}

/* If another setting kills the runtime, nothing is excused. */
static size_t count_excused_in_child(const Program *program, const Resolution *resolution,
                                     const RunOptions *options, const Run *run,
                                     const Differences *differences) {
    size_t count = 0;
    Child child = child_start(in_a_hurry ? HURRIED_SECONDS_OF_MORE : 2 * patient_limit(program));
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
