/* Re-entrant scenarios, built from general parts: any action, a hook that it may enter, a class to carry that
 * hook into its operands, and effects on those operands. */
#include "fuzzers/generate/builder.h"

enum {
    /* Classes are dear on CPython, so past this many a scenario makes do with one that exists if it can. */
    ENOUGH_CLASSES = 3,
    ECHO_PERCENT = 15,
    FAVOURITE_PERCENT = 20,
    PREPARE_PERCENT = 30,
    REHEARSAL_PERCENT = 70,
    ACCOMPLICE_PERCENT = 15,
    ROUND_PERCENT = 40,
    DISARM_PERCENT = 30
};

/* It is played for some rounds, each with the same set-up and action but a hook that does something else. */
typedef struct Scenario {
    const Rule *rule;
    Hook hook;
    int carrier;
    Caller caller;
    const Node *set_up; /* in the program */
    unsigned set_up_length;
    Node *action; /* not in the program */
} Scenario;

/* What a class also needs before the hook can be reached. */
static const Hooks prerequisites[HOOK_COUNT] = {
    [HOOK___eq__] = BIT(HOOK___hash__),          [HOOK___bool__] = BIT(HOOK___eq__),
    [HOOK___del__] = BIT(HOOK___hash__),         [HOOK___next__] = BIT(HOOK___iter__),
    [HOOK___length_hint__] = BIT(HOOK___iter__), [HOOK_keys_method] = BIT(HOOK___getitem__),
};

/* A row lists the hooks of several actions, so the one named after this action's op is the likeliest. */
static Entry choose_entry(Builder *builder, const Rule *rule) {
    Hooks direct = builder->grammar->hooks_named[respell_method(rule->pattern.first->op)];
    for (unsigned i = 0; i < rule->entry_count; i++)
        if (direct & BIT(rule->entries[i].hook) && builder_chance(builder, 50))
            return rule->entries[i];
    return rule->entries[random_below(&builder->random, rule->entry_count)];
}

static Kind choose_carrier_base(Builder *builder, const Rule *rule, Entry entry) {
    if (entry.base != KIND_ANY)
        return entry.base;
    Kinds bases = builder->grammar->hooks[entry.hook].bases;
    Kinds subjects = rule->pattern.has_subject ? builder->grammar->sorts[rule->pattern.subject].kinds : 0;
    if (bases & BIT(builder->favourite_base) && builder_chance(builder, FAVOURITE_PERCENT))
        return builder->favourite_base;
    if (bases & BIT(KIND_OBJECT))
        bases &= subjects | BIT(KIND_OBJECT);
    return class_choose_base(builder, bases);
}

/* NO_CLASS if a new one is called for. */
static int choose_old_carrier(Builder *builder, Entry entry, Kind base) {
    if (!hook_can_be_armed(builder, entry.hook))
        return NO_CLASS;
    Variables existing = model_classes(&builder->model, BIT(base));
    bool crowded = __builtin_popcountll(builder->model.bound & CLASSES) >= ENOUGH_CLASSES;
    if (!existing && crowded && entry.base == KIND_ANY && base != builder->favourite_base &&
        builder->grammar->hooks[entry.hook].bases & BIT(KIND_OBJECT))
        existing = model_classes(&builder->model, BIT(KIND_OBJECT));
    if (existing && (crowded || builder_chance(builder, 75)))
        return (int)random_member(&builder->random, existing);
    return NO_CLASS;
}

/* The action's other hooks may be the way to this one, as `__eq__` is to the `__bool__` of its result. */
static void prepare_carrier(Builder *builder, int carrier, const Rule *rule, Entry entry) {
    Hook hook = entry.hook;
    Class *class = &builder->model.classes[carrier];
    Hooks wanted = prerequisites[hook] | entry.needs;
    Hook companion = rule->entries[random_below(&builder->random, rule->entry_count)].hook;
    if (builder->grammar->hooks[companion].bases & BIT(class->base) && builder_chance(builder, 35))
        wanted |= BIT(companion);
    class->hooks |= BIT(hook);
    for (wanted &= ~class->hooks; wanted; wanted &= wanted - 1)
        hook_define(builder, carrier, (Hook)__builtin_ctzll(wanted), NULL);
}

static void use_victims(Builder *builder, const Caller *caller) {
    if (builder_chance(builder, 20))
        builder_emit(builder, node_copy(builder->program, caller->statement));
    for (unsigned count = random_below(&builder->random, 3); count; count--) {
        Variables victims = caller->operands & builder->model.bound;
        if (victims & REGISTERS)
            victims &= REGISTERS;
        if (victims)
            builder_emit(builder,
                         action_on(builder, (int)random_member(&builder->random, victims), PURPOSE_USE));
    }
}

/* Gives operands things to hold, and makes other ways to reach them, which become operands too. */
static void prepare_operands(Builder *builder, Caller *caller, unsigned percent) {
    for (; builder_chance(builder, percent); percent = PREPARE_PERCENT) {
        Variables candidates = caller->operands & builder->model.bound & ~FUNCTIONS;
        if (!candidates)
            return;
        bool takes_subject = caller->subject != NO_VARIABLE && builder_chance(builder, 60);
        int operand = takes_subject ? caller->subject : (int)random_member(&builder->random, candidates);
        builder->context.caller = *caller;
        Node *statements = action_on(builder, operand, PURPOSE_PREPARE);
        builder->context.caller = (Caller){.subject = NO_VARIABLE};
        for (const Node *statement = statements; statement; statement = statement->next)
            caller->operands |= variables_in(statement) & REGISTERS;
        builder_emit(builder, statements);
    }
}

static const Node *find_binding(const Node *statements, int variable) {
    while (statements && (variable == NO_VARIABLE || variable_bound_by(statements) != variable))
        statements = statements->next;
    return statements;
}

/* Emits all that comes before the hook is armed, which may be the first steps of the action itself. */
static void set_up(Builder *builder, Scenario *scenario) {
    Node **start = builder->cursor;
    builder->context.carrier = scenario->carrier;
    builder->context.awaited = scenario->hook;
    builder->carriers_placed = builder->carriers_bound = 0;
    scenario->action = action_expand(builder, scenario->rule, NO_VARIABLE, &scenario->caller);
    /* A finalizer runs when a carrier is displaced, and an action that stores one displaces its own last. */
    bool awaits_death = scenario->hook == HOOK___del__;
    if (awaits_death && builder->carriers_placed > builder->carriers_bound && !scenario->action->next &&
        builder_chance(builder, REHEARSAL_PERCENT))
        builder_emit(builder, node_copy(builder->program, scenario->action));
    prepare_operands(builder, &scenario->caller,
                     awaits_death || !builder->carriers_placed ? 2 * PREPARE_PERCENT : PREPARE_PERCENT);
    builder->context.carrier = NO_CLASS;
    const Node *drop = awaits_death ? find_binding(scenario->action, scenario->caller.subject) : NULL;
    while (drop ? scenario->action != drop : scenario->action->next && builder_chance(builder, 60))
        builder_emit(builder, list_remove(&scenario->action));
    if (drop)
        scenario->caller.subject = NO_VARIABLE; /* a finalizer can reach it only through other operands */
    scenario->set_up = *start;
    for (; start != builder->cursor; start = &(*start)->next)
        scenario->set_up_length++;
}

/* Returns whether the operands are all there again. Classes are dear, and the first ones still serve. */
static bool set_up_again(Builder *builder, const Scenario *scenario) {
    const Node *statement = scenario->set_up;
    for (unsigned i = 0; i < scenario->set_up_length; i++, statement = statement->next) {
        int variable = variable_bound_by(statement);
        if (variable == NO_VARIABLE || !(BIT(variable) & CLASSES))
            builder_emit(builder, node_copy(builder->program, statement));
    }
    return !(scenario->caller.operands & ~SCRATCH_REGISTERS & ~builder->model.bound);
}

/* Another hook that the action may enter on the carrier, or the finalizer, which effects may enter. */
static Hook choose_accomplice(Builder *builder, const Scenario *scenario) {
    const Rule *rule = scenario->rule;
    Hook hook = rule->entries[random_below(&builder->random, rule->entry_count)].hook;
    bool suits = builder->grammar->hooks[hook].bases & BIT(builder->model.classes[scenario->carrier].base);
    return suits && hook != scenario->hook && hook_can_be_armed(builder, hook) ? hook : HOOK___del__;
}

static void play_round(Builder *builder, const Scenario *scenario, bool in_class_body) {
    Caller caller = scenario->caller;
    builder->action.operands = caller.operands;
    (in_class_body ? hook_define : hook_install)(builder, scenario->carrier, scenario->hook, &caller);
    Hook accomplice =
        builder_chance(builder, ACCOMPLICE_PERCENT) ? choose_accomplice(builder, scenario) : scenario->hook;
    if (accomplice != scenario->hook)
        hook_install(builder, scenario->carrier, accomplice, &caller);
    builder->action.operands = 0;
    for (const Node *statement = scenario->action; statement; statement = statement->next)
        builder_emit(builder, node_copy(builder->program, statement));
    use_victims(builder, &caller);
}

void scenario_emit(Builder *builder) {
    const Urn *rules = &builder_topic(builder)->reentrant;
    if (!rules->count) {
        builder_emit(builder, action_from(builder, builder_topic(builder)));
        return;
    }
    Scenario scenario = {.rule = builder_draw(builder, rules)};
    Entry entry = choose_entry(builder, scenario.rule);
    Kind base = choose_carrier_base(builder, scenario.rule, entry);
    int old = choose_old_carrier(builder, entry, base);
    scenario.hook = entry.hook;
    scenario.carrier = old == NO_CLASS ? class_define(builder, base) : old;
    bool had_hook = builder->model.classes[scenario.carrier].hooks & BIT(entry.hook);
    prepare_carrier(builder, scenario.carrier, scenario.rule, entry);
    set_up(builder, &scenario);
    play_round(builder, &scenario, old == NO_CLASS && builder_chance(builder, 25));
    bool repeats = builder->carriers_placed && hook_can_be_armed(builder, entry.hook);
    while (repeats && builder_chance(builder, ROUND_PERCENT) && set_up_again(builder, &scenario))
        play_round(builder, &scenario, false);
    if (!had_hook && builder_chance(builder, DISARM_PERCENT))
        hook_disarm(builder, scenario.carrier, entry.hook);
}

/* An action, a change to what it worked on, and its last statement again: whatever it cached is now stale. */
static void emit_echo(Builder *builder) {
    Caller caller;
    builder_emit(builder, action_expand(builder, builder_draw(builder, &builder_topic(builder)->actions),
                                        NO_VARIABLE, &caller));
    if (!caller.operands)
        return;
    builder->context.caller = (Caller){.subject = NO_VARIABLE, .operands = caller.operands};
    Node *effects = effects_on_caller(builder);
    builder->context.caller.operands = 0;
    builder_emit(builder, effects);
    builder_emit(builder, node_copy(builder->program, caller.statement));
}

void scenario_fill(Builder *builder, unsigned length) {
    unsigned scenario_percent = random_between(&builder->random, 5, 55);
    while (builder->length < length) {
        if (!model_classes(&builder->model, BIT(KIND_OBJECT)) ||
            (builder->length < 3 && builder_chance(builder, 30)))
            class_define(builder, KIND_OBJECT);
        else if (builder_chance(builder, scenario_percent))
            scenario_emit(builder);
        else if (builder_chance(builder, ECHO_PERCENT))
            emit_echo(builder);
        else
            builder_emit(builder, action_from(builder, builder_topic(builder)));
    }
}
