/* Fills the holes of patterns, choosing operands by the model. */
#include "fuzzers/generate/builder.h"

#include <string.h>

enum {
    MAX_HOLE_DEPTH = 4,
    NEEDED_CARRIER_PERCENT = 92,
    CARRIER_PERCENT = 70,
    VARIABLE_REUSE_PERCENT = 85, /* for a hole that must be a variable, since a new one costs a statement */
    FOCUS_PERCENT = 75,
    NAMING_PERCENT = 40
};

static bool is_shunned(const Builder *builder, int class) {
    return builder->model.classes[class].lineage & BIT(builder->context.shunned); /* none holds NO_CLASS */
}

static bool instances_fit(const Builder *builder, const SortInfo *sort, int class) {
    const Class *info = &builder->model.classes[class];
    return !is_shunned(builder, class) &&
           (model_instance_kinds(info) & sort->kinds) | (info->hooks & sort->hooks);
}

static Variables fitting_variables(const Builder *builder, const SortInfo *sort) {
    const Model *model = &builder->model;
    Variables fitting = model_of_kinds(model, sort->kinds);
    /* By the time that a hook runs, these may well hold something that hashes by address. */
    if (sort->kinds & (BIT(KIND_KEY) | BIT(KIND_KEYS)))
        fitting &= ~SCRATCH_REGISTERS;
    if (sort->hooks)
        fitting |= model_instances(model, sort->hooks, 0);
    if (builder->context.shunned != NO_CLASS)
        fitting &= ~model_instances(model, 0, BIT(builder->context.shunned));
    return fitting;
}

static Variables fitting_classes(const Builder *builder, const SortInfo *sort) {
    Variables fitting = 0;
    for (Variables rest = model_classes(&builder->model, TYPE_KINDS); rest; rest &= rest - 1) {
        int class = __builtin_ctzll(rest);
        fitting |= (Variables)instances_fit(builder, sort, class) << class;
    }
    return fitting;
}

/* Classes and functions are always bound, so they would crowd out the rest. */
static Node *choose_variable(Builder *builder, Variables fitting) {
    Variables busy = fitting & (builder->context.caller.operands | ~(BIT(GLOBAL_COUNT) - 1));
    if (busy && builder_chance(builder, 60))
        fitting = busy;
    else if (fitting & REGISTERS && builder_chance(builder, 80))
        fitting &= REGISTERS;
    int variable = (int)random_member(&builder->random, fitting);
    builder->action.operands |= BIT(variable);
    return node_variable(builder->program, variable);
}

static Node *expand_alternative(Builder *builder, const WeightedList *list) {
    Action *action = &builder->action;
    const Rule *rule = action->depth < MAX_HOLE_DEPTH ? builder_draw(builder, list) : list->rules[0];
    const Pattern *first = rule->pattern.first;
    action->depth += first->hole == HOLE_NONE;
    Node *result = first->next ? expand_statements(builder, first) : expand_pattern(builder, first);
    action->depth -= first->hole == HOLE_NONE;
    return result;
}

Node *expand_instance(Builder *builder, int class) {
    const KindInfo *base = &builder->grammar->kinds[builder->model.classes[class].base];
    builder->constructing = class;
    int carrier = builder->context.carrier;
    if (builder->action.depth > 0)
        builder->context.carrier = NO_CLASS;
    builder->action.depth++;
    Node *call = expand_alternative(builder, &base->constructors);
    builder->action.depth--;
    builder->context.carrier = carrier;
    return call;
}

/* How often a new value of the sort is an instance of one of the program's classes. */
static unsigned instance_percent(const Builder *builder, Sort sort) {
    const SortInfo *info = &builder->grammar->sorts[sort];
    if (sort == SORT_instance || sort == SORT_object || sort == SORT_hashed)
        return 100;
    if (info->kinds & BIT(KIND_ANY))
        return 0;
    if (builder_has_habit(builder, HABIT_SUBCLASSING))
        return 60;
    return sort == SORT_key || !info->kinds ? 40 : 20;
}

/* NO_CLASS for a value of a built-in type. */
static int choose_class(Builder *builder, Sort sort) {
    const SortInfo *info = &builder->grammar->sorts[sort];
    if (!(info->kinds | info->hooks) || builder->action.depth > MAX_HOLE_DEPTH ||
        !builder_chance(builder, instance_percent(builder, sort)))
        return NO_CLASS;
    Variables classes = fitting_classes(builder, info);
    return classes ? (int)random_member(&builder->random, classes) : NO_CLASS;
}

static bool takes_carrier(Builder *builder, const SortInfo *sort) {
    if (builder->context.carrier == NO_CLASS || builder->action.depth > MAX_HOLE_DEPTH)
        return false;
    /* It takes two keys to collide. */
    bool is_needed = builder->carriers_placed < (builder->context.awaited == HOOK___eq__ ? 4 : 1);
    return instances_fit(builder, sort, builder->context.carrier) &&
           builder_chance(builder, is_needed ? NEEDED_CARRIER_PERCENT : CARRIER_PERCENT);
}

static Node *expand_new_value(Builder *builder, Sort sort) {
    Kinds focus = builder->grammar->focus;
    if (focus && (sort == SORT_any || sort == SORT_register) && builder_chance(builder, FOCUS_PERCENT))
        sort = builder->grammar->kinds[random_member(&builder->random, focus)].sort;
    int class = choose_class(builder, sort);
    if (class != NO_CLASS)
        return expand_instance(builder, class);
    if (sort == SORT_function && !builder->context.in_function && builder_chance(builder, 50))
        return node_variable(builder->program, function_define(builder));
    return expand_alternative(builder, &builder->grammar->sorts[sort].alternatives);
}

static int assign_to_register(Builder *builder, Node *value) {
    int variable = builder_home(builder, value);
    builder_emit(builder,
                 node_pair(builder->program, OP_ASSIGN, value, node_variable(builder->program, variable)));
    builder->action.operands |= BIT(variable);
    return variable;
}

/* A hook cannot change a temporary, so in a scenario the containers within an operand often get names. */
static Node *name_if_changeable(Builder *builder, Node *value) {
    if (builder->context.carrier == NO_CLASS || !builder->carriers_placed || is_statement(value) ||
        is_variable(value) || value->next ||
        !(model_infer(&builder->model, value).kinds & CHANGEABLE_CONTAINERS) ||
        !builder_chance(builder, NAMING_PERCENT))
        return value;
    return node_variable(builder->program, assign_to_register(builder, value));
}

/* In a scenario, operands are mostly new, so that they can be or hold the carrier and be its only owner. */
static Node *expand_operand(Builder *builder, Sort sort, unsigned reuse) {
    const SortInfo *info = &builder->grammar->sorts[sort];
    if (takes_carrier(builder, info)) {
        Variables carriers = builder_chance(builder, reuse / 4)
                                 ? builder->model.of_class[builder->context.carrier] & builder->model.bound
                                 : 0;
        builder->carriers_placed++;
        return carriers ? choose_variable(builder, carriers)
                        : expand_instance(builder, builder->context.carrier);
    }
    if (builder->context.carrier != NO_CLASS && sort != SORT_class)
        reuse /= 4;
    Variables fitting = reuse && builder_chance(builder, reuse) ? fitting_variables(builder, info) : 0;
    return fitting ? choose_variable(builder, fitting) : expand_new_value(builder, sort);
}

Node *expand_sort(Builder *builder, Sort sort) {
    if (sort == SORT_yields && builder_tends(builder, HABIT_LENGTH, 0, 50))
        sort = SORT_many_yields;
    const SortInfo *info = &builder->grammar->sorts[sort];
    return name_if_changeable(builder, info->alternatives.count ? expand_operand(builder, sort, info->reuse)
                                                                : compute_sort(builder, sort));
}

int expand_variable(Builder *builder, Sort sort) {
    unsigned reuse = builder->grammar->sorts[sort].reuse;
    if (reuse >= 10 && reuse < VARIABLE_REUSE_PERCENT)
        reuse = VARIABLE_REUSE_PERCENT;
    unsigned loose = builder->carriers_placed - builder->carriers_bound;
    Node *value = expand_operand(builder, sort, reuse);
    for (unsigned tries = 0; builder->context.carrier != NO_CLASS && !builder->carriers_placed && tries < 2;
         tries++)
        value = expand_operand(builder, sort, reuse);
    builder->carriers_bound = builder->carriers_placed - loose;
    int variable = variable_of(value);
    if (variable == NO_VARIABLE)
        return assign_to_register(builder, value);
    builder->action.operands |= BIT(variable);
    return variable;
}

const Node *expand_find_shared(const Builder *builder, Sort sort) {
    for (unsigned i = 0; i < builder->action.shared_count; i++)
        if (builder->action.shared[i].sort == sort)
            return builder->action.shared[i].value;
    return NULL;
}

static Node *expand_shared(Builder *builder, Sort sort) {
    Action *action = &builder->action;
    const Node *known = expand_find_shared(builder, sort);
    if (known)
        return node_copy(builder->program, known);
    Node *value = expand_sort(builder, sort);
    assert(action->shared_count < MAX_SHARED_HOLES);
    action->shared[action->shared_count].sort = sort;
    action->shared[action->shared_count++].value = node_copy(builder->program, value);
    return value;
}

static Node *expand_hole(Builder *builder, const Pattern *pattern) {
    if (pattern->hole == HOLE_SUBJECT)
        return node_variable(builder->program, builder->action.subject);
    if (pattern->hole == HOLE_SHARED)
        return expand_shared(builder, pattern->sort);
    if (pattern->hole == HOLE_VARIABLE && !builder->context.in_function)
        return node_variable(builder->program, expand_variable(builder, pattern->sort));
    const SortInfo *info = &builder->grammar->sorts[pattern->sort];
    bool is_operand = info->kinds | info->hooks && builder->action.depth == 0;
    if (!is_operand || !builder_tends(builder, HABIT_MISUSING, 1, 10))
        return expand_sort(builder, pattern->sort);
    /* Most wrong keys would be accepted, and hashed by address. */
    return expand_sort(builder, pattern->sort == SORT_key ? SORT_container : SORT_any);
}

static Operator operator_spelled(Payload payload, const char *spelling) {
    Operator number = 0;
    while (operator_table[number].payload != payload ||
           strcmp(operator_table[number].spelling, spelling) != 0)
        number++;
    return number;
}

/* A symbol of the grammar's own is no symbol of the program's. */
static void take_payload(Builder *builder, Node *node, const Pattern *pattern) {
    node->number = pattern->payload ? expand_pattern(builder, pattern->payload)->number : pattern->number;
    if (pattern->payload && is_operator_payload(op_table[node->op].payload))
        node->number = operator_spelled(op_table[node->op].payload, node->symbol->text);
    if (op_table[node->op].payload >= PAYLOAD_BYTES && node->symbol && node->symbol->id >= WORD_COUNT)
        node->symbol = program_symbol(builder->program, node->symbol->text, node->symbol->size);
}

static Node *join_strings(Builder *builder, const Symbol *left, const Symbol *right) {
    char *text = program_alloc(builder->program, left->size + right->size + 1);
    memcpy(text, left->text, left->size);
    memcpy(text + left->size, right->text, right->size);
    const Symbol *joined = program_symbol(builder->program, text, left->size + right->size);
    return node_named(builder->program, OP_STR, joined, NULL);
}

static unsigned choose_repetitions(Builder *builder) {
    if (builder->action.depth > 2)
        return random_between(&builder->random, 1, 2);
    if (builder->action.depth < 2 && builder_tends(builder, HABIT_LENGTH, 0, 30))
        return random_between(&builder->random, 5, 12);
    return random_between(&builder->random, 1, builder_chance(builder, 6) ? 9 : 3);
}

static Node *expand_operands(Builder *builder, const Pattern *first) {
    Node *operands = NULL, **end = &operands;
    for (const Pattern *pattern = first; pattern; pattern = pattern->next) {
        for (unsigned count = pattern->repeats ? choose_repetitions(builder) : 1; count; count--) {
            *end = expand_pattern(builder, pattern);
            end = &(*end)->next;
        }
    }
    return operands;
}

/* The carrier, or now and then another class, that derives from the built-in; else NO_CLASS. */
static int choose_stand_in(Builder *builder, Word builtin) {
    const Model *model = &builder->model;
    int carrier = builder->context.carrier;
    if (carrier != NO_CLASS && model->classes[carrier].builtin == builtin &&
        builder_chance(builder, builder->carriers_placed ? 10 : CARRIER_PERCENT)) {
        builder->carriers_placed++;
        return carrier;
    }
    if (!builder_tends(builder, HABIT_SUBCLASSING, 0, 40))
        return NO_CLASS;
    Variables classes = 0;
    for (Variables rest = model_classes(model, TYPE_KINDS); rest; rest &= rest - 1)
        if (model->classes[__builtin_ctzll(rest)].builtin == builtin &&
            !is_shunned(builder, __builtin_ctzll(rest)))
            classes |= rest & -rest;
    return classes ? (int)random_member(&builder->random, classes) : NO_CLASS;
}

/* A subclass takes the place of a built-in that is called or raised, or of a literal argument's type. */
static void put_stand_ins(Builder *builder, Node *parent) {
    static const Word literal_types[OP_COUNT] = {
        [OP_INT] = WORD_int, [OP_FLOAT] = WORD_float, [OP_STR] = WORD_str, [OP_BYTES] = WORD_bytes};
    for (Node **link = &parent->child; *link; link = &(*link)->next) {
        bool is_first = link == &parent->child,
             is_type = is_first && (*link)->op == OP_BUILTIN && parent->op != OP_CALL_METHOD;
        Word builtin = is_type    ? (Word)(*link)->symbol->id
                       : is_first ? WORD_EMPTY
                                  : literal_types[(*link)->op];
        int class = builtin && builtin != WORD_type ? choose_stand_in(builder, builtin) : NO_CLASS;
        if (class == NO_CLASS)
            continue;
        Node *stand_in = node_variable(builder->program, class), *original = list_remove(link);
        list_insert(link, is_type ? stand_in : node_pair(builder->program, OP_CALL, stand_in, original));
    }
}

static Node *expand_entry_with_plain_key(Builder *builder, Node *entry, const Pattern *key) {
    entry->child =
        key->sort == SORT_key ? expand_sort(builder, SORT_plain_key) : expand_pattern(builder, key);
    entry->child->next = expand_pattern(builder, key->next);
    return entry;
}

Node *expand_statements(Builder *builder, const Pattern *first) {
    Node *statements = NULL, **end = &statements;
    for (const Pattern *pattern = first; pattern; pattern = pattern->next) {
        Node *node = expand_pattern(builder, pattern);
        *end = is_statement(node) ? node : node_over(builder->program, OP_SHOW, node);
        end = list_end(end);
    }
    return statements;
}

Node *expand_pattern(Builder *builder, const Pattern *pattern) {
    if (pattern->hole != HOLE_NONE)
        return expand_hole(builder, pattern);
    Program *program = builder->program;
    Node *node = node_new(program, pattern->op);
    take_payload(builder, node, pattern);
    if (!pattern->child)
        return node;
    if (node->op == OP_ENTRY && builder->context.spares_keys)
        return expand_entry_with_plain_key(builder, node, pattern->child);
    node->child = node->op == OP_BLOCK ? expand_statements(builder, pattern->child)
                                       : expand_operands(builder, pattern->child);
    switch (node->op) {
    case OP_DEF:
    case OP_CLASS:
        node->symbol = last_child(node)->symbol;
        return node;
    case OP_BINARY:
        return node->number == OPERATOR_ADD && node->child->op == OP_STR && node->child->next->op == OP_STR
                   ? join_strings(builder, node->child->symbol, node->child->next->symbol)
                   : node;
    case OP_CALL:
    case OP_CALL_METHOD:
    case OP_RAISE:
        if (pattern->child->hole != HOLE_VALUE || pattern->child->sort != SORT_this)
            put_stand_ins(builder, node);
        return node;
    case OP_TUPLE:
    case OP_SET:
        return node_unfolded(program, node, NULL);
    case OP_FOR:
    case OP_CLAUSE:
    case OP_LINK:
        node->child = node_unfolded(program, node->child, node);
        return node;
    case OP_IN:
    case OP_NOT_IN:
        node->child->next = node_unfolded(program, node->child->next, node);
        return node;
    default:
        return node;
    }
}
