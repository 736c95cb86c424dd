/* The edges of the runtime that a program reaches, from which the harness tells causes apart. */
#ifndef OBJFUZZ_FOOTPRINT_H
#define OBJFUZZ_FOOTPRINT_H

#include "fuzzers/program/buffer.h"

#include <jansson.h>
#include <stdbool.h>

/* An array of [EDGE, SHARE]. With `varied`, the share is that of the programs one step of reduction away
 * which reach the edge too; else it is 0. The array is empty if the program hangs. */
json_t *footprint_json(const Buffer *encoded, bool with_faults, bool varied);

#endif
