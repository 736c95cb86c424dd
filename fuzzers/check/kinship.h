/* Guesses which failing programs have one cause, from the rare edges of the runtime that they share. */
#ifndef OBJFUZZ_KINSHIP_H
#define OBJFUZZ_KINSHIP_H

#include "fuzzers/program/buffer.h"

#include <stdbool.h>

/* For each reduced program, `firsts` gets the index of the first in its group, which may be its own. The
 * programs' faults act unless they are `compared`. */
void group_by_kinship(const Buffer *encoded, size_t count, bool compared, size_t *firsts);

#endif
