/* Literals, and what Python's compiler makes of them. The text is ASCII, whatever the value. */
#include "fuzzers/lift/lifter.h"
#include "fuzzers/program/utf8.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool might_fold(const Node *node) {
    switch (node->op) {
    case OP_CONSTANT:
        return true;
    case OP_TUPLE: /* any other is written so that it cannot */
        return !node->child;
    case OP_AND:
    case OP_OR:
    case OP_CHOOSE:
    case OP_NOT:
    case OP_BINARY:
    case OP_UNARY:
    case OP_ITEM:
        return might_fold(node->child);
    case OP_F_STRING:
        return !node->child || node->child->op == OP_STR;
    default:
        return is_literal(node);
    }
}

/* ---- Shared constants ---- */

static bool is_spelled_as_literal(const Node *node);

static bool are_literals(const Node *first) {
    for (; first; first = first->next)
        if (!is_spelled_as_literal(first))
            return false;
    return true;
}

static bool is_spelled_as_literal(const Node *node) {
    if (node->op == OP_CONSTANT)
        return is_literal(node->child) || (node->child->op == OP_TUPLE && are_literals(node->child->child));
    return is_literal(node) || (node->op == OP_TUPLE && !node->child);
}

/* A slice or a frozenset is a literal only in some places, which expressions.c knows. */
static bool holds_literal(const Node *constant) {
    const Node *value = constant->child;
    if (value->op == OP_CALL && value->child->op == OP_BUILTIN) {
        const Node *items = value->child->next;
        return strcmp(value->child->symbol->text, "frozenset") == 0 && items && !items->next &&
               items->op == OP_LIST && items->child && are_literals(items->child);
    }
    return value->op == OP_SLICE ? are_literals(value->child) : is_spelled_as_literal(constant);
}

static bool same_tree(const Node *left, const Node *right) {
    if (left->op != right->op || left->number != right->number)
        return false;
    for (left = left->child, right = right->child; left && right; left = left->next, right = right->next)
        if (!same_tree(left, right))
            return false;
    return left == right;
}

static void survey_node(Lifter *lifter, const Node *node) {
    if (node->op == OP_CONSTANT) {
        ConstantFacts *facts = &lifter->constants[node->slot];
        if (facts->first)
            facts->is_literal &= same_tree(facts->first, node);
        else
            *facts = (ConstantFacts){.first = node, .is_literal = holds_literal(node)};
    }
    for (const Node *child = node->child; child; child = child->next)
        survey_node(lifter, child);
}

void survey_constants(Lifter *lifter) {
    survey_node(lifter, lifter->program->body);
}

/* ---- Text ---- */

static void put_escaped(Buffer *out, uint32_t code) {
    if (code == '"' || code == '\\')
        buffer_printf(out, "\\%c", (char)code);
    else if (code == '\n')
        buffer_text(out, "\\n");
    else if (code >= ' ' && code <= '~')
        buffer_byte(out, (char)code);
    else
        buffer_printf(out, code <= 0xff ? "\\x%02x" : code <= 0xffff ? "\\u%04x" : "\\U%08x", code);
}

void put_quoted(Lifter *lifter, const Symbol *text, bool is_bytes) {
    put(lifter, is_bytes ? "b\"" : "\"");
    for (const uint8_t *at = (const uint8_t *)text->text, *end = at + text->size; at < end;) {
        uint32_t code = is_bytes ? *at++ : 0;
        if (!is_bytes)
            utf8_take(&at, &code);
        put_escaped(lifter->out, code);
    }
    put(lifter, "\"");
}

void put_f_string_text(Lifter *lifter, const Symbol *text, bool in_specification) {
    for (const uint8_t *at = (const uint8_t *)text->text, *end = at + text->size; at < end;) {
        uint32_t code;
        utf8_take(&at, &code);
        bool is_brace = code == '{' || code == '}';
        if (code == '\'' || code == '"' || (is_brace && in_specification))
            buffer_printf(lifter->out, "\\x%02x", code);
        else if (is_brace)
            put(lifter, code == '{' ? "{{" : "}}");
        else
            put_escaped(lifter->out, code);
    }
}

/* ---- Numbers ---- */

void put_real(Lifter *lifter, double real) {
    if (isinf(real)) {
        put(lifter, real < 0 ? "-1e999" : "1e999");
        return;
    }
    char text[32];
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, real);
        if (strtod(text, NULL) == real)
            break;
    }
    put(lifter, text);
    put(lifter, strpbrk(text, ".e") ? "" : ".0");
}

void put_hexadecimal(Lifter *lifter, const Symbol *digits) {
    bool negative = digits->text[0] == '-';
    put(lifter, negative ? "-0x" : "0x");
    put(lifter, digits->text + negative);
}
