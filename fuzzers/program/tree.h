/* Small tools for building and editing program trees, and the names of generated variables. */
#ifndef OBJFUZZ_TREE_H
#define OBJFUZZ_TREE_H

#include "fuzzers/program/buffer.h"
#include "fuzzers/program/program.h"

#include <assert.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* A variable is numbered by its word: registers, classes, functions, then the parameters of hooks. */
enum {
    REGISTER_COUNT = WORD_K0 - WORD_r0,
    FIRST_CLASS = REGISTER_COUNT,
    FIRST_FUNCTION = WORD_f0 - WORD_r0,
    GLOBAL_COUNT = WORD_other - WORD_r0,
    VARIABLE_OTHER = GLOBAL_COUNT,
    VARIABLE_ARG,
    VARIABLE_SELF,
    VARIABLE_COUNT,
    NO_VARIABLE = -1
};

static inline bool is_local_word(const Symbol *name) {
    return name->id == WORD_self || (name->id >= WORD_other && name->id <= WORD_inner);
}

static inline bool is_variable(const Node *node) {
    assert(node);
    return node->op >= OP_GLOBAL && node->op <= OP_FREE;
}

static inline bool is_statement(const Node *node) {
    return op_table[node->op].role == ROLE_STATEMENT;
}

static inline bool is_literal(const Node *node) {
    return node->op >= OP_NONE && node->op <= OP_BYTES;
}

static inline bool is_comprehension(const Node *node) {
    return node->op >= OP_LIST_COMP && node->op <= OP_DICT_COMP;
}

static inline Node *first_clause(const Node *comprehension) {
    return node_child(comprehension, comprehension->op == OP_DICT_COMP ? 2 : 1);
}

/* NULL if it has none. */
static inline Node *default_of(const Node *parameter) {
    return parameter->child && parameter->child->op != OP_ABSENT ? parameter->child : NULL;
}

/* With other operands, these would ask what neither side promises, like `1.0 is 1.0`. */
static inline bool needs_its_operands(const Node *node) {
    Op op = node->op;
    return op == OP_IS || op == OP_IS_NOT || op == OP_REFCOUNT || op == OP_CONSTANT ||
           (op == OP_LINK && (node->number == OPERATOR_IS || node->number == OPERATOR_IS_NOT));
}

/* NO_VARIABLE for any node but a variable with one of the numbered names. */
static inline int variable_of(const Node *node) {
    if (!is_variable(node))
        return NO_VARIABLE;
    uint32_t word = node->symbol->id;
    if (word == WORD_self)
        return VARIABLE_SELF;
    return word >= WORD_r0 && word <= WORD_arg ? (int)(word - WORD_r0) : NO_VARIABLE;
}

static inline Node *unguarded(Node *statement) {
    return statement->op == OP_GUARD ? statement->child : statement;
}

static inline Node *last_child(const Node *node) {
    Node *child = node->child;
    assert(child);
    while (child->next)
        child = child->next;
    return child;
}

/* The variable that a statement, guarded or not, assigns or defines; else NO_VARIABLE. */
static inline int variable_bound_by(const Node *statement) {
    if (statement->op == OP_GUARD)
        statement = statement->child;
    bool binds = statement->op == OP_ASSIGN || statement->op == OP_DEF || statement->op == OP_CLASS;
    return binds ? variable_of(last_child(statement)) : NO_VARIABLE;
}

/* The link after the last node of a list. */
static inline Node **list_end(Node **link) {
    while (*link)
        link = &(*link)->next;
    return link;
}

/* Puts a list, which may be empty, before the node at the link. */
static inline void list_insert(Node **link, Node *list) {
    *list_end(&list) = *link;
    *link = list;
}

/* Unlinks the node and returns it. */
static inline Node *list_remove(Node **link) {
    Node *node = *link;
    assert(node);
    *link = node->next;
    node->next = NULL;
    return node;
}

static inline void list_replace(Node **link, Node *list) {
    list_remove(link);
    list_insert(link, list);
}

/* The children are a list. */
static inline Node *node_over(Program *program, Op op, Node *children) {
    Node *node = node_new(program, op);
    node->child = children;
    return node;
}

Node *node_pair(Program *program, Op op, Node *first, Node *rest);
Node *node_named(Program *program, Op op, const Symbol *symbol, Node *children);
Node *node_int(Program *program, int64_t number);
Node *node_variable(Program *program, int variable);
/* A call of the built-in of that name. */
Node *node_call(Program *program, Word builtin, Node *arguments);

/* The first node with the op, in the tree under and including the root, or NULL. */
Node *tree_find(Node *root, Op op);

/* A place in a tree. */
typedef struct Site {
    Node **link;
    Node *parent;
    char letter; /* of the operand that it fills */
    bool repeated;
} Site;

typedef struct Sites {
    Buffer buffer;
    Site *items;
    size_t count;
} Sites;

/* Lists every place under the root, a parent before its children. Start from zeros. */
void sites_collect(Sites *sites, Node *root);
void sites_free(Sites *sites);

/* Rewrites the displays that CPython's compiler would fold into constants, since a constant lives longer and
 * a constant set has another order: `(1, 2)` becomes `tuple([1, 2])`. Returns whether there were any. */
bool tree_prevent_folding(Program *program, Node *root);
/* The same for one node, whose parent may be NULL. Gives the node or what is to take its place. */
Node *node_unfolded(Program *program, Node *node, const Node *parent);

#endif
