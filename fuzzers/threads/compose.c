/* Most races take two operations on one object and a single switch inside one of them, as the work on PCT
 * found. So a contest is short, its parts are about the same objects, and few pre-emptions are spread over
 * it. Which thread owns an object and which hold its references vary apart from that. */
#include "fuzzers/threads/compose.h"

#include "fuzzers/threads/crew.h"

enum {
    LONGEST_DELAY_BITS = 7,
    EXIT_PERCENT = 12,
    MOST_REPEATS = 24
};

/* Each thread's statements, or NULL. */
typedef struct Parts {
    Node *of[CREW_SIZE];
} Parts;

static Node *new_op(Builder *builder, Op op) {
    return node_new(builder->program, op);
}

/* Small numbers are likelier, so that programs often make do with two threads. */
static unsigned any_thread(Builder *builder) {
    return random_below(&builder->random, builder_chance(builder, 70) ? 2 : CREW_SIZE);
}

static unsigned idle_thread(Builder *builder, const Parts *parts) {
    unsigned number = any_thread(builder);
    for (unsigned tries = 1; tries < CREW_SIZE && parts->of[number]; tries++)
        number = number ? number - 1 : 1 + random_below(&builder->random, CREW_SIZE - 1);
    return number;
}

static int any_of(Builder *builder, Variables variables) {
    variables &= builder->model.bound;
    return variables ? (int)random_member(&builder->random, variables) : NO_VARIABLE;
}

static Node *assignment(Builder *builder, Node *value, int variable) {
    return node_pair(builder->program, OP_ASSIGN, value, node_variable(builder->program, variable));
}

/* ---- Rounds ---- */

/* Guards the statements, and lets the model see them. */
static void add_to_part(Builder *builder, Parts *parts, unsigned number, Node *statements) {
    Node **cursor = builder->cursor;
    unsigned length = builder->length;
    builder->cursor = list_end(&parts->of[number]);
    builder_emit(builder, statements);
    builder->cursor = cursor;
    builder->length = length;
}

static Node *define_part(Builder *builder, unsigned number, Node *statements) {
    Program *program = builder->program;
    const Symbol *name = program_symbol(program, (char[]){'t', (char)('0' + number)}, 2);
    Node *parameters = new_op(builder, OP_PARAMETERS);
    parameters->next = node_over(program, OP_BLOCK, statements);
    parameters->next->next = node_named(program, OP_GLOBAL, name, NULL);
    Node *definition = node_pair(program, OP_DEF, new_op(builder, OP_GROUP), parameters);
    definition->symbol = name;
    builder_emit(builder, definition);
    return node_named(program, OP_GLOBAL, name, NULL);
}

static void emit_round(Builder *builder, Op op, Parts *parts) {
    Node *callables = NULL;
    for (unsigned number = CREW_SIZE; number--;) {
        Node **part = &parts->of[number];
        if (*part && number && builder_chance(builder, EXIT_PERCENT))
            *list_end(part) = new_op(builder, OP_EXIT_THREAD);
        bool is_last = number && (!callables || callables->op == OP_ABSENT);
        list_insert(&callables, *part ? define_part(builder, number, *part)
                                      : new_op(builder, is_last ? OP_ABSENT : OP_NONE));
    }
    builder_emit(builder, node_over(builder->program, op, callables));
}

void compose_elsewhere(Builder *builder, Node *statements) {
    unsigned number = any_thread(builder);
    if (!number) {
        builder_emit(builder, statements);
        return;
    }
    Parts parts = {0};
    add_to_part(builder, &parts, number, statements);
    emit_round(builder, OP_IN_TURN, &parts);
}

/* ---- Schedules ---- */

/* An operation has from a few switch points to hundreds, so each order of magnitude gets its share. */
int64_t compose_delay(Builder *builder) {
    unsigned bits = random_between(&builder->random, 2, builder_chance(builder, 80) ? 4 : LONGEST_DELAY_BITS);
    return random_below(&builder->random, 1u << bits);
}

Node *compose_interruption(Builder *builder, const Style *style) {
    Node *interruption = new_op(builder, style->interruption);
    if (style->interruption == OP_PREEMPT)
        interruption->number = compose_delay(builder);
    return interruption;
}

static void interrupt_part(Builder *builder, const Style *style, Node **part) {
    Node **link = part;
    for (unsigned skip = random_below(&builder->random, (unsigned)node_list_length(*part)); skip; skip--)
        link = &(*link)->next;
    list_insert(link, compose_interruption(builder, style));
}

static Node *repeated(Builder *builder, Node *statements, unsigned count) {
    Program *program = builder->program;
    Node *target = node_named(program, OP_LOCAL, &vocabulary[WORD_extra], NULL);
    target->next = node_over(program, OP_BLOCK, statements);
    target->next->next = new_op(builder, OP_BLOCK);
    return node_pair(program, OP_FOR, node_call(program, WORD_range, node_int(program, count)), target);
}

/* Unless the first in line is interrupted, nothing interleaves. */
static void emit_contest(Builder *builder, const Style *style, Parts *parts) {
    unsigned repeats = random_between(&builder->random, 2, MOST_REPEATS);
    bool is_first = true;
    for (Node **part = parts->of; part < parts->of + CREW_SIZE; part++) {
        if (!*part)
            continue;
        if (is_first)
            interrupt_part(builder, style, part);
        while (builder_chance(builder, is_first ? 12 : 30))
            interrupt_part(builder, style, part);
        if (style->loops)
            *part = repeated(builder, *part, repeats);
        is_first = false;
    }
    emit_round(builder, style->contest, parts);
}

/* ---- Contests ---- */

static Node *collection(Builder *builder) {
    Node *collect = new_op(builder, OP_COLLECT);
    collect->number = 2;
    return node_over(builder->program, OP_SHOW, collect);
}

/* Half the time the register keeps its kind, so that later statements still make sense. */
static Node *dropping(Builder *builder, int variable) {
    bool replaces = builder_chance(builder, 50) && BIT(variable) & REGISTERS;
    return assignment(builder, replaces ? compute_alike(builder, variable) : new_op(builder, OP_NONE),
                      variable);
}

/* What the variables hold, and what holds them. */
static Variables surroundings(const Builder *builder, Variables variables) {
    Variables found = model_neighbours(&builder->model, variables);
    for (int other = 0; other < REGISTER_COUNT; other++)
        if (builder->model.values[other].related & variables & REGISTERS)
            found |= BIT(other);
    return found & ~variables & ~FUNCTIONS;
}

static bool makes_an_object(const Node *node) {
    return node->op == OP_CALL || (node->op >= OP_TUPLE && node->op <= OP_DICT) || node->op == OP_CELL;
}

/* Moves an operand that the statement would make for itself into a register, where other threads reach it. */
static void share_operand(Builder *builder, Node *statement, Caller *caller) {
    if (statement->op != OP_SHOW || !statement->child->child)
        return;
    for (Node **link = &statement->child->child->next; *link; link = &(*link)->next) {
        if (!makes_an_object(*link) || needs_its_operands(statement->child) ||
            statement->child->op == OP_LAMBDA)
            continue;
        builder->action.operands = caller->operands;
        int home = builder_home(builder, *link);
        Node *operand = list_remove(link);
        list_insert(link, node_variable(builder->program, home));
        compose_elsewhere(builder, assignment(builder, operand, home));
        caller->operands |= BIT(home);
        return;
    }
}

static void swap_variables(Node *node, const Symbol *one, const Symbol *other) {
    if (is_variable(node) && (node->symbol == one || node->symbol == other))
        node->symbol = node->symbol == one ? other : one;
    for (Node *child = node->child; child; child = child->next)
        swap_variables(child, one, other);
}

/* The same statement, and if it has two operands of a kind, perhaps with their roles exchanged. */
static Node *mirror_image(Builder *builder, const Caller *caller) {
    Node *copy = node_copy(builder->program, caller->statement);
    Variables operands = variables_in(copy) & (REGISTERS | CLASSES);
    int one = any_of(builder, operands);
    if (one == NO_VARIABLE)
        return copy;
    int other = any_of(builder, operands & ~BIT(one) & (BIT(one) & REGISTERS ? REGISTERS : CLASSES));
    if (other != NO_VARIABLE && builder_chance(builder, 75))
        swap_variables(copy, node_variable(builder->program, one)->symbol,
                       node_variable(builder->program, other)->symbol);
    return copy;
}

/* Something for another thread to do meanwhile. */
static Node *rival_of(Builder *builder, const Caller *caller) {
    unsigned ticket = random_below(&builder->random, 100);
    if (ticket < 20)
        return mirror_image(builder, caller);
    int victim =
        builder_chance(builder, 25) ? any_of(builder, surroundings(builder, caller->operands)) : NO_VARIABLE;
    if (victim == NO_VARIABLE)
        victim = caller->subject != NO_VARIABLE && builder_chance(builder, 70)
                     ? caller->subject
                     : any_of(builder, caller->operands);
    if (victim == NO_VARIABLE || ticket < 24)
        return collection(builder);
    if (ticket < 34)
        return dropping(builder, victim);
    return action_on(builder, victim, ticket < 85 ? PURPOSE_DISTURB : PURPOSE_USE);
}

static Node *first_action(Builder *builder, Caller *caller) {
    Node *statements = NULL;
    for (unsigned tries = 0; tries < 4 && !(statements && caller->operands); tries++)
        statements = action_expand(builder, builder_draw(builder, &builder_topic(builder)->actions),
                                   NO_VARIABLE, caller);
    if (builder_chance(builder, 50))
        share_operand(builder, (Node *)caller->statement, caller);
    return statements;
}

void compose_contest(Builder *builder, const Style *style) {
    Parts parts = {0};
    Caller caller;
    Node *statements = first_action(builder, &caller);
    caller.statement = node_copy(builder->program, caller.statement);
    /* The rivals are chosen while the model still has the objects as the round will find them. */
    Node *rivals[CREW_SIZE];
    unsigned count = 0;
    do {
        builder->action.operands = caller.operands;
        rivals[count++] = rival_of(builder, &caller);
    } while (count < CREW_SIZE && builder_chance(builder, style->loops ? 65 : 30));
    builder->action.operands = 0;

    unsigned first = any_thread(builder), last = first;
    add_to_part(builder, &parts, first, statements);
    for (unsigned i = 0; i < count; i++) {
        last = !i || builder_chance(builder, 50) ? idle_thread(builder, &parts) : last;
        add_to_part(builder, &parts, last, rivals[i]);
    }
    emit_contest(builder, style, &parts);
    int survivor = any_of(builder, caller.operands);
    if (survivor != NO_VARIABLE && builder_chance(builder, 40))
        builder_emit(builder, action_on(builder, survivor, PURPOSE_USE));
}

/* ---- Hand-overs ---- */

/* Another way to reach the object: a reference of its own, a weak one, or a container. */
static Node *handle_on(Builder *builder, int variable) {
    static const Op wrappers[] = {OP_WEAKREF, OP_WEAKREF, OP_WEAKREF, OP_PROXY, OP_LIST, OP_CELL};
    Node *value = node_variable(builder->program, variable);
    if (builder_chance(builder, 55))
        return value;
    Op op = wrappers[random_below(&builder->random, COUNT_OF(wrappers))];
    if (op == OP_WEAKREF || op == OP_PROXY)
        value->next =
            builder_chance(builder, 25) ? expand_sort(builder, SORT_function) : new_op(builder, OP_ABSENT);
    return node_over(builder->program, op, value);
}

static Node *letting_go(Builder *builder, int handle) {
    Kinds kinds = builder->model.values[handle].kinds;
    if (kinds & BIT(KIND_WEAKREF) && builder_chance(builder, 60))
        return node_over(builder->program, OP_SHOW,
                         node_over(builder->program, OP_DEREF, node_variable(builder->program, handle)));
    unsigned ticket = random_below(&builder->random, 100);
    if (ticket < (kinds & BIT(KIND_PROXY) ? 20 : 70))
        return assignment(builder, new_op(builder, OP_NONE), handle);
    if (ticket >= 96)
        return collection(builder);
    Node *statements = action_on(builder, handle, ticket % 2 ? PURPOSE_DISTURB : PURPOSE_USE);
    *list_end(&statements) = assignment(builder, new_op(builder, OP_NONE), handle);
    return statements;
}

void compose_hand_over(Builder *builder, const Style *style) {
    Variables classes = model_classes(&builder->model, BIT(KIND_OBJECT));
    Node *value = classes && builder_chance(builder, 80) ? expand_instance(builder, any_of(builder, classes))
                                                         : expand_sort(builder, SORT_container);
    int handles[CREW_SIZE] = {builder_home(builder, value)};
    compose_elsewhere(builder, assignment(builder, value, handles[0]));
    Variables taken = BIT(handles[0]);
    unsigned count = 1;
    do {
        builder->action.operands = taken;
        Node *handle = handle_on(builder, handles[0]);
        handles[count] = builder_spare(builder, REGISTERS);
        taken |= BIT(handles[count]);
        compose_elsewhere(builder, assignment(builder, handle, handles[count++]));
    } while (count < CREW_SIZE && builder_chance(builder, 45));

    Parts parts = {0};
    for (unsigned i = 0; i < count; i++) {
        builder->action.operands = taken;
        add_to_part(builder, &parts, idle_thread(builder, &parts), letting_go(builder, handles[i]));
    }
    builder->action.operands = 0;
    emit_contest(builder, style, &parts);
}
