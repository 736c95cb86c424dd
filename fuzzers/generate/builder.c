/* The cursor, the swarm and the choice of registers. */
#include "fuzzers/generate/builder.h"

enum {
    HABIT_PERCENT = 22
};

static Topic draw_topic(Builder *builder) {
    const TopicInfo *topics = builder->grammar->topics;
    unsigned total = 0;
    for (Topic topic = 0; topic < TOPIC_COUNT; topic++)
        total += topics[topic].weight;
    Topic topic = 0;
    for (unsigned ticket = random_below(&builder->random, total); ticket >= topics[topic].weight; topic++)
        ticket -= topics[topic].weight;
    return topic;
}

void builder_start(Builder *builder, const Grammar *grammar, Program *program, uint64_t seed) {
    builder->grammar = grammar;
    builder->program = program;
    builder->random = (Random){seed};
    builder->length = (unsigned)node_list_length(program->body->child);
    builder->action = (Action){.subject = NO_VARIABLE};
    builder->context = (Context){.caller.subject = NO_VARIABLE};
    unsigned distinct = random_between(&builder->random, 2, SWARM_SIZE);
    for (unsigned i = 0; i < SWARM_SIZE; i++)
        builder->swarm[i] = i < distinct ? draw_topic(builder) : builder->swarm[i - distinct];
    builder->habits = 0;
    for (Habit habit = 0; habit < HABIT_COUNT; habit++)
        builder->habits |= (uint32_t)builder_chance(builder, HABIT_PERCENT) << habit;
    builder->favourite_base =
        class_choose_base(builder, grammar->focus ? grammar->focus : TYPE_KINDS & ~BIT(KIND_OBJECT));
    builder_seek(builder, 0);
}

const TopicInfo *builder_topic(Builder *builder) {
    return &builder->grammar->topics[builder->swarm[random_below(&builder->random, SWARM_SIZE)]];
}

void builder_advance(Builder *builder) {
    model_observe(&builder->model, *builder->cursor);
    builder->cursor = &(*builder->cursor)->next;
}

void builder_seek(Builder *builder, unsigned position) {
    model_reset(&builder->model, builder->grammar);
    builder->cursor = &builder->program->body->child;
    while (position--)
        builder_advance(builder);
}

static bool needs_guard(const Node *statement) {
    switch (statement->op) {
    case OP_GUARD:
    case OP_DECREF:
        return false;
    case OP_ASSIGN:
        return !is_literal(statement->child) || !is_variable(statement->child->next) ||
               statement->child->next->next;
    case OP_DEF:
        return statement->child->child || variables_in(statement->child->next);
    default:
        return true;
    }
}

/* A guard shows only an exception's type and arguments. */
static void inspect_exception(Builder *builder, Node *guard) {
    Action outer = builder->action;
    builder->action = (Action){.subject = NO_VARIABLE, .operands = outer.operands | variables_in(guard)};
    Node *attempt = expand_sort(builder, SORT_inspection);
    attempt->child->child = guard->child;
    guard->child = attempt;
    builder->action = outer;
}

void builder_emit(Builder *builder, Node *statements) {
    while (statements) {
        Node *statement = list_remove(&statements);
        if (needs_guard(statement))
            statement = node_over(builder->program, OP_GUARD, statement);
        list_insert(builder->cursor, statement);
        builder->length++;
        builder_advance(builder);
    }
}

void builder_emit_action(Builder *builder, Node *statements) {
    while (statements) {
        Node *statement = list_remove(&statements), **link = builder->cursor;
        int bound = variable_bound_by(statement);
        builder_emit(builder, statement);
        /* The model cannot see into a `try`, which matters little for a scratch register. */
        if (builder->habits & (BIT(HABIT_INSPECTING) | BIT(HABIT_FAILING)) && (*link)->op == OP_GUARD &&
            (bound == NO_VARIABLE || BIT(bound) & SCRATCH_REGISTERS))
            inspect_exception(builder, *link);
    }
}

int builder_spare(Builder *builder, Variables among) {
    Variables idle = ~builder->action.operands;
    if (!(among & idle))
        among = among & REGISTERS ? REGISTERS : among;
    if (among & idle)
        among &= idle;
    Variables unbound = among & ~builder->model.bound;
    return unbound ? __builtin_ctzll(unbound) : (int)random_member(&builder->random, among);
}

int builder_home(Builder *builder, const Node *expression) {
    Kinds kinds = model_infer(&builder->model, expression).kinds & TYPE_KINDS;
    Kind kind = kinds ? (Kind)__builtin_ctzll(kinds) : KIND_ANY;
    return builder_spare(builder, builder->grammar->kinds[kind].homes);
}

Site builder_pick_site(Builder *builder, Node *root, bool (*is_wanted)(Site)) {
    Sites *sites = &builder->sites;
    sites_collect(sites, root);
    unsigned count = 0;
    for (size_t i = 0; i < sites->count; i++)
        if (is_wanted(sites->items[i]))
            sites->items[count++] = sites->items[i];
    return count ? sites->items[random_below(&builder->random, count)] : (Site){0};
}
