/* Defaults for every sanitized program. The environment's ASAN_OPTIONS and the like override them. */
#include "fuzzers/execute/counters.h"

/* The runtime counts its own leaks, and an embedded CPython's blocks would be false alarms. */
#define ALWAYS "detect_leaks=0:allocator_may_return_null=1:abort_on_error=1:handle_abort=1:handle_sigill=1"

/* Replay can afford to say where a block came from. A quarantine that fits the cache still holds several
 * ordinary programs' worth of freed memory. */
#define WHILE_FUZZING ":malloc_context_size=0:quarantine_size_mb=1:thread_local_quarantine_size_kb=128"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) __attribute__((weak));

/* NOLINTBEGIN(bugprone-reserved-identifier): the sanitizers choose these names. */
const char *__asan_default_options(void);
const char *__ubsan_default_options(void);
const char *__tsan_default_options(void);

const char *__asan_default_options(void) {
    return LLVMFuzzerTestOneInput ? ALWAYS WHILE_FUZZING : ALWAYS;
}

const char *__ubsan_default_options(void) {
    return "print_stacktrace=1:abort_on_error=1";
}

const char *__tsan_default_options(void) {
    return "halt_on_error=1:abort_on_error=1:handle_abort=1:allocator_may_return_null=1";
}

/* ninja/free_threaded/tsan.ninja puts these in the place of libFuzzer's. */
#define EMPTY_HOOK(function)                                                                                 \
    void __wrap___sanitizer_weak_hook_##function(void);                                                      \
    void __wrap___sanitizer_weak_hook_##function(void) {}
EMPTY_HOOK(memcmp)
EMPTY_HOOK(memmem)
EMPTY_HOOK(strcmp)
EMPTY_HOOK(strncmp)
EMPTY_HOOK(strstr)
/* NOLINTEND(bugprone-reserved-identifier) */

void AnnotateBenignRaceSized(const char *file, int line, const void *start, size_t size, const char *reason)
    __attribute__((weak));

/* ThreadSanitizer watches the edge counters too, and a lost update of one does no harm. */
__attribute__((constructor)) static void excuse_edge_counters(void) {
    if (AnnotateBenignRaceSized)
        AnnotateBenignRaceSized(__FILE__, __LINE__, edge_counters(), edge_count(), "edge counters");
}
