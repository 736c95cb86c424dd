/* The two sides, each run in a fresh process that is forked from one which never runs a program. */
#ifndef OBJFUZZ_ISOLATE_H
#define OBJFUZZ_ISOLATE_H

#include "fuzzers/check/crosscheck.h"

/* The oracle's heap is shuffled by the options' setting. */
Executor execute_on_isolated_runtime, execute_on_isolated_oracle;
StabilityProbe isolated_stable_trace_size;

/* In a hurry, a crash ends its process before a report is made, and a hang is called sooner. */
void isolate_in_a_hurry(bool hurry);
/* What the last process that died wrote to standard error. */
const char *isolated_log(void);

#endif
