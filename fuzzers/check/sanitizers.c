/* Defaults for every sanitized program. The environment's ASAN_OPTIONS and UBSAN_OPTIONS override them. */

/* NOLINTBEGIN(bugprone-reserved-identifier): the sanitizers choose these names. */
const char *__asan_default_options(void);
const char *__ubsan_default_options(void);

/* The runtime counts its own leaks, and an embedded CPython's blocks would be false alarms. */
const char *__asan_default_options(void) {
    return "detect_leaks=0:allocator_may_return_null=1:abort_on_error=1:handle_abort=1:handle_sigill=1";
}

const char *__ubsan_default_options(void) {
    return "print_stacktrace=1:abort_on_error=1";
}
/* NOLINTEND(bugprone-reserved-identifier) */
