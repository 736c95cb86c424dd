/* Reads a statement as an operation of the subject. Programs keep each such operation in a statement of its
 * own, with its receiver in a global, so that it can be learned, moved into a hook and blamed. */
#ifndef OBJFUZZ_MODULE_STATEMENTS_H
#define OBJFUZZ_MODULE_STATEMENTS_H

#include "fuzzers/module/breed/knowledge.h"
#include "fuzzers/program/tree.h"

#define LAWS "objfuzz_laws."

typedef struct Action {
    Node *node;         /* the call or the attribute; NULL if the statement is neither */
    EntryKind kind;     /* ENTRY_USE for any call of a path */
    const Symbol *name; /* or NULL */
    Node *receiver;     /* a global, or NULL */
} Action;

static inline Node *if_global(Node *node) {
    return node && node->op == OP_GLOBAL ? node : NULL;
}

static inline Action action_of(const Node *statement) {
    Op op = statement->op;
    if (op != OP_ASSIGN && op != OP_EXPRESSION && op != OP_DELETE && op != OP_RETURN)
        return (Action){0};
    bool sets = op == OP_ASSIGN && last_child(statement)->op == OP_ATTR;
    Node *node = sets ? last_child(statement) : statement->child;
    if (node->op == OP_ATTR)
        return (Action){node,
                        sets              ? ENTRY_SET
                        : op == OP_DELETE ? ENTRY_DELETE
                                          : ENTRY_GET,
                        node->symbol, if_global(node->child)};
    if (node->op == OP_CALL_METHOD)
        return (Action){node, ENTRY_METHOD, node->symbol, if_global(node->child)};
    if (node->op == OP_CALL && node->child->op == OP_BUILTIN)
        return (Action){node, ENTRY_USE, node->child->symbol, if_global(node->child->next)};
    return (Action){.node = node->op == OP_CALL ? node : NULL};
}

/* The global that the statement assigns or defines, or NULL. */
static inline const Symbol *name_bound_by(const Node *statement) {
    bool binds = statement->op == OP_ASSIGN || statement->op == OP_DEF || statement->op == OP_CLASS;
    return binds && if_global(last_child(statement)) ? last_child(statement)->symbol : NULL;
}

static inline bool mentions(const Node *node, const Symbol *global) {
    for (const Node *child = node->child; child; child = child->next)
        if (mentions(child, global))
            return true;
    return node->op == OP_GLOBAL && node->symbol == global;
}

static inline bool is_used_in(const Node *statements, const Symbol *name) {
    for (; name && statements; statements = statements->next)
        if (mentions(statements, name))
            return true;
    return false;
}

#endif
