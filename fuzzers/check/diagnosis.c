#include "fuzzers/check/diagnosis.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_GIST = 60
};

/* A trace line, taken apart. Past the end of a trace, all is empty. */
typedef struct Event {
    uint32_t site;
    const char *name, *detail;
} Event;

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static Event read_event(const Buffer *trace, size_t start, Buffer *line) {
    line->size = 0;
    for (size_t i = start; i < trace->size && trace->data[i] != '\n'; i++)
        buffer_byte(line, trace->data[i]);
    char *name;
    Event event = {.site = (uint32_t)strtoul(buffer_string(line), &name, 10)};
    event.name = name + (*name == ' ');
    event.detail = event.name + strcspn(event.name, " ");
    event.detail += *event.detail == ' ';
    return event;
}

static bool is_exception(Event event) {
    return starts_with(event.name, "raise") || starts_with(event.name, "unraisable");
}

static size_t type_name_size(const char *description) {
    return strcspn(description, "@(");
}

/* The last part of an entered function's qualified name. */
static const char *hook_name(Event event) {
    const char *name = event.detail + type_name_size(event.detail);
    while (name > event.detail && name[-1] != '.')
        name--;
    return name;
}

/* A program calls no plain function between its statements, so one that is entered alone is a callback. */
static bool is_death(Event event) {
    return starts_with(event.name, "collected") || starts_with(event.name, "alive") ||
           (starts_with(event.name, "enter") &&
            (starts_with(hook_name(event), "__del__") || strstr(event.detail, "(ReferenceType") ||
             strstr(event.detail, "ProxyType")));
}

static bool same_prefix(Event left, Event right, size_t size) {
    return left.site == right.site &&
           strncmp(left.name, right.name, (size_t)(left.detail - left.name) + size) == 0;
}

static const char *categorize(Event ours, Event theirs) {
    if (is_death(ours) || is_death(theirs))
        return "lifetime";
    if (starts_with(ours.name, "enter") || starts_with(theirs.name, "enter"))
        return "order";
    if (is_exception(ours) || is_exception(theirs))
        return same_prefix(ours, theirs, type_name_size(ours.detail) + 1) ? "message" : "exception";
    if (!starts_with(ours.name, "count") && !starts_with(theirs.name, "count"))
        return "value";
    const char *length = strrchr(ours.detail, ' ');
    return length && same_prefix(ours, theirs, (size_t)(length - ours.detail) + 1) ? "value" : "refcount";
}

/* Keeps the words of a message and leaves out its particulars: quoted names, and words with digits. */
static void put_gist(Buffer *out, const char *text, const char *quote) {
    size_t end = out->size + LONGEST_GIST;
    while (*text && *text != '\n' && out->size < end) {
        const char *closing = starts_with(text, quote) ? strstr(text + 1, quote) : NULL;
        size_t size = 0;
        bool plain = true;
        for (; isalnum((unsigned char)text[size]) || text[size] == '_'; size++)
            plain = plain && !isdigit((unsigned char)text[size]);
        if (closing)
            size = (size_t)(closing - text) + strlen(quote);
        if (closing || !plain)
            buffer_byte(out, '_');
        else
            buffer_bytes(out, text, size += !size);
        text += size;
    }
}

static void put_event_gist(Buffer *out, Event event, bool with_message) {
    buffer_byte(out, ' ');
    size_t start = out->size;
    if (is_exception(event)) {
        put_gist(out, event.detail, "\\27;");
        if (!with_message)
            out->size = start + type_name_size(buffer_string(out) + start);
    } else if (starts_with(event.name, "enter") && starts_with(hook_name(event), "__")) {
        buffer_bytes(out, hook_name(event), type_name_size(hook_name(event)));
    } else {
        buffer_byte(out, '-');
    }
}

static void put_event_name(Buffer *out, Event event) {
    if (starts_with(event.name, "enter"))
        buffer_text(out, starts_with(hook_name(event), "__del__") ? "finalizer" : "callback");
    else
        buffer_bytes(out, event.name, strcspn(event.name, " "));
}

/* No statement is to blame, so the events themselves must tell causes apart. */
static void put_teardown_gist(Buffer *out, Event ours, Event theirs) {
    buffer_text(out, " in teardown, ");
    put_event_name(out, ours);
    if (same_prefix(ours, theirs, 0) && !starts_with(ours.name, "enter")) {
        bool more = strtol(theirs.detail, NULL, 10) > strtol(ours.detail, NULL, 10);
        buffer_text(out, more ? ": more on CPython" : ": fewer on CPython");
    } else {
        buffer_text(out, " against ");
        put_event_name(out, theirs);
    }
}

/* The op that a statement is about: its target if it stores in an object, else its outermost value. */
static void put_main_op(Buffer *out, const Node *node) {
    while (node->op == OP_GUARD || node->op == OP_EXPRESSION || node->op == OP_SHOW ||
           node->op == OP_RETURN || node->op == OP_ASSIGN || node->op == OP_DELETE) {
        bool stores = node->op == OP_ASSIGN && op_table[node->child->next->op].role == ROLE_PLACE;
        buffer_text(out, stores ? "SET_" : node->op == OP_DELETE ? "DEL_" : "");
        node = stores ? node->child->next : node->child;
    }
    buffer_text(out, op_table[node->op].name);
    if (node->op == OP_CALL && (node->child->op == OP_BUILTIN || node->child->op == OP_ATTR))
        node = node->child;
    if (node->op == OP_CALL_METHOD || node->op == OP_BUILTIN ||
        (node->op == OP_ATTR && starts_with(node->symbol->text, "__")))
        buffer_printf(out, " %s", node->symbol->text);
}

/* An entry's site is its function's, so the statement to blame is the top-level one that is running. */
static uint32_t running_site(const Program *program, const Verdict *verdict) {
    const Node *statement = program->body->child;
    for (uint32_t i = 0; statement && i < run_checkpoint_count(&verdict->runtime) &&
                         run_checkpoint(&verdict->runtime, i)->trace_size <= verdict->difference.at;
         i++)
        statement = statement->next;
    return statement ? statement->site : 0;
}

static uint32_t blamed_site(Event event, uint32_t running) {
    return starts_with(event.name, "enter") ? running : event.site ? event.site : UINT32_MAX;
}

static void diagnose_mismatch(const Program *program, const Verdict *verdict, Diagnosis *diagnosis) {
    Event ours =
        read_event(&verdict->runtime.trace, verdict->difference.runtime_line, &diagnosis->runtime_line);
    Event theirs =
        read_event(&verdict->oracle.trace, verdict->difference.oracle_line, &diagnosis->oracle_line);
    diagnosis->category = categorize(ours, theirs);
    uint32_t running = running_site(program, verdict);
    uint32_t our_site = blamed_site(ours, running), their_site = blamed_site(theirs, running);
    diagnosis->site = our_site < their_site ? our_site : their_site;
    if (diagnosis->site == UINT32_MAX)
        diagnosis->site = 0;
    if (*verdict->difference.cause) {
        buffer_printf(&diagnosis->symptom, ": %s", verdict->difference.cause);
        return;
    }
    buffer_printf(&diagnosis->symptom, " %s", diagnosis->category);
    bool about_message = strcmp(diagnosis->category, "message") == 0;
    if (!diagnosis->site && strcmp(diagnosis->category, "lifetime") == 0) {
        put_teardown_gist(&diagnosis->symptom, ours, theirs);
    } else if (is_exception(ours) || is_exception(theirs) || strcmp(diagnosis->category, "order") == 0) {
        put_event_gist(&diagnosis->symptom, ours, false);
        put_event_gist(&diagnosis->symptom, theirs, about_message);
    }
}

static void put_place(Buffer *out, const Program *program, uint32_t site) {
    if (site) {
        buffer_text(out, " at ");
        put_main_op(out, node_at_site(program->body, site));
    }
}

/* A reduced program needs its last statement, which is as near to the cause as a teardown can point. */
static void put_last_op(Buffer *out, const Program *program) {
    const Node *last = program->body->child;
    while (last && last->next)
        last = last->next;
    if (last) {
        buffer_text(out, ", after ");
        put_main_op(out, last);
    }
}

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
    diagnosis->site =
        (verdict->kind == FINDING_ORACLE_CRASH ? &verdict->oracle : &verdict->runtime)->damage_site;
    buffer_text(symptom, finding_kind_names[verdict->kind]);
    if (verdict->kind == FINDING_MISMATCH)
        diagnose_mismatch(program, verdict, diagnosis);
    buffer_text(signature, buffer_string(symptom));
    if (verdict->kind == FINDING_MISMATCH) {
        if (!*verdict->difference.cause && diagnosis->site)
            put_place(signature, program, diagnosis->site);
        else if (!*verdict->difference.cause)
            put_last_op(signature, program);
    } else if (verdict->kind == FINDING_RACE) {
        put_race(signature, log);
    } else if (verdict->kind == FINDING_INVARIANT && !*verdict->runtime.damage_report) {
        put_deadlock(signature, log);
    } else if (verdict->kind == FINDING_INVARIANT || verdict->kind == FINDING_LEAK) {
        buffer_byte(signature, ' ');
        put_gist(signature, verdict->runtime.damage_report, "'");
    } else if (verdict->kind == FINDING_ORACLE_CRASH && verdict->oracle.damage == DAMAGE_TIMEOUT) {
        buffer_text(signature, " hang");
    } else if (log) {
        put_crash(signature, program, diagnosis->site, log);
    }
    buffer_string(signature);
    buffer_string(&diagnosis->runtime_line);
    buffer_string(&diagnosis->oracle_line);
}
