#include "fuzzers/targets/worker.h"

#include "fuzzers/compare/diagnosis.h"
#include "fuzzers/execute/counters.h"
#include "fuzzers/program/codec.h"
#include "fuzzers/targets/statistics.h"
#include "fuzzers/targets/steering.h"
#include "fuzzers/targets/target.h"
#include "fuzzers/triage/plant.h"
#include "fuzzers/triage/sampler.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

enum {
    MOST_GROWTH_MB = 512,
    MOST_MEMORY_MB = 2048,
    /* A tick is a quarter of a CPU-second. Each hang halves the limit, since more are likely to follow. */
    MICROSECONDS_A_TICK = 250000,
    TICKS_TO_HANG = 20,
    MOST_HALVINGS = 2
};

extern bool sanitizer_has_reported; /* in sanitizers.c */

static Program *program;
static RunOptions options;
static Sides sides;
static Verdict verdict;
static Diagnosis diagnosis;
static const char *threads_mode;
static bool is_replaying;
static volatile sig_atomic_t is_running, ticks_running, has_hung;

/* NOLINTBEGIN(bugprone-reserved-identifier): ASan calls this before it reports. */
void __asan_on_error(void);

void __asan_on_error(void) {
    statistics_save();
}
/* NOLINTEND(bugprone-reserved-identifier) */

/* Another version shows one change at dozens of ops, and with no site the op is a guess. */
static const char *quick_key(void) {
    return buffer_string(diagnosis.site && !sides.other_version ? &diagnosis.signature : &diagnosis.symptom);
}

/* A frequent difference that would only be counted is not worth dozens of further runs. */
static size_t count_excused_if_due(const Program *checked, const Resolution *resolution,
                                   const RunOptions *run_options, const Run *run,
                                   const Differences *differences) {
    Verdict presumed = verdict;
    presumed.kind = FINDING_MISMATCH;
    diagnose(checked, &presumed, &diagnosis);
    if (!sampler_is_due(quick_key()))
        return 0;
    /* The program keeps its coverage, which these runs are no part of. */
    static Buffer counters;
    counters.size = 0;
    buffer_bytes(&counters, edge_counters(), edge_count());
    size_t count = count_excused(checked, resolution, run_options, run, differences);
    memcpy(edge_counters(), counters.data, counters.size);
    return count;
}

static long peak_megabytes(void) {
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss >> 10;
}

static void abort_if_over_a_limit(int number) {
    if (!is_running)
        return;
    unsigned hangs = steering_hang_count();
    has_hung = ++ticks_running > TICKS_TO_HANG >> (hangs < MOST_HALVINGS ? hangs : MOST_HALVINGS);
    if (has_hung)
        steering_note_hang();
    if (has_hung || peak_megabytes() > MOST_MEMORY_MB) {
        const char *complaint = has_hung ? WORKER_TIMEOUT : "objfuzz: out-of-memory\n";
        (void)!write(STDERR_FILENO, complaint, strlen(complaint));
        abort();
    }
}

void worker_watch_for_hangs(void) {
    sigaction(SIGPROF, &(struct sigaction){.sa_handler = abort_if_over_a_limit, .sa_flags = SA_RESTART},
              NULL);
    struct timeval period = {.tv_usec = MICROSECONDS_A_TICK};
    setitimer(ITIMER_PROF, &(struct itimerval){.it_interval = period, .it_value = period}, NULL);
}

bool worker_has_hung(void) {
    return has_hung;
}

void worker_start(uint8_t *features) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sampler_start();
    steering_start();
    sides = fuzz_target.sides;
    sides.other_version = getenv("OBJFUZZ_OTHER_VERSION") != NULL;
    sides.count_excused = count_excused_if_due;
    if (sides.other_version) {
        sides.confirmations = 0;
        sampler_ration(getenv("OBJFUZZ_STATE"), getenv("OBJFUZZ_INBOX"));
    }
    threads_mode = getenv("OBJFUZZ_THREADS");
    is_replaying = getenv("OBJFUZZ_REDUNDANT") != NULL;
    program = program_new();
    options = default_run_options(sides.oracle != NULL);
    options.check_interval = fuzz_target.check_interval;
    options.features = features;
    start_runtime();
    plant_fault_if_asked();
    fuzz_target.start();
    statistics_start();
    worker_watch_for_hangs();
}

/* A mismatch leaves the process sound, so it goes on if there is somewhere to put the program. */
static void report(const uint8_t *data, size_t size) {
    diagnose(program, &verdict, &diagnosis);
    const char *inbox = getenv("OBJFUZZ_INBOX");
    if (verdict.kind == FINDING_MISMATCH && inbox) {
        Sides careful = fuzz_target.sides;
        careful.other_version = sides.other_version;
        Buffer encoded = {.data = (char *)data, .size = size};
        /* A child would lack the threads that earlier programs have left waiting. */
        statistics_hit(
            sampler_take(&careful, quick_key(), &encoded, !threads_mode && !program->schedule->size, inbox));
        return;
    }
    fprintf(stderr, "objfuzz: %s\n", diagnosis.signature.data);
    if (verdict.kind == FINDING_MISMATCH)
        fprintf(stderr, "  runtime: %s\n  CPython: %s\n", diagnosis.runtime_line.data,
                diagnosis.oracle_line.data);
    statistics_save();
    abort();
}

void worker_run_again(void) {
    execute_on_runtime(program, program_resolve(program), &options, &verdict.runtime);
    show_foreign_counters();
    if (verdict.runtime.failure)
        abort();
}

/* libFuzzer would take `exit` for a crash. */
void worker_exit(void) {
    statistics_save();
    _exit(0);
}

/* CPython keeps the objects of a program that could not be torn down. Only a campaign, which gives a folder,
 * replaces a process: libFuzzer's merge would take its exit for success, and drop the entries not yet run. */
static bool is_bloated(void) {
    static long first_mb;
    first_mb = first_mb ? first_mb : peak_megabytes();
    return getenv("OBJFUZZ_WORK") && peak_megabytes() - first_mb > MOST_GROWTH_MB;
}

bool worker_run(const uint8_t *data, size_t size) {
    program_decode(program, data, size);
    /* A corpus may serve several modes, but triage checks a program in the one that it names. */
    if (threads_mode && program->body->child && strcmp(program->schedule->text, threads_mode) != 0)
        return false;
    /* Someone wrote a script for a reason, and a replay of the corpus must leave nothing out. */
    const char *trait = steering_objection(program, program->from_script || is_replaying);
    if (trait) {
        statistics_skip(trait);
        return false;
    }
    /* Reading this clock takes a system call, which only another CPython is slow enough to hide. */
    bool is_timed = sides.other_version && !steering_expects_stored();
    clock_t started = is_timed ? clock() : 0;
    ticks_running = 0;
    is_running = true;
    clear_foreign_counters();
    crosscheck(program, &sides, &options, &verdict);
    if (sanitizer_has_reported) {
        statistics_save();
        abort();
    }
    show_foreign_counters();
    is_running = false;
    if (is_timed)
        statistics_time_new_program(clock() - started);
    bool saved = statistics_add(&verdict);
    if (verdict.kind)
        report(data, size);
    steering_note_survival();
    if (saved && is_bloated())
        worker_exit();
    /* The offspring of a program whose comparison stopped would all stop at the same place. */
    return (!verdict.kind || sides.other_version) && !(verdict.cut.reason && sides.oracle);
}
