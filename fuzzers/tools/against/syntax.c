#include "fuzzers/tools/against/syntax.h"

#include "fuzzers/program/resolve.h"
#include "fuzzers/program/tree.h"
#include "fuzzers/program/utf8.h"

#include <math.h>
#include <string.h>

enum {
    MOST_OPERANDS = 8
};

typedef enum ScopeKind {
    IN_MODULE,
    IN_FUNCTION,
    IN_CLASS,
    IN_LAMBDA,
    IN_DEFAULT, /* of a parameter */
    SCOPE_KIND_COUNT
} ScopeKind;

enum Aspect {
    ITSELF,
    IS_EMPTY,
    DELETED,
    LOOPED_OVER,
    ESCAPES_BYTE,
    ESCAPES_SHORT,
    ESCAPES_LONG,
    IS_LARGE,
    IS_HUGE,
    HAS_OPERAND,                                 /* plus its position */
    HAS_SEVERAL = HAS_OPERAND + MOST_OPERANDS,   /* likewise, for a group or a repeated operand */
    LACKS_OPERAND = HAS_SEVERAL + MOST_OPERANDS, /* likewise */
    STANDS_IN = LACKS_OPERAND + MOST_OPERANDS,   /* plus a ScopeKind */
    STORED_IN = STANDS_IN + SCOPE_KIND_COUNT,    /* likewise */
    PART_OF = STORED_IN + SCOPE_KIND_COUNT,      /* plus the parent's op */
    WITH_OPERATOR = PART_OF + OP_COUNT           /* plus its number */
};

typedef struct Place {
    const Node *parent;
    char letter;
    ScopeKind scope;
} Place;

/* It either collects forms or looks for some. */
typedef struct Walk {
    Forms *seen;
    const Forms *avoided;
    bool found;
} Walk;

static void note(Walk *walk, const Node *node, unsigned aspect) {
    unsigned form = node->op * ASPECT_COUNT + aspect;
    if (walk->seen)
        walk->seen->has[form] = true;
    else
        walk->found |= walk->avoided->has[form];
}

static void note_escapes(Walk *walk, const Node *node) {
    const uint8_t *at = (const uint8_t *)node->symbol->text, *end = at + node->symbol->size;
    while (at < end) {
        uint32_t code = node->op == OP_BYTES ? *at++ : 0;
        if (node->op != OP_BYTES)
            utf8_take(&at, &code);
        if ((code < ' ' && code != '\n') || code > '~')
            note(walk, node,
                 code <= UINT8_MAX    ? ESCAPES_BYTE
                 : code <= UINT16_MAX ? ESCAPES_SHORT
                                      : ESCAPES_LONG);
    }
}

static void note_payload(Walk *walk, const Node *node) {
    Payload payload = op_table[node->op].payload;
    if (node->op == OP_INT) {
        if (node->number != (int32_t)node->number)
            note(walk, node, node->number == INT64_MIN ? IS_HUGE : IS_LARGE);
    } else if (payload == PAYLOAD_REAL) {
        if (fabs(node->real) >= (double)INT64_MAX)
            note(walk, node, isinf(node->real) ? IS_HUGE : IS_LARGE);
    } else if (is_operator_payload(payload)) {
        note(walk, node, WITH_OPERATOR + (unsigned)node->number % (ASPECT_COUNT - WITH_OPERATOR));
    } else if (payload == PAYLOAD_HEX && node->symbol->size >= 2 * sizeof(int64_t)) {
        note(walk, node, node->symbol->size > 2 * sizeof(int64_t) + 1 ? IS_HUGE : IS_LARGE);
    } else if (payload >= PAYLOAD_BYTES) {
        note_escapes(walk, node);
    }
}

static void note_place(Walk *walk, const Node *node, Place place) {
    if (op_table[node->op].role == ROLE_PART && place.parent && node->op != OP_ABSENT && node->op != OP_BLOCK)
        note(walk, node, PART_OF + place.parent->op);
    if (place.letter && strchr("tTuvW", place.letter))
        note(walk, node,
             place.parent->op == OP_DELETE ? DELETED
             : place.parent->op == OP_FOR  ? LOOPED_OVER
                                           : STORED_IN + place.scope);
    else if (is_statement(node) || is_variable(node) || place.scope == IN_DEFAULT)
        note(walk, node, STANDS_IN + place.scope);
}

static ScopeKind scope_of_child(const Node *node, const Node *child, ScopeKind outer) {
    if (op_fits(node->op, 'p') || outer == IN_DEFAULT)
        return IN_DEFAULT;
    if (node->op == OP_LAMBDA)
        return IN_LAMBDA;
    if (child->op != OP_BLOCK)
        return outer;
    return node->op == OP_CLASS ? IN_CLASS : node->op == OP_DEF ? IN_FUNCTION : outer;
}

static void note_operand(Walk *walk, const Node *node, const Node *child, unsigned position, bool repeats) {
    bool is_list = child->op == OP_BLOCK || child->op == OP_GROUP;
    if (child->op == OP_ABSENT)
        note(walk, node, LACKS_OPERAND + position);
    else if (!is_list || child->child)
        note(walk, node, HAS_OPERAND + position);
    const Node *second = child->op == OP_GROUP && child->child ? child->child->next : NULL;
    if (repeats || (second && op_table[second->op].role != ROLE_PART))
        note(walk, node, HAS_SEVERAL + position);
}

static void walk_node(Walk *walk, Node *node, Place place) {
    note(walk, node, ITSELF);
    if (!node->child && *op_table[node->op].operands)
        note(walk, node, IS_EMPTY);
    note_payload(walk, node);
    note_place(walk, node, place);
    const char *first = op_table[node->op].operands, *operands = first;
    ptrdiff_t previous = -1;
    for (Node **link = &node->child; *link;) {
        Node *child = *link;
        if (node->op != OP_BLOCK)
            note_operand(walk, node, child, (unsigned)(operands - first) % MOST_OPERANDS,
                         operands - first == previous);
        previous = operands - first;
        Place inner = {node, operands_next(&operands), scope_of_child(node, child, place.scope)};
        Walk statement = {.seen = walk->seen, .avoided = walk->avoided};
        walk_node(node->op == OP_BLOCK ? &statement : walk, child, inner);
        if (statement.found)
            list_remove(link);
        else
            link = &child->next;
    }
}

void forms_of(Program *program, Forms *forms) {
    memset(forms, 0, sizeof *forms);
    program_resolve(program);
    walk_node(&(Walk){.seen = forms}, program->body, (Place){0});
}

void forms_avoid(Program *program, const Forms *avoided) {
    program_resolve(program);
    walk_node(&(Walk){.avoided = avoided}, program->body, (Place){0});
}
