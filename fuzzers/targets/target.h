/* What a fuzz target gives the engine's glue. */
#ifndef OBJFUZZ_TARGET_H
#define OBJFUZZ_TARGET_H

#include "fuzzers/compare/crosscheck.h"

typedef struct Target {
    Sides sides;
    uint32_t check_interval;
    void (*start)(void);
} Target;

extern const Target fuzz_target;

#endif
