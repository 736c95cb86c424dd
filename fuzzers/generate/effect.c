/* What a hook does to the op that it interrupts. No effect is written down: each is an action of the tables,
 * aimed at something that the op works on. */
#include "fuzzers/generate/builder.h"

enum {
    GENERAL_PERCENT = 10,
    DISTURB_PERCENT = 78
};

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
        if (bound && (i + 1 == COUNT_OF(circles) || builder_chance(builder, i < 2 ? 48 : 90)))
            return (int)random_member(&builder->random, bound);
    }
    return NO_VARIABLE;
}

/* The model forgets the register, so that nothing is wasted on it later. */
static Node *drop_register(Builder *builder, int variable) {
    Program *program = builder->program;
    builder->model.bound &= ~BIT(variable);
    return node_pair(program, OP_ASSIGN, node_new(program, OP_NONE), node_variable(program, variable));
}

/* An object dies only when all its owners let go, which single effects seldom bring about. The subject's own
 * register stays, since the interrupted op holds the subject anyway. May give no statement. */
static Node *purge(Builder *builder) {
    const Caller *caller = &builder->context.caller;
    Variables victims = caller->operands | model_neighbours(&builder->model, caller->operands);
    Node *statements = NULL;
    for (victims &= builder->model.bound; victims; victims &= victims - 1) {
        int victim = __builtin_ctzll(victims);
        bool is_subject = victim == caller->subject;
        bool is_container = builder->model.values[victim].kinds & CHANGEABLE_CONTAINERS;
        if (builder_chance(builder, is_subject || is_container ? 85 : 40))
            list_insert(list_end(&statements), action_on(builder, victim, PURPOSE_RELEASE));
        if (BIT(victim) & REGISTERS && !is_subject && builder_chance(builder, 85))
            list_insert(list_end(&statements), drop_register(builder, victim));
    }
    return statements;
}

/* If the caller sets or deletes a special method, uses that method while it is changing. Else NULL. */
static Node *use_changing_method(Builder *builder, const Node *interrupted) {
    if (interrupted->op != OP_ASSIGN && interrupted->op != OP_DELETE)
        return NULL;
    const Node *place = last_child(interrupted);
    if (place->op != OP_ATTR || !(model_infer(&builder->model, place->child).kinds & BIT(KIND_CLASS)))
        return NULL;
    Hooks hooks = model_hooks_named(&builder->model, place->symbol);
    int class = variable_of(place->child);
    return hooks && class != NO_VARIABLE ? action_provoking(builder, class, hooks, NULL) : NULL;
}

/* The interrupted statement again, or the same action on its subject with other operands. */
static Node *reenter(Builder *builder) {
    const Caller *caller = &builder->context.caller;
    bool can_vary =
        caller->rule && caller->subject != NO_VARIABLE && builder->model.bound & BIT(caller->subject);
    if (can_vary && builder_chance(builder, 50))
        return action_expand(builder, caller->rule, caller->subject, NULL);
    return node_copy(builder->program, caller->statement);
}

static Node *choose_effect(Builder *builder) {
    const Node *interrupted = builder->context.caller.statement;
    Node *effect =
        interrupted && builder_chance(builder, 40) ? use_changing_method(builder, interrupted) : NULL;
    if (!effect && builder_tends(builder, HABIT_PURGING, 12, 60))
        effect = purge(builder);
    if (effect)
        return effect;
    if (interrupted && interrupted->op != OP_CLASS && builder_tends(builder, HABIT_REENTERING, 10, 50))
        return reenter(builder);
    int victim = choose_victim(builder);
    if (victim == NO_VARIABLE || builder_chance(builder, GENERAL_PERCENT))
        return expand_statements(builder, &(Pattern){.hole = HOLE_VALUE, .sort = SORT_general_effect});
    /* A finalizer or a weak reference is more often wrong in what it sees than in what it changes. */
    bool observes = builder->context.hook == &builder->grammar->hooks[HOOK___del__] ||
                    builder->model.values[victim].kinds & (BIT(KIND_WEAKREF) | BIT(KIND_PROXY));
    if (builder_chance(builder, observes ? 50 : DISTURB_PERCENT))
        return action_on(builder, victim, PURPOSE_DISTURB);
    effect = builder_chance(builder, 25) ? action_on(builder, victim, PURPOSE_PREPARE) : NULL;
    return effect ? effect : action_on(builder, victim, PURPOSE_USE);
}

static void guard_in_place(Program *program, Node **link) {
    Node *statement = *link;
    *link = node_over(program, OP_GUARD, statement);
    (*link)->next = statement->next;
    statement->next = NULL;
}

Node *effects_on_caller(Builder *builder) {
    Node *effects = NULL;
    do
        list_insert(list_end(&effects), choose_effect(builder));
    while (builder_tends(builder, HABIT_BUSY, 35, 70));
    if (builder_tends(builder, HABIT_COLLECTING, 0, 50))
        list_insert(list_end(&effects),
                    expand_statements(builder, &(Pattern){.hole = HOLE_VALUE, .sort = SORT_collection}));
    for (Node **link = &effects; *link; link = &(*link)->next)
        if ((*link)->op != OP_GUARD && builder_chance(builder, 90))
            guard_in_place(builder->program, link);
    return effects;
}
