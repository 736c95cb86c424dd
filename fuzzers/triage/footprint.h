/* The edges of the runtime that a program reaches, from which the harness tells causes apart. */
#ifndef OBJFUZZ_FOOTPRINT_H
#define OBJFUZZ_FOOTPRINT_H

#include "fuzzers/program/buffer.h"

#include <jansson.h>
#include <stdbool.h>

/* Each gives an array of [EDGE, SHARE]. */

/* The program's edges, with the share of the programs one step of reduction away that reach each too. The
 * array is empty if the program hangs. */
json_t *footprint_json(const Buffer *encoded, bool with_faults);
/* The edges of many programs, with the share of them that reach each. */
json_t *edge_shares_json(const Buffer *encoded, size_t count);

#endif
