#include "fuzzers/targets/worker.h"

#include "fuzzers/compare/diagnosis.h"
#include "fuzzers/execute/counters.h"
#include "fuzzers/program/codec.h"
#include "fuzzers/program/file.h"
#include "fuzzers/program/text.h"
#include "fuzzers/targets/statistics.h"
#include "fuzzers/targets/target.h"
#include "fuzzers/triage/familiar.h"
#include "fuzzers/triage/plant.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    MOST_GROWTH_MB = 512
};

static Program *program;
static RunOptions options;
static Sides sides;
static Verdict verdict;
static Diagnosis diagnosis;
static const char *threads_mode;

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

/* Another version differs on most programs. A difference that would only be counted is not worth more runs.
 */
static size_t stable_size_unless_familiar(const Program *checked, const Resolution *resolution,
                                          const RunOptions *run_options, const Run *run, size_t needed) {
    Verdict presumed = verdict;
    presumed.kind = FINDING_MISMATCH;
    diagnose(checked, &presumed, NULL, &diagnosis);
    if (familiar_has(quick_key(), program))
        return SIZE_MAX;
    /* The program keeps its coverage, which these runs are no part of. */
    static Buffer counters;
    counters.size = 0;
    buffer_bytes(&counters, edge_counters(), edge_count());
    size_t size = fuzz_target.sides.stable_size(checked, resolution, run_options, run, needed);
    memcpy(edge_counters(), counters.data, counters.size);
    return size;
}

void worker_start(uint8_t *features) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sides = fuzz_target.sides;
    sides.other_version = getenv("OBJFUZZ_OTHER_VERSION") != NULL;
    if (sides.other_version) {
        sides.stable_size = stable_size_unless_familiar;
        sides.confirmations = 0;
    }
    threads_mode = getenv("OBJFUZZ_THREADS");
    program = program_new();
    options = default_run_options(sides.oracle != NULL);
    options.check_interval = fuzz_target.check_interval;
    options.features = features;
    start_runtime();
    plant_fault_if_asked();
    fuzz_target.start();
    statistics_start();
    familiar_read_explanations(getenv("OBJFUZZ_EXPLAINED"));
}

static void keep_mismatch(const char *inbox, const uint8_t *data, size_t size) {
    Buffer path = {0};
    buffer_printf(&path, "%s/mismatch-%016llx", inbox, (unsigned long long)hash_bytes(data, size));
    size_t stem = path.size;
    buffer_text(&path, ".signature");
    file_write_whole(buffer_string(&path), quick_key(), strlen(quick_key()));
    path.size = stem;
    if (!file_write_whole(buffer_string(&path), data, size)) {
        perror(path.data);
        abort();
    }
    buffer_free(&path);
    familiar_await(quick_key());
}

/* A mismatch leaves the process sound, so it goes on if there is somewhere to put the program. */
static void report(const uint8_t *data, size_t size) {
    diagnose(program, &verdict, NULL, &diagnosis);
    const char *inbox = getenv("OBJFUZZ_INBOX");
    if (verdict.kind == FINDING_MISMATCH && inbox) {
        statistics_hit(quick_key());
        if (!familiar_has(quick_key(), program))
            keep_mismatch(inbox, data, size);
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
    if (verdict.runtime.failure)
        abort();
}

/* libFuzzer would take `exit` for a crash. */
void worker_exit(void) {
    statistics_save();
    _exit(0);
}

/* CPython keeps the objects of a program that could not be torn down. Only a campaign, which asks for
 * statistics, replaces a worker: libFuzzer's merge would take its exit for success, and drop the entries not
 * yet run. */
static bool is_bloated(void) {
    static long first_mb;
    struct rusage usage;
    if (!getenv("OBJFUZZ_STATS") || getrusage(RUSAGE_SELF, &usage) != 0)
        return false;
    long peak_mb = usage.ru_maxrss >> 10;
    first_mb = first_mb ? first_mb : peak_mb;
    return peak_mb - first_mb > MOST_GROWTH_MB;
}

bool worker_run(const uint8_t *data, size_t size) {
    program_decode(program, data, size);
    /* A corpus may serve several modes, but triage checks a program in the one that it names. */
    if (threads_mode && program->body->child && strcmp(program->schedule->text, threads_mode) != 0)
        return false;
    crosscheck(program, &sides, &options, &verdict);
    bool saved = statistics_add(&verdict);
    if (verdict.kind)
        report(data, size);
    if (saved)
        familiar_read_explanations(getenv("OBJFUZZ_EXPLAINED"));
    if (saved && is_bloated())
        worker_exit();
    /* The offspring of a program whose comparison stopped would all stop at the same place. */
    return (!verdict.kind || sides.other_version) && !(verdict.cut.reason && sides.oracle);
}
