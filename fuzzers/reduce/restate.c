/* Many ops can show one wrong value: a range of the wrong length makes a wrong list, set and hash. So the
 * last statement's operands are given to a few plain ops, always in the same order. */
#include "fuzzers/reduce/restate.h"

#include "fuzzers/program/codec.h"
#include "fuzzers/reduce/reducer.h"

enum {
    MOST_OPERANDS = 8
};

static const Op of_two[] = {OP_LT, OP_EQ, OP_IN, OP_ITEM, OP_ISINSTANCE, OP_ISSUBCLASS};
/* OP_CALL stands for `list`. */
static const Op of_one[] = {OP_LEN,           OP_HASH,  OP_BOOL, OP_REPR, OP_STR_OF, OP_LENGTH_HINT,
                            OP_CELL_CONTENTS, OP_DEREF, OP_ITER, OP_NEXT, OP_CALL};

typedef struct Operands {
    const Node *items[MOST_OPERANDS];
    unsigned count;
} Operands;

static bool is_display(const Node *node) {
    return node->op >= OP_TUPLE && node->op <= OP_DICT;
}

static bool is_trivial(const Node *node) {
    return node->op == OP_NONE || node->op == OP_BUILTIN || (is_display(node) && !node->child) ||
           (node->op == OP_INT && (node->number == 0 || node->number == 1));
}

static bool is_callee(const Node *parent, const Node *child) {
    return parent->op == OP_CALL && parent->child == child;
}

static void add_operand(Operands *operands, const Node *node) {
    if (operands->count < MOST_OPERANDS)
        operands->items[operands->count++] = node;
}

/* A display stands for its items, which the op meets one by one. */
static void collect_direct(const Node *parent, Operands *operands) {
    for (const Node *child = parent->child; child; child = child->next) {
        if (is_display(child) || op_table[child->op].role == ROLE_PART)
            collect_direct(child, operands);
        else if (op_fits(child->op, 'e') && child->op != OP_NONE && !is_callee(parent, child))
            add_operand(operands, child);
    }
}

static void collect_all(const Node *parent, Operands *operands) {
    for (const Node *child = parent->child; child && parent->op != OP_LAMBDA; child = child->next) {
        if (is_callee(parent, child) || is_trivial(child))
            continue;
        if (op_fits(child->op, 'e'))
            add_operand(operands, child);
        collect_all(child, operands);
    }
}

/* NULL unless the statement only evaluates an expression. */
static const Node *expression_of(Node *statement) {
    statement = statement ? unguarded(statement) : NULL;
    return statement && (statement->op == OP_EXPRESSION || statement->op == OP_SHOW) ? statement->child
                                                                                     : NULL;
}

static Node *apply_to_one(Program *program, Op op, const Node *operand) {
    Node *copy = node_copy(program, operand);
    if (op == OP_CALL)
        return node_call(program, WORD_list, copy);
    if (op == OP_NEXT)
        copy->next = node_new(program, OP_ABSENT);
    return node_over(program, op, copy);
}

/* NULL past the last. */
static Node *restatement(Program *program, const Node *expression, unsigned number) {
    Operands direct = {0}, all = {0};
    collect_direct(expression, &direct);
    collect_all(expression, &all);
    unsigned pairs = direct.count == 2 && all.count > 0 ? 2 * COUNT_OF(of_two) : 0;
    if (number < pairs)
        return node_pair(program, of_two[number / 2], node_copy(program, direct.items[number % 2]),
                         node_copy(program, direct.items[1 - number % 2]));
    number -= pairs;
    return number < all.count * COUNT_OF(of_one)
               ? apply_to_one(program, of_one[number / all.count], all.items[number % all.count])
               : NULL;
}

static Program *decoded(const Buffer *encoded) {
    Program *program = program_new();
    program_decode(program, (const uint8_t *)encoded->data, encoded->size);
    return program;
}

static bool has_hook(Program *program) {
    return tree_find(program->body, OP_DEF) || tree_find(program->body, OP_LAMBDA);
}

bool program_restate(const Buffer *encoded, unsigned number, Buffer *restated) {
    Program *program = decoded(encoded);
    Node **last = last_statement(program);
    const Node *expression = expression_of(*last);
    Node *plain = expression ? restatement(program, expression, number) : NULL;
    if (plain) {
        if (!has_hook(program) && !tree_find(plain, OP_GLOBAL))
            last = &program->body->child; /* what came before served only the other op */
        *last = node_over(program, OP_GUARD, node_over(program, OP_EXPRESSION, plain));
        tree_prevent_folding(program, *last);
        program_encode(program, restated);
    }
    program_free(program);
    return plain != NULL;
}

/* Variables do not count, so a value weighs the same in one as in its place. */
static size_t count_values(const Node *node) {
    size_t count = op_fits(node->op, 'e') && !is_variable(node) && node->op != OP_NONE;
    for (const Node *child = node->child; child; child = child->next)
        count += count_values(child);
    return count;
}

static size_t substance(Program *program) {
    const Node *expression = expression_of(*last_statement(program));
    return count_values(program->body) - (expression && expression->op == OP_CALL ? 2 : 1);
}

bool program_keeps_substance(const Buffer *restated, const Buffer *reduced) {
    Program *before = decoded(restated), *after = decoded(reduced);
    bool keeps = has_hook(before) ? has_hook(after) : substance(after) >= substance(before);
    program_free(before);
    program_free(after);
    return keeps;
}
