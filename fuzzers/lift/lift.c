/* The script as a whole: its imports and helpers, then the program's statements. */
#include "fuzzers/lift/lifter.h"

#include <string.h>

enum {
    INDENT_WIDTH = 4
};

void put(Lifter *lifter, const char *text) {
    buffer_text(lifter->out, text);
}

void start_line(Lifter *lifter) {
    if (lifter->out->size)
        put(lifter, "\n");
    lifter->line++;
    buffer_printf(lifter->out, "%*s", (int)lifter->indent * INDENT_WIDTH, "");
}

void mark_site(Lifter *lifter, const Node *node) {
    if (lifter->line_of_site)
        lifter->line_of_site[node->site] = lifter->line;
}

/* ---- The head ---- */

static void put_import(Lifter *lifter, const Symbol *name) {
    const Symbol *alias = external_name(lifter, name);
    bool module = is_module(lifter, name);
    if (!module && alias == name)
        return;
    start_line(lifter);
    buffer_printf(lifter->out, module ? "import %s" : "from builtins import %s", name->text);
    if (alias != name)
        buffer_printf(lifter->out, " as %s", alias->text);
}

/* The source starts with `def NAME` or `class NAME`. */
static void put_helper(Lifter *lifter, const Symbol *name, const char *source) {
    size_t keyword_size = strcspn(source, " ") + 1;
    if (lifter->out->size)
        start_line(lifter);
    start_line(lifter);
    buffer_bytes(lifter->out, source, keyword_size);
    put(lifter, external_name(lifter, name)->text);
    for (const char *at = source + keyword_size + name->size; at[1]; at++) {
        if (*at == '\n')
            start_line(lifter);
        else
            buffer_byte(lifter->out, *at);
    }
}

/* `import a.b` binds `a`. If a variable has that name, the import must leave it unbound. */
static void put_submodule_import(Lifter *lifter, const Symbol *module) {
    const Symbol *package = program_symbol(lifter->program, module->text, strcspn(module->text, "."));
    const Symbol *alias = external_name(lifter, package);
    start_line(lifter);
    buffer_printf(lifter->out, "import %s", module->text);
    if (alias != package)
        buffer_printf(lifter->out, " as %s", alias->text);
}

static void put_head(Lifter *lifter) {
    for (const NameList *entry = lifter->modules; entry; entry = entry->next)
        put_submodule_import(lifter, entry->name);
    for (const NameList *entry = lifter->externals; entry; entry = entry->next)
        if (!helper_source(entry->name->text))
            put_import(lifter, entry->name);
    for (const NameList *entry = lifter->externals; entry; entry = entry->next) {
        const char *source = helper_source(entry->name->text);
        if (source)
            put_helper(lifter, entry->name, source);
    }
    if (lifter->out->size)
        start_line(lifter);
}

/* ---- The body ---- */

/* The tracer takes the place of the function that makes it. */
static void start_tracer(Lifter *lifter) {
    start_line(lifter);
    put_named(lifter, "tracer");
    put(lifter, " = ");
    put_named(lifter, "tracer");
    put(lifter, "(globals(), [");
    for (uint32_t slot = 0; slot < lifter->resolution->global_count; slot++) {
        const Symbol *name = lifter->resolution->globals[slot];
        put(lifter, slot ? ", (" : "(");
        put_quoted(lifter, variable_name(lifter, name, OP_GLOBAL), false);
        put(lifter, ", ");
        put_quoted(lifter, name, false);
        put(lifter, ")");
    }
    put(lifter, "], ");
    put_named(lifter, "refcount");
    put(lifter, ")");
}

static void put_pause(Lifter *lifter) {
    start_line(lifter);
    put_named(lifter, "pause_collector");
    put(lifter, "()");
}

static void put_start(Lifter *lifter, uint32_t site) {
    start_line(lifter);
    open_trace_call(lifter, "start", site);
    put(lifter, ")");
}

static void put_traced_body(Lifter *lifter) {
    start_tracer(lifter);
    put_pause(lifter);
    for (const Node *statement = lifter->program->body->child; statement; statement = statement->next) {
        put_start(lifter, statement->site);
        start_line(lifter);
        if (statement->op == OP_GUARD)
            put_statement(lifter, statement);
        else
            put_guarded(lifter, statement, "uncaught", statement->site);
    }
    if (lifter->program->schedule->size) {
        start_line(lifter);
        put_named(lifter, "threads.dismiss");
        put(lifter, "()");
    }
    put_start(lifter, 0);
}

static void put_readable_body(Lifter *lifter) {
    if (lifter->uses_collector && !lifter->controls_collector)
        put_pause(lifter);
    for (const Node *statement = lifter->program->body->child; statement; statement = statement->next) {
        start_line(lifter);
        put_statement(lifter, statement);
    }
}

static void put_script(Lifter *lifter) {
    lifter->out->size = 0;
    lifter->line = 0;
    put_head(lifter);
    if (lifter->traced)
        put_traced_body(lifter);
    else
        put_readable_body(lifter);
    put(lifter, lifter->out->size ? "\n" : "");
}

void lift_program(Program *program, LiftStyle style, Buffer *out, uint32_t *line_of_site) {
    const Resolution *resolution = program_resolve(program);
    const Context top_level = {.scope = resolution->scopes[0], .private_prefix = ""};
    Lifter lifter = {.program = program,
                     .resolution = resolution,
                     .traced = style == LIFT_TRACED,
                     .out = out,
                     .line_of_site = line_of_site,
                     .context = &top_level,
                     .scopes = program_alloc(program, resolution->scope_count * sizeof(ScopeFacts)),
                     .constants = program_alloc(program, resolution->constant_count * sizeof(ConstantFacts))};
    if (line_of_site)
        memset(line_of_site, 0, (resolution->site_count + 1) * sizeof *line_of_site);
    survey_names(&lifter);
    survey_constants(&lifter);

    put_script(&lifter);
    if (lifter.uses_collector && !lifter.controls_collector)
        put_named(&lifter, "pause_collector");
    put_script(&lifter);
}
