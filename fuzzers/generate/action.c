/* Turns the rules of actions.def into statements, and chooses the rules that suit a variable. */
#include "fuzzers/generate/builder.h"

enum {
    RESPELL_PERCENT = 22,
    PROVOKE_PERCENT = 35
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

/* What a hook keeps outlives its call, so later effects, and the code after its caller, can use it. */
static void keep_result(Builder *builder, Node *statement) {
    Context *context = &builder->context;
    if (statement->op != OP_SHOW || context->nesting > 1 || !is_worth_keeping(builder, statement->child))
        return;
    builder->action.operands |= context->caller.operands;
    int home = builder_home(builder, statement->child);
    statement->op = OP_ASSIGN;
    statement->child->next = node_variable(builder->program, home);
    if (context->in_function) {
        model_observe_hook_store(&builder->model, statement->child, home);
        context->caller.operands |= BIT(home);
    }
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
    else if (builder_tends(builder, HABIT_MISUSING, 1, 15))
        respell_arguments(builder, last);
    keep_result(builder, last);
    if (caller)
        *caller = (Caller){.subject = builder->action.subject,
                           .operands = builder->action.operands,
                           .statement = last,
                           .hooks = rule->hooks,
                           .rule = rule->may_run_in_hook ? rule : NULL};
    builder->context.nesting--;
    builder->action = outer;
    return statements;
}

Node *action_from(Builder *builder, const TopicInfo *topic) {
    return action_expand(builder, builder_draw(builder, &topic->actions), NO_VARIABLE, NULL);
}

/* The actions of a value's type are preferred to those that every value has. */
Node *action_on(Builder *builder, int variable, Purpose purpose) {
    const Value *value = &builder->model.values[variable];
    if (purpose == PURPOSE_USE && value->defines && builder_chance(builder, PROVOKE_PERCENT))
        return action_provoking(builder, variable, builder->model.classes[value->defines].hooks, NULL);
    Kinds kinds = value->kinds & builder->grammar->served[purpose];
    if (!kinds)
        return NULL;
    Kinds specific = kinds & ((TYPE_KINDS & ~BIT(KIND_OBJECT)) | BIT(KIND_INSTANCE));
    if (specific && builder_chance(builder, 75))
        kinds = specific;
    const WeightedList *list =
        &builder->grammar->kinds[random_member(&builder->random, kinds)].actions[purpose];
    return action_expand(builder, builder_draw(builder, list), variable, NULL);
}

Node *action_provoking(Builder *builder, int class, Hooks hooks, const Node *specimen) {
    Hook hook = random_hook(&builder->random, hooks ? hooks : COMMON_HOOKS);
    Action outer = builder->action;
    builder->action =
        (Action){.subject = class, .operands = outer.operands | BIT(class), .specimen = specimen};
    const Rule *rule = builder_draw(builder, &builder->grammar->hooks[hook].provocations);
    Node *statements = expand_statements(builder, rule->pattern.first);
    builder->action = outer;
    return statements;
}
