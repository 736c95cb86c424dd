/* Defaults for every sanitized program. The environment's ASAN_OPTIONS and the like override them. */
#include "fuzzers/execute/counters.h"

/* The runtime counts its own leaks, and an embedded CPython's blocks would be false alarms. */
#define ALWAYS "detect_leaks=0:allocator_may_return_null=1:abort_on_error=1:handle_abort=1:handle_sigill=1"

/* Replay can afford to say where a block came from. A quarantine that fits the cache still holds several
 * ordinary programs' worth of freed memory. */
#define WHILE_FUZZING ":malloc_context_size=0:quarantine_size_mb=1:thread_local_quarantine_size_kb=128"

#define OF_TSAN "abort_on_error=1:allocator_may_return_null=1"

bool sanitizer_has_reported;

int LLVMFuzzerInitialize(int *argc, char ***argv) __attribute__((weak));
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

/* The ThreadSanitizer of clang 22 halts with a lock held that saving the input needs. So under libFuzzer
 * the program goes on to its end and the worker aborts then, and signals are left to libFuzzer. A campaign's
 * runner has none of libFuzzer's handlers, so the harness gives the three signals back to the sanitizer. */
const char *__tsan_default_options(void) {
    return LLVMFuzzerInitialize ? OF_TSAN
               ":handle_segv=0:handle_sigbus=0:handle_sigfpe=0:report_signal_unsafe=0"
                                : OF_TSAN ":halt_on_error=1:handle_abort=1";
}

void __tsan_on_report(void *report);

void __tsan_on_report(void *report) {
    sanitizer_has_reported = true;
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
