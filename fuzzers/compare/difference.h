/* Chooses the difference between two traces that is worth reporting. */
#ifndef OBJFUZZ_DIFFERENCE_H
#define OBJFUZZ_DIFFERENCE_H

#include "fuzzers/execute/execute.h"

#define NO_DIFFERENCE SIZE_MAX

typedef struct Difference {
    size_t at;                        /* its place in the runtime's trace, or NO_DIFFERENCE */
    size_t runtime_line, oracle_line; /* where each side's line starts; past the end if it has none */
    size_t compared;                  /* where comparison stopped, or NO_DIFFERENCE if it never did */
    char cause[128];                  /* if it can be named without the op that shows it, else empty */
} Difference;

/* The start of the first line that differs, or NO_DIFFERENCE. */
size_t first_differing_line(const Buffer *left, const Buffer *right);

Difference first_difference(const Run *ours, const Run *theirs);
/* Goes on past differences after which both sides still do the same, and gives the weightiest. */
Difference weightiest_difference(const Program *program, const Resolution *resolution, const Run *ours,
                                 const Run *theirs);

#endif
