#include "fuzzers/compare/diagnosis.h"

#include "fuzzers/compare/gist.h"
#include "fuzzers/compare/mismatch.h"

#include <stdio.h>

typedef struct Frame {
    char function[128], file[256];
} Frame;

/* In a sanitizer's report: the innermost frame from there on that is no mere accessor. */
static bool find_frame(const char *log, bool skips_threading, Frame *frame) {
    for (const char *line = strstr(log, "    #"); line; line = strstr(line + 1, "    #")) {
        bool parsed = sscanf(line, " #%*u 0x%*x in %127s %255s", frame->function, frame->file) == 2 ||
                      sscanf(line, " #%*u %127[A-Za-z0-9_.] %255s", frame->function, frame->file) == 2;
        const char *file = frame->file;
        if (parsed && !strstr(file, ".h:") && !(skips_threading && strstr(file, "/threads/")) &&
            (strstr(file, "runtime/") || strstr(file, "python") || strstr(file, "fuzzers/"))) {
            frame->function[strcspn(frame->function, ".")] = '\0'; /* ".cold" and the like */
            return true;
        }
    }
    return false;
}

/* Either access may come first, so they go in the order of their names. */
static void put_race(Buffer *out, const char *log) {
    const char *previous = strstr(log, "\n  Previous ");
    Frame one, other;
    if (!previous || !find_frame(log, false, &one) || !find_frame(previous, false, &other))
        return;
    bool in_order = strcmp(one.function, other.function) < 0;
    buffer_printf(out, " between %s and %s", (in_order ? one : other).function,
                  (in_order ? other : one).function);
}

/* Of the functions that wait for a lock, the first by name. */
static void put_deadlock(Buffer *out, const char *log) {
    Frame frame, first = {0};
    for (const char *stack = log; (stack = strstr(stack + 1, " waits here:"));)
        if (find_frame(stack, true, &frame) &&
            (!*first.function || strcmp(frame.function, first.function) < 0))
            first = frame;
    buffer_printf(out, " deadlock%s%s", *first.function ? " in " : "", first.function);
}

/* What happened, and where. */
static void put_crash(Buffer *out, const Program *program, uint32_t site, const char *log) {
    static const char *const headlines[] = {
        "Assertion `", "runtime error: ", "Fatal Python error: ", "AddressSanitizer: ", "ThreadSanitizer: "};
    const char *headline = NULL;
    for (size_t i = 0; !headline && i < sizeof headlines / sizeof headlines[0]; i++) {
        headline = strstr(log, headlines[i]);
        headline += headline ? strlen(headlines[i]) : 0;
    }
    if (headline)
        buffer_printf(out, " %.*s", (int)strcspn(headline, " \n"), headline);
    Frame frame;
    if (!find_frame(log, false, &frame))
        return;
    if (strstr(frame.file, "fuzzers/"))
        put_place(out, program, site); /* the executor only tripped over what was freed */
    else
        buffer_printf(out, " in %s", frame.function);
}

void diagnose(const Program *program, const Verdict *verdict, const char *log, Diagnosis *diagnosis) {
    Buffer *symptom = &diagnosis->symptom, *signature = &diagnosis->signature;
    symptom->size = signature->size = diagnosis->runtime_line.size = diagnosis->oracle_line.size = 0;
    diagnosis->category = NULL;
    diagnosis->shows_exception = false;
    diagnosis->site =
        (verdict->kind == FINDING_ORACLE_CRASH ? &verdict->oracle : &verdict->runtime)->failure_site;
    buffer_text(symptom, finding_kind_names[verdict->kind]);
    diagnosis->names_cause =
        verdict->kind == FINDING_MISMATCH && diagnose_mismatch(program, verdict, diagnosis);
    buffer_text(signature, buffer_string(symptom));
    if (verdict->kind == FINDING_MISMATCH) {
        if (!diagnosis->names_cause && diagnosis->site)
            put_place(signature, program, diagnosis->site);
        else if (!diagnosis->names_cause)
            put_last_op(signature, program);
    } else if (verdict->kind == FINDING_RACE) {
        put_race(signature, log);
    } else if (verdict->kind == FINDING_INVARIANT && !*verdict->runtime.failure_report) {
        put_deadlock(signature, log);
    } else if (verdict->kind == FINDING_INVARIANT || verdict->kind == FINDING_LEAK) {
        buffer_byte(signature, ' ');
        put_gist(signature, verdict->runtime.failure_report, "'");
    } else if (verdict->kind == FINDING_ORACLE_CRASH && verdict->oracle.failure == FAILURE_TIMEOUT) {
        buffer_text(signature, " hang");
    } else if (log) {
        put_crash(signature, program, diagnosis->site, log);
    }
    buffer_string(signature);
    buffer_string(&diagnosis->runtime_line);
    buffer_string(&diagnosis->oracle_line);
}
