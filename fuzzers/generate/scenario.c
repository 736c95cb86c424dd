/* Re-entrant scenarios, built from general parts: any action, a hook that it may enter, a class to carry that
 * hook into its operands, and effects on those operands. */
#include "fuzzers/generate/builder.h"

enum {
    /* Classes are dear on CPython, so past this many a scenario makes do with one that exists if it can. */
    ENOUGH_CLASSES = 3,
    ECHO_PERCENT = 15
};

/* What a class also needs before the hook can be reached. */
static const Hooks prerequisites[HOOK_COUNT] = {
    [HOOK___eq__] = BIT(HOOK___hash__),          [HOOK___bool__] = BIT(HOOK___eq__),
    [HOOK___del__] = BIT(HOOK___hash__),         [HOOK___next__] = BIT(HOOK___iter__),
    [HOOK___length_hint__] = BIT(HOOK___iter__), [HOOK_keys_method] = BIT(HOOK___getitem__),
};

/* A row lists the hooks of several actions, so the one named after this action's op is the likeliest. */
static Entry choose_entry(Builder *builder, const Rule *rule) {
    Hooks direct = builder->grammar->hooks_named[respell_method(rule->pattern.first->node.op)];
    for (unsigned i = 0; i < rule->entry_count; i++)
        if (direct & BIT(rule->entries[i].hook) && builder_chance(builder, 60))
            return rule->entries[i];
    return rule->entries[random_below(&builder->random, rule->entry_count)];
}

static Kind choose_carrier_base(Builder *builder, const Rule *rule, Entry entry) {
    if (entry.base != KIND_ANY)
        return entry.base;
    Kinds bases = builder->grammar->hooks[entry.hook].bases;
    Kinds subjects = rule->pattern.has_subject ? builder->grammar->sorts[rule->pattern.subject].kinds : 0;
    if (bases & BIT(KIND_OBJECT) && builder_chance(builder, 85))
        bases &= subjects | BIT(KIND_OBJECT);
    return class_choose_base(builder, bases);
}

static int choose_carrier(Builder *builder, const Rule *rule, Entry entry) {
    Kind base = choose_carrier_base(builder, rule, entry);
    Variables existing = model_classes(&builder->model, BIT(base));
    bool crowded = __builtin_popcountll(builder->model.bound & CLASSES) >= ENOUGH_CLASSES;
    if (!existing && crowded && entry.base == KIND_ANY &&
        builder->grammar->hooks[entry.hook].bases & BIT(KIND_OBJECT))
        existing = model_classes(&builder->model, BIT(KIND_OBJECT));
    if (existing && (crowded || builder_chance(builder, 75)))
        return (int)random_member(&builder->random, existing);
    return class_define(builder, base);
}

/* The action's other hooks may be the way to this one, as `__eq__` is to the `__bool__` of its result. */
static void prepare_carrier(Builder *builder, int carrier, const Rule *rule, Hook hook) {
    Class *class = &builder->model.classes[carrier];
    Hooks wanted = prerequisites[hook];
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
            builder_emit(builder, action_using(builder, (int)random_member(&builder->random, victims)));
    }
}

void scenario_emit(Builder *builder) {
    const Urn *rules = &builder_topic(builder)->reentrant;
    if (!rules->count) {
        builder_emit(builder, action_from(builder, builder_topic(builder)));
        return;
    }
    const Rule *rule = builder_draw(builder, rules);
    Entry entry = choose_entry(builder, rule);
    int carrier = choose_carrier(builder, rule, entry);
    prepare_carrier(builder, carrier, rule, entry.hook);

    Caller caller;
    builder->context.carrier = carrier;
    builder->carriers_placed = 0;
    Node *statements = action_expand(builder, rule, NO_VARIABLE, &caller);
    builder->context.carrier = NO_CLASS;

    builder->action.operands = caller.operands;
    hook_install(builder, carrier, entry.hook, &caller);
    builder->action.operands = 0;
    builder_emit(builder, statements);
    use_victims(builder, &caller);
}

/* An action, a change to what it worked on, and its last statement again: whatever it cached is now stale. */
static void emit_echo(Builder *builder) {
    Caller caller;
    builder_emit(builder, action_expand(builder, builder_draw(builder, &builder_topic(builder)->actions),
                                        NO_VARIABLE, &caller));
    if (!caller.operands)
        return;
    builder->context.caller = (Caller){.subject = NO_VARIABLE, .operands = caller.operands};
    Node *effects = action_effects(builder);
    builder->context.caller.operands = 0;
    builder_emit(builder, effects);
    builder_emit(builder, node_copy(builder->program, caller.statement));
}

void scenario_fill(Builder *builder, unsigned length) {
    unsigned scenario_percent = random_between(&builder->random, 15, 70);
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
