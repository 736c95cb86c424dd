#include "fuzzers/compare/mismatch.h"

#include "fuzzers/compare/signature.h"

#include <stdlib.h>

/* Copies a trace's line into `copy`, where each of its texts is followed by the rest of it and a NUL. */
static Line copy_line(const Buffer *trace, size_t start, Buffer *copy) {
    Text whole = lines_peek(&(Lines){trace, start, trace->size}).whole;
    buffer_bytes(copy, whole.start, whole.size);
    buffer_string(copy);
    return lines_peek(&(Lines){copy, 0, copy->size});
}

static bool is_entry(Line line) {
    return text_is(line.event, "enter");
}

/* A program calls no plain function between its statements, so one that is entered alone is a callback. */
static bool is_death(Line line) {
    return text_is(line.event, "collected") || text_is(line.event, "alive") ||
           (is_entry(line) && (line_enters(line, "__del__") || strstr(line.detail.start, "(ReferenceType") ||
                               strstr(line.detail.start, "ProxyType")));
}

static const char *categorize(Line ours, Line theirs) {
    bool same_head = text_equals(ours.head, theirs.head);
    if (is_death(ours) || is_death(theirs))
        return "lifetime";
    if (is_entry(ours) || is_entry(theirs))
        return "order";
    if (line_is_exception(ours) || line_is_exception(theirs))
        return same_head && text_equals(line_subject(ours), line_subject(theirs)) ? "message" : "exception";
    if (!text_is(ours.event, "count") && !text_is(theirs.event, "count"))
        return "value";
    /* The detail is a name, a count and a length. */
    const char *length = strrchr(ours.whole.start, ' ');
    return length &&
                   strncmp(ours.whole.start, theirs.whole.start, (size_t)(length - ours.whole.start) + 1) == 0
               ? "value"
               : "refcount";
}

static void put_event(Buffer *out, Line line, bool with_message) {
    buffer_byte(out, ' ');
    size_t start = out->size;
    if (line_is_exception(line)) {
        put_normalised(out, line.detail.start, "\\27;");
        if (!with_message)
            out->size = start + strcspn(buffer_string(out) + start, "@(");
    } else if (is_entry(line) && starts_with(line_function(line).start, "__")) {
        buffer_bytes(out, line_function(line).start, line_function(line).size);
    } else {
        buffer_byte(out, '-');
    }
}

static void put_event_name(Buffer *out, Line line) {
    if (is_entry(line))
        buffer_text(out, line_enters(line, "__del__") ? "finalizer" : "callback");
    else
        buffer_bytes(out, line.event.start, line.event.size);
}

/* No statement is to blame, so the events themselves must tell causes apart. */
static void put_teardown(Buffer *out, Line ours, Line theirs) {
    buffer_text(out, " in teardown, ");
    put_event_name(out, ours);
    if (text_equals(ours.head, theirs.head) && !is_entry(ours)) {
        bool more = strtol(theirs.detail.start, NULL, 10) > strtol(ours.detail.start, NULL, 10);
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
static const char *special_name(const Program *program, Line line) {
    const Node *function = is_entry(line) ? node_at_site(program->body, line.site) : NULL;
    if (!function || function->op != OP_DEF)
        return NULL;
    const Symbol *name = function->symbol;
    if (!starts_with(name->text, "__"))
        name = installed_name(program->body, name);
    return name ? name->text : NULL;
}

/* From `start` to the end of its statement, or of the trace. */
static int count_entries(const Run *run, uint32_t statement, size_t start, uint32_t site, bool to_the_end) {
    Lines lines = lines_of_statement(run, statement);
    lines.at = start == NO_DIFFERENCE ? lines.end : start;
    lines.end = to_the_end ? run->trace.size : lines.end;
    int count = 0;
    while (lines.at < lines.end) {
        Line line = lines_next(&lines);
        count += line.site == site && is_entry(line);
    }
    return count;
}

/* A wrong number of calls mostly comes from code that many ops share, so the hook names the cause and the op
 * does not. A finalizer that only runs early or late is another matter. */
static bool diagnose_surplus(const Program *program, const Verdict *verdict, Line line,
                             Diagnosis *diagnosis) {
    const char *hook = special_name(program, line);
    if (!hook)
        return false;
    bool is_finalizer = strcmp(hook, "__del__") == 0;
    int surplus = count_entries(&verdict->runtime, verdict->difference.statement,
                                verdict->difference.runtime_line, line.site, is_finalizer) -
                  count_entries(&verdict->oracle, verdict->difference.statement,
                                verdict->difference.oracle_line, line.site, is_finalizer);
    if (!surplus)
        return false;
    diagnosis->category = is_finalizer ? "lifetime" : "order";
    buffer_printf(&diagnosis->symptom, " %s, %s calls of %s", diagnosis->category,
                  surplus > 0 ? "more" : "fewer", hook);
    return true;
}

/* ---- Exceptions that name their cause, however far they travel ---- */

static bool put_exception_cause(Buffer *out, Line ours, Line theirs) {
    if (!line_is_exception(ours))
        return false;
    size_t our_size = line_subject(ours).size, their_size = line_subject(theirs).size;
    bool is_broken_promise = starts_with(ours.detail.start, "SystemError(");
    bool differs_in_type_alone = line_is_exception(theirs) &&
                                 starts_with(ours.detail.start + our_size, "('") &&
                                 strcmp(ours.detail.start + our_size, theirs.detail.start + their_size) == 0;
    if (is_broken_promise || differs_in_type_alone)
        put_event(out, ours, true);
    return is_broken_promise || differs_in_type_alone;
}

/* ---- The whole ---- */

/* An entry's site is its function's, so the statement to blame is the top-level one that is running. */
static uint32_t running_site(const Program *program, const Verdict *verdict) {
    const Node *statement = program->body->child;
    for (uint32_t i = 0; statement && i < verdict->difference.statement; i++)
        statement = statement->next;
    return statement ? statement->site : 0;
}

static uint32_t blamed_site(Line line, uint32_t running) {
    return is_entry(line) ? running : line.site ? line.site : UINT32_MAX;
}

bool diagnose_mismatch(const Program *program, const Verdict *verdict, Diagnosis *diagnosis) {
    Line ours =
        copy_line(&verdict->runtime.trace, verdict->difference.runtime_line, &diagnosis->runtime_line);
    Line theirs = copy_line(&verdict->oracle.trace, verdict->difference.oracle_line, &diagnosis->oracle_line);
    diagnosis->category = categorize(ours, theirs);
    diagnosis->shows_exception = line_is_exception(ours) || line_is_exception(theirs);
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
    if (strcmp(diagnosis->category, "exception") == 0 && !verdict->other_version &&
        put_exception_cause(&diagnosis->symptom, ours, theirs))
        return true;
    if (!diagnosis->site && strcmp(diagnosis->category, "lifetime") == 0) {
        put_teardown(&diagnosis->symptom, ours, theirs);
        /* The statement that made the last of two dying objects has no say in their order. */
        return is_entry(ours) && is_entry(theirs);
    }
    if (diagnosis->shows_exception || strcmp(diagnosis->category, "order") == 0) {
        put_event(&diagnosis->symptom, ours, false);
        put_event(&diagnosis->symptom, theirs, about_message);
    }
    return false;
}
