/* Tells which lines of a trace rest on what no program may depend on: addresses, the depth of the stack, and
 * the order within a free-threaded collection. */
#ifndef OBJFUZZ_STABILITY_H
#define OBJFUZZ_STABILITY_H

#include "fuzzers/compare/difference.h"

/* How many of the differences, from the first on, are at lines of the runtime's run that a setting changes.
 */
typedef size_t ExcuseCounter(const Program *program, const Resolution *resolution, const RunOptions *options,
                             const Run *run, const Differences *differences);
ExcuseCounter count_excused;

/* How much of the runtime's trace, in whole lines, no setting changes, nor the script's line numbers. It may
 * stop looking below `needed`. It gives NO_DIFFERENCE for all. */
size_t stable_trace_size(const Program *program, const Resolution *resolution, const RunOptions *options,
                         const Run *run, size_t needed);

#endif
