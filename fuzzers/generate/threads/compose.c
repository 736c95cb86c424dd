/* Rounds, and the switches in them. */
#include "fuzzers/generate/threads/compose.h"

enum {
    LONGEST_DELAY_BITS = 7,
    EXIT_PERCENT = 12,
    MOST_REPEATS = 24
};

/* Small numbers are likelier, so that programs often make do with two threads. */
unsigned compose_any_thread(Builder *builder) {
    return random_below(&builder->random, builder_chance(builder, 70) ? 2 : PROGRAM_MAX_THREADS);
}

int compose_any_variable(Builder *builder, Variables among) {
    among &= builder->model.bound;
    return among ? (int)random_member(&builder->random, among) : NO_VARIABLE;
}

Node *compose_assignment(Builder *builder, Node *value, int variable) {
    return node_pair(builder->program, OP_ASSIGN, value, node_variable(builder->program, variable));
}

Node *compose_collection(Builder *builder) {
    Node *collect = node_new(builder->program, OP_COLLECT);
    collect->number = 2;
    return node_over(builder->program, OP_SHOW, collect);
}

/* ---- Rounds ---- */

void compose_add(Builder *builder, Parts *parts, unsigned number, Node *statements) {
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
    Node *parameters = node_new(program, OP_PARAMETERS);
    parameters->next = node_over(program, OP_BLOCK, statements);
    parameters->next->next = node_named(program, OP_GLOBAL, name, NULL);
    Node *definition = node_pair(program, OP_DEF, node_new(program, OP_GROUP), parameters);
    definition->symbol = name;
    builder_emit(builder, definition);
    return node_named(program, OP_GLOBAL, name, NULL);
}

static void emit_round(Builder *builder, Op op, const Parts *parts) {
    Node *callables = NULL;
    for (unsigned number = PROGRAM_MAX_THREADS; number--;) {
        bool is_last = number && (!callables || callables->op == OP_ABSENT);
        list_insert(&callables, parts->of[number]
                                    ? define_part(builder, number, parts->of[number])
                                    : node_new(builder->program, is_last ? OP_ABSENT : OP_NONE));
    }
    builder_emit(builder, node_over(builder->program, op, callables));
}

void compose_elsewhere(Builder *builder, unsigned number, Node *statements, bool exits) {
    if (!number) {
        builder_emit(builder, statements);
        return;
    }
    Parts parts = {0};
    compose_add(builder, &parts, number, statements);
    if (exits)
        *list_end(&parts.of[number]) = node_new(builder->program, OP_EXIT_THREAD);
    emit_round(builder, OP_IN_TURN, &parts);
}

/* A definition stays, since the model follows only those of the top level. */
static bool can_move(Node *statement) {
    Op op = unguarded(statement)->op;
    return op != OP_DEF && op != OP_CLASS && !op_needs_threads(op);
}

void compose_move(Builder *builder, Node **start, unsigned number, bool exits) {
    for (Node **link = start; link != builder->cursor; link = &(*link)->next)
        if (!can_move(*link))
            start = &(*link)->next;
    if (!number || start == builder->cursor)
        return;
    Node *moved = *start;
    *start = *builder->cursor;
    *builder->cursor = NULL;
    builder->cursor = start;
    builder->length -= (unsigned)node_list_length(moved);
    compose_elsewhere(builder, number, moved, exits);
}

/* ---- Switches ---- */

/* An operation has from a few switch points to hundreds, so each order of magnitude gets its share. */
int64_t compose_delay(Builder *builder) {
    unsigned bits = random_between(&builder->random, 2, builder_chance(builder, 75) ? 4 : LONGEST_DELAY_BITS);
    return random_below(&builder->random, 1u << bits);
}

Node *compose_interruption(Builder *builder, const Style *style) {
    Node *interruption = node_new(builder->program, style->interruption);
    if (style->interruption == OP_PREEMPT)
        interruption->number = compose_delay(builder);
    return interruption;
}

/* Most often at its last statement. */
static void interrupt_part(Builder *builder, const Style *style, Node **link) {
    unsigned length = (unsigned)node_list_length(*link);
    unsigned skip = builder_chance(builder, 60) ? length - 1 : random_below(&builder->random, length);
    for (; skip && *link; skip--)
        link = &(*link)->next;
    list_insert(link, compose_interruption(builder, style));
}

static Node *repeated(Builder *builder, Node *statements, unsigned count) {
    Program *program = builder->program;
    Node *target = node_named(program, OP_LOCAL, &vocabulary[WORD_extra], NULL);
    target->next = node_over(program, OP_BLOCK, statements);
    target->next->next = node_new(program, OP_BLOCK);
    return node_pair(program, OP_FOR, node_call(program, WORD_range, node_int(program, count)), target);
}

void compose_competition(Builder *builder, const Style *style, Parts *parts, unsigned interrupted) {
    unsigned repeats = random_between(&builder->random, 2, MOST_REPEATS);
    for (unsigned number = 0; number < PROGRAM_MAX_THREADS; number++) {
        Node **part = &parts->of[number];
        if (!*part)
            continue;
        bool is_sure = interrupted >> number & 1;
        if (is_sure)
            interrupt_part(builder, style, part);
        while (builder_chance(builder, is_sure ? 8 : 25))
            interrupt_part(builder, style, part);
        if (style->loops)
            *part = repeated(builder, *part, repeats);
        else if (!number && !is_sure) /* or it would be done before any other had begun */
            list_insert(part, node_new(builder->program, OP_PASS_TURN));
        if (number && builder_chance(builder, EXIT_PERCENT))
            *list_end(part) = node_new(builder->program, OP_EXIT_THREAD);
    }
    emit_round(builder, style->contest, parts);
}
