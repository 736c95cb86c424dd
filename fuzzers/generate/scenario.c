/* A scenario makes a hook interrupt an action. For example:
 *
 *     r3 = [K0(), K0()]             the set-up, in which instances of K0, the carrier, become operands
 *     K0.__eq__ = f0                the hook, whose effects change the operands, say by `r3.clear()`
 *     r3.index(K0())                the action
 *     len(r3)                       a use of what the hook changed
 *
 * Each part is drawn from the tables on its own, so any action meets any of its hooks and any effect. */
#include "fuzzers/generate/builder.h"

enum {
    /* A class is slow to make on CPython. Once a program has this many, a scenario reuses one if it can. */
    ENOUGH_CLASSES = 3,
    /* How often, in percent: */
    REPEAT_AFTER_CHANGE_PERCENT = 15, /* a plain action runs again after its operands have changed */
    FAVOURITE_BASE_PERCENT = 20,      /* the carrier subclasses the program's favourite built-in */
    PREPARE_PERCENT = 30,             /* an operand gets more contents, or another way to reach it */
    STORE_TWICE_PERCENT = 70,         /* an action that stores a carrier also runs in the set-up */
    SPARE_KEYS_PERCENT = 35,          /* dicts hold the carrier only as values */
    SECOND_HOOK_PERCENT = 15,         /* the carrier gets a second hook that interferes */
    UNLISTED_PERCENT = 10,            /* the hook and base are none that the action's row lists */
    REMOVE_HOOK_PERCENT = 30          /* the hook is deleted afterwards */
};

/* It runs for one or more rounds, each with the same set-up and action but a hook that does something else.
 */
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
    [HOOK___eq__] = HOOK_BIT(HOOK___hash__),          [HOOK___bool__] = HOOK_BIT(HOOK___eq__),
    [HOOK___del__] = HOOK_BIT(HOOK___hash__),         [HOOK___next__] = HOOK_BIT(HOOK___iter__),
    [HOOK___enter__] = HOOK_BIT(HOOK___exit__),       [HOOK___exit__] = HOOK_BIT(HOOK___enter__),
    [HOOK___length_hint__] = HOOK_BIT(HOOK___iter__), [HOOK_keys_method] = HOOK_BIT(HOOK___getitem__),
};

static Hook any_listed_hook(Builder *builder, const Rule *rule) {
    return rule->entry_count ? rule->entries[random_below(&builder->random, rule->entry_count)].hook
                             : HOOK___del__;
}

/* No row lists all that its actions may enter. Above all, any of them may free an operand. */
static Entry choose_unlisted_entry(Builder *builder, const Rule *rule) {
    Hook hook = builder_chance(builder, 65) ? HOOK___del__ : random_hook(&builder->random, COMMON_HOOKS);
    Kinds bases = builder->grammar->hooks[hook].bases;
    if (bases & rule->kinds && builder_chance(builder, 60))
        bases &= rule->kinds;
    return (Entry){.hook = hook, .base = class_choose_base(builder, bases)};
}

/* A row lists the hooks of several actions, so the one named after this action's op is the likeliest. */
static Entry choose_entry(Builder *builder, const Rule *rule) {
    Hooks direct = builder->grammar->hooks_named[respell_method(rule->pattern.first->op)];
    for (unsigned i = 0; i < rule->entry_count; i++)
        if (direct & HOOK_BIT(rule->entries[i].hook) && builder_chance(builder, 50))
            return rule->entries[i];
    return rule->entries[random_below(&builder->random, rule->entry_count)];
}

static Kind choose_carrier_base(Builder *builder, const Rule *rule, Entry entry) {
    if (entry.base != KIND_ANY)
        return entry.base;
    Kinds bases = builder->grammar->hooks[entry.hook].bases;
    Kinds subjects = rule->pattern.has_subject ? builder->grammar->sorts[rule->pattern.subject].kinds : 0;
    if (bases & BIT(builder->favourite_base) && builder_chance(builder, FAVOURITE_BASE_PERCENT))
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
    Hook companion = any_listed_hook(builder, rule);
    if (builder->grammar->hooks[companion].bases & BIT(class->base) && builder_chance(builder, 35))
        wanted |= HOOK_BIT(companion);
    class->hooks |= HOOK_BIT(hook);
    for (wanted &= ~class->hooks; wanted; wanted &= wanted - 1)
        hook_define(builder, carrier, first_hook(wanted), NULL);
}

static void use_operands_again(Builder *builder, const Caller *caller) {
    if (builder_chance(builder, 20))
        builder_emit(builder, node_copy(builder->program, caller->statement));
    for (unsigned count = random_below(&builder->random, 3); count; count--) {
        Variables operands = caller->operands & builder->model.bound;
        if (operands & REGISTERS)
            operands &= REGISTERS;
        if (operands)
            builder_emit(builder,
                         action_on(builder, (int)random_member(&builder->random, operands), PURPOSE_USE));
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
    builder->context.spares_keys =
        scenario->hook != HOOK___hash__ && builder_chance(builder, SPARE_KEYS_PERCENT);
    builder->carriers_placed = builder->carriers_bound = 0;
    scenario->action = action_expand(builder, scenario->rule, NO_VARIABLE, &scenario->caller);
    /* If an action that stores a carrier runs twice, the second run frees the carrier of the first. */
    bool awaits_finalizer = scenario->hook == HOOK___del__;
    if (awaits_finalizer && builder->carriers_placed > builder->carriers_bound && !scenario->action->next &&
        builder_chance(builder, STORE_TWICE_PERCENT))
        builder_emit(builder, node_copy(builder->program, scenario->action));
    prepare_operands(builder, &scenario->caller,
                     awaits_finalizer || !builder->carriers_placed ? 2 * PREPARE_PERCENT : PREPARE_PERCENT);
    builder->context.carrier = NO_CLASS;
    builder->context.spares_keys = false;
    const Node *drop = awaits_finalizer ? find_binding(scenario->action, scenario->caller.subject) : NULL;
    while (drop ? scenario->action != drop : scenario->action->next && builder_chance(builder, 60))
        builder_emit(builder, list_remove(&scenario->action));
    if (drop)
        scenario->caller.subject = NO_VARIABLE; /* a finalizer can reach it only through other operands */
    scenario->set_up = *start;
    for (; start != builder->cursor; start = &(*start)->next)
        scenario->set_up_length++;
}

/* Returns whether the operands are all there again. Its classes are not defined again, which would be slow.
 */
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
static Hook choose_second_hook(Builder *builder, const Scenario *scenario) {
    Hook hook = any_listed_hook(builder, scenario->rule);
    bool suits = builder->grammar->hooks[hook].bases & BIT(builder->model.classes[scenario->carrier].base);
    return suits && hook != scenario->hook && hook_can_be_armed(builder, hook) ? hook : HOOK___del__;
}

static void play_round(Builder *builder, const Scenario *scenario, bool in_class_body) {
    Caller caller = scenario->caller;
    builder->action.operands = caller.operands;
    (in_class_body ? hook_define : hook_install)(builder, scenario->carrier, scenario->hook, &caller);
    Hook second =
        builder_chance(builder, SECOND_HOOK_PERCENT) ? choose_second_hook(builder, scenario) : scenario->hook;
    if (second != scenario->hook)
        hook_install(builder, scenario->carrier, second, &caller);
    builder->action.operands = 0;
    for (const Node *statement = scenario->action; statement; statement = statement->next)
        builder_emit_action(builder, node_copy(builder->program, statement));
    use_operands_again(builder, &caller);
}

void scenario_emit(Builder *builder) {
    const TopicInfo *topic = builder_topic(builder);
    bool is_listed = topic->reentrant.count && !builder_chance(builder, UNLISTED_PERCENT);
    Scenario scenario = {.rule = builder_draw(builder, is_listed ? &topic->reentrant : &topic->actions)};
    if (!scenario.rule->may_run_in_hook || !topic->reentrant.count) {
        builder_emit(builder, action_expand(builder, scenario.rule, NO_VARIABLE, NULL));
        return;
    }
    Entry entry = (is_listed ? choose_entry : choose_unlisted_entry)(builder, scenario.rule);
    Kind base = choose_carrier_base(builder, scenario.rule, entry);
    int old = choose_old_carrier(builder, entry, base);
    scenario.hook = entry.hook;
    scenario.carrier = old == NO_CLASS ? class_define(builder, base) : old;
    bool had_hook = builder->model.classes[scenario.carrier].hooks & HOOK_BIT(entry.hook);
    prepare_carrier(builder, scenario.carrier, scenario.rule, entry);
    set_up(builder, &scenario);
    if (!builder->carriers_placed && builder_chance(builder, 80)) { /* so nothing would enter the hook */
        builder_emit_action(builder, scenario.action);
        if (!had_hook && scenario.hook != HOOK___hash__)
            builder->model.classes[scenario.carrier].hooks &= ~HOOK_BIT(scenario.hook);
        return;
    }
    play_round(builder, &scenario, old == NO_CLASS && builder_chance(builder, 25));
    bool repeats = builder->carriers_placed && hook_can_be_armed(builder, entry.hook);
    while (repeats && builder_tends(builder, HABIT_SWEEPING, 40, 75) && set_up_again(builder, &scenario))
        play_round(builder, &scenario, false);
    if (!had_hook && builder_chance(builder, REMOVE_HOOK_PERCENT))
        hook_disarm(builder, scenario.carrier, entry.hook);
}

/* An action, a change to what it worked on, and its last statement again: whatever it cached is now stale. */
static void emit_repeat_after_change(Builder *builder) {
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
    if (!builder->length && builder_has_habit(builder, HABIT_METACLASSES))
        class_define(builder, KIND_CLASS);
    if (builder->length < 2 && builder_has_habit(builder, HABIT_SUBCLASSING))
        class_define(builder, builder->favourite_base);
    while (builder->length < length) {
        if (!model_classes(&builder->model, BIT(KIND_OBJECT)) ||
            (builder->length < 3 && builder_chance(builder, 30)))
            class_define(builder, KIND_OBJECT);
        else if (builder_chance(builder, scenario_percent))
            scenario_emit(builder);
        else if (builder_chance(builder, REPEAT_AFTER_CHANGE_PERCENT))
            emit_repeat_after_change(builder);
        else
            builder_emit_action(builder, action_from(builder, builder_topic(builder)));
    }
}
