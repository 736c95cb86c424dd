/* The two sides, each run in a fresh process that is forked from one which never runs a program. */
#ifndef OBJFUZZ_ISOLATE_H
#define OBJFUZZ_ISOLATE_H

#include "fuzzers/compare/crosscheck.h"

/* The oracle's heap is shuffled by the options' setting. */
Executor execute_on_isolated_runtime, execute_on_isolated_oracle;
StabilityProbe isolated_stable_trace_size;

/* In a hurry, a crash ends its process before a report is made, and a hang is called sooner. */
void isolate_in_a_hurry(bool hurry);
/* After the first, the second gives the runtime's edge counters as the last run left them, even by crashing.
 */
void isolate_keep_edges(void);
const uint8_t *isolated_edge_counters(void);
/* What the last process that died wrote to standard error. */
const char *isolated_log(void);

#endif
