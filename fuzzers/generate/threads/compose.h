/* Builds rounds at the builder's cursor. A round is a function for each thread, then the op that calls them:
 *
 *     def t0(): ...
 *     def t2(): ...
 *     threads.at_once(t0, None, t2) */
#ifndef OBJFUZZ_COMPOSE_H
#define OBJFUZZ_COMPOSE_H

#include "fuzzers/generate/builder.h"

/* What a mode asks of its programs. */
typedef struct Style {
    const char *schedule;
    Op contest;      /* the op of rounds in which threads compete */
    Op interruption; /* PREEMPT or PASS_TURN */
    bool loops;      /* each thread repeats its part */
} Style;

/* Each thread's statements, or NULL. */
typedef struct Parts {
    Node *of[PROGRAM_MAX_THREADS];
} Parts;

/* compose.c */

unsigned compose_any_thread(Builder *builder);
/* One of those that are bound, or NO_VARIABLE. */
int compose_any_variable(Builder *builder, Variables among);
Node *compose_assignment(Builder *builder, Node *value, int variable);
Node *compose_collection(Builder *builder);
/* Guards the statements, and lets the model see them. */
void compose_add(Builder *builder, Parts *parts, unsigned number, Node *statements);
/* The statements run on that thread while the others wait. */
void compose_elsewhere(Builder *builder, unsigned number, Node *statements, bool exits);
/* The same for the statements from the link to the cursor, or as many of the last ones as can move. */
void compose_move(Builder *builder, Node **start, unsigned number, bool exits);

/* How many switch points pass before a pre-emption. */
int64_t compose_delay(Builder *builder);
Node *compose_interruption(Builder *builder, const Style *style);
/* Emits the round in which the parts compete. Those in the set, a bit for each, are sure to be interrupted.
 */
void compose_competition(Builder *builder, const Style *style, Parts *parts, unsigned interrupted);

/* contest.c: threads work on the same objects. */
void compose_contest(Builder *builder, const Style *style);

/* hand_over.c: several threads take references to one object, and then compete to drop them. */
void compose_hand_over(Builder *builder, const Style *style);

#endif
