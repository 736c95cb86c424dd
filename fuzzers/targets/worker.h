/* What a worker does with an input, whichever engine drives it. docs/internals.md lists its environment. */
#ifndef OBJFUZZ_WORKER_H
#define OBJFUZZ_WORKER_H

#include "fuzzers/execute/execute.h"

#define WORKER_TIMEOUT "objfuzz: timeout\n" /* in the log of a process that has hung */

/* Starts the target. Runs will set flags among the FEATURE_COUNT features. */
void worker_start(uint8_t *features);
/* Aborts the process when one input has taken some seconds of CPU time, or gigabytes. A forked child must ask
 * again. */
void worker_watch_for_hangs(void);
bool worker_has_hung(void);
/* Aborts on a finding, but for a mismatch that has an inbox to go to. Returns whether the input may join the
 * corpus. */
bool worker_run(const uint8_t *data, size_t size);
/* Runs the last input once more, on the runtime alone and uncounted. */
void worker_run_again(void);
/* Saves the statistics and ends the process with status 0. */
_Noreturn void worker_exit(void);

#endif
