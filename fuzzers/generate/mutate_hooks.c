/* Mutations that make an earlier hook interfere with a later statement. */
#include "fuzzers/generate/mutations.h"

typedef struct Method {
    Node *definition; /* or NULL */
    int class;        /* or NO_CLASS */
    Hooks hooks;      /* what it may be */
} Method;

/* Goes to a random statement, and describes it as the caller of a hook. */
static Caller seek_caller(Builder *builder) {
    Node *statement = unguarded(seek_statement(builder));
    Caller caller = {.subject = NO_VARIABLE};
    if (statement->op == OP_DEF || statement->op == OP_CLASS || tree_find(statement, OP_REFCOUNT))
        return caller;
    caller.statement = statement;
    caller.operands = variables_in(statement) & builder->model.bound;
    if (caller.operands & REGISTERS)
        caller.subject = (int)random_member(&builder->random, caller.operands & REGISTERS);
    return caller;
}

/* One of the classes that the caller's operands are or hold, else any; NO_CLASS if there is none. */
static int choose_involved_class(Builder *builder, const Caller *caller) {
    const Model *model = &builder->model;
    Variables defined = model_classes(model, TYPE_KINDS);
    Variables involved = defined & (caller->operands | model_neighbours(model, caller->operands));
    return defined ? (int)random_member(&builder->random, involved ? involved : defined) : NO_CLASS;
}

bool mutate_add_hook(Builder *builder) {
    Caller caller = seek_caller(builder);
    int class = choose_involved_class(builder, &caller);
    if (class == NO_CLASS)
        return false;
    const Class *info = &builder->model.classes[class];
    Hooks likely = builder_chance(builder, 30) ? HOOK_BIT(HOOK___del__) | HOOK_BIT(HOOK___eq__) | info->hooks
                                               : builder_topic(builder)->hooks;
    Hook hook = random_hook(&builder->random, likely ? likely : COMMON_HOOKS);
    if (!(builder->grammar->hooks[hook].bases & BIT(info->base)))
        return false;
    hook_install(builder, class, hook, &caller);
    return true;
}

static bool is_method(Site site) {
    return (*site.link)->op == OP_DEF;
}

static Hooks hooks_assigned_by(const Builder *builder, Node *statement) {
    statement = unguarded(statement);
    const Node *place = statement->op == OP_ASSIGN ? statement->child->next : NULL;
    return place && place->op == OP_ATTR ? model_hooks_named(&builder->model, place->symbol) : 0;
}

/* The nearest function before the cursor, which is often the hook armed for it, or a method of a class. */
static Method choose_method(Builder *builder, const Caller *caller) {
    int class = choose_involved_class(builder, caller);
    if (class != NO_CLASS && builder_chance(builder, 40)) {
        Site site = builder_pick_site(builder, builder->model.classes[class].statement, is_method);
        if (!site.link)
            return (Method){0};
        return (Method){.definition = *site.link,
                        .class = class,
                        .hooks = model_hooks_named(&builder->model, (*site.link)->symbol)};
    }
    Method method = {0};
    Node *definition = NULL;
    for (Node *node = builder->program->body->child; node != *builder->cursor; node = node->next)
        if (unguarded(node)->op == OP_DEF)
            definition = node;
    if (definition)
        method = (Method){.definition = unguarded(definition),
                          .class = class,
                          .hooks = hooks_assigned_by(builder, definition->next)};
    return method;
}

bool mutate_change_hook(Builder *builder) {
    Caller caller = seek_caller(builder);
    Method method = choose_method(builder, &caller);
    if (!method.definition)
        return false;
    Node *parameters = node_child(method.definition, 1), **body = &parameters->next->child;
    Context outer = function_enter(builder, parameters, method.class, caller);
    if (method.hooks)
        builder->context.hook = &builder->grammar->hooks[first_hook(method.hooks)];
    Node *turn = *body && (*body)->op == OP_TURN ? *body : NULL;
    if (turn && builder_chance(builder, 30)) {
        list_replace(body, function_interference(builder));
    } else if (turn && builder_chance(builder, 70)) {
        Node **effects = &turn->child->child;
        while (*effects && (*effects)->next && builder_chance(builder, 50))
            effects = &(*effects)->next;
        if (*effects && builder_chance(builder, 50))
            list_remove(effects);
        list_insert(effects, effects_on_caller(builder));
    } else {
        list_insert(body, function_interference(builder));
    }
    function_leave(builder, outer);
    return true;
}

bool mutate_move_into_hook(Builder *builder) {
    Caller caller = seek_caller(builder);
    Method method = choose_method(builder, &caller);
    if (!caller.statement || !method.definition)
        return false;
    Node *moved = node_copy(builder->program, *builder->cursor);
    if (variable_bound_by(moved) == NO_VARIABLE && builder->length > 1 && builder_chance(builder, 50)) {
        list_remove(builder->cursor);
        builder->length--;
    }
    list_insert(&node_child(method.definition, 2)->child, function_turn(builder, moved));
    return true;
}
