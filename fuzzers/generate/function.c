/* Functions and hooks. Each has an ending that behaves; whatever misbehaves is under a TURN, so that it
 * cannot recurse for ever and the class stays usable. */
#include "fuzzers/generate/builder.h"

enum {
    LATER_TURN_PERCENT = 22,
    GETTER_PERCENT = 4,
    SOLE_OWNER_PERCENT = 15 /* of the class, so that to remove the hook frees it */
};

static const Variables parameter_variables = BIT(VARIABLE_COUNT) - BIT(GLOBAL_COUNT);

Context function_enter(Builder *builder, const Node *parameters, int class, Caller caller) {
    Context outer = builder->context;
    builder->context = (Context){.caller = caller, .in_function = true, .nesting = outer.nesting};
    Value self = class == NO_CLASS ? (Value){0} : model_instance(&builder->model, class);
    self.related = class == NO_CLASS ? 0 : BIT(class);
    for (const Node *parameter = parameters->child; parameter; parameter = parameter->next) {
        int variable = variable_of(&(Node){.op = OP_LOCAL, .symbol = parameter->symbol});
        bool is_peer = variable == VARIABLE_SELF || (variable == VARIABLE_OTHER && !default_of(parameter));
        if (variable >= GLOBAL_COUNT)
            model_bind(&builder->model, variable, is_peer ? self : (Value){0});
    }
    return outer;
}

void function_leave(Builder *builder, Context outer) {
    builder->model.bound &= ~parameter_variables;
    builder->context = outer;
}

/* Most hooks are entered once for an action, so a turn that leaves out the first arrival would never come. */
static bool is_entered_often(const Builder *builder) {
    const Hooks often = HOOK_BIT(HOOK___eq__) | HOOK_BIT(HOOK___lt__) | HOOK_BIT(HOOK___gt__) |
                        HOOK_BIT(HOOK___hash__) | HOOK_BIT(HOOK___next__) | HOOK_BIT(HOOK___getitem__) |
                        HOOK_BIT(HOOK___getattribute__) | HOOK_BIT(HOOK___getattr__) |
                        HOOK_BIT(HOOK___repr__) | HOOK_BIT(HOOK___del__) | HOOK_BIT(HOOK___call__) |
                        HOOK_BIT(HOOK___index__) | HOOK_BIT(HOOK_mro) | HOOK_BIT(HOOK___bases__);
    const HookInfo *hook = builder->context.hook;
    return !hook || often & HOOK_BIT(hook - builder->grammar->hooks);
}

static int64_t choose_arrivals(Builder *builder) {
    if (!is_entered_often(builder))
        return expand_sort(builder, SORT_arrivals)->number | builder_chance(builder, 85);
    if (builder_tends(builder, HABIT_LENGTH, 0, 30))
        return expand_sort(builder, SORT_late_arrivals)->number;
    return builder_chance(builder, 35) ? 1 : expand_sort(builder, SORT_arrivals)->number;
}

Node *function_turn(Builder *builder, Node *statements) {
    Node *turn = node_over(builder->program, OP_TURN, node_over(builder->program, OP_BLOCK, statements));
    turn->number = choose_arrivals(builder);
    return turn;
}

/* How a turn ends, or NULL if it goes on to the function's usual ending. */
static Node *choose_outcome(Builder *builder) {
    const HookInfo *hook = builder->context.hook;
    /* A caller that is refused goes on to use its operands, which shows whether a purge has freed them. */
    bool refuses =
        builder_tends(builder, HABIT_REFUSING, 25, 75) || builder_tends(builder, HABIT_PURGING, 0, 40);
    if (hook && hook->refusals.count && refuses)
        return expand_statements(builder, builder_draw(builder, &hook->refusals)->pattern.first);
    return builder_tends(builder, HABIT_FAILING, 10, 60) ? expand_sort(builder, SORT_failure) : NULL;
}

static Node *interfering_turn(Builder *builder) {
    Node *statements = builder_tends(builder, HABIT_FAILING, 4, 30) ? expand_sort(builder, SORT_failure)
                                                                    : effects_on_caller(builder);
    if (statements->op != OP_RETURN && statements->op != OP_RAISE)
        *list_end(&statements) = choose_outcome(builder);
    return function_turn(builder, statements);
}

/* A turn for later calls stands first, where it also counts the calls that the earlier one ends or causes. */
Node *function_interference(Builder *builder) {
    Node *turns = interfering_turn(builder);
    unsigned percent = is_entered_often(builder) ? LATER_TURN_PERCENT : LATER_TURN_PERCENT / 3;
    for (unsigned delay = 1; delay < 3 && builder_chance(builder, percent); delay++) {
        Node *later = interfering_turn(builder);
        later->number <<= delay;
        list_insert(&turns, later);
    }
    return turns;
}

static Node *definition_of(Builder *builder, Node *variable, Node *parameters, Node *body) {
    Program *program = builder->program;
    parameters->next = node_over(program, OP_BLOCK, body);
    parameters->next->next = variable;
    Node *definition = node_pair(program, OP_DEF, node_new(program, OP_GROUP), parameters);
    definition->symbol = variable->symbol;
    return definition;
}

static int emit_function(Builder *builder, Node *parameters, Node *body) {
    int variable = builder_spare(builder, FUNCTIONS);
    builder->action.operands |= BIT(variable);
    builder_emit(builder,
                 definition_of(builder, node_variable(builder->program, variable), parameters, body));
    return variable;
}

int function_define(Builder *builder) {
    Node *lambda =
        expand_pattern(builder, builder->grammar->sorts[SORT_function].alternatives.rules[0]->pattern.first);
    Node *parameters = list_remove(&lambda->child);
    Caller caller = {.subject = builder->action.subject, .operands = builder->action.operands};
    Context outer = function_enter(builder, parameters, NO_CLASS, caller);
    Node *body = function_interference(builder);
    *list_end(&body) = node_over(builder->program, OP_RETURN, lambda->child);
    function_leave(builder, outer);
    return emit_function(builder, parameters, body);
}

/* `return super(K0, self).hook(...)`, passing on the parameters that have no default. */
static Node *delegation(Builder *builder, int class, const HookInfo *hook, bool in_class) {
    Program *program = builder->program;
    Node *arguments = in_class ? node_named(program, OP_FREE, &vocabulary[WORD___class__], NULL)
                               : node_variable(program, class);
    arguments->next = node_variable(program, VARIABLE_SELF);
    Node *call = node_named(program, OP_CALL_METHOD, hook->name, node_call(program, WORD_super, arguments));
    for (const Pattern *parameter = hook->parameters->child->next; parameter; parameter = parameter->next)
        if (parameter->child && parameter->child->op == OP_ABSENT)
            *list_end(&call->child) = node_named(program, OP_LOCAL, parameter->symbol, NULL);
    return node_over(program, OP_RETURN, call);
}

/* Without the inherited behaviour, some hooks leave nothing to work with. */
static unsigned delegation_percent(const Builder *builder, Kind base, Hook hook) {
    const Hooks essential =
        HOOK_BIT(HOOK___getattribute__) | HOOK_BIT(HOOK___setattr__) | HOOK_BIT(HOOK___delattr__);
    if (!(builder->grammar->hooks[hook].inherited & (BIT(base) | BIT(KIND_ANY))))
        return 0;
    return HOOK_BIT(hook) & essential || base == KIND_CLASS || (base == KIND_STR && hook == HOOK___hash__)
               ? 90
               : 30;
}

static Node *hook_ending(Builder *builder, int class, Hook hook, bool in_class) {
    const HookInfo *info = &builder->grammar->hooks[hook];
    const Class *owner = &builder->model.classes[class];
    bool is_own_iterator = hook == HOOK___iter__ && owner->hooks & HOOK_BIT(HOOK___next__);
    bool is_own_verdict =
        hook <= HOOK___ge__ && owner->hooks & HOOK_BIT(HOOK___bool__) && builder_chance(builder, 70);
    if (is_own_iterator || is_own_verdict)
        return node_over(builder->program, OP_RETURN, node_variable(builder->program, VARIABLE_SELF));
    if (builder_chance(builder, delegation_percent(builder, owner->base, hook)))
        return delegation(builder, class, info, in_class);
    /* Registers are mostly unbound when a hook first runs, and an ending runs every time. */
    Variables registers = builder->model.bound & REGISTERS;
    if (in_class && builder_chance(builder, 85))
        builder->model.bound &= ~registers;
    builder->context.shunned = class;
    Node *ending = expand_statements(builder, builder_draw(builder, &info->endings)->pattern.first);
    builder->model.bound |= registers;
    return ending;
}

static Node *hook_body(Builder *builder, int class, Hook hook, const Node *parameters, Caller *caller,
                       bool in_class) {
    Action action = builder->action;
    builder->action = (Action){.subject = NO_VARIABLE, .depth = 1};
    Context outer =
        function_enter(builder, parameters, class, caller ? *caller : (Caller){.subject = NO_VARIABLE});
    builder->context.hook = &builder->grammar->hooks[hook];
    const Symbol *decorator = builder->context.hook->decorator;
    if (decorator && decorator->id != WORD_property)
        model_bind(&builder->model, VARIABLE_SELF, builder->model.values[class]);
    Node *body = caller ? function_interference(builder) : NULL;
    if (caller)
        caller->operands = builder->context.caller.operands;
    list_insert(list_end(&body), hook_ending(builder, class, hook, in_class));
    function_leave(builder, outer);
    builder->action = action;
    return body;
}

static void remove_method(Node **members, const Symbol *name) {
    while (*members && !((*members)->op == OP_DEF && (*members)->symbol == name))
        members = &(*members)->next;
    if (*members)
        list_remove(members);
}

void hook_define(Builder *builder, int class, Hook hook, Caller *caller) {
    const HookInfo *info = &builder->grammar->hooks[hook];
    Node *parameters = expand_pattern(builder, info->parameters);
    Node *body = hook_body(builder, class, hook, parameters, caller, true);
    Node *method =
        definition_of(builder, node_named(builder->program, OP_LOCAL, info->name, NULL), parameters, body);
    if (info->decorator)
        method->child->child = node_named(builder->program, OP_BUILTIN, info->decorator, NULL);
    Node **members = &node_child(builder->model.classes[class].statement, 3)->child;
    remove_method(members, info->name);
    *list_end(members) = method;
    model_add_method(&builder->model, class, info->name);
    bool lost_hash =
        hook == HOOK___eq__ && !(builder->model.classes[class].own_hooks & HOOK_BIT(HOOK___hash__));
    if (lost_hash && builder_chance(builder, 97))
        hook_define(builder, class, HOOK___hash__, NULL);
}

static int emit_hook(Builder *builder, int class, Hook hook, Caller *caller) {
    Node *parameters = expand_pattern(builder, builder->grammar->hooks[hook].parameters);
    return emit_function(builder, parameters, hook_body(builder, class, hook, parameters, caller, false));
}

/* A getter that interferes and then gives the method, so that it is the hook's lookup that runs code:
 * `def f1(self, held=f0): ...; return held.__get__(self)`. */
static int emit_hook_getter(Builder *builder, int class, Hook hook, Caller *caller) {
    Program *program = builder->program;
    const Symbol *held = &vocabulary[WORD_held];
    Node *method = node_variable(program, emit_hook(builder, class, hook, NULL));
    Node *parameters = expand_pattern(builder, builder->grammar->hooks[HOOK___class__].parameters);
    parameters->child->next = node_named(program, OP_PARAMETER, held, method);

    Context outer = function_enter(builder, parameters, class, *caller);
    builder->context.hook = &builder->grammar->hooks[HOOK___get__];
    Node *body = function_interference(builder);
    function_leave(builder, outer);

    Node *binding = node_pair(program, OP_CALL_METHOD, node_named(program, OP_LOCAL, held, NULL),
                              node_variable(program, VARIABLE_SELF));
    binding->symbol = &vocabulary[WORD___get__];
    *list_end(&body) = node_over(program, OP_RETURN, binding);
    return emit_function(builder, parameters, body);
}

/* Emits the hook as a function and assigns it to the class, so that its turns count from here. */
static void hook_arm(Builder *builder, int class, Hook hook, Caller *caller) {
    Program *program = builder->program;
    const HookInfo *info = &builder->grammar->hooks[hook];
    Variables operands = builder->action.operands;
    bool by_getter = !info->decorator && builder_chance(builder, GETTER_PERCENT);
    int function = (by_getter ? emit_hook_getter : emit_hook)(builder, class, hook, caller);
    Node *method = node_variable(program, function);
    if (by_getter || info->decorator)
        method = node_call(program, by_getter ? WORD_property : info->decorator->id, method);
    Node *place = node_named(program, OP_ATTR, info->name, node_variable(program, class));
    builder_emit(builder, node_pair(program, OP_ASSIGN, method, place));
    if (builder_chance(builder, SOLE_OWNER_PERCENT))
        builder_emit(builder, node_over(program, OP_DELETE, node_variable(program, function)));
    builder->action.operands = operands;
}

bool hook_can_be_armed(const Builder *builder, Hook hook) {
    const Symbol *decorator = builder->grammar->hooks[hook].decorator;
    return !decorator || decorator->id != WORD_property;
}

void hook_install(Builder *builder, int class, Hook hook, Caller *caller) {
    (hook_can_be_armed(builder, hook) ? hook_arm : hook_define)(builder, class, hook, caller);
}

void hook_disarm(Builder *builder, int class, Hook hook) {
    if (hook == HOOK___hash__ || !hook_can_be_armed(builder, hook))
        return;
    Node *place = node_named(builder->program, OP_ATTR, builder->grammar->hooks[hook].name,
                             node_variable(builder->program, class));
    builder_emit(builder, node_over(builder->program, OP_DELETE, place));
}
