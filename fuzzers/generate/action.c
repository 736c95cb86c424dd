/* Turns the rules of actions.def into statements, and chooses the rules that suit a variable. */
#include "fuzzers/generate/builder.h"

enum {
    RESPELL_PERCENT = 14
};

/* A new container, iterator or the like is worth a register; so, now and then, is an item of unknown kind. */
static bool is_worth_keeping(Builder *builder, const Node *expression) {
    Kinds kinds = model_infer(&builder->model, expression).kinds;
    if (kinds & BIT(KIND_TEXT) || is_variable(expression))
        return false;
    if (kinds & TYPE_KINDS & ~BIT(KIND_INT))
        return builder_chance(builder, 75);
    Op op = expression->op;
    return (op == OP_ITEM || op == OP_ATTR || op == OP_DEREF || op == OP_NEXT) && builder_chance(builder, 20);
}

static void keep_result(Builder *builder, Node *statement) {
    if (statement->op != OP_SHOW || builder->context.nesting > 1 ||
        !is_worth_keeping(builder, statement->child))
        return;
    statement->op = OP_ASSIGN;
    statement->child->next = node_variable(builder->program, builder_home(builder, statement->child));
}

Node *action_expand(Builder *builder, const Rule *rule, int subject, Caller *caller) {
    Action outer = builder->action;
    builder->action = (Action){.subject = NO_VARIABLE};
    builder->context.nesting++;
    if (rule->pattern.has_subject) {
        builder->action.subject =
            subject == NO_VARIABLE ? expand_variable(builder, rule->pattern.subject) : subject;
        builder->action.operands |= BIT(builder->action.subject);
    }
    Node *statements = expand_statements(builder, rule->pattern.first), *last = statements;
    while (last->next)
        last = last->next;
    if (builder_chance(builder, RESPELL_PERCENT))
        respell_statement(builder, last);
    if (!builder->context.in_function)
        keep_result(builder, last);
    if (caller)
        *caller = (Caller){
            .subject = builder->action.subject, .operands = builder->action.operands, .statement = last};
    builder->context.nesting--;
    builder->action = outer;
    return statements;
}

Node *action_from(Builder *builder, const TopicInfo *topic) {
    return action_expand(builder, builder_draw(builder, &topic->actions), NO_VARIABLE, NULL);
}

static const Urn *actions_of(const Builder *builder, Kind kind, bool disturbing) {
    const KindInfo *info = &builder->grammar->kinds[kind];
    return disturbing ? &info->disturbances : &info->uses;
}

/* Every value has KIND_ANY, which has actions of both purposes; those of its type are preferred. */
static Node *act_on(Builder *builder, int variable, bool disturbing) {
    Kinds kinds = 0;
    for (Kinds rest = builder->model.values[variable].kinds; rest; rest &= rest - 1)
        if (actions_of(builder, (Kind)__builtin_ctzll(rest), disturbing)->count)
            kinds |= rest & -rest;
    Kinds specific = kinds & ((TYPE_KINDS & ~BIT(KIND_OBJECT)) | BIT(KIND_INSTANCE));
    if (specific && builder_chance(builder, 75))
        kinds = specific;
    const Urn *urn = actions_of(builder, random_member(&builder->random, kinds), disturbing);
    return action_expand(builder, builder_draw(builder, urn), variable, NULL);
}

Node *action_using(Builder *builder, int variable) {
    return act_on(builder, variable, false);
}

Node *action_disturbing(Builder *builder, int variable) {
    return act_on(builder, variable, true);
}

/* The closer a variable is to the interrupted op, the likelier. NO_VARIABLE if none is bound. */
static int choose_victim(Builder *builder) {
    const Caller *caller = &builder->context.caller;
    Variables near = model_neighbours(&builder->model, caller->operands);
    const Variables circles[] = {
        caller->subject == NO_VARIABLE ? 0 : BIT(caller->subject),
        (caller->operands | near) & REGISTERS,
        BIT(VARIABLE_SELF) | BIT(VARIABLE_OTHER) | caller->operands | (near & CLASSES),
        BIT(VARIABLE_COUNT) - 1,
    };
    for (size_t i = 0; i < COUNT_OF(circles); i++) {
        Variables bound = circles[i] & builder->model.bound;
        if (bound && (i + 1 == COUNT_OF(circles) || builder_chance(builder, i < 2 ? 55 : 90)))
            return (int)random_member(&builder->random, bound);
    }
    return NO_VARIABLE;
}

static Node *choose_effect(Builder *builder) {
    const Node *interrupted = builder->context.caller.statement;
    if (interrupted && interrupted->op != OP_CLASS && builder_chance(builder, 8))
        return node_copy(builder->program, interrupted);
    int victim = choose_victim(builder);
    if (victim == NO_VARIABLE || builder_chance(builder, 10))
        return expand_statements(builder, &(Pattern){.hole = HOLE_VALUE, .sort = SORT_general_effect});
    return act_on(builder, victim, builder_chance(builder, 88));
}

static void guard_in_place(Program *program, Node **link) {
    Node *statement = *link;
    *link = node_over(program, OP_GUARD, statement);
    (*link)->next = statement->next;
    statement->next = NULL;
}

Node *action_effects(Builder *builder) {
    Node *effects = NULL;
    do
        list_insert(list_end(&effects), choose_effect(builder));
    while (builder_chance(builder, 30));
    for (Node **link = &effects; *link; link = &(*link)->next)
        if ((*link)->op != OP_GUARD && builder_chance(builder, 90))
            guard_in_place(builder->program, link);
    return effects;
}
