/* The coverage that the processes of one worker have reached, in a file that outlasts their crashes.
 *
 * With it, a successor can start from a small sample of the corpus and still keep only what is new. */
#ifndef OBJFUZZ_INHERITED_H
#define OBJFUZZ_INHERITED_H

#include "fuzzers/execute/counters.h"
#include "fuzzers/program/memory.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* Flags for this many counters, in the file that OBJFUZZ_REACHED names; without one, in fresh memory. */
static inline uint8_t *inherit_coverage(size_t count) {
    const char *path = getenv("OBJFUZZ_REACHED");
    int file = path ? open(path, O_RDWR | O_CREAT, 0666) : -1;
    void *flags = MAP_FAILED;
    if (file >= 0 && posix_fallocate(file, 0, (off_t)count) == 0)
        flags = mmap(NULL, count, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (file >= 0)
        close(file);
    return flags == MAP_FAILED ? must_have(calloc(count, 1)) : flags;
}

/* An entry that is being loaded keeps its counters, or the engine would never breed from it. */
static inline void keep_uninherited(uint8_t *counters, uint8_t *inherited, size_t count, bool loading) {
    if (loading)
        for (size_t i = 0; i < count; i++)
            inherited[i] |= counters[i];
    else
        keep_unseen(counters, inherited, count);
}

#endif
