/* Expressions. Most come from their spelling in ops.def; the rest would otherwise be folded or misread. */
#include "fuzzers/lift/lifter.h"

#include <ctype.h>
#include <string.h>

static bool is_literal_constant(const Lifter *lifter, const Node *node, Op holding) {
    return node->op == OP_CONSTANT && lifter->constants[node->slot].is_literal && node->child->op == holding;
}

/* Whether the constant is a literal wherever it stands. */
static bool is_bare_constant(const Lifter *lifter, const Node *node) {
    return node->op == OP_CONSTANT && lifter->constants[node->slot].is_literal &&
           node->child->op != OP_SLICE && node->child->op != OP_CALL;
}

static Precedence precedence_of(const Lifter *lifter, const Node *node) {
    switch (node->op) {
    case OP_LAMBDA:
    case OP_CHOOSE:
        return PRECEDENCE_LAMBDA;
    case OP_OR:
        return PRECEDENCE_OR;
    case OP_AND:
        return PRECEDENCE_AND;
    case OP_NOT:
        return PRECEDENCE_NOT;
    case OP_IN:
    case OP_NOT_IN:
    case OP_LT ... OP_IS_NOT:
    case OP_CHAIN:
        return PRECEDENCE_COMPARE;
    case OP_BINARY:
    case OP_UNARY:
        return PRECEDENCE_OPERATOR + operator_table[node->number].binding;
    case OP_INT:
    case OP_FLOAT: /* its sign is in the same bit */
        return node->number < 0 ? PRECEDENCE_SIGN : PRECEDENCE_DIGITS;
    case OP_BIG_INT:
        return node->symbol->text[0] == '-' ? PRECEDENCE_SIGN : PRECEDENCE_DIGITS;
    default:
        return is_bare_constant(lifter, node) ? precedence_of(lifter, node->child) : PRECEDENCE_ATOM;
    }
}

/* What a spelling asks of the child at its start, or of one further on. `and` and `or` nest to the right. */
static Precedence least_for_child(const Lifter *lifter, const Node *node, unsigned index, bool leads) {
    if (op_table[node->op].role == ROLE_STATEMENT || node->op == OP_LAMBDA || node->op == OP_CONSTANT)
        return PRECEDENCE_LAMBDA;
    if (node->op == OP_CHOOSE)
        return index == 2 ? PRECEDENCE_LAMBDA : PRECEDENCE_OR;
    if (node->op == OP_STAR || node->op == OP_DOUBLE_STAR)
        return PRECEDENCE_OPERATOR;
    Precedence own = precedence_of(lifter, node);
    if (own == PRECEDENCE_POWER)
        return leads ? PRECEDENCE_DIGITS : PRECEDENCE_SIGN;
    if (own == PRECEDENCE_ATOM)
        return leads && node->op != OP_ENTRY ? PRECEDENCE_ATOM : PRECEDENCE_LAMBDA;
    bool nests_here = node->op == OP_BINARY ? leads : own != PRECEDENCE_COMPARE && !leads;
    return nests_here ? own : own + 1;
}

void put_list(Lifter *lifter, const Node *first) {
    for (const Node *item = first; item; item = item->next) {
        put(lifter, item == first ? "" : ", ");
        put_expression(lifter, item);
    }
}

static void put_enclosed(Lifter *lifter, const char *open, const Node *first, const char *close) {
    put(lifter, open);
    put_list(lifter, first);
    put(lifter, close);
}

/* ---- Spellings ---- */

static void put_child(Lifter *lifter, const Node *node, unsigned index, bool leads) {
    const Node *child = node_child(node, index);
    Precedence least = least_for_child(lifter, node, index, leads);
    if (is_target_letter(op_table[node->op].operands[index]))
        put_target(lifter, child);
    else if ((node->op == OP_IN || node->op == OP_NOT_IN) && index == 1)
        put_iterable(lifter, child, least);
    else
        put_operand(lifter, child, least);
}

static void put_field(Lifter *lifter, const Node *node, const char *field, bool leads) {
    if (isdigit(field[0])) {
        put_child(lifter, node, (unsigned)(field[0] - '0'), leads);
    } else if (field[0] == '?') {
        const Node *child = node_child(node, (unsigned)(field[1] - '0'));
        put(lifter, child->op == OP_ABSENT ? "" : ", ");
        put_expression(lifter, child);
    } else if (field[0] == '*') {
        put_list(lifter, node_child(node, (unsigned)strlen(op_table[node->op].operands) - 2));
    } else if (strncmp(field, "name", 4) == 0) {
        put_identifier(lifter, node->symbol);
    } else if (strncmp(field, "text", 4) == 0) {
        put_quoted(lifter, node->symbol, false);
    } else if (strncmp(field, "operator", 8) == 0) {
        put(lifter, operator_table[node->number].spelling);
    } else {
        buffer_number(lifter->out, node->number);
    }
}

void put_template(Lifter *lifter, const Node *node, const char *template) {
    size_t callee_size = strcspn(template, "({ ");
    const char *at = template;
    if (callee_size && template[callee_size] == '(') {
        put_external(lifter, template, callee_size);
        at += callee_size;
    }
    for (; *at; at++) {
        if (at[0] == '{' && at[1] != '{') {
            put_field(lifter, node, at + 1, at == template);
            at = strchr(at, '}');
        } else {
            buffer_byte(lifter->out, *at);
        }
    }
}

void put_spelling(Lifter *lifter, const Node *node) {
    put_template(lifter, node, op_table[node->op].spelling);
}

/* ---- Displays and constants ---- */

static void put_tuple(Lifter *lifter, const Node *node) {
    put_enclosed(lifter, "(", node->child, node->child && !node->child->next ? ",)" : ")");
}

static bool might_all_fold(const Node *first) {
    for (; first; first = first->next)
        if (!might_fold(first))
            return false;
    return true;
}

static const Node *frozen_items(const Lifter *lifter, const Node *node);

/* The compiler makes a frozenset of three or more constants before the first `*`. */
static void put_starred_set(Lifter *lifter, const Node *node) {
    const Node *item = node->child, *frozen = item->op == OP_STAR ? frozen_items(lifter, item->child) : NULL;
    size_t constants = 0;
    for (; might_fold(item); item = item->next)
        constants++;
    put(lifter, "{");
    if (node_list_length(frozen) >= 3 && item->next && item->next->op == OP_STAR) {
        put_enclosed(lifter, "", frozen, ", ");
        put_enclosed(lifter, "", item->next, "}");
        return;
    }
    bool folds = constants >= 3 && item->op == OP_STAR;
    put_enclosed(lifter, folds ? "*[], " : "", node->child, "}");
}

/* A display of constants would be made once, by the compiler, and a set's order would differ. */
static void put_display(Lifter *lifter, const Node *node) {
    if (node->op == OP_TUPLE && (!node->child || !might_all_fold(node->child)))
        put_tuple(lifter, node);
    else if (node->op == OP_TUPLE)
        put_template(lifter, node, "tuple([{*}])");
    else if (node->shape == SHAPE_UNPACKED)
        put_starred_set(lifter, node);
    else if (might_all_fold(node->child))
        put_template(lifter, node, node->child ? "set([{*}])" : "set()");
    else
        put_enclosed(lifter, "{", node->child, "}");
}

static void put_constant(Lifter *lifter, const Node *node) {
    if (!is_bare_constant(lifter, node)) {
        put(lifter, "(");
        put_template(lifter, node, "constant({number}) or ");
        put_template(lifter, node, "constant({number}, {0}))[0]");
    } else if (node->child->op == OP_TUPLE) {
        put_tuple(lifter, node->child);
    } else {
        put_expression(lifter, node->child);
    }
}

/* The items of a constant `frozenset([...])`, or NULL. */
static const Node *frozen_items(const Lifter *lifter, const Node *node) {
    return is_literal_constant(lifter, node, OP_CALL) ? node_child(node->child, 1)->child : NULL;
}

void put_iterable(Lifter *lifter, const Node *node, Precedence least) {
    const Node *items = frozen_items(lifter, node);
    if (items)
        put_enclosed(lifter, "{", items, "}");
    else
        put_operand(lifter, node, least);
}

/* `set(constant frozenset)` is what Python makes of a display of three or more constants. */
static void put_call(Lifter *lifter, const Node *node) {
    const Node *callee = node->child, *argument = callee->next;
    bool makes_set = callee->op == OP_BUILTIN && strcmp(callee->symbol->text, "set") == 0;
    const Node *items = makes_set && argument && !argument->next ? frozen_items(lifter, argument) : NULL;
    if (node_list_length(items) >= 3) {
        put_enclosed(lifter, "{", items, "}");
    } else if (callee->op == OP_ATTR) { /* `x.m()` would skip making the bound method */
        put_template(lifter, callee, "getattr({0}, {text})");
        put_enclosed(lifter, "(", argument, ")");
    } else {
        put_spelling(lifter, node);
    }
}

/* ---- Places ---- */

static void put_item(Lifter *lifter, const Node *node) {
    const Node *key = node->child->next;
    bool is_constant = is_literal_constant(lifter, key, OP_SLICE);
    if (!is_constant && (key->op != OP_SLICE || might_all_fold(key->child))) {
        put_spelling(lifter, node);
        return;
    }
    put_template(lifter, node, "{0}[");
    const Node *start = is_constant ? key->child->child : key->child;
    for (const Node *part = start; part; part = part->next) {
        put(lifter, part == start || (!part->next && part->op == OP_NONE) ? "" : ":");
        if (part->op != OP_NONE)
            put_operand(lifter, part, PRECEDENCE_OR);
    }
    put(lifter, "]");
}

static void put_attribute(Lifter *lifter, const Node *node) {
    if (is_spellable(lifter, node->symbol))
        put_spelling(lifter, node);
    else if (node->op == OP_ATTR)
        put_template(lifter, node, "attribute({0}, {text}).value");
    else
        put_template(lifter, node, "attribute({0}, {text}).value({*})");
}

static void put_keyword(Lifter *lifter, const Node *node) {
    if (is_identifier(lifter, node->symbol)) {
        put_spelling(lifter, node);
    } else {
        put(lifter, "**{");
        put_template(lifter, node, "{text}: {0}}");
    }
}

static void put_targets(Lifter *lifter, const Node *node) {
    put(lifter, "(");
    for (const Node *target = node->child; target; target = target->next) {
        put_target(lifter, target);
        put(lifter, target->next ? ", " : target == node->child ? "," : "");
    }
    put(lifter, ")");
}

void put_target(Lifter *lifter, const Node *node) {
    if (op_table[node->op].role == ROLE_VARIABLE)
        declare_binding(lifter, node);
    put_expression(lifter, node);
}

/* ---- Operators ---- */

/* The compiler would make an f-string of `"%s" % (x,)`, which converts each item before it evaluates the
 * next. */
static void put_binary(Lifter *lifter, const Node *node) {
    const Node *left = node->child->op == OP_CONSTANT ? node->child->child : node->child,
               *right = node->child->next;
    if (node->number == OPERATOR_REMAINDER && left->op == OP_STR && right->op == OP_TUPLE && right->child) {
        put_template(lifter, node, "{0} % ");
        put_template(lifter, right, "tuple([{*}])");
    } else {
        put_spelling(lifter, node);
    }
}

static void put_chain(Lifter *lifter, const Node *node) {
    put_operand(lifter, node->child, PRECEDENCE_OPERATOR);
    for (const Node *link = node->child->next; link; link = link->next) {
        put_template(lifter, link, " {operator} ");
        if (link->number >= OPERATOR_IN && !link->next)
            put_iterable(lifter, link->child, PRECEDENCE_OPERATOR);
        else
            put_operand(lifter, link->child, PRECEDENCE_OPERATOR);
    }
}

/* ---- F-strings and comprehensions ---- */

/* Where an expression starts with a brace, a field's own would double it. */
static bool may_start_with_brace(const Node *node) {
    if (node->op == OP_DICT || node->op == OP_SET || node->op == OP_SET_COMP || node->op == OP_DICT_COMP)
        return true;
    const Node *first = node->op == OP_CHOOSE ? node_child(node, 1) : node->child;
    if (!first || node->op == OP_LIST || node->op == OP_TUPLE)
        return false;
    bool may_be_constant_set = first->op == OP_BUILTIN && first->next && first->next->op == OP_CONSTANT;
    return may_be_constant_set || may_start_with_brace(first);
}

static void put_pieces(Lifter *lifter, const Node *f_string, bool in_specification) {
    for (const Node *piece = f_string->child; piece; piece = piece->next) {
        if (piece->op == OP_STR) {
            put_f_string_text(lifter, piece->symbol, in_specification);
            continue;
        }
        put(lifter, may_start_with_brace(piece->child) ? "{ " : "{");
        put_operand(lifter, piece->child, PRECEDENCE_OR);
        put(lifter, operator_table[piece->number].spelling);
        put(lifter, piece->child->next->op == OP_ABSENT ? "" : ":");
        put_pieces(lifter, piece->child->next, true);
        put(lifter, "}");
    }
}

static void put_comprehension(Lifter *lifter, const Node *node) {
    const Context *outside = lifter->context;
    Context inside = *outside;
    inside.in_comprehension = true;
    lifter->context = &inside;
    put(lifter, node->op == OP_LIST_COMP ? "[" : "{");
    put_expression(lifter, node->child);
    if (node->op == OP_DICT_COMP)
        put_template(lifter, node, ": {1}");
    for (const Node *clause = first_clause(node); clause; clause = clause->next) {
        put_template(lifter, clause, " for {1} in ");
        lifter->context = clause == first_clause(node) ? outside : &inside;
        put_iterable(lifter, clause->child, PRECEDENCE_OR);
        lifter->context = &inside;
        for (const Node *condition = node_child(clause, 2); condition; condition = condition->next) {
            put(lifter, " if ");
            put_operand(lifter, condition, PRECEDENCE_OR);
        }
    }
    put(lifter, node->op == OP_LIST_COMP ? "]" : "}");
    lifter->context = outside;
}

/* ---- Dispatch ---- */

void put_expression(Lifter *lifter, const Node *node) {
    switch (node->op) {
    case OP_BIG_INT:
        return put_hexadecimal(lifter, node->symbol);
    case OP_FLOAT:
        return put_real(lifter, node->real);
    case OP_BYTES:
        return put_quoted(lifter, node->symbol, true);
    case OP_BUILTIN:
        return put_builtin(lifter, node->symbol);
    case OP_CONSTANT:
        return put_constant(lifter, node);
    case OP_GLOBAL:
    case OP_LOCAL:
    case OP_FREE:
        return put_variable(lifter, node);
    case OP_TUPLE:
    case OP_SET:
        return put_display(lifter, node);
    case OP_LAMBDA:
        return put_lambda(lifter, node);
    case OP_PARAMETERS:
        return put_parameters(lifter, node);
    case OP_KEYWORD:
        return put_keyword(lifter, node);
    case OP_UNPACK:
        return put_targets(lifter, node);
    case OP_BINARY:
        return put_binary(lifter, node);
    case OP_CHAIN:
        return put_chain(lifter, node);
    case OP_F_STRING:
        put(lifter, "f'");
        put_pieces(lifter, node, false);
        return put(lifter, "'");
    case OP_LIST_COMP:
    case OP_SET_COMP:
    case OP_DICT_COMP:
        return put_comprehension(lifter, node);
    case OP_ATTR:
    case OP_CALL_METHOD:
        return put_attribute(lifter, node);
    case OP_ITEM:
        return put_item(lifter, node);
    case OP_CALL:
    case OP_DEREF:
        return put_call(lifter, node);
    case OP_COLLECT:
        return put_template(lifter, node,
                            (uint64_t)node->number < 2 ? "gc.collect({number})" : "gc.collect()");
    default:
        return put_spelling(lifter, node);
    }
}

void put_operand(Lifter *lifter, const Node *node, Precedence least) {
    bool loose = precedence_of(lifter, node) < least;
    put(lifter, loose ? "(" : "");
    put_expression(lifter, node);
    put(lifter, loose ? ")" : "");
}
