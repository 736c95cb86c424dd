/* Any tree that fits the op table is a program, but Python refuses some orders and repeats of children. These
 * functions rewrite one node's children into a form that it accepts. */
#ifndef OBJFUZZ_NORMALIZE_H
#define OBJFUZZ_NORMALIZE_H

#include "fuzzers/program/program.h"

/* CPython's compiler builds a display or a call in one step up to this many values, and piece by piece
 * beyond. */
enum {
    MOST_STACKED_VALUES = 30
};

/* How the arguments of a call, or the items of a display, are gathered. */
typedef enum Shape {
    SHAPE_PLAIN,
    SHAPE_KEYWORDS,
    SHAPE_UNPACKED /* into a tuple and a dict: it has `*` or `**`, or very many keywords */
} Shape;

static inline bool is_keyword_argument(const Node *node) {
    return node->op == OP_KEYWORD || node->op == OP_DOUBLE_STAR;
}

/* Afterwards positional arguments come before keywords, and no keyword is repeated. Parameters are distinct
 * and in Python's order, and no positional one without a default follows one with a default. At most one
 * target takes the rest, decorators are plain expressions, and only the last handler is bare. Sets the node's
 * shape. */
void normalize_children(Program *program, Node *node);

#endif
