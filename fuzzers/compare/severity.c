/* Another version of CPython differs on purpose in nearly every program, so its first difference says little.
 *
 * The order of severities depends on nothing but the two traces: a worker, a reduction and a replay all
 * choose the same difference. The mildest ones are those that any program with a class may show, and a
 * program that has only those still reports them. */
#define _GNU_SOURCE
#include "fuzzers/compare/difference.h"

#include "fuzzers/compare/wording.h"
#include "fuzzers/execute/trace.h"
#include "fuzzers/program/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum Severity {
    SEVERITY_NONE,
    SEVERITY_COLLECTED,   /* how many objects a collection found */
    SEVERITY_CLASS_COUNT, /* how many references a class holds to itself */
    SEVERITY_TEXT,        /* a message, or a value that the program drops */
    SEVERITY_DIVERGENCE   /* anything else; what follows may only be its consequence */
} Severity;

static const char collected_cause[] = "the number of objects collected",
                  class_count_cause[] = "the references that a class holds to itself";

/* One side's trace, read a top-level statement at a time. */
typedef struct Reader {
    Lines lines;
    int64_t *counts, *lengths; /* of each global, as last reported */
    Text message;              /* the last one that differed */
} Reader;

typedef struct Walk {
    const Program *program;
    const Resolution *resolution;
    uint32_t statement;
    Reader ours, theirs;
    int64_t *offsets; /* by which the oracle's count of each global differs from the start */
    Severity severity;
    Difference chosen;
} Walk;

static void note(Walk *walk, Severity severity, size_t our_line, size_t their_line, const char *cause) {
    if (severity <= walk->severity)
        return;
    walk->severity = severity;
    walk->chosen = (Difference){.statement = walk->statement,
                                .at = our_line == NO_DIFFERENCE ? walk->ours.lines.at : our_line,
                                .runtime_line = our_line,
                                .oracle_line = their_line};
    snprintf(walk->chosen.cause, sizeof walk->chosen.cause, "%s", cause ? cause : "");
}

static bool mentions_message(const Reader *reader, Line line) {
    return reader->message.size &&
           memmem(line.detail.start, line.detail.size, reader->message.start, reader->message.size);
}

/* What stands between an exception's parentheses. */
static Text arguments_of(Line line) {
    Text arguments = text_after(line.detail, '(');
    arguments.size -= arguments.size > 0;
    return arguments;
}

/* These last until the next call of either. */
static Buffer cause_text;

static const char *rewording(Line ours, Line theirs) {
    cause_text.size = 0;
    buffer_text(&cause_text, "the wording of");
    return put_changed_words(&cause_text, ours.detail.start, theirs.detail.start) ? buffer_string(&cause_text)
                                                                                  : NULL;
}

/* What the other side does instead is up to the program. */
static const char *lone_exception(Line ours, Line theirs) {
    Line raiser = line_is_exception(ours) ? ours : theirs;
    /* After a finalizer, the same exception may still come. */
    if (!line_is_exception(raiser) || line_enters(ours, "__del__") || line_enters(theirs, "__del__"))
        return NULL;
    cause_text.size = 0;
    buffer_printf(&cause_text, "it %s %.*s:", line_is_exception(ours) ? "does not raise" : "raises",
                  (int)line_subject(raiser).size, line_subject(raiser).start);
    size_t wordless = cause_text.size;
    put_opening_words(&cause_text, raiser.detail.start);
    return cause_text.size > wordless ? buffer_string(&cause_text) : NULL;
}

static void note_values(Walk *walk, Line ours, Line theirs) {
    const Node *statement = node_at_site(walk->program->body, ours.site);
    bool dropped = statement && (statement->op == OP_EXPRESSION || statement->op == OP_SHOW);
    bool collects = statement && statement->child && statement->child->op == OP_COLLECT;
    Severity severity = !dropped ? SEVERITY_DIVERGENCE : collects ? SEVERITY_COLLECTED : SEVERITY_TEXT;
    note(walk, severity, ours.start, theirs.start, collects ? collected_cause : rewording(ours, theirs));
}

static void note_lines(Walk *walk, Line ours, Line theirs) {
    bool alike = text_equals(ours.head, theirs.head);
    if (alike && line_is_exception(ours) && text_equals(line_subject(ours), line_subject(theirs))) {
        walk->ours.message = arguments_of(ours);
        walk->theirs.message = arguments_of(theirs);
        note(walk, SEVERITY_TEXT, ours.start, theirs.start, rewording(ours, theirs));
    } else if (alike && mentions_message(&walk->ours, ours) && mentions_message(&walk->theirs, theirs)) {
        return;
    } else if (alike && text_is(ours.event, "value")) {
        note_values(walk, ours, theirs);
    } else {
        note(walk, SEVERITY_DIVERGENCE, ours.start, theirs.start, lone_exception(ours, theirs));
    }
}

static bool ends_events(Line line) {
    return !line.whole.size || text_is(line.event, "count");
}

static void compare_events(Walk *walk) {
    while (walk->severity != SEVERITY_DIVERGENCE) {
        Line ours = lines_peek(&walk->ours.lines), theirs = lines_peek(&walk->theirs.lines);
        if (ends_events(ours) && ends_events(theirs))
            return;
        /* One side may need a round of teardown more. */
        bool we_collect = text_is(ours.event, "collected"), they_collect = text_is(theirs.event, "collected");
        bool rounds_only = (we_collect || text_is(ours.event, "alive") || !ours.whole.size) &&
                           (they_collect || text_is(theirs.event, "alive") || !theirs.whole.size) &&
                           (we_collect || they_collect);
        if (rounds_only && !text_equals(ours.whole, theirs.whole))
            note(walk, SEVERITY_COLLECTED, ours.start, theirs.start, collected_cause);
        else if (!text_equals(ours.whole, theirs.whole))
            note_lines(walk, ours, theirs);
        if (we_collect || !rounds_only)
            lines_next(&walk->ours.lines);
        if (they_collect || !rounds_only)
            lines_next(&walk->theirs.lines);
    }
}

/* Returns the start of the global's line, or NO_DIFFERENCE if its counts have not changed. */
static size_t read_counts(Reader *reader, uint32_t slot, Text name) {
    Line line = lines_peek(&reader->lines);
    if (!line.whole.size || !text_equals(text_before(line.detail, ' '), name))
        return NO_DIFFERENCE;
    char *length;
    reader->counts[slot] = strtoll(text_after(line.detail, ' ').start, &length, 10);
    reader->lengths[slot] = strtoll(length, NULL, 10);
    lines_next(&reader->lines);
    return line.start;
}

/* A class may start with fewer references than ours. Every later change of its count must be the same. */
static void compare_counts(Walk *walk, uint64_t bound_classes) {
    static Buffer name;
    Reader *ours = &walk->ours, *theirs = &walk->theirs;
    for (uint32_t slot = 0; slot < walk->resolution->global_count; slot++) {
        if (ours->lines.at >= ours->lines.end && theirs->lines.at >= theirs->lines.end)
            return;
        name.size = 0;
        trace_name(&name, walk->resolution->globals[slot]->text);
        size_t our_line = read_counts(ours, slot, (Text){name.data, name.size});
        size_t their_line = read_counts(theirs, slot, (Text){name.data, name.size});
        int64_t offset = theirs->counts[slot] - ours->counts[slot];
        bool same_length = ours->lengths[slot] == theirs->lengths[slot];
        if (same_length && offset < 0 && bound_classes & global_bit(slot))
            note(walk, SEVERITY_CLASS_COUNT, our_line, their_line, class_count_cause);
        else if (!same_length || (offset && offset != walk->offsets[slot]))
            note(walk, SEVERITY_DIVERGENCE, our_line, their_line, NULL);
        walk->offsets[slot] = offset;
    }
}

void find_severest_difference(const Program *program, const Resolution *resolution, const Run *ours,
                              const Run *theirs, Differences *differences) {
    list_differences(ours, theirs, differences);
    if (!differences->count)
        return;
    size_t globals = resolution->global_count;
    int64_t *numbers = must_have(calloc(5 * globals + 1, sizeof *numbers));
    Walk walk = {.program = program,
                 .resolution = resolution,
                 .ours = {.counts = numbers, .lengths = numbers + globals},
                 .theirs = {.counts = numbers + 2 * globals, .lengths = numbers + 3 * globals},
                 .offsets = numbers + 4 * globals,
                 .chosen = differences->items[0]};
    uint32_t statements = run_checkpoint_count(ours);
    for (; walk.statement <= statements && walk.severity != SEVERITY_DIVERGENCE; walk.statement++) {
        walk.ours.lines = lines_of_statement(ours, walk.statement);
        walk.theirs.lines = lines_of_statement(theirs, walk.statement);
        compare_events(&walk);
        if (walk.statement < statements && walk.severity != SEVERITY_DIVERGENCE)
            compare_counts(&walk, run_checkpoint(ours, walk.statement)->bound_classes);
    }
    free(numbers);
    differences->items[0] = walk.chosen;
    differences->count = 1;
    differences->has_diverged = !walk.severity || walk.severity == SEVERITY_DIVERGENCE;
}
