/* libFuzzer's entry points, for whichever target is linked in. */
#include "fuzzers/check/diagnosis.h"
#include "fuzzers/generate/mutate.h"
#include "fuzzers/program/codec.h"
#include "fuzzers/program/file.h"
#include "fuzzers/program/text.h"
#include "fuzzers/targets/statistics.h"
#include "fuzzers/targets/target.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    KEPT_PER_SIGNATURE = 3,
    RESTART_AT_MB = 1536 /* CPython leaks a little; libFuzzer would call 2,048 a finding */
};

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker and the sanitizers choose these names. */
extern uint8_t __start___sancov_cntrs[] __attribute__((weak)), __stop___sancov_cntrs[] __attribute__((weak));
void __asan_on_error(void);

void __asan_on_error(void) {
    statistics_save();
}
/* NOLINTEND(bugprone-reserved-identifier) */

__attribute__((section("__libfuzzer_extra_counters"), aligned(64))) static uint8_t features[FEATURE_COUNT];

static Mutator *mutator;
static Program *program;
static RunOptions options;

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *a, size_t a_size, const uint8_t *b, size_t b_size,
                                 uint8_t *out, size_t max_size, unsigned seed);

static uint32_t focus_from(const char *names) {
    uint32_t focus = 0;
    for (int family = FAMILY_NONE + 1; family < FAMILY_COUNT; family++)
        focus |= (uint32_t)list_has(names, family_names[family]) << family;
    return focus;
}

/* Later flags win, so the user's own still do. A program has thousands of features, and the entropic
 * schedule's bookkeeping for them costs more than the run. Hit counts as features would breed ever heavier
 * programs. */
static void prepend_default_flags(int *argc, char ***argv) {
    static char *const defaults[] = {"-entropic=0", "-use_counters=0", "-detect_leaks=0", "-max_len=4096"};
    static Buffer words;
    buffer_bytes(&words, *argv, sizeof(char *));
    buffer_bytes(&words, defaults, sizeof defaults);
    buffer_bytes(&words, *argv + 1, sizeof(char *) * (size_t)*argc); /* with the closing NULL */
    *argc += sizeof defaults / sizeof defaults[0];
    *argv = (char **)(void *)words.data;
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    prepend_default_flags(argc, argv);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    bool with_oracle = fuzz_target.sides.oracle != NULL;
    mutator =
        mutator_new((MutatorOptions){.focus = focus_from(getenv("OBJFUZZ_FOCUS")), .faults = !with_oracle});
    program = program_new();
    options = default_run_options(with_oracle);
    options.check_interval = fuzz_target.check_interval;
    options.features = features;
    start_runtime();
    fuzz_target.start();
    statistics_start();
    return atexit(statistics_save);
}

/* Keeps the program out of the corpus, where its offspring would all stop at the same place. */
static void discard_coverage(void) {
    memset(features, 0, sizeof features);
    if (__start___sancov_cntrs)
        memset(__start___sancov_cntrs, 0, (size_t)(__stop___sancov_cntrs - __start___sancov_cntrs));
}

static void keep_mismatch(const char *inbox, const Diagnosis *diagnosis, const uint8_t *data, size_t size) {
    Buffer path = {0};
    buffer_printf(&path, "%s/mismatch-%016llx", inbox, (unsigned long long)hash_bytes(data, size));
    size_t stem = path.size;
    buffer_text(&path, ".signature");
    file_write_whole(buffer_string(&path), diagnosis->signature.data, diagnosis->signature.size);
    path.size = stem;
    if (!file_write_whole(buffer_string(&path), data, size)) {
        perror(path.data);
        abort();
    }
    buffer_free(&path);
}

/* A mismatch leaves the process sound, so it goes on if there is somewhere to put the program. */
static void report(const Verdict *verdict, const uint8_t *data, size_t size) {
    static Diagnosis diagnosis;
    diagnose(program, verdict, NULL, &diagnosis);
    const char *inbox = getenv("OBJFUZZ_INBOX");
    if (verdict->kind == FINDING_MISMATCH && inbox) {
        if (statistics_hit(diagnosis.signature.data) <= KEPT_PER_SIGNATURE)
            keep_mismatch(inbox, &diagnosis, data, size);
        return;
    }
    fprintf(stderr, "objfuzz: %s\n", diagnosis.signature.data);
    if (verdict->kind == FINDING_MISMATCH)
        fprintf(stderr, "  runtime: %s\n  CPython: %s\n", diagnosis.runtime_line.data,
                diagnosis.oracle_line.data);
    statistics_save();
    abort();
}

static void restart_if_bloated(void) {
    struct rusage usage;
    if (getrusage(RUSAGE_SELF, &usage) == 0 && usage.ru_maxrss >> 10 > RESTART_AT_MB)
        _exit(0); /* libFuzzer takes `exit` for a crash */
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static Verdict verdict;
    program_decode(program, data, size);
    crosscheck(program, &fuzz_target.sides, &options, &verdict);
    bool saved = statistics_add(&verdict);
    if (verdict.kind)
        report(&verdict, data, size);
    if (verdict.kind || (verdict.cut.reason && fuzz_target.sides.oracle))
        discard_coverage();
    if (saved)
        restart_if_bloated();
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    return mutator_mutate(mutator, data, size, max_size, seed);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *a, size_t a_size, const uint8_t *b, size_t b_size,
                                 uint8_t *out, size_t max_size, unsigned seed) {
    return mutator_cross(mutator, a, a_size, b, b_size, out, max_size, seed);
}
