/* The tooling's own memory. Running out of it is no finding, so it ends the process. */
#ifndef OBJFUZZ_MEMORY_H
#define OBJFUZZ_MEMORY_H

#include <stdio.h>
#include <stdlib.h>

static inline void *must_have(void *memory) {
    if (!memory) {
        fputs("objfuzz: out of memory\n", stderr);
        _Exit(2);
    }
    return memory;
}

#endif
