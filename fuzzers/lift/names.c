/* A program's names may be anything, so each is given a spelling that Python reads with the same meaning.
 * Variables keep their names wherever they can, since messages and attributes show them: it is the built-in,
 * module or helper that gives way. */
#include "fuzzers/lift/lifter.h"

#include "fuzzers/program/subset.h"
#include "fuzzers/program/text.h"

#include <string.h>

typedef struct NameFacts {
    bool is_taken;      /* by a variable, or by a name made up here */
    bool is_mangled;    /* it is a private name, and a variable inside a class */
    bool is_package;    /* the first part of a module's name */
    bool needs_alias;   /* as an external, though no variable has the name */
    const Symbol *made; /* a variable's substitute, or an external's alias */
} NameFacts;

static const char keywords[] = "and as assert async await break class continue def del elif else except "
                               "finally for from global if import in is lambda nonlocal not or pass raise "
                               "return try while with yield";
static const char unbindable[] = "None True False __debug__";
static const char module_variables[] = "__annotations__ __build_class__ __builtins__ __cached__ __doc__ "
                                       "__file__ __import__ __loader__ __name__ __package__ __spec__";
static const char modules[] = "gc operator types weakref";

/* Valid until the next call. */
static NameFacts *facts_of(Lifter *lifter, const Symbol *name) {
    if (name->id >= lifter->name_count) {
        uint32_t count = 2 * lifter->program->symbol_count;
        NameFacts *names = program_alloc(lifter->program, count * sizeof *names);
        if (lifter->names)
            memcpy(names, lifter->names, lifter->name_count * sizeof *names);
        lifter->names = names;
        lifter->name_count = count;
    }
    return &lifter->names[name->id];
}

static void add_name(Lifter *lifter, NameList **list, const Symbol *name) {
    while (*list && (*list)->name != name)
        list = &(*list)->next;
    if (!*list) {
        *list = program_alloc(lifter->program, sizeof **list);
        (*list)->name = name;
    }
}

static bool is_private(const Symbol *name) {
    return strncmp(name->text, "__", 2) == 0 && strcmp(name->text + name->size - 2, "__") != 0;
}

/* Beyond ASCII, only Python's parser knows what is an identifier. It has seen a script's names. */
bool is_identifier(const Lifter *lifter, const Symbol *name) {
    for (const char *at = name->text; *at && !lifter->program->from_script; at++)
        if (*at & 0x80)
            return false;
    return !words_have(unbindable, name->text);
}

static void survey_node(Lifter *lifter, const Node *node, bool mangles) {
    Payload payload = op_table[node->op].payload;
    if (op_table[node->op].role == ROLE_VARIABLE || op_fits(node->op, 'p')) {
        NameFacts *facts = facts_of(lifter, node->symbol);
        facts->is_taken = true;
        facts->is_mangled |= mangles && is_private(node->symbol);
    }
    if (payload == PAYLOAD_NAME || payload == PAYLOAD_TEXT) {
        lifter->prepares_namespaces |= strcmp(node->symbol->text, "__prepare__") == 0;
        lifter->reads_defaults |=
            strcmp(node->symbol->text, "__defaults__") == 0 && !lifter->program->from_script;
    }
    for (const Node *child = node->child; child; child = child->next) {
        bool is_class_body = node->op == OP_CLASS && child->op == OP_BLOCK;
        const char *class_name = is_class_body ? child->next->symbol->text : NULL;
        survey_node(lifter, child, class_name ? class_name[strspn(class_name, "_")] != '\0' : mangles);
    }
}

void survey_names(Lifter *lifter) {
    survey_node(lifter, lifter->program->body, false);
}

bool is_spellable(const Lifter *lifter, const Symbol *name) {
    return is_identifier(lifter, name) && !(*lifter->context->private_prefix && is_private(name));
}

/* A keyword gets a full-width first letter: the tokenizer then sees a name, and normalizes it back. */
void put_identifier(Lifter *lifter, const Symbol *name) {
    bool is_keyword = words_have(keywords, name->text);
    if (is_keyword)
        buffer_printf(lifter->out, "\xef\xbd%c", 0x81 + name->text[0] - 'a');
    put(lifter, name->text + is_keyword);
}

/* Adds underscores until the name is free. */
static const Symbol *make_name(Lifter *lifter, const Symbol *original) {
    if (facts_of(lifter, original)->made)
        return facts_of(lifter, original)->made;
    Buffer text = {0};
    if (original->text[0] == '_' || !is_identifier(lifter, original))
        buffer_printf(&text, "v%u", original->id);
    else
        buffer_text(&text, original->text);
    const Symbol *name;
    do {
        buffer_byte(&text, '_');
        name = program_symbol(lifter->program, text.data, text.size);
    } while (facts_of(lifter, name)->is_taken);
    buffer_free(&text);
    facts_of(lifter, name)->is_taken = true;
    return facts_of(lifter, original)->made = name;
}

/* ---- Variables ---- */

const Symbol *variable_name(Lifter *lifter, const Symbol *name, Op op) {
    bool fits = is_identifier(lifter, name) && !facts_of(lifter, name)->is_mangled &&
                !(op == OP_GLOBAL && words_have(module_variables, name->text));
    return fits ? name : make_name(lifter, name);
}

static bool is_class(const Context *context) {
    return context->scope->node->op == OP_CLASS;
}

static bool has_local(const Scope *scope, const Symbol *name) {
    for (uint32_t slot = 0; slot < scope->local_count; slot++)
        if (scope->locals[slot].name == name)
            return true;
    return false;
}

/* Whether Python would look somewhere else first, were the global not declared. */
static bool is_hidden(const Lifter *lifter, const Symbol *name) {
    if (is_class(lifter->context) && !lifter->context->in_comprehension &&
        (lifter->prepares_namespaces || name->text[0] == '_'))
        return true;
    for (const Context *outer = lifter->context->outer; outer; outer = outer->outer)
        if (has_local(outer->scope, name) || (is_class(outer) && name->id == WORD___class__))
            return true;
    return false;
}

static void declare(Lifter *lifter, const Symbol *name, Op op) {
    ScopeFacts *facts = &lifter->scopes[lifter->context->scope->index];
    if (op != OP_LOCAL && lifter->context->outer)
        add_name(lifter, op == OP_GLOBAL ? &facts->globals : &facts->nonlocals, name);
}

void declare_binding(Lifter *lifter, const Node *variable) {
    declare(lifter, variable_name(lifter, variable->symbol, variable->op), variable->op);
}

void put_variable(Lifter *lifter, const Node *variable) {
    if (variable->op == OP_GLOBAL && is_hidden(lifter, variable->symbol)) {
        /* A lambda has no room for a declaration, and a class's would not reach into its comprehension. */
        const Context *context = lifter->context;
        if (context->scope->node->op == OP_LAMBDA || (context->in_comprehension && is_class(context))) {
            put_named(lifter, "global_value");
            put(lifter, "(");
            put_quoted(lifter, variable_name(lifter, variable->symbol, OP_GLOBAL), false);
            put(lifter, ")");
            return;
        }
        declare_binding(lifter, variable);
    }
    put_identifier(lifter, variable_name(lifter, variable->symbol, variable->op));
}

static void put_declaration(Lifter *lifter, const char *keyword, const NameList *names) {
    if (names)
        start_line(lifter);
    for (const NameList *entry = names; entry; entry = entry->next) {
        put(lifter, entry == names ? keyword : ", ");
        put_identifier(lifter, entry->name);
    }
}

void put_declarations(Lifter *lifter) {
    const ScopeFacts *facts = &lifter->scopes[lifter->context->scope->index];
    put_declaration(lifter, "global ", facts->globals);
    put_declaration(lifter, "nonlocal ", facts->nonlocals);
}

/* ---- Built-ins, modules and helpers ---- */

bool is_module(Lifter *lifter, const Symbol *name) {
    return words_have(modules, name->text) || facts_of(lifter, name)->is_package;
}

const Symbol *external_name(Lifter *lifter, const Symbol *name) {
    const NameFacts *facts = facts_of(lifter, name);
    return facts->is_taken || facts->needs_alias ? make_name(lifter, name) : name;
}

/* In a method, the mere word `super` gives the class a `__class__` cell. */
static bool would_capture_class(const Lifter *lifter) {
    if (is_class(lifter->context) || has_local(lifter->context->scope, &vocabulary[WORD___class__]))
        return false;
    return is_hidden(lifter, &vocabulary[WORD___class__]);
}

void put_external(Lifter *lifter, const char *path, size_t size) {
    const char *dot = memchr(path, '.', size);
    size_t root_size = dot ? (size_t)(dot - path) : size;
    const Symbol *root = program_symbol(lifter->program, path, root_size);
    if (strcmp(root->text, "super") == 0 && would_capture_class(lifter))
        facts_of(lifter, root)->needs_alias = true;
    add_name(lifter, &lifter->externals, root);

    const Symbol *name = external_name(lifter, root);
    if (is_class(lifter->context) && lifter->prepares_namespaces)
        declare(lifter, name, OP_GLOBAL);
    put(lifter, name->text);
    buffer_bytes(lifter->out, path + root_size, size - root_size);
    lifter->uses_collector |= strcmp(root->text, "gc") == 0;
}

void put_named(Lifter *lifter, const char *path) {
    put_external(lifter, path, strlen(path));
}

static void note_module(Lifter *lifter, const Symbol *path) {
    const char *last_dot = strrchr(path->text, '.');
    if (!last_dot)
        return;
    facts_of(lifter, program_symbol(lifter->program, path->text, strcspn(path->text, ".")))->is_package =
        true;
    if (strchr(path->text, '.') != last_dot)
        add_name(lifter, &lifter->modules,
                 program_symbol(lifter->program, path->text, (size_t)(last_dot - path->text)));
}

void put_builtin(Lifter *lifter, const Symbol *path) {
    lifter->controls_collector |= words_have("gc.enable gc.disable gc.isenabled", path->text);
    if (lifter->program->names_any_module)
        note_module(lifter, path);
    if (lifter->program->names_any_module || is_subset_name(path->text))
        put_named(lifter, path->text);
    else
        put(lifter, "unsupported_built_in");
}
