/* The sorts that depend on the model rather than on a table. */
#include "fuzzers/generate/builder.h"

#include <math.h>

static Value subject_value(const Builder *builder) {
    int subject = builder->action.subject;
    return subject == NO_VARIABLE ? (Value){0} : builder->model.values[subject];
}

static Node *string_of(Builder *builder, const Symbol *text) {
    return node_named(builder->program, OP_STR, text, NULL);
}

static bool is_class_bound(const Builder *builder, int class) {
    return model_classes(&builder->model, TYPE_KINDS) & BIT(class);
}

static Node *compute_target(Builder *builder) {
    builder->action.operands |= builder->context.caller.operands & SCRATCH_REGISTERS;
    int variable = builder_spare(builder, SCRATCH_REGISTERS);
    builder->action.operands |= BIT(variable);
    return node_variable(builder->program, variable);
}

static Node *compute_member(Builder *builder) {
    /* A container that calls a hook most likely holds one of the hook's arguments. */
    Variables arguments = builder->model.bound & (BIT(VARIABLE_SELF) | BIT(VARIABLE_OTHER));
    if (arguments && builder->context.hook && builder_chance(builder, 50))
        return node_variable(builder->program, (int)random_member(&builder->random, arguments));
    Value subject = subject_value(builder);
    const Node *member = subject.added;
    if (subject.display && subject.display->child && (!member || builder_chance(builder, 70))) {
        unsigned count = (unsigned)node_list_length(subject.display->child);
        member = node_child(subject.display, random_below(&builder->random, count));
    }
    member = member && member->op == OP_ENTRY ? member->child : member;
    if (!member || !op_fits(member->op, 'e') ||
        builder_chance(builder, builder->context.carrier == NO_CLASS ? 10 : 40))
        return expand_sort(builder, SORT_key);
    return node_copy(builder->program, member);
}

static Node *compute_position(Builder *builder) {
    int64_t position = random_below(&builder->random, subject_value(builder).length);
    return node_int(builder->program, builder_chance(builder, 25) ? -1 - position : position);
}

static Node *compute_present(Builder *builder) {
    Value subject = subject_value(builder);
    const Class *classes = builder->model.classes;
    unsigned attributes =
        subject.attributes | classes[subject.class].attributes | classes[subject.defines].attributes;
    /* A finalizer runs only if the attribute holds the carrier. */
    bool needs_carrier = builder->context.carrier != NO_CLASS && builder->context.awaited == HOOK___del__;
    if (attributes && !needs_carrier)
        return string_of(builder, &vocabulary[attribute_words[random_member(&builder->random, attributes)]]);
    Node *name = expand_sort(builder, SORT_attribute);
    if (subject.kinds && !builder->context.in_function && builder_chance(builder, 80)) {
        Node *owner = node_variable(builder->program, builder->action.subject);
        Node *place = node_named(builder->program, OP_ATTR, name->symbol, owner);
        builder_emit(builder,
                     node_pair(builder->program, OP_ASSIGN, expand_sort(builder, SORT_element), place));
    }
    return name;
}

static Node *compute_field(Builder *builder) {
    Sort own = builder->grammar->fields[subject_value(builder).builtin];
    return expand_sort(builder, builder_chance(builder, 85) ? own : SORT_common_field);
}

/* The class, or now and then one of its ancestors or descendants. */
static int choose_kin(Builder *builder, int class) {
    const Class *classes = builder->model.classes;
    Variables kin = 0;
    for (Variables rest = model_classes(&builder->model, TYPE_KINDS); rest; rest &= rest - 1)
        if (classes[__builtin_ctzll(rest)].lineage & classes[class].lineage)
            kin |= rest & -rest;
    return builder_chance(builder, 50) ? class : (int)random_member(&builder->random, kin);
}

Node *compute_alike(Builder *builder, int variable) {
    const Value *value = &builder->model.values[variable];
    Kinds kinds = value->kinds & TYPE_KINDS;
    /* A twin is equal all the way down, so that a comparison with it goes deep. */
    if (value->source && value->display && builder_chance(builder, 50))
        return node_copy(builder->program, value->source);
    if (is_class_bound(builder, value->class) && builder_chance(builder, 85))
        return expand_instance(builder, choose_kin(builder, value->class));
    Sort sort = kinds ? builder->grammar->kinds[__builtin_ctzll(kinds)].sort : SORT_value;
    /* Hidden, so that it is not its own replacement. */
    Variables bound = builder->model.bound & BIT(variable);
    builder->model.bound &= ~bound;
    Node *alike = expand_sort(builder, sort);
    builder->model.bound |= bound;
    return alike;
}

/* The arguments are those that made the subject, or that would make its like. */
static Node *compute_renewal(Builder *builder) {
    Program *program = builder->program;
    int subject = builder->action.subject;
    const Node *source = builder->model.values[subject].source;
    Node *call =
        source && builder_chance(builder, 50) ? node_copy(program, source) : compute_alike(builder, subject);
    Node *arguments = call->op == OP_CALL ? call->child->next : call;
    Node *renewal = node_pair(program, OP_CALL_METHOD, node_variable(program, subject), arguments);
    renewal->symbol = &vocabulary[WORD___init__];
    return renewal;
}

static Node *compute_relative(Builder *builder) {
    Variables busy = builder->model.bound & (builder->context.caller.operands | BIT(VARIABLE_SELF));
    if (!busy)
        return expand_sort(builder, SORT_any);
    return node_variable(builder->program, (int)random_member(&builder->random, busy));
}

static Node *compute_kin(Builder *builder) {
    if (!(builder->model.bound & BIT(VARIABLE_SELF)))
        return expand_sort(builder, SORT_instance);
    return compute_alike(builder, VARIABLE_SELF);
}

static Node *compute_specimen(Builder *builder) {
    if (builder->action.specimen)
        return node_copy(builder->program, builder->action.specimen);
    const Model *model = &builder->model;
    int class = subject_value(builder).defines;
    if (!is_class_bound(builder, class))
        return node_over(builder->program, OP_CALL, node_variable(builder->program, builder->action.subject));
    Variables instances = model_instances(model, 0, BIT(class));
    if (instances && builder_chance(builder, 60))
        return node_variable(builder->program, (int)random_member(&builder->random, instances));
    return expand_instance(builder, choose_kin(builder, class));
}

static Node *compute_provocation(Builder *builder) {
    const Node *target = expand_find_shared(builder, SORT_target);
    const Node *specimen = target ? target : node_variable(builder->program, builder->action.subject);
    if (builder->context.carrier != NO_CLASS)
        return action_provoking(builder, builder->context.carrier, HOOK_BIT(builder->context.awaited),
                                specimen);
    int class = subject_value(builder).class;
    if (!is_class_bound(builder, class))
        return node_new(builder->program, OP_PASS);
    return action_provoking(builder, class, builder->model.classes[class].hooks, specimen);
}

static Node *compute_carrier(Builder *builder) {
    int carrier = builder->context.carrier;
    if (carrier == NO_CLASS)
        return expand_sort(builder, SORT_class);
    builder->carriers_placed++;
    builder->action.operands |= BIT(carrier);
    return node_variable(builder->program, carrier);
}

static Node *compute_own_class(Builder *builder) {
    int class = subject_value(builder).class;
    if (!is_class_bound(builder, class))
        return expand_sort(builder, SORT_class);
    builder->action.operands |= BIT(class);
    return node_variable(builder->program, class);
}

static Node *compute_twin_class(Builder *builder) {
    const Class *own = &builder->model.classes[subject_value(builder).class];
    Variables twins = 0;
    for (int class = FIRST_CLASS; class < FIRST_FUNCTION; class ++) {
        const Class *other = &builder->model.classes[class];
        if (other != own && is_class_bound(builder, class) && other->base == own->base &&
            other->has_slots == own->has_slots)
            twins |= BIT(class);
    }
    if (twins)
        return node_variable(builder->program, (int)random_member(&builder->random, twins));
    if (own->lineage && !builder->context.in_function)
        return node_variable(builder->program, class_define(builder, own->base));
    return compute_own_class(builder);
}

static Node *compute_hook_name(Builder *builder) {
    Value subject = subject_value(builder);
    Hooks hooks = builder->model.classes[subject.defines ? subject.defines : subject.class].hooks;
    Hooks awaited = builder->context.caller.hooks; /* the interrupted op may have looked these up already */
    if (awaited && builder_chance(builder, 70))
        hooks = hooks & awaited ? hooks & awaited : awaited;
    else if (!hooks || builder_chance(builder, 20))
        hooks = COMMON_HOOKS;
    /* Without its `__hash__` an instance hashes by address, which soon ends the comparison. */
    if (builder_chance(builder, 93))
        hooks = hooks & ~HOOK_BIT(HOOK___hash__) ? hooks & ~HOOK_BIT(HOOK___hash__) : COMMON_HOOKS;
    return string_of(builder, builder->grammar->hooks[random_hook(&builder->random, hooks)].name);
}

static Node *compute_bits(Builder *builder) {
    int64_t bits = (int64_t)random_bits(&builder->random);
    return node_int(builder->program, bits >> random_below(&builder->random, 64));
}

/* Short decimals meet the ties of rounding; wide mantissas meet the search for the shortest digits. */
static Node *compute_real(Builder *builder) {
    Random *random = &builder->random;
    Node *node = node_new(builder->program, OP_FLOAT);
    if (builder_chance(builder, 50))
        node->real = ((int)random_below(random, 20000) - 10000) / 1000.0;
    else
        node->real = ldexp((double)(int64_t)random_bits(random), (int)random_below(random, 200) - 130);
    return node;
}

static Node *compute_action(Builder *builder) {
    Variables candidates = builder->model.bound & REGISTERS;
    if (!candidates || builder->context.nesting > 2)
        return node_new(builder->program, OP_PASS);
    return action_on(builder, (int)random_member(&builder->random, candidates), PURPOSE_USE);
}

static Node *compute_effects(Builder *builder) {
    if (builder->context.nesting > 2)
        return node_new(builder->program, OP_PASS);
    Caller outer = builder->context.caller;
    builder->context.caller =
        (Caller){.subject = builder->action.subject, .operands = builder->action.operands};
    Node *effects = effects_on_caller(builder);
    builder->context.caller = outer;
    return effects;
}

static Node *compute_definition(Builder *builder) {
    if (builder->context.in_function)
        return expand_sort(builder, SORT_class);
    return node_variable(builder->program, class_define(builder, class_choose_base(builder, TYPE_KINDS)));
}

Node *compute_sort(Builder *builder, Sort sort) {
    switch (sort) {
    case SORT_this:
        return node_variable(builder->program, builder->constructing);
    case SORT_target:
        return compute_target(builder);
    case SORT_member:
        return compute_member(builder);
    case SORT_position:
        return compute_position(builder);
    case SORT_present:
        return compute_present(builder);
    case SORT_field:
        return compute_field(builder);
    case SORT_alike:
        return compute_alike(builder, builder->action.subject);
    case SORT_renewal:
        return compute_renewal(builder);
    case SORT_relative:
        return compute_relative(builder);
    case SORT_kin:
        return compute_kin(builder);
    case SORT_specimen:
        return compute_specimen(builder);
    case SORT_provocation:
        return compute_provocation(builder);
    case SORT_carrier:
        return compute_carrier(builder);
    case SORT_own_class:
        return compute_own_class(builder);
    case SORT_twin_class:
        return compute_twin_class(builder);
    case SORT_hook_name:
        return compute_hook_name(builder);
    case SORT_bits:
        return compute_bits(builder);
    case SORT_real:
        return compute_real(builder);
    case SORT_action:
        return compute_action(builder);
    case SORT_effects:
        return compute_effects(builder);
    default:
        assert(sort == SORT_definition);
        return compute_definition(builder);
    }
}
