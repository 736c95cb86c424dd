/* The mutations. Each changes the builder's program, which has at least one statement, or returns false if it
 * found nothing to change. */
#ifndef OBJFUZZ_MUTATIONS_H
#define OBJFUZZ_MUTATIONS_H

#include "fuzzers/generate/builder.h"

/* Programs keep to about this many top-level statements, which spreads the fixed cost of running one. */
enum {
    MIN_STATEMENTS = 70,
    MAX_STATEMENTS = 110
};

/* One of those below, drawn by weight. */
bool mutate_anyhow(Builder *builder);

/* mutate_statements.c */
bool mutate_insert_action(Builder *builder);
bool mutate_insert_scenario(Builder *builder);
bool mutate_insert_use(Builder *builder);
bool mutate_close_cycle(Builder *builder);
bool mutate_drop_reference(Builder *builder);
bool mutate_delete(Builder *builder);
bool mutate_duplicate(Builder *builder);
bool mutate_swap(Builder *builder);
bool mutate_regenerate_tail(Builder *builder);
void mutate_splice(Builder *builder, const Program *donor);

/* mutate_operands.c */
bool mutate_retarget(Builder *builder);
bool mutate_change_op(Builder *builder);
bool mutate_change_literal(Builder *builder);
bool mutate_change_turn(Builder *builder);

/* mutate_hooks.c */
bool mutate_add_hook(Builder *builder);
bool mutate_change_hook(Builder *builder);
bool mutate_move_into_hook(Builder *builder);

/* Puts the cursor before a random statement, and returns that statement. */
static inline Node *seek_statement(Builder *builder) {
    builder_seek(builder, random_below(&builder->random, builder->length));
    return *builder->cursor;
}

#endif
