/* The two sides, each run in a fresh process that is forked from one which never runs a program. */
#ifndef OBJFUZZ_ISOLATE_H
#define OBJFUZZ_ISOLATE_H

#include "fuzzers/compare/crosscheck.h"

/* The oracle's heap is shuffled by the options' setting. */
Sides isolated_sides(bool with_oracle);

/* In a hurry, a crash ends its process before a report is made, and a hang is called sooner. A process that
 * has not failed also runs the next program, since a fork costs ten times what a run does. */
void isolate_in_a_hurry(bool hurry);
/* The next runs get fresh processes. Returns whether one of those since the last call had none. */
bool isolate_afresh(void);
/* From the first call on, the result holds the runtime's edge counters as its last run left them, even by
 * crashing. */
const uint8_t *isolate_keep_edges(void);
/* What the last process that died wrote to standard error. */
const char *isolated_log(void);

#endif
