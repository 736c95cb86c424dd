/* The mutator's options, as the environment gives them to either engine. */
#ifndef OBJFUZZ_SETTINGS_H
#define OBJFUZZ_SETTINGS_H

#include "fuzzers/generate/mutate.h"
#include "fuzzers/generate/threads/breed.h"

#include <stdlib.h>

/* A worker that breeds its own programs (fuzzers/module) is built with WORKER_BREEDS, and has this in place
 * of a mutator. It replaces the data by a program that the engine should keep, if it has one. */
size_t worker_offer(uint8_t *data, size_t size, size_t max_size);

static inline Mutator *mutator_from_environment(bool faults) {
    const Breeder *breeder = threads_breeder(getenv("OBJFUZZ_THREADS"), getenv("OBJFUZZ_HUNT") != NULL);
    return mutator_new((MutatorOptions){.focus = focus_named(getenv("OBJFUZZ_FOCUS")),
                                        .faults = faults,
                                        .in_batches = !breeder,
                                        .breeder = breeder});
}

#endif
