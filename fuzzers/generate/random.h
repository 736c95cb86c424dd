/* The only source of chance: wyrand, whose whole state is its seed. */
#ifndef OBJFUZZ_RANDOM_H
#define OBJFUZZ_RANDOM_H

#include <assert.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct Random {
    uint64_t state;
} Random;

static inline uint64_t random_bits(Random *random) {
    random->state += 0xa0761d6478bd642f;
    unsigned __int128 product = (unsigned __int128)random->state * (random->state ^ 0xe7037ed1a0b428db);
    return (uint64_t)(product >> 64) ^ (uint64_t)product;
}

static inline unsigned random_below(Random *random, unsigned limit) {
    return (unsigned)(((random_bits(random) >> 32) * limit) >> 32);
}

static inline unsigned random_between(Random *random, unsigned low, unsigned high) {
    return low + random_below(random, high - low + 1);
}

static inline bool random_percent(Random *random, unsigned percent) {
    return random_below(random, 100) < percent;
}

/* The position of one of the set bits. */
static inline unsigned random_member(Random *random, uint64_t set) {
    assert(set);
    for (unsigned skip = random_below(random, (unsigned)__builtin_popcountll(set)); skip; skip--)
        set &= set - 1;
    return (unsigned)__builtin_ctzll(set);
}

#endif
