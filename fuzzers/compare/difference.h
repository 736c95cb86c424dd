/* Finds where two traces differ. */
#ifndef OBJFUZZ_DIFFERENCE_H
#define OBJFUZZ_DIFFERENCE_H

#include "fuzzers/compare/lines.h"

#define NO_DIFFERENCE SIZE_MAX

enum {
    MOST_DIFFERENCES = 32
};

typedef struct Difference {
    uint32_t statement;               /* the index of the top-level one; the teardown comes last */
    size_t at;                        /* its place in the runtime's trace */
    size_t runtime_line, oracle_line; /* where each side's line starts, or NO_DIFFERENCE if it has none */
    char cause[128];                  /* if it can be named without the op that shows it, else empty */
} Difference;

typedef struct Differences {
    Difference items[MOST_DIFFERENCES];
    size_t count;
    bool has_diverged; /* what follows the last one was not compared */
} Differences;

/* In order. It goes on past a line whose text alone differs, since both sides still do the same there. */
void list_differences(const Run *ours, const Run *theirs, Differences *differences);
/* For another version of CPython: only the first of the most severe. */
void find_severest_difference(const Program *program, const Resolution *resolution, const Run *ours,
                              const Run *theirs, Differences *differences);

bool traces_are_equal(const Run *one, const Run *other);

#endif
