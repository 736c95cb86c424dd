/* Mutations of one node within a statement. */
#include "fuzzers/generate/mutations.h"

#include <string.h>

/* Goes to the first statement, from a random one on, that has such a site. Its link is NULL if none has. */
static Site seek_site(Builder *builder, bool (*is_wanted)(Site)) {
    for (seek_statement(builder); *builder->cursor; builder_advance(builder)) {
        Site site = builder_pick_site(builder, *builder->cursor, is_wanted);
        if (site.link)
            return site;
    }
    return (Site){0};
}

static void replace_operand(Builder *builder, Site site, Node *operand) {
    list_replace(site.link, operand);
    tree_prevent_folding(builder->program, *builder->cursor);
}

static bool is_operand(Site site) {
    const Node *node = *site.link;
    bool is_value = node->op == OP_GLOBAL || node->op == OP_CALL || node->op == OP_INT;
    bool is_callee = site.parent->op == OP_CALL && site.parent->child == node;
    return site.letter != 'E' && is_value_letter(site.letter) && is_value && !is_callee &&
           site.parent->op != OP_GROUP && !needs_its_operands(site.parent);
}

bool mutate_retarget(Builder *builder) {
    Site site = seek_site(builder, is_operand);
    if (!site.link)
        return false;
    Kinds kinds = model_infer(&builder->model, *site.link).kinds;
    Sort sort = kinds & BIT(KIND_KEY) ? SORT_key : SORT_value;
    if (kinds & BIT(KIND_INSTANCE))
        sort = kinds & BIT(KIND_KEY) ? SORT_hashed : SORT_instance;
    else if (kinds & BIT(KIND_INT))
        sort = SORT_index;
    else if (kinds & TYPE_KINDS && builder_chance(builder, 92))
        sort = builder->grammar->kinds[__builtin_ctzll(kinds & TYPE_KINDS)].sort;
    replace_operand(builder, site, expand_sort(builder, sort));
    return true;
}

static bool are_interchangeable(Op first, Op second) {
    const OpInfo *a = &op_table[first], *b = &op_table[second];
    return first != second && a->family == b->family && a->role == b->role && a->payload == b->payload &&
           strcmp(a->operands, b->operands) == 0;
}

/* An op of the same shape, another spelling, or another action on the same subject. */
bool mutate_change_op(Builder *builder) {
    Node *statement = unguarded(seek_statement(builder));
    if (statement->op != OP_SHOW)
        return false;
    Node *node = statement->child;
    int subject = node->child ? variable_of(node->child) : NO_VARIABLE;
    if (subject != NO_VARIABLE && builder->model.bound & BIT(subject) && builder_chance(builder, 50)) {
        list_remove(builder->cursor);
        builder->length--;
        builder_emit(builder, action_on(builder, subject, PURPOSE_USE));
        return true;
    }
    if (node->op == OP_BINARY) {
        node->number = random_between(&builder->random, OPERATOR_ADD, OPERATOR_XOR);
        return true;
    }
    Op similar[OP_COUNT];
    unsigned count = 0;
    Family family = op_table[node->op].family;
    for (Op op = 0; op < OP_COUNT && family != FAMILY_NONE && family != FAMILY_CREATE; op++)
        if (are_interchangeable(node->op, op))
            similar[count++] = op;
    if (count && builder_chance(builder, 60))
        node->op = similar[random_below(&builder->random, count)];
    else
        respell_statement(builder, statement);
    tree_prevent_folding(builder->program, statement);
    return true;
}

static bool is_changeable_literal(Site site) {
    return is_literal(*site.link) && site.parent->op != OP_PARAMETER && !needs_its_operands(site.parent);
}

/* A string that is no word was made from parts, so one of its characters changes. */
static Node *similar_string(Builder *builder, const Symbol *text) {
    static const char characters[] = "0123456789+-_.,#<>^= eEfgxXbocn%";
    if (text->id < WORD_COUNT || !text->size)
        return expand_sort(builder, text->size == 1 ? SORT_name : SORT_str);
    char *changed = program_alloc(builder->program, text->size);
    memcpy(changed, text->text, text->size);
    char *character = &changed[random_below(&builder->random, text->size)];
    if (!(*character & 0x80))
        *character = characters[random_below(&builder->random, sizeof characters - 1)];
    return node_named(builder->program, OP_STR, program_symbol(builder->program, changed, text->size), NULL);
}

static Node *similar_literal(Builder *builder, const Node *literal) {
    switch (literal->op) {
    case OP_INT:
        if (builder_chance(builder, 50))
            return node_int(builder->program,
                            (int64_t)((uint64_t)literal->number + random_below(&builder->random, 5) - 2));
        return expand_sort(builder,
                           literal->number > -100 && literal->number < 1000 ? SORT_small : SORT_bits);
    case OP_BIG_INT:
        return expand_sort(builder, SORT_huge);
    case OP_FLOAT:
        return expand_sort(builder, SORT_float);
    case OP_STR:
        return similar_string(builder, literal->symbol);
    case OP_BYTES:
        return expand_sort(builder, SORT_bytes);
    case OP_NONE:
        return expand_sort(builder, SORT_small);
    default:
        return node_new(builder->program, literal->op == OP_TRUE ? OP_FALSE : OP_TRUE);
    }
}

bool mutate_change_literal(Builder *builder) {
    Site site = seek_site(builder, is_changeable_literal);
    if (site.link)
        replace_operand(builder, site, similar_literal(builder, *site.link));
    return site.link != NULL;
}

static bool is_turn(Site site) {
    return (*site.link)->op == OP_TURN;
}

bool mutate_change_turn(Builder *builder) {
    Site site = seek_site(builder, is_turn);
    if (!site.link)
        return false;
    Node *turn = *site.link;
    uint32_t arrivals = (uint32_t)turn->number;
    uint32_t changed =
        builder_chance(builder, 40) ? arrivals << 1 : arrivals ^ 1u << random_below(&builder->random, 6);
    turn->number = changed ? changed : 1;
    return true;
}
