/* A script that prints cannot see all that docs/traces.md records, so the trace is cut down to what it can.
 * It loses counts and output, the names of holders, and the contents of all but exact built-in containers. */
#include "fuzzers/tools/against/expected.h"

#include "fuzzers/compare/crosscheck.h"
#include "fuzzers/compare/lines.h"
#include "fuzzers/execute/trace.h"
#include "fuzzers/program/tree.h"
#include "fuzzers/tools/against/avoid.h"
#include "fuzzers/tools/against/operations.h"

#include <stdlib.h>
#include <string.h>

enum {
    SHOWN_CHARACTERS = 200,
    OLDEST_GENERATION = 2
};

static const char cpython_only[] = "gc refcount immortalize kill_weakrefs threads";

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* ---- Values. Each function writes what it reads, and returns the rest of the line. ---- */

static const char *put_value(Buffer *out, const char *at);

static const char *put_text(Buffer *out, const char *at) {
    const char *start = at, *shown = strchr(at, '\'') + 1;
    at = shown + strcspn(shown, "'\n");
    for (unsigned count = 0; shown < at && count < SHOWN_CHARACTERS; count++)
        shown += *shown == '\\' ? strcspn(shown, ";\n") + 1 : 1;
    buffer_bytes(out, start, (size_t)(shown - start));
    buffer_byte(out, '\'');
    return at + (*at == '\'');
}

/* From after the opening parenthesis to after the closing one. */
static const char *put_items(Buffer *out, const char *at, const char *separator) {
    while (*at != ')' && *at != '\n') {
        at = put_value(out, at);
        if (*at != ')' && *at != '\n') {
            buffer_text(out, *at == ':' ? ": " : separator);
            at += at[1] == ' ' ? 2 : 1;
        }
    }
    return at + (*at == ')');
}

static const char *skip_items(Buffer *out, const char *at) {
    size_t size = out->size;
    at = put_items(out, at, "");
    out->size = size;
    return at;
}

/* Sorted. If the trace shows only some of the items, just the number of the others is left. */
static const char *put_set_items(Buffer *out, const char *at) {
    Buffer items = {0};
    at = put_items(&items, at, "\n");
    const char *others = strstr(buffer_string(&items), "\n+");
    if (others) {
        buffer_text(out, others + 1);
    } else if (items.size) {
        buffer_byte(&items, '\n');
        trace_sort_lines(&items, 0);
        for (size_t i = 0; i + 1 < items.size; i++)
            items.data[i] == '\n' ? buffer_text(out, ", ") : buffer_byte(out, items.data[i]);
    }
    buffer_free(&items);
    return at;
}

static bool is_named(const char *at, const char *name) {
    return starts_with(at, name) && strchr("@(", at[strlen(name)]);
}

static const char *put_name(Buffer *out, const char *at) {
    buffer_bytes(out, at, strcspn(at, "@(),:\n"));
    return at + strcspn(at, "(),:\n");
}

static const char *put_value(Buffer *out, const char *at) {
    if (*at == '\'' || starts_with(at, "b'"))
        return put_text(out, at);
    bool is_set = is_named(at, "set") || is_named(at, "frozenset");
    bool is_open = is_set || is_named(at, "list") || is_named(at, "tuple") || is_named(at, "dict") ||
                   is_named(at, "type");
    at = put_name(out, at);
    if (*at != '(')
        return at;
    if (!is_open)
        return skip_items(out, at + 1);
    buffer_byte(out, '(');
    at = is_set ? put_set_items(out, at + 1) : put_items(out, at + 1, ", ");
    buffer_byte(out, ')');
    return at;
}

/* Its type, and its first argument. */
static void put_exception(Buffer *out, const char *at) {
    at = put_name(out, at);
    buffer_byte(out, '(');
    if (*at == '(')
        put_value(out, at + 1);
    buffer_byte(out, ')');
}

/* ---- Events ---- */

static void put_event(Buffer *out, Line line, const Node *const *sites, Operations *operations) {
    bool is_value = text_is(line.event, "value"), is_entry = text_is(line.event, "enter");
    if (!is_value && !is_entry && !text_is(line.event, "raise"))
        return;
    const Node *node = sites[line.site];
    const char *detail = line.detail.start;
    buffer_bytes(out, line.head.start, line.head.size);
    if (is_value && node->child->op == OP_COLLECT) {
        buffer_text(out, "None");
    } else if (is_value) {
        operations_note_value(operations, node, detail);
        put_value(out, detail);
    } else if (is_entry) {
        size_t name_size = strcspn(detail, "(") + 1;
        buffer_bytes(out, detail, name_size);
        put_items(out, detail + name_size, ", ");
        buffer_byte(out, ')');
    } else {
        put_exception(out, detail);
    }
    buffer_byte(out, '\n');
}

static void put_ops(Buffer *out, const OpCounts *before, const OpCounts *after) {
    for (unsigned family = FAMILY_NONE + 1; family < FAMILY_COUNT; family++)
        for (uint32_t count = before->by_family[family]; count < after->by_family[family]; count++)
            buffer_byte(out, (char)('a' + family - 1));
    buffer_byte(out, '\n');
}

/* ---- The run ---- */

static void list_sites(const Node *node, const Node **sites) {
    if (is_statement(node) || node->op == OP_LAMBDA)
        sites[node->site] = node;
    for (const Node *child = node->child; child; child = child->next)
        list_sites(child, sites);
}

/* Other collectors have no generations and give no count, so a collection is a full one, as a statement. */
static bool is_cpython_only(Node *node, const Node *parent, const void *unused) {
    if (node->op != OP_COLLECT)
        return spells_any(node, parent, cpython_only);
    node->number = OLDEST_GENERATION;
    return parent->op != OP_EXPRESSION && parent->op != OP_SHOW;
}

void make_portable(Program *program) {
    program->schedule = program_symbol(program, "", 0);
    program_prune(program, is_cpython_only, NULL);
}

void expect(Program *program, bool only_stable, Expected *expected) {
    static Run run;
    make_portable(program);
    const Resolution *resolution = program_resolve(program);
    const RunOptions options = default_run_options(true);
    execute_on_runtime(program, resolution, &options, &run);
    if (run.failure)
        exit(EXIT_FAILURE);
    size_t stable = only_stable ? stable_trace_size(program, resolution, &options, &run, 0) : SIZE_MAX;

    const Node **sites = program_alloc(program, (resolution->site_count + 1) * sizeof *sites);
    list_sites(program->body, sites);
    expected->trace.size = expected->ops.size = expected->operations.size = expected->cut.size = 0;
    expected->last_start = expected->last_operation = 0;
    Operations *operations = operations_new(program, resolution);
    Checkpoint before = {0};
    Node **link = &program->body->child;
    for (uint32_t done = 0; done < run_checkpoint_count(&run); done++, link = &(*link)->next) {
        const Checkpoint *after = run_checkpoint(&run, done);
        if (after->trace_size > stable)
            break;
        buffer_text(&expected->trace, STATEMENT_START);
        expected->last_start = expected->trace.size;
        expected->last_operation = expected->operations.size;
        operations_name(operations, *link, &expected->operations);
        for (Lines lines = lines_of_statement(&run, done); lines.at < lines.end;)
            put_event(&expected->trace, lines_next(&lines), sites, operations);
        put_ops(&expected->ops, &before.ops, &after->ops);
        before = *after;
    }
    if (*link && run.cut.reason)
        buffer_printf(&expected->cut, "%s: %s", cut_reason_names[run.cut.reason], run.cut.detail);
    *link = NULL;
}
