/* Shrinks a program on its ops, towards the shortest readable script. */
#ifndef OBJFUZZ_REDUCE_H
#define OBJFUZZ_REDUCE_H

#include "fuzzers/program/buffer.h"

#include <stdbool.h>

/* Replaces the encoded program by the smallest one found for which the predicate holds. If it holds for no
 * candidate, the bytes stay as they are. The predicate is never asked twice about the same bytes. */
void program_reduce(Buffer *encoded, bool (*still_fails)(const uint8_t *data, size_t size, void *context),
                    void *context);

#endif
