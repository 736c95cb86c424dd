/* Gives a tree its one meaning as Python: binds variables as the compiler would, numbers statements, and
 * rewrites what Python would refuse. Afterwards the op of each variable is GLOBAL, LOCAL or FREE as Python
 * sees it, one kind for each name in a scope outside its comprehensions; no `break`, `continue` or `return`
 * is out of place; and each node's children are as normalize.h says. */
#ifndef OBJFUZZ_RESOLVE_H
#define OBJFUZZ_RESOLVE_H

#include "fuzzers/program/normalize.h"

typedef enum Storage {
    STORAGE_GLOBAL,         /* the slot is among the globals; unbound, it falls back on the built-ins */
    STORAGE_LOCAL,          /* the slot is in the frame */
    STORAGE_CELL,           /* the frame's slot holds a cell, its own or the closure's */
    STORAGE_NAMESPACE,      /* in a class body: its namespace, then the global in the slot */
    STORAGE_NAMESPACE_CELL, /* in a class body: its namespace, then the closure's cell in the slot */
} Storage;

typedef struct Local {
    const Symbol *name;
    bool is_cell;        /* an inner scope uses it */
    bool is_hidden;      /* it belongs to a comprehension, and is bound only while that runs */
    uint32_t outer_slot; /* for the closure's cells: where the enclosing frame has it */
} Local;

/* A function, a class body or the top level. */
typedef struct Scope {
    const Node *node; /* the DEF, LAMBDA or CLASS; the program's BLOCK for the top level */
    const Node *body; /* a BLOCK, or a lambda's expression */
    uint32_t index;
    const Symbol *name, *qualname;
    const Symbol *doc; /* or NULL */
    /* In the order of CPython's frame: parameters (positional, keyword-only, `*`, `**`), plain locals, own
     * cells, the variables of comprehensions, the closure's cells. */
    Local *locals;
    uint32_t local_count, parameter_count, free_count;
    uint32_t positional_count, positional_only_count, keyword_only_count;
    bool has_cells; /* of its own */
    bool has_star_parameter, has_double_star_parameter;
    /* Of a class: the sorted names that its functions assign on `self`, and whether it has functions. */
    const Symbol **static_attributes;
    uint32_t static_attribute_count;
    bool has_functions;
    /* Inside a function, and no method or class body: free-threaded CPython defers the counts of the rest. */
    bool is_inner;
} Scope;

typedef struct Resolution {
    Scope **scopes; /* the top level first */
    uint32_t scope_count;
    const Symbol **globals; /* by slot, in order of first appearance */
    uint32_t global_count;
    uint32_t constant_count, cache_count, turn_count, site_count;
} Resolution;

/* The result lives in the program's memory. Resolving again, after a change or not, is fine. */
const Resolution *program_resolve(Program *program);

/* The statement or lambda with this number, at or below a node of a resolved program; or NULL. */
const Node *node_at_site(const Node *node, uint32_t site);

#endif
