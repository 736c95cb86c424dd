#include "fuzzers/program/normalize.h"

#include "fuzzers/program/tree.h"

static void unwrap(Node **link) {
    list_replace(link, (*link)->child);
}

static bool has_name(const Node *first, const Symbol *name) {
    for (const Node *node = first; node; node = node->next)
        if (op_table[node->op].payload == PAYLOAD_NAME && node->symbol == name)
            return true;
    return false;
}

static Shape shape_of(const Node *first) {
    size_t stacked = 0, keywords = 0;
    for (const Node *node = first; node; node = node->next, stacked++) {
        if (node->op == OP_STAR || node->op == OP_DOUBLE_STAR)
            return SHAPE_UNPACKED;
        keywords += node->op == OP_KEYWORD;
    }
    return !keywords                                  ? SHAPE_PLAIN
           : stacked + keywords > MOST_STACKED_VALUES ? SHAPE_UNPACKED
                                                      : SHAPE_KEYWORDS;
}

static Shape order_arguments(Node **first) {
    if (shape_of(*first) == SHAPE_PLAIN)
        return SHAPE_PLAIN;
    Node *keywords = NULL, **end = &keywords, **link = first;
    while (*link) {
        if (!is_keyword_argument(*link)) {
            link = &(*link)->next;
            continue;
        }
        Node *keyword = list_remove(link);
        if (keyword->op == OP_DOUBLE_STAR || !has_name(keywords, keyword->symbol)) {
            *end = keyword;
            end = &keyword->next;
        }
    }
    *link = keywords;
    return shape_of(*first);
}

/* The metaclass has a place of its own only beside plain bases. */
static void order_bases(Program *program, Node *bases) {
    if (shape_of(bases->child) != SHAPE_PLAIN && bases->next->op != OP_ABSENT) {
        *list_end(&bases->child) =
            node_named(program, OP_KEYWORD, &vocabulary[WORD_metaclass], list_remove(&bases->next));
        list_insert(&bases->next, node_new(program, OP_ABSENT));
    }
    bases->shape = order_arguments(&bases->child);
}

static void drop_early_defaults(Program *program, Node *first) {
    for (Node *node = first; node && (node->op == OP_POSITIONAL_ONLY || node->op == OP_PARAMETER);
         node = node->next)
        for (; !default_of(node) && first != node; first = first->next)
            if (default_of(first))
                first->child = node_new(program, OP_ABSENT);
}

static void order_parameters(Program *program, Node *parameters) {
    static const Op kinds[] = {OP_POSITIONAL_ONLY, OP_PARAMETER, OP_STAR_PARAMETER, OP_KEYWORD_ONLY,
                               OP_DOUBLE_STAR_PARAMETER};
    Node *ordered = NULL, **end = &ordered;
    for (size_t i = 0; i < COUNT_OF(kinds) && parameters->child; i++) {
        Node **start = end;
        for (Node **link = &parameters->child; *link;) {
            if ((*link)->op != kinds[i]) {
                link = &(*link)->next;
                continue;
            }
            Node *parameter = list_remove(link);
            bool is_second_star = !parameter->child && *start;
            if (!is_second_star && !has_name(ordered, parameter->symbol)) {
                *end = parameter;
                end = &parameter->next;
            }
        }
    }
    parameters->child = ordered;
    drop_early_defaults(program, ordered);
}

static void keep_first_rest(Node *targets) {
    bool seen = false;
    for (Node **link = &targets->child; *link; link = &(*link)->next) {
        bool is_rest = (*link)->op == OP_REST;
        if (is_rest && seen)
            unwrap(link);
        seen |= is_rest;
    }
}

static void drop_empty_text(Node *pieces) {
    for (Node **link = &pieces->child; *link;) {
        if ((*link)->op == OP_STR && !(*link)->symbol->size)
            list_remove(link);
        else
            link = &(*link)->next;
    }
}

void normalize_children(Program *program, Node *node) {
    switch (node->op) {
    case OP_CALL:
    case OP_CALL_METHOD:
        node->shape = order_arguments(&node->child->next);
        break;
    case OP_TUPLE ... OP_DICT:
        node->shape = shape_of(node->child);
        break;
    case OP_DEF:
    case OP_CLASS:
        for (Node **link = &node->child->child; *link; link = &(*link)->next)
            if (op_table[(*link)->op].role == ROLE_PART)
                unwrap(link);
        if (node->op == OP_CLASS)
            order_bases(program, node->child->next);
        break;
    case OP_PARAMETERS:
        order_parameters(program, node);
        break;
    case OP_UNPACK:
        keep_first_rest(node);
        break;
    case OP_F_STRING:
        drop_empty_text(node);
        break;
    case OP_HANDLER:
        if (node->child->op == OP_ABSENT) {
            node->next = NULL;
            node->child->next->op = OP_ABSENT;
        }
        break;
    default:
        break;
    }
}
