/* Another version of CPython differs on purpose in nearly every program, so its first difference says little.
 *
 * The order of weights depends on nothing but the two traces: a worker, a reduction and a replay all choose
 * the same difference. The lightest ones are those that any program with a class may show, and a program that
 * has only those still reports them. */
#define _GNU_SOURCE
#include "fuzzers/compare/difference.h"

#include "fuzzers/compare/wording.h"
#include "fuzzers/execute/trace.h"
#include "fuzzers/program/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum Weight {
    WEIGHT_NONE,
    WEIGHT_COLLECTED,   /* how many objects a collection found */
    WEIGHT_CLASS_COUNT, /* how many references a class holds to itself */
    WEIGHT_TEXT,        /* a message, or a value that the program drops */
    WEIGHT_DIVERGENCE   /* anything else; what follows may only be its consequence */
} Weight;

static const char collected_cause[] = "the number of objects collected",
                  class_count_cause[] = "the references that a class holds to itself";

typedef struct Text {
    const char *start;
    size_t size;
} Text;

typedef struct Line {
    size_t start;                    /* in its trace */
    Text whole, head, event, detail; /* the head is the site and the event */
} Line;

/* One side's trace, read a top-level statement at a time. */
typedef struct Reader {
    const Run *run;
    size_t at, end;
    int64_t *counts, *lengths; /* of each global, as last reported */
    Text message;              /* the last one that differed */
} Reader;

typedef struct Walk {
    const Program *program;
    const Resolution *resolution;
    Reader ours, theirs;
    int64_t *offsets; /* by which the oracle's count of each global differs from the start */
    Weight weight;
    Difference chosen;
} Walk;

size_t first_differing_line(const Buffer *left, const Buffer *right) {
    if (left->size == right->size && (!left->size || memcmp(left->data, right->data, left->size) == 0))
        return NO_DIFFERENCE;
    size_t line = 0;
    for (size_t i = 0; i < left->size && i < right->size && left->data[i] == right->data[i]; i++)
        if (left->data[i] == '\n')
            line = i + 1;
    return line;
}

Difference first_difference(const Run *ours, const Run *theirs) {
    size_t at = first_differing_line(&ours->trace, &theirs->trace);
    return (Difference){.at = at, .runtime_line = at, .oracle_line = at, .compared = at};
}

static bool same(Text left, Text right) {
    return left.size == right.size && memcmp(left.start, right.start, left.size) == 0;
}

static bool is(Text text, const char *word) {
    return same(text, (Text){word, strlen(word)});
}

static Text before(Text text, char separator) {
    const char *end = memchr(text.start, separator, text.size);
    return (Text){text.start, end ? (size_t)(end - text.start) : text.size};
}

static Text after(Text text, char separator) {
    size_t skipped = before(text, separator).size;
    skipped += skipped < text.size;
    return (Text){text.start + skipped, text.size - skipped};
}

/* All is empty at the end of the statement. */
static Line peek(const Reader *reader) {
    const char *start = reader->at < reader->end ? reader->run->trace.data + reader->at : "";
    Line line = {.start = reader->at, .whole = before((Text){start, reader->end - reader->at}, '\n')};
    line.event = before(after(line.whole, ' '), ' ');
    line.detail = after(after(line.whole, ' '), ' ');
    line.head = (Text){start, line.whole.size - line.detail.size};
    return line;
}

static void skip(Reader *reader, Line line) {
    reader->at += line.whole.size + 1;
}

static void note(Walk *walk, Weight weight, size_t our_line, size_t their_line, const char *cause) {
    if (weight <= walk->weight)
        return;
    size_t at = our_line == NO_DIFFERENCE ? walk->ours.at : our_line;
    walk->weight = weight;
    walk->chosen = (Difference){.at = at,
                                .runtime_line = our_line,
                                .oracle_line = their_line,
                                .compared = weight == WEIGHT_DIVERGENCE ? at : NO_DIFFERENCE};
    snprintf(walk->chosen.cause, sizeof walk->chosen.cause, "%s", cause ? cause : "");
}

static bool mentions_message(const Reader *reader, Line line) {
    return reader->message.size &&
           memmem(line.detail.start, line.detail.size, reader->message.start, reader->message.size);
}

/* What stands between an exception's parentheses. */
static Text arguments_of(Line line) {
    Text arguments = after(line.detail, '(');
    arguments.size -= arguments.size > 0;
    return arguments;
}

static bool is_exception(Line line) {
    return is(line.event, "raise") || is(line.event, "unraisable");
}

static Text type_of(Line line) {
    return before(before(line.detail, '('), '@');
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
    Line raiser = is_exception(ours) ? ours : theirs;
    if (!is_exception(raiser))
        return NULL;
    cause_text.size = 0;
    buffer_printf(&cause_text, "it %s %.*s:", is_exception(ours) ? "does not raise" : "raises",
                  (int)type_of(raiser).size, type_of(raiser).start);
    size_t wordless = cause_text.size;
    put_opening_words(&cause_text, raiser.detail.start);
    return cause_text.size > wordless ? buffer_string(&cause_text) : NULL;
}

static void note_values(Walk *walk, Line ours, Line theirs) {
    const Node *statement = node_at_site(walk->program->body, (uint32_t)strtoul(ours.head.start, NULL, 10));
    bool dropped = statement && (statement->op == OP_EXPRESSION || statement->op == OP_SHOW);
    bool collects = statement && statement->child && statement->child->op == OP_COLLECT;
    Weight weight = !dropped ? WEIGHT_DIVERGENCE : collects ? WEIGHT_COLLECTED : WEIGHT_TEXT;
    note(walk, weight, ours.start, theirs.start, collects ? collected_cause : rewording(ours, theirs));
}

static void note_lines(Walk *walk, Line ours, Line theirs) {
    bool alike = same(ours.head, theirs.head);
    if (alike && is_exception(ours) && same(type_of(ours), type_of(theirs))) {
        walk->ours.message = arguments_of(ours);
        walk->theirs.message = arguments_of(theirs);
        note(walk, WEIGHT_TEXT, ours.start, theirs.start, rewording(ours, theirs));
    } else if (alike && mentions_message(&walk->ours, ours) && mentions_message(&walk->theirs, theirs)) {
        return;
    } else if (alike && is(ours.event, "value")) {
        note_values(walk, ours, theirs);
    } else {
        note(walk, WEIGHT_DIVERGENCE, ours.start, theirs.start, lone_exception(ours, theirs));
    }
}

static bool ends_events(Line line) {
    return !line.whole.size || is(line.event, "count");
}

static void compare_events(Walk *walk) {
    while (walk->weight != WEIGHT_DIVERGENCE) {
        Line ours = peek(&walk->ours), theirs = peek(&walk->theirs);
        if (ends_events(ours) && ends_events(theirs))
            return;
        /* One side may need a round of teardown more. */
        bool we_collect = is(ours.event, "collected"), they_collect = is(theirs.event, "collected");
        bool rounds_only = (we_collect || is(ours.event, "alive") || !ours.whole.size) &&
                           (they_collect || is(theirs.event, "alive") || !theirs.whole.size) &&
                           (we_collect || they_collect);
        if (rounds_only && !same(ours.whole, theirs.whole))
            note(walk, WEIGHT_COLLECTED, ours.start, theirs.start, collected_cause);
        else if (!same(ours.whole, theirs.whole))
            note_lines(walk, ours, theirs);
        if (we_collect || !rounds_only)
            skip(&walk->ours, ours);
        if (they_collect || !rounds_only)
            skip(&walk->theirs, theirs);
    }
}

/* Returns the start of the global's line, or NO_DIFFERENCE if its counts have not changed. */
static size_t read_counts(Reader *reader, uint32_t slot, Text name) {
    Line line = peek(reader);
    if (!line.whole.size || !same(before(line.detail, ' '), name))
        return NO_DIFFERENCE;
    char *length;
    reader->counts[slot] = strtoll(after(line.detail, ' ').start, &length, 10);
    reader->lengths[slot] = strtoll(length, NULL, 10);
    skip(reader, line);
    return line.start;
}

/* A class may start with fewer references than ours. Every later change of its count must be the same. */
static void compare_counts(Walk *walk, uint64_t bound_classes) {
    static Buffer name;
    Reader *ours = &walk->ours, *theirs = &walk->theirs;
    for (uint32_t slot = 0; slot < walk->resolution->global_count; slot++) {
        if (ours->at >= ours->end && theirs->at >= theirs->end)
            return;
        name.size = 0;
        trace_name(&name, walk->resolution->globals[slot]->text);
        size_t our_line = read_counts(ours, slot, (Text){name.data, name.size});
        size_t their_line = read_counts(theirs, slot, (Text){name.data, name.size});
        int64_t offset = theirs->counts[slot] - ours->counts[slot];
        bool same_length = ours->lengths[slot] == theirs->lengths[slot];
        if (same_length && offset < 0 && bound_classes & global_bit(slot))
            note(walk, WEIGHT_CLASS_COUNT, our_line, their_line, class_count_cause);
        else if (!same_length || (offset && offset != walk->offsets[slot]))
            note(walk, WEIGHT_DIVERGENCE, our_line, their_line, NULL);
        walk->offsets[slot] = offset;
    }
}

/* The teardown comes after the last statement. */
static void enter_statement(Reader *reader, uint32_t index) {
    const Run *run = reader->run;
    reader->at = reader->end;
    reader->end =
        index < run_checkpoint_count(run) ? run_checkpoint(run, index)->trace_size : run->trace.size;
}

Difference weightiest_difference(const Program *program, const Resolution *resolution, const Run *ours,
                                 const Run *theirs) {
    Difference first = first_difference(ours, theirs);
    if (first.at == NO_DIFFERENCE)
        return first;
    size_t globals = resolution->global_count;
    int64_t *numbers = must_have(calloc(5 * globals + 1, sizeof *numbers));
    Walk walk = {.program = program,
                 .resolution = resolution,
                 .ours = {.run = ours, .counts = numbers, .lengths = numbers + globals},
                 .theirs = {.run = theirs, .counts = numbers + 2 * globals, .lengths = numbers + 3 * globals},
                 .offsets = numbers + 4 * globals};
    uint32_t statements = run_checkpoint_count(ours);
    for (uint32_t i = 0; i <= statements && walk.weight != WEIGHT_DIVERGENCE; i++) {
        enter_statement(&walk.ours, i);
        enter_statement(&walk.theirs, i);
        compare_events(&walk);
        if (i < statements && walk.weight != WEIGHT_DIVERGENCE)
            compare_counts(&walk, run_checkpoint(ours, i)->bound_classes);
    }
    free(numbers);
    return walk.weight ? walk.chosen : first;
}
