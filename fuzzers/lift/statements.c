/* Statements. Each gives one Python statement that lowers to one site; an empty block is `...`, which lowers
 * to none. */
#include "fuzzers/lift/lifter.h"

#include <string.h>

static bool is_absent(const Node *node) {
    return node->op == OP_ABSENT;
}

static bool is_compound(const Node *node) {
    return node->op == OP_GUARD || strchr(op_table[node->op].operands, 'b');
}

static bool holds_only(const Node *block, Op op) {
    return block->child && block->child->op == op && !block->child->next;
}

static void put_line(Lifter *lifter, const char *text) {
    start_line(lifter);
    put(lifter, text);
}

static void put_statements(Lifter *lifter, const Node *first) {
    for (; first; first = first->next) {
        start_line(lifter);
        put_statement(lifter, first);
    }
}

static void put_block(Lifter *lifter, const Node *block) {
    put(lifter, ":");
    lifter->indent++;
    if (!block->child)
        put_line(lifter, "...");
    put_statements(lifter, block->child);
    lifter->indent--;
}

static void put_else(Lifter *lifter, const Node *block) {
    if (block->child) {
        put_line(lifter, "else");
        put_block(lifter, block);
    }
}

/* ---- Simple statements ---- */

/* The first child, which a trace records. */
static void put_value(Lifter *lifter, const Node *statement) {
    if (lifter->traced) {
        open_trace_call(lifter, "value", statement->site);
        put(lifter, ", ");
    }
    put_expression(lifter, statement->child);
    put(lifter, lifter->traced ? ")" : "");
}

static void put_assignment(Lifter *lifter, const Node *node) {
    for (const Node *target = node->child->next; target; target = target->next) {
        put_target(lifter, target);
        put(lifter, " = ");
    }
    put_value(lifter, node);
}

static void put_clause(Lifter *lifter, const char *keyword, const Node *operand) {
    put(lifter, is_absent(operand) ? "" : keyword);
    put_expression(lifter, operand);
}

static void put_raise(Lifter *lifter, const Node *node) {
    put(lifter, "raise");
    put_clause(lifter, " ", node->child);
    if (!is_absent(node->child))
        put_clause(lifter, " from ", node->child->next);
}

/* ---- Control flow ---- */

static void put_if(Lifter *lifter, const Node *node) {
    put_clause(lifter, "if ", node->child);
    put_block(lifter, node_child(node, 1));
    const Node *otherwise = node_child(node, 2);
    if (holds_only(otherwise, OP_IF)) {
        put_line(lifter, "el");
        put_statement(lifter, otherwise->child);
    } else {
        put_else(lifter, otherwise);
    }
}

static void put_loop(Lifter *lifter, const Node *node) {
    const Node *body = node->child->next;
    if (node->op == OP_WHILE) {
        put_clause(lifter, "while ", node->child);
    } else {
        put(lifter, "for ");
        put_target(lifter, body);
        put(lifter, " in ");
        put_iterable(lifter, node->child, PRECEDENCE_LAMBDA);
        body = body->next;
    }
    put_block(lifter, body);
    put_else(lifter, body->next);
}

static void put_with(Lifter *lifter, const Node *node) {
    const Node *manager = node->child, *target = manager->next;
    /* `with (a, b):` would mean two managers. */
    bool is_tuple = (manager->op == OP_CONSTANT ? manager->child : manager)->op == OP_TUPLE;
    put_template(lifter, node, is_tuple ? "with ({0})" : "with {0}");
    put(lifter, is_absent(target) ? "" : " as ");
    put_target(lifter, target);
    put_block(lifter, target->next);
}

static void put_turn(Lifter *lifter, const Node *node) {
    put(lifter, "if ");
    put_named(lifter, "turn");
    buffer_printf(lifter->out, "(%u, %#x)", node->slot, (uint32_t)node->number);
    put_block(lifter, node->child);
}

static void put_try_except(Lifter *lifter, const Node *node) {
    put(lifter, "try");
    put_block(lifter, node->child);
    for (const Node *handler = node_child(node, 2); handler; handler = handler->next) {
        const Node *variable = handler->child->next;
        put_line(lifter, "except");
        put_clause(lifter, " ", handler->child);
        put(lifter, is_absent(variable) ? "" : " as ");
        put_target(lifter, variable);
        put_block(lifter, variable->next);
    }
    put_else(lifter, node_child(node, 1));
}

static void put_try_finally(Lifter *lifter, const Node *node) {
    if (holds_only(node->child, OP_TRY_EXCEPT)) {
        put_statement(lifter, node->child->child);
    } else {
        put(lifter, "try");
        put_block(lifter, node->child);
    }
    put_line(lifter, "finally");
    put_block(lifter, node->child->next);
}

void put_guarded(Lifter *lifter, const Node *statement, const char *report, uint32_t site) {
    put(lifter, "try:");
    lifter->indent++;
    if (is_compound(statement))
        start_line(lifter);
    else
        put(lifter, " ");
    put_statement(lifter, statement);
    lifter->indent--;
    put_line(lifter, "except: ");
    if (lifter->traced) {
        open_trace_call(lifter, report, site);
    } else {
        put_named(lifter, "show");
        put(lifter, "(");
        put_named(lifter, "caught");
        put(lifter, "()");
    }
    put(lifter, ")");
}

/* ---- Definitions ---- */

/* Whether Python, mangling the definition's private name, binds this variable. */
static bool mangles_to(const char *prefix, const Symbol *name, const Symbol *variable) {
    size_t size = strlen(prefix);
    return size && variable->text[0] == '_' && strncmp(variable->text + 1, prefix, size) == 0 &&
           strcmp(variable->text + 1 + size, name->text) == 0 && strncmp(name->text, "__", 2) == 0 &&
           strcmp(name->text + name->size - 2, "__") != 0;
}

static const Symbol *name_to_write(Lifter *lifter, const Node *definition) {
    const Node *variable = definition->scope->body->next;
    const Symbol *name = variable_name(lifter, variable->symbol, variable->op);
    return mangles_to(lifter->context->private_prefix, definition->symbol, name) ? definition->symbol : name;
}

static void put_decorators(Lifter *lifter, const Node *definition, bool misnamed) {
    for (const Node *decorator = definition->child->child; decorator; decorator = decorator->next) {
        put_clause(lifter, "@", decorator);
        start_line(lifter);
    }
    if (!misnamed)
        return;
    put(lifter, "@");
    put_named(lifter, "named");
    put(lifter, "(");
    put_quoted(lifter, definition->symbol, false);
    put(lifter, ", ");
    put_quoted(lifter, definition->scope->qualname, false);
    put(lifter, ")");
    start_line(lifter);
}

static void put_bases(Lifter *lifter, const Node *bases) {
    const Node *metaclass = bases->next;
    if (!bases->child && is_absent(metaclass))
        return;
    put(lifter, "(");
    put_spelling(lifter, bases);
    put_clause(lifter, bases->child ? ", metaclass=" : "metaclass=", metaclass);
    put(lifter, ")");
}

static bool looks_like_docstring(const Node *statement) {
    return statement->op == OP_EXPRESSION && statement->child->op == OP_CONSTANT &&
           statement->child->child->op == OP_STR;
}

static void put_body(Lifter *lifter, const Scope *scope) {
    const Node *first = scope->body->child;
    put(lifter, ":");
    lifter->indent++;
    if (scope->doc) {
        start_line(lifter);
        mark_site(lifter, first);
        put_quoted(lifter, scope->doc, false);
    } else if (!first || looks_like_docstring(first)) {
        put_line(lifter, "...");
    }
    put_declarations(lifter);
    if (lifter->traced && scope->node->op == OP_DEF) {
        start_line(lifter);
        put_trace_entry(lifter);
    }
    put_statements(lifter, scope->doc ? first->next : first);
    lifter->indent--;
}

static void put_definition(Lifter *lifter, const Node *node) {
    const Node *variable = node->scope->body->next;
    const Symbol *name = name_to_write(lifter, node);
    const Context *outer = lifter->context;
    const Context context = {
        .scope = node->scope,
        .outer = outer,
        .private_prefix = node->op == OP_CLASS ? name->text + strspn(name->text, "_") : outer->private_prefix,
        .misnamed = name != node->symbol || (outer->misnamed && variable->op != OP_GLOBAL)};
    declare_binding(lifter, variable);
    put_decorators(lifter, node, context.misnamed);
    put(lifter, node->op == OP_CLASS ? "class " : "def ");
    put_identifier(lifter, name);
    if (node->op == OP_CLASS) {
        put_bases(lifter, node->child->next);
    } else {
        put_clause(lifter, "(", node->child->next);
        put(lifter, ")");
    }
    lifter->context = &context;
    put_body(lifter, node->scope);
    lifter->context = outer;
}

/* ---- Dispatch ---- */

void put_statement(Lifter *lifter, const Node *node) {
    mark_site(lifter, node);
    switch (node->op) {
    case OP_EXPRESSION:
    case OP_SHOW:
        return lifter->traced ? put_value(lifter, node) : put_spelling(lifter, node);
    case OP_RETURN:
        put(lifter, "return ");
        return put_value(lifter, node);
    case OP_ASSIGN:
        return put_assignment(lifter, node);
    case OP_RAISE:
        return put_raise(lifter, node);
    case OP_IF:
        return put_if(lifter, node);
    case OP_WHILE:
    case OP_FOR:
        return put_loop(lifter, node);
    case OP_WITH:
        return put_with(lifter, node);
    case OP_TURN:
        return put_turn(lifter, node);
    case OP_TRY_EXCEPT:
        return put_try_except(lifter, node);
    case OP_TRY_FINALLY:
        return put_try_finally(lifter, node);
    case OP_GUARD:
        return put_guarded(lifter, node->child, "caught", node->site);
    case OP_DEF:
    case OP_CLASS:
        return put_definition(lifter, node);
    default:
        return put_spelling(lifter, node);
    }
}
