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

/* Threads work on the same objects. */
void compose_contest(Builder *builder, const Style *style);
/* Several threads take references to one object, and then compete to drop them. */
void compose_hand_over(Builder *builder, const Style *style);
/* The statements run on some thread, which may then exit, while the others wait. */
void compose_elsewhere(Builder *builder, Node *statements);

Node *compose_interruption(Builder *builder, const Style *style);
/* How many switch points pass before a pre-emption. */
int64_t compose_delay(Builder *builder);

#endif
