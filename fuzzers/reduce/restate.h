/* Says the same as a reduced program with a plainer op, so that one fault has one signature. */
#ifndef OBJFUZZ_RESTATE_H
#define OBJFUZZ_RESTATE_H

#include "fuzzers/program/buffer.h"

#include <stdbool.h>

/* Gives the restatement of that number, or returns false if there is none. Numbers go from 0 with no gap. */
bool program_restate(const Buffer *encoded, unsigned number, Buffer *restated);

/* Whether a failing restatement, once reduced, still needs what the first program needed. If it does not, the
 * plain op has a fault of its own. */
bool program_keeps_substance(const Buffer *restated, const Buffer *reduced);

#endif
