/* The races of reference counting itself. Which thread owns an object, which took each reference to it and
 * which drops that reference all vary freely. */
#include "fuzzers/generate/threads/compose.h"

/* Another way to reach the object: a reference of its own, a weak one, or a container. */
static Node *handle_on(Builder *builder, int variable) {
    static const Op wrappers[] = {OP_WEAKREF, OP_WEAKREF, OP_WEAKREF, OP_PROXY, OP_LIST, OP_CELL};
    Node *value = node_variable(builder->program, variable);
    if (builder_chance(builder, 55))
        return value;
    Op op = wrappers[random_below(&builder->random, COUNT_OF(wrappers))];
    if (op == OP_WEAKREF || op == OP_PROXY)
        value->next = builder_chance(builder, 25) ? expand_sort(builder, SORT_function)
                                                  : node_new(builder->program, OP_ABSENT);
    return node_over(builder->program, op, value);
}

static Node *letting_go(Builder *builder, int handle) {
    Kinds kinds = builder->model.values[handle].kinds;
    if (kinds & BIT(KIND_WEAKREF) && builder_chance(builder, 60))
        return node_over(builder->program, OP_SHOW,
                         node_over(builder->program, OP_DEREF, node_variable(builder->program, handle)));
    unsigned ticket = random_below(&builder->random, 100);
    if (ticket < (kinds & BIT(KIND_PROXY) ? 20 : 70))
        return compose_assignment(builder, node_new(builder->program, OP_NONE), handle);
    if (ticket >= 96)
        return compose_collection(builder);
    Node *statements = action_on(builder, handle, ticket % 2 ? PURPOSE_DISTURB : PURPOSE_USE);
    *list_end(&statements) = compose_assignment(builder, node_new(builder->program, OP_NONE), handle);
    return statements;
}

static void take_on_any_thread(Builder *builder, Node *statement) {
    compose_elsewhere(builder, compose_any_thread(builder), statement, builder_chance(builder, 12));
}

static unsigned idle_thread(Builder *builder, const Parts *parts) {
    unsigned number = compose_any_thread(builder);
    while (parts->of[number])
        number = (number + 1) % PROGRAM_MAX_THREADS;
    return number;
}

/* As a set. Thread 0 may let the next go first. */
static unsigned first_in_line(Builder *builder, const Parts *parts) {
    unsigned number = builder_chance(builder, 50);
    while (!parts->of[number])
        number++;
    return 1u << number;
}

void compose_hand_over(Builder *builder, const Style *style) {
    Variables classes = model_classes(&builder->model, BIT(KIND_OBJECT));
    Node *value = classes && builder_chance(builder, 80)
                      ? expand_instance(builder, compose_any_variable(builder, classes))
                      : expand_sort(builder, SORT_container);
    int handles[PROGRAM_MAX_THREADS] = {builder_home(builder, value)};
    take_on_any_thread(builder, compose_assignment(builder, value, handles[0]));
    Variables taken = BIT(handles[0]);
    unsigned count = 1;
    do {
        builder->action.operands = taken;
        Node *handle = handle_on(builder, handles[0]);
        handles[count] = builder_spare(builder, REGISTERS);
        taken |= BIT(handles[count]);
        take_on_any_thread(builder, compose_assignment(builder, handle, handles[count++]));
    } while (count < PROGRAM_MAX_THREADS && builder_chance(builder, 45));

    Parts parts = {0};
    for (unsigned i = 0; i < count; i++) {
        builder->action.operands = taken;
        compose_add(builder, &parts, idle_thread(builder, &parts), letting_go(builder, handles[i]));
    }
    builder->action.operands = 0;
    compose_competition(builder, style, &parts, first_in_line(builder, &parts));
}
