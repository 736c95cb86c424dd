/* Building and editing program trees. */
#include "fuzzers/program/tree.h"

Node *node_pair(Program *program, Op op, Node *first, Node *rest) {
    first->next = rest;
    return node_over(program, op, first);
}

Node *node_named(Program *program, Op op, const Symbol *symbol, Node *children) {
    Node *node = node_over(program, op, children);
    node->symbol = symbol;
    return node;
}

Node *node_int(Program *program, int64_t number) {
    Node *node = node_new(program, OP_INT);
    node->number = number;
    return node;
}

Node *node_variable(Program *program, int variable) {
    const Symbol *name = &vocabulary[variable == VARIABLE_SELF ? WORD_self : WORD_r0 + variable];
    return node_named(program, variable < GLOBAL_COUNT ? OP_GLOBAL : OP_LOCAL, name, NULL);
}

Node *node_call(Program *program, Word builtin, Node *arguments) {
    return node_pair(program, OP_CALL, node_named(program, OP_BUILTIN, &vocabulary[builtin], NULL),
                     arguments);
}

Node *tree_find(Node *root, Op op) {
    Node *found = root->op == op ? root : NULL;
    for (Node *child = root->child; child && !found; child = child->next)
        found = tree_find(child, op);
    return found;
}

static void append_sites(Buffer *buffer, Node *parent) {
    const char *operands = op_table[parent->op].operands;
    for (Node **link = &parent->child; *link; link = &(*link)->next) {
        Site *site = (Site *)buffer_reserve(buffer, sizeof *site);
        buffer->size += sizeof *site;
        *site = (Site){.link = link, .parent = parent, .repeated = operands_satisfied(operands)};
        site->letter = operands_next(&operands);
        append_sites(buffer, *link);
    }
}

void sites_collect(Sites *sites, Node *root) {
    sites->buffer.size = 0;
    append_sites(&sites->buffer, root);
    sites->items = (Site *)sites->buffer.data;
    sites->count = sites->buffer.size / sizeof(Site);
}

void sites_free(Sites *sites) {
    buffer_free(&sites->buffer);
}

static bool is_constant(const Node *node);

static bool has_only_constants(const Node *node) {
    const Node *child = node->child;
    while (child && is_constant(child))
        child = child->next;
    return !child;
}

static bool is_constant(const Node *node) {
    bool folds = node->op == OP_TUPLE || node->op == OP_BINARY || node->op == OP_UNARY || node->op == OP_NOT;
    return is_literal(node) || (folds && has_only_constants(node));
}

/* A display that is only searched or looped over is folded whatever its length. */
static bool is_folded(const Node *node, const Node *parent) {
    if ((node->op != OP_TUPLE && node->op != OP_SET && node->op != OP_LIST) || !node->child ||
        !has_only_constants(node))
        return false;
    bool only_read = parent && (parent->op == OP_FOR || parent->op == OP_CLAUSE || parent->op == OP_LINK ||
                                ((parent->op == OP_IN || parent->op == OP_NOT_IN) && !node->next));
    return only_read || node->op == OP_TUPLE || (node->op == OP_SET && node_list_length(node->child) >= 3);
}

Node *node_unfolded(Program *program, Node *node, const Node *parent) {
    if (!is_folded(node, parent))
        return node;
    Word type = node->op == OP_TUPLE ? WORD_tuple : node->op == OP_SET ? WORD_set : WORD_list;
    Node *call = node_call(program, type, node_over(program, OP_LIST, node->child));
    call->next = node->next;
    return call;
}

bool tree_prevent_folding(Program *program, Node *root) {
    bool changed = false;
    for (Node **link = &root->child; *link; link = &(*link)->next) {
        Node *node = *link;
        if (!node->child || node->op == OP_CONSTANT)
            continue;
        changed |= tree_prevent_folding(program, node);
        *link = node_unfolded(program, node, root);
        changed |= *link != node;
    }
    return changed;
}
