#include "fuzzers/tools/against/operations.h"

#include "fuzzers/program/tree.h"

#include <ctype.h>
#include <string.h>

enum {
    DEEPEST_OPERAND = 2
};

struct Operations {
    struct Global {
        const char *value;             /* as the trace describes it */
        size_t last_use, last_use_end; /* the name of the last operation on it, in the output */
    } * globals;
};

Operations *operations_new(Program *program, const Resolution *resolution) {
    Operations *operations = program_alloc(program, sizeof *operations);
    operations->globals = program_alloc(program, (resolution->global_count + 1) * sizeof(struct Global));
    return operations;
}

static void note_binding(Operations *operations, const Node *target, const char *value) {
    if (target->op == OP_GLOBAL)
        operations->globals[target->slot].value = value;
}

void operations_note_value(Operations *operations, const Node *statement, const char *text) {
    if (statement->op == OP_ASSIGN)
        note_binding(operations, statement->child->next, text);
}

static const char *value_of(const Operations *operations, const Node *node) {
    const char *value = node->op == OP_GLOBAL ? operations->globals[node->slot].value : NULL;
    return value ? value : "_";
}

/* Generated programs call their classes K0, K1 and so on. */
static void put_type_of(Buffer *out, const char *value) {
    size_t size = strcspn(value, "@(#\n");
    if (*value == '\'' || value[1] == '\'')
        buffer_text(out, *value == 'b' ? "bytes" : "str");
    else if (isdigit(*value) || *value == '-')
        buffer_text(out, value[size - 1] == 'f' ? "float" : "int");
    else if (*value == 'K' && isdigit(value[1]))
        buffer_text(out, "instance");
    else
        buffer_bytes(out, value, size);
}

static void put_op_name(Buffer *out, Op op) {
    for (const char *at = op_table[op].name; *at; at++)
        buffer_byte(out, (char)(*at == '_' ? ' ' : tolower(*at)));
}

/* Which of the program's own attributes it is makes no difference. */
static void put_symbol(Buffer *out, const Symbol *symbol) {
    bool is_word = symbol->size > 1 && strspn(symbol->text, "abcdefghijklmnopqrstuvwxyz_") == symbol->size;
    buffer_text(out, is_word ? symbol->text : "x");
}

static void put_operation(const Operations *operations, const Node *node, unsigned depth, Buffer *out);

/* The first operand is spelled out, and so is the name of an attribute. */
static void put_field(const Operations *operations, const Node *node, char field, unsigned depth,
                      Buffer *out) {
    const Node *second = node->child ? node->child->next : NULL;
    if (field == '0' && node->child)
        put_operation(operations, node->child, depth + 1, out);
    else if (field == '*' && node->op == OP_CALL && node->child->op == OP_BUILTIN && second)
        put_operation(operations, second, depth + 1, out);
    else if (field == '1' && second && second->op == OP_STR && op_table[node->op].family == FAMILY_ATTRIBUTE)
        put_symbol(out, second->symbol);
    else if (field == '1' && second && second->op == OP_SLICE)
        buffer_byte(out, ':');
    else if (field == 'n' && op_table[node->op].payload >= PAYLOAD_TEXT)
        put_symbol(out, node->symbol);
    else if (field == 'o')
        buffer_text(out, operator_table[node->number].spelling);
    else if (field != '*' && field != '?')
        buffer_byte(out, '_');
}

static void put_spelled(const Operations *operations, const Node *node, unsigned depth, Buffer *out) {
    for (const char *at = op_table[node->op].spelling; *at; at++) {
        if (*at == '{') {
            put_field(operations, node, at[1], depth, out);
            at = strchr(at, '}');
        } else {
            buffer_byte(out, *at);
        }
    }
}

static void put_operation(const Operations *operations, const Node *node, unsigned depth, Buffer *out) {
    const OpInfo *op = &op_table[node->op];
    if (node->op == OP_GUARD || node->op == OP_EXPRESSION || node->op == OP_SHOW || node->op == OP_RETURN ||
        node->op == OP_CONSTANT || (node->op == OP_ASSIGN && is_variable(node->child->next))) {
        put_operation(operations, node->child, depth, out);
    } else if (node->op == OP_ASSIGN) {
        put_operation(operations, node->child->next, depth, out);
        buffer_text(out, " = _");
    } else if (is_variable(node)) {
        put_type_of(out, value_of(operations, node));
    } else if (node->op == OP_NONE || node->op == OP_TRUE || node->op == OP_FALSE || node->op == OP_ABSENT) {
        buffer_text(out, op->spelling);
    } else if (node->op == OP_BUILTIN) {
        buffer_text(out, node->symbol->text);
    } else if (node->op == OP_CALL && node->child->op == OP_BUILTIN && depth) {
        buffer_text(out, node->child->symbol->text);
    } else if (node->op == OP_CALL && strncmp(value_of(operations, node->child), "type", 4) == 0) {
        buffer_text(out, "instance");
    } else if (!*op->spelling || !*op->operands ||
               (op->family == FAMILY_CREATE && op->role != ROLE_STATEMENT)) {
        put_op_name(out, node->op);
    } else if (depth < DEEPEST_OPERAND + (node->op == OP_ATTR)) {
        put_spelled(operations, node, depth, out);
    } else {
        buffer_byte(out, '_');
    }
}

static void note_uses(Operations *operations, const Node *node, size_t start, size_t end) {
    if (node->op == OP_GLOBAL) {
        operations->globals[node->slot].last_use = start;
        operations->globals[node->slot].last_use_end = end;
    }
    for (const Node *child = node->child; child; child = child->next)
        if (child->op != OP_BLOCK)
            note_uses(operations, child, start, end);
}

/* What is known of the variable that a statement only looks at. All zeros for any other statement. */
static struct Global inspected_by(const Operations *operations, const Node *statement) {
    const Node *inner = statement->op == OP_GUARD ? statement->child : statement;
    bool inspects = inner->op == OP_EXPRESSION && inner->child->op == OP_GLOBAL;
    return inspects ? operations->globals[inner->child->slot] : (struct Global){0};
}

static void name_statement(Operations *operations, const Node *statement, Buffer *out) {
    buffer_number(out, statement->site);
    buffer_byte(out, ' ');
    const struct Global inspected = inspected_by(operations, statement);
    if (inspected.last_use) {
        size_t size = inspected.last_use_end - inspected.last_use;
        buffer_text(out, "after ");
        buffer_reserve(out, size);
        buffer_bytes(out, out->data + inspected.last_use, size);
    } else {
        size_t start = out->size;
        put_operation(operations, statement, 0, out);
        note_uses(operations, statement, start, out->size);
    }
    buffer_byte(out, '\n');
    if (statement->op == OP_CLASS || statement->op == OP_DEF)
        note_binding(operations, statement->scope->body->next, statement->op == OP_DEF ? "function" : "type");
}

void operations_name(Operations *operations, const Node *statement, Buffer *out) {
    if (is_statement(statement))
        name_statement(operations, statement, out);
    for (const Node *child = statement->child; child; child = child->next)
        operations_name(operations, child, out);
}
