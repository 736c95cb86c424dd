#include "fuzzers/compare/mismatch.h"

#include "fuzzers/compare/gist.h"
#include "fuzzers/compare/wording.h"

#include <stdlib.h>

/* A trace line, taken apart. Past the end of a trace, all is empty. */
typedef struct Event {
    uint32_t site;
    const char *name, *detail;
} Event;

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

/* ---- Hooks that one side calls more often ---- */

static bool mentions(const Node *node, const Symbol *name) {
    bool found = node->op == OP_GLOBAL && node->symbol == name;
    for (const Node *child = node->child; child && !found; child = child->next)
        found = mentions(child, name);
    return found;
}

static const Symbol *last_special_name(const Node *node, const Symbol *last) {
    if (op_table[node->op].payload >= PAYLOAD_BYTES && starts_with(node->symbol->text, "__"))
        last = node->symbol;
    for (const Node *child = node->child; child; child = child->next)
        last = last_special_name(child, last);
    return last;
}

/* The special name in the first statement that has both one and that global, as `K.__eq__ = f` has. */
static const Symbol *installed_name(const Node *node, const Symbol *global) {
    const Symbol *name = NULL;
    for (const Node *child = node->child; child && !name; child = child->next)
        name = installed_name(child, global);
    return name || op_table[node->op].role != ROLE_STATEMENT || !mentions(node, global)
               ? name
               : last_special_name(node, NULL);
}

/* NULL unless the event enters a special method. */
static const char *special_name(const Program *program, Event event) {
    const Node *function = starts_with(event.name, "enter") ? node_at_site(program->body, event.site) : NULL;
    if (!function || function->op != OP_DEF)
        return NULL;
    const Symbol *name = function->symbol;
    if (!starts_with(name->text, "__"))
        name = installed_name(program->body, name);
    return name ? name->text : NULL;
}

static size_t statement_end(const Run *run, size_t start) {
    for (uint32_t i = 0; i < run_checkpoint_count(run); i++)
        if (run_checkpoint(run, i)->trace_size > start)
            return run_checkpoint(run, i)->trace_size;
    return run->trace.size;
}

/* From `start` to the end of its statement, or of the trace. */
static int count_entries(const Run *run, size_t start, uint32_t site, bool to_the_end) {
    static Buffer line;
    int count = 0;
    for (size_t end = to_the_end ? run->trace.size : statement_end(run, start); start < end;
         start += line.size + 1) {
        Event event = read_event(&run->trace, start, &line);
        count += event.site == site && starts_with(event.name, "enter");
    }
    return count;
}

/* A wrong number of calls mostly comes from code that many ops share, so the hook names the cause and the op
 * does not. A finalizer that only runs early or late is another matter. */
static bool diagnose_surplus(const Program *program, const Verdict *verdict, Event event,
                             Diagnosis *diagnosis) {
    const char *hook = special_name(program, event);
    if (!hook)
        return false;
    bool is_finalizer = strcmp(hook, "__del__") == 0;
    int surplus =
        count_entries(&verdict->runtime, verdict->difference.runtime_line, event.site, is_finalizer) -
        count_entries(&verdict->oracle, verdict->difference.oracle_line, event.site, is_finalizer);
    if (!surplus)
        return false;
    diagnosis->category = is_finalizer ? "lifetime" : "order";
    buffer_printf(&diagnosis->symptom, " %s, %s calls of %s", diagnosis->category,
                  surplus > 0 ? "more" : "fewer", hook);
    return true;
}

/* ---- Exceptions that name their cause, however far they travel ---- */

static bool put_exception_cause(Buffer *out, Event ours, Event theirs) {
    if (!is_exception(ours))
        return false;
    size_t our_size = type_name_size(ours.detail), their_size = type_name_size(theirs.detail);
    bool is_broken_promise = starts_with(ours.detail, "SystemError(");
    bool differs_in_type_alone = is_exception(theirs) && starts_with(ours.detail + our_size, "('") &&
                                 strcmp(ours.detail + our_size, theirs.detail + their_size) == 0;
    if (is_broken_promise || differs_in_type_alone)
        put_event_gist(out, ours, true);
    return is_broken_promise || differs_in_type_alone;
}

/* ---- The whole ---- */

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

bool diagnose_mismatch(const Program *program, const Verdict *verdict, Diagnosis *diagnosis) {
    Event ours =
        read_event(&verdict->runtime.trace, verdict->difference.runtime_line, &diagnosis->runtime_line);
    Event theirs =
        read_event(&verdict->oracle.trace, verdict->difference.oracle_line, &diagnosis->oracle_line);
    diagnosis->category = categorize(ours, theirs);
    diagnosis->shows_exception = is_exception(ours) || is_exception(theirs);
    uint32_t running = running_site(program, verdict);
    uint32_t our_site = blamed_site(ours, running), their_site = blamed_site(theirs, running);
    diagnosis->site = our_site < their_site ? our_site : their_site;
    if (diagnosis->site == UINT32_MAX)
        diagnosis->site = 0;
    if (*verdict->difference.cause) {
        buffer_printf(&diagnosis->symptom, ": %s", verdict->difference.cause);
        return true;
    }
    /* Another version has many causes for more or fewer calls, and only the op tells them apart. */
    if (!verdict->other_version && !diagnosis->shows_exception &&
        (diagnose_surplus(program, verdict, ours, diagnosis) ||
         diagnose_surplus(program, verdict, theirs, diagnosis)))
        return true;
    buffer_printf(&diagnosis->symptom, " %s", diagnosis->category);
    bool about_message = strcmp(diagnosis->category, "message") == 0;
    if (about_message && !verdict->other_version &&
        put_replaced_word(&diagnosis->symptom, ours.detail, theirs.detail))
        return true;
    if (strcmp(diagnosis->category, "exception") == 0 && !verdict->other_version &&
        put_exception_cause(&diagnosis->symptom, ours, theirs))
        return true;
    if (!diagnosis->site && strcmp(diagnosis->category, "lifetime") == 0) {
        put_teardown_gist(&diagnosis->symptom, ours, theirs);
        /* The statement that made the last of two dying objects has no say in their order. */
        return starts_with(ours.name, "enter") && starts_with(theirs.name, "enter");
    }
    if (diagnosis->shows_exception || strcmp(diagnosis->category, "order") == 0) {
        put_event_gist(&diagnosis->symptom, ours, false);
        put_event_gist(&diagnosis->symptom, theirs, about_message);
    }
    return false;
}
