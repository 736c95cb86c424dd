/* Generation and mutation of encoded programs, for every engine. Unless it works in batches, a result depends
 * only on the options, the inputs and the seed. Each call returns the size written, which is 0 only if not
 * even an empty program fits.
 */
#ifndef OBJFUZZ_MUTATE_H
#define OBJFUZZ_MUTATE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct Builder;
struct Program;

/* A way to make programs. Each function gets a builder that is started on the program: empty, or the parent.
 */
typedef struct Breeder {
    void (*generate)(struct Builder *builder, const void *context);
    void (*mutate)(struct Builder *builder, const struct Program *donor /* or NULL */, const void *context);
    const void *context;
} Breeder;

typedef struct MutatorOptions {
    uint64_t focus; /* a bit for each Family, then one for each type; 0 for all */
    bool faults;    /* also set failing_allocation and collect_always */
    /* Make programs many at a time, which costs half as much since the caches stay warm. A result is then
     * bred from some recent input, and depends on all the calls so far. */
    bool in_batches;
    const Breeder *breeder; /* NULL for the usual programs */
} MutatorOptions;

/* The focus that a list such as "number,dict" asks for. The list may be NULL. */
uint64_t focus_named(const char *list);

typedef struct Mutator Mutator;

Mutator *mutator_new(MutatorOptions options);
void mutator_free(Mutator *mutator);

size_t mutator_generate(Mutator *mutator, uint8_t *out, size_t max_size, uint64_t seed);
/* In place. An input with no valid header or no statements gives a fresh program. */
size_t mutator_mutate(Mutator *mutator, uint8_t *data, size_t size, size_t max_size, uint64_t seed);
/* Mutates `a` likewise, after splicing in a part of `b`. */
size_t mutator_cross(Mutator *mutator, const uint8_t *a, size_t a_size, const uint8_t *b, size_t b_size,
                     uint8_t *out, size_t max_size, uint64_t seed);

#endif
