/* libFuzzer's entry points, for whichever target is linked in.
 *
 * In a campaign, a runner executes the inputs. The mutator then has it run a batch, and gives libFuzzer only
 * a program that reached something new. Elsewhere inputs run in this process, which a finding ends. */
#include "fuzzers/execute/counters.h"
#include "fuzzers/generate/random.h"
#include "fuzzers/targets/runner.h"
#include "fuzzers/targets/settings.h"
#include "fuzzers/targets/statistics.h"
#include "fuzzers/targets/target.h"
#include "fuzzers/targets/worker.h"
#include "fuzzers/triage/child.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

__attribute__((section("__libfuzzer_extra_counters"), aligned(64))) static uint8_t features[FEATURE_COUNT];

/* Each has the features and then the edges, and is shared with the runners. */
static uint8_t *seen, *news;
static RunnerBatch *batch; /* or NULL */
/* libFuzzer tests each result of the mutator at once, but the mutator has had it run by then. While this is
 * set, the input to test is the one that the batch ran last. Any other input is an entry of the corpus. */
static bool has_run_mutant;
static FILE *redundant;
static volatile sig_atomic_t stopping;

#ifdef WORKER_BREEDS
#define HAS_ITS_OWN_RUNNER true
#else
#define HAS_ITS_OWN_RUNNER false
#endif

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *a, size_t a_size, const uint8_t *b, size_t b_size,
                                 uint8_t *out, size_t max_size, unsigned seed);

/* Later flags win, so the user's own still do. A program has thousands of features, and the entropic
 * schedule's bookkeeping for them costs more than the run. Hit counts as features would breed ever heavier
 * programs, and reading a large corpus folder every second shows in the profile. */
static void prepend_default_flags(int *argc, char ***argv) {
    static char *const defaults[] = {"-entropic=0",     "-reload=10",    "-use_counters=0",
                                     "-detect_leaks=0", "-max_len=4096", "-handle_term=0"};
    static Buffer words;
    buffer_bytes(&words, *argv, sizeof(char *));
    buffer_bytes(&words, defaults, sizeof defaults);
    if (batch) /* It would hand a dull result back as the parent of whole batches. */
        buffer_bytes(&words, &(char *){"-mutate_depth=1"}, sizeof(char *));
    buffer_bytes(&words, *argv + 1, sizeof(char *) * (size_t)*argc); /* with the closing NULL */
    *argc = (int)(words.size / sizeof(char *)) - 1;
    *argv = (char **)(void *)words.data;
}

/* Waiting for the next input leaves no corpus entry half written, and no work uncounted. */
static void stop_soon(int number) {
    stopping = true;
}

static void start(void) {
    worker_start(features);
}

/* libFuzzer looks each counter that is set up in a table of megabytes, and a program sets thousands. So it is
 * shown only the new ones. It ignores the coverage of its first, empty input. */
static Outcome run(const uint8_t *data, size_t size) {
    Outcome outcome = OUTCOME_REFUSED;
    if (worker_run(data, size) && size) {
        bool has_new_features = keep_unseen(features, seen, FEATURE_COUNT);
        if (!keep_unseen(edge_counters(), seen + FEATURE_COUNT, edge_count()) && !has_new_features)
            return OUTCOME_REDUNDANT;
        memcpy(news, features, FEATURE_COUNT);
        memcpy(news + FEATURE_COUNT, edge_counters(), edge_count());
        outcome = OUTCOME_NEW;
    }
    memset(features, 0, FEATURE_COUNT);
    memset(edge_counters(), 0, edge_count());
    return outcome;
}

static void finish(void) {
    if (batch)
        runner_stop();
    else
        statistics_save();
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    const char *folder = getenv("OBJFUZZ_WORK"), *redundant_path = getenv("OBJFUZZ_REDUNDANT");
    seen = map_shared(FEATURE_COUNT + edge_count());
    news = map_shared(FEATURE_COUNT + edge_count());
    sigaction(SIGTERM, &(struct sigaction){.sa_handler = stop_soon, .sa_flags = SA_RESTART}, NULL);
    if (folder && !HAS_ITS_OWN_RUNNER)
        batch = runner_start(folder, start, run);
    else
        start();
    prepend_default_flags(argc, argv);
    redundant = redundant_path ? fopen(redundant_path, "wbe") : NULL;
    return atexit(finish);
}

/* `merge` deletes only the entries that it finds here, each after its size. So a failed write loses nothing.
 */
static void note_redundant(const uint8_t *data, size_t size) {
    if (redundant) {
        fprintf(redundant, "%zu\n", size);
        fwrite(data, 1, size, redundant);
        fflush(redundant);
    }
}

static void run_stored(const uint8_t *data, size_t size) {
    batch->is_stored = true;
    batch->next = batch->inputs;
    batch->end = batch->next + 1;
    batch->next->size = size < RUNNER_LONGEST_INPUT ? size : RUNNER_LONGEST_INPUT;
    memcpy(batch->next->bytes, data, batch->next->size);
    runner_advance();
}

static Outcome outcome_of(const uint8_t *data, size_t size) {
    if (!batch)
        return run(data, size);
    if (!has_run_mutant)
        run_stored(data, size);
    has_run_mutant = false;
    return batch->outcome;
}

/* libFuzzer would take `exit` for a crash. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (stopping) {
        if (!batch)
            worker_exit();
        runner_stop();
        _exit(0);
    }
    Outcome outcome = outcome_of(data, size);
    if (outcome == OUTCOME_NEW) {
        memcpy(features, news, FEATURE_COUNT);
        memcpy(edge_counters(), news + FEATURE_COUNT, edge_count());
    } else if (outcome == OUTCOME_REDUNDANT) {
        note_redundant(data, size);
    }
    return 0;
}

#ifdef WORKER_BREEDS
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    return worker_offer(data, size, max_size);
}
#else
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    return LLVMFuzzerCustomCrossOver(data, size, NULL, 0, data, max_size, seed);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *a, size_t a_size, const uint8_t *b, size_t b_size,
                                 uint8_t *out, size_t max_size, unsigned seed) {
    static Mutator *mutator;
    mutator = mutator ? mutator : mutator_from_environment(!fuzz_target.sides.oracle);
    if (!batch)
        return mutator_cross(mutator, a, a_size, b, b_size, out, max_size, seed);
    if (batch->next == batch->end) {
        Random random = {seed};
        max_size = max_size < RUNNER_LONGEST_INPUT ? max_size : RUNNER_LONGEST_INPUT;
        batch->is_stored = false;
        batch->next = batch->end = batch->inputs;
        for (; batch->end < batch->inputs + RUNNER_BATCH; batch->end++)
            batch->end->size = mutator_cross(mutator, a, a_size, b, b_size, batch->end->bytes, max_size,
                                             random_bits(&random));
    }
    runner_advance();
    has_run_mutant = true;
    const RunnerInput *last = batch->next - 1;
    memcpy(out, last->bytes, last->size);
    return last->size;
}
#endif
