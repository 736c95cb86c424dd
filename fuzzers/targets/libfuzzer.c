/* libFuzzer's entry points, for whichever target is linked in. */
#include "fuzzers/execute/counters.h"
#include "fuzzers/program/memory.h"
#include "fuzzers/targets/inherited.h"
#include "fuzzers/targets/settings.h"
#include "fuzzers/targets/statistics.h"
#include "fuzzers/targets/target.h"
#include "fuzzers/targets/worker.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>

__attribute__((section("__libfuzzer_extra_counters"), aligned(64))) static uint8_t features[FEATURE_COUNT];

static uint8_t seen_features[FEATURE_COUNT], *seen_edges, *inherited;
static bool loading = true;
static FILE *redundant;
static volatile sig_atomic_t stopping;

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
    buffer_bytes(&words, *argv + 1, sizeof(char *) * (size_t)*argc); /* with the closing NULL */
    *argc += sizeof defaults / sizeof defaults[0];
    *argv = (char **)(void *)words.data;
}

/* Waiting for the next input leaves no corpus entry half written, and no work uncounted. */
static void stop_soon(int number) {
    stopping = true;
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    prepend_default_flags(argc, argv);
    seen_edges = must_have(calloc(edge_count() + 1, 1));
    inherited = inherit_coverage(FEATURE_COUNT + edge_count());
    const char *redundant_path = getenv("OBJFUZZ_REDUNDANT");
    redundant = redundant_path ? fopen(redundant_path, "wbe") : NULL;
    worker_start(features);
    sigaction(SIGTERM, &(struct sigaction){.sa_handler = stop_soon, .sa_flags = SA_RESTART}, NULL);
    return atexit(statistics_save);
}

static void discard_coverage(void) {
    memset(features, 0, sizeof features);
    if (edge_count())
        memset(edge_counters(), 0, edge_count());
}

/* libFuzzer looks each counter that is set up in a table of megabytes, and a program sets thousands. */
static bool show_only_new_coverage(void) {
    bool has_new_features = keep_unseen(features, seen_features, FEATURE_COUNT);
    bool has_new_edges = keep_unseen(edge_counters(), seen_edges, edge_count());
    if (has_new_features)
        keep_uninherited(features, inherited, FEATURE_COUNT, loading);
    if (has_new_edges)
        keep_uninherited(edge_counters(), inherited + FEATURE_COUNT, edge_count(), loading);
    return has_new_features || has_new_edges;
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

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (stopping)
        worker_exit();
    if (!worker_run(data, size))
        discard_coverage();
    else if (size && !show_only_new_coverage()) /* libFuzzer ignores the coverage of its first, empty input */
        note_redundant(data, size);
    return 0;
}

#ifdef WORKER_BREEDS
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    loading = false;
    return worker_offer(data, size, max_size);
}
#else
static Mutator *mutator(void) {
    static Mutator *made;
    return made ? made : (made = mutator_from_environment(!fuzz_target.sides.oracle));
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    loading = false;
    return mutator_mutate(mutator(), data, size, max_size, seed);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *a, size_t a_size, const uint8_t *b, size_t b_size,
                                 uint8_t *out, size_t max_size, unsigned seed) {
    loading = false;
    return mutator_cross(mutator(), a, a_size, b, b_size, out, max_size, seed);
}
#endif
