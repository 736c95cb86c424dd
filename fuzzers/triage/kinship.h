/* Guesses which failing programs have one cause, from the rare edges of the runtime that they share. */
#ifndef OBJFUZZ_KINSHIP_H
#define OBJFUZZ_KINSHIP_H

#include "fuzzers/program/buffer.h"

#include <stdbool.h>

/* `encoded` has `count` reduced programs that fail, and then `sound_count` that do not. For each of the
 * former, `firsts` gets the index of the first in its group, which may be its own. Injected faults act unless
 * the programs are `compared`. */
void group_by_kinship(const Buffer *encoded, size_t count, size_t sound_count, bool compared, size_t *firsts);

#endif
