/* AFL++'s persistent mode, for whichever target is linked in.
 *
 * The runtime's objects are those that libFuzzer drives. After each run their edge counters and the semantic
 * features are copied into AFL++'s map as flags, so both engines value the same inputs. */
#include "fuzzers/execute/counters.h"
#include "fuzzers/program/file.h"
#include "fuzzers/program/memory.h"
#include "fuzzers/program/text.h"
#include "fuzzers/targets/afl_batch.h"
#include "fuzzers/targets/statistics.h"
#include "fuzzers/targets/steering.h"
#include "fuzzers/targets/worker.h"

#include <fcntl.h>
#include <limits.h>
#include <objrt.h>
#include <sanitizer/common_interface_defs.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): AFL++'s runtime chooses these names. */
int __afl_sharedmem_fuzzing = 1;
extern uint8_t *__afl_area_ptr, *__afl_fuzz_ptr;
extern uint32_t *__afl_fuzz_len;
void __afl_manual_init(void);
int __afl_persistent_loop(unsigned most_runs);
void __sanitizer_cov_trace_pc_guard_init(uint32_t *start, uint32_t *stop);
/* NOLINTEND(bugprone-reserved-identifier) */

/* afl-fuzz looks for these in the file. */
__attribute__((used)) static const char persistent[] = "##SIG_AFL_PERSISTENT##",
                                        deferred[] = "##SIG_AFL_DEFER_FORKSRV##";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static uint8_t features[FEATURE_COUNT];
static uint8_t *seen;        /* the features and then the edges, by this process */
static uint8_t *spare_seen;  /* a copy, for a run that must not count */
static uint32_t first_entry; /* ours in the map */
static AflBatch *batch;      /* or NULL */

/* The last program that ran, or is running. */
static struct {
    Buffer bytes;
    bool is_accepted; /* it may join the corpus */
    uint8_t *flags;   /* its features and then its edges */
    unsigned times_published;
} last;

/* Where the harness looks for what ends a child; all empty without OBJFUZZ_WORK. */
static struct {
    const char *folder;
    Buffer log, stop;
} work;

static void reserve_map_entries(void) {
    size_t count = edge_count() + FEATURE_COUNT;
    uint32_t *guards = must_have(calloc(count, sizeof *guards));
    __sanitizer_cov_trace_pc_guard_init(guards, guards + count);
    first_entry = guards[0];
    free(guards);
}

static void copy_as_flags(uint8_t *restrict flags, const uint8_t *restrict counters, size_t count) {
    for (size_t i = 0; i < count; i++)
        flags[i] = counters[i] != 0;
}

static void note_coverage(void) {
    copy_as_flags(last.flags, features, FEATURE_COUNT);
    copy_as_flags(last.flags + FEATURE_COUNT, edge_counters(), edge_count());
}

static void publish_coverage(void) {
    memcpy(__afl_area_ptr + first_entry, last.flags, FEATURE_COUNT + edge_count());
    last.times_published++;
}

/* afl-fuzz keeps no report, and no crash whose edges it has seen, so the child hands both over itself. The
 * input comes last, as the sign that the pair is whole. */
static void hand_over_death(void) {
    note_coverage();
    publish_coverage();
    statistics_save();
    if (!work.folder)
        return;
    Buffer path = {0};
    buffer_printf(&path, "%s/%s-%016llx", work.folder, worker_has_hung() ? "timeout" : "crash",
                  (unsigned long long)hash_bytes(last.bytes.data, last.bytes.size));
    size_t stem = path.size;
    buffer_text(&path, ".log");
    rename(buffer_string(&work.log), buffer_string(&path));
    path.size = stem;
    file_write_whole(buffer_string(&path), last.bytes.data, last.bytes.size);
}

static void start_child(void) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    statistics_resume();
    seen = must_have(calloc(FEATURE_COUNT + edge_count(), 1));
    spare_seen = must_have(calloc(FEATURE_COUNT + edge_count(), 1));
    last.flags = must_have(calloc(FEATURE_COUNT + edge_count(), 1));
    if ((work.folder = getenv("OBJFUZZ_WORK"))) {
        buffer_printf(&work.log, "%s/child.log", work.folder);
        buffer_printf(&work.stop, "%s/stop", work.folder);
        dup2(creat(buffer_string(&work.log), 0666), STDERR_FILENO);
    }
    __sanitizer_set_death_callback(hand_over_death);
    worker_watch_for_hangs();
}

/* What earlier runs left in the attribute cache would decide which edges this one takes. */
static void start_afresh(void) {
#ifndef WORKER_BREEDS
    obj_type_modified(&obj_object_type);
#endif
    memset(features, 0, sizeof features);
    memset(edge_counters(), 0, edge_count());
}

static void run_again(void) {
    start_afresh();
    worker_run_again();
    note_coverage();
}

/* Returns whether it is accepted and reached something new to this process. */
static bool run(const uint8_t *data, size_t size) {
    last.bytes.size = last.times_published = 0;
    buffer_bytes(&last.bytes, data, size);
    start_afresh();
    if (!(last.is_accepted = worker_run(data, size)))
        return false;
    note_coverage();
    /* What an attempt at trimming reaches must still be new when a mutant reaches it. */
    uint8_t *known =
        batch && batch->is_trimming ? memcpy(spare_seen, seen, FEATURE_COUNT + edge_count()) : seen;
    bool has_new_features = keep_unseen(features, known, FEATURE_COUNT);
    if (!keep_unseen(edge_counters(), known + FEATURE_COUNT, edge_count()))
        return has_new_features;
    /* The runtime sets much up on first use, along edges that no later run would repeat. */
    run_again();
    return true;
}

static void advance_batch(void) {
    time_t start = time(NULL);
    steering_expect_stored(false);
    while (batch->done < batch->count && !batch->last_is_new && !runner_turn_is_over(start)) {
        const RunnerInput *input = &batch->inputs[batch->done++];
        batch->last_is_new = run(input->bytes, input->size);
    }
}

/* afl-fuzz calibrates a new entry by running it several times in a row. Whether CPython's addresses cut the
 * comparison short differs from run to run, and a run that then published nothing would mark all of the
 * entry's edges as unstable. So the first verdict stands. Only the runtime runs again, and beside a batch
 * only once. By this name, the sanitizers' defaults know a fuzz target. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (batch && size == sizeof AFL_BATCH_REQUEST && memcmp(data, AFL_BATCH_REQUEST, size) == 0) {
        advance_batch();
        return 0;
    }
    steering_expect_stored(batch && !batch->is_trimming);
    if (!last.is_accepted || !size || size != last.bytes.size || memcmp(data, last.bytes.data, size) != 0)
        run(data, size);
    else if (!batch || last.times_published == 1)
        run_again();
    if (last.is_accepted)
        publish_coverage();
    return 0;
}

int main(int argc, char **argv) {
    pid_t afl_fuzz = getppid();
    worker_start(features);
    reserve_map_entries();
    batch = afl_batch_open();
    __afl_manual_init(); /* returns in each child of the fork server */
    if (!__afl_fuzz_ptr) {
        fputs("objfuzz: only afl-fuzz runs this program; `objfuzz replay` checks a stored input\n", stderr);
        return 2;
    }
    start_child();
    while (__afl_persistent_loop(UINT_MAX)) {
        /* afl-fuzz would kill this process unsaved, so a request to stop comes by way of it. */
        if (work.folder && access(buffer_string(&work.stop), F_OK) == 0) {
            statistics_save();
            kill(afl_fuzz, SIGTERM);
            break;
        }
        LLVMFuzzerTestOneInput(__afl_fuzz_ptr, *__afl_fuzz_len);
    }
    worker_exit();
}
