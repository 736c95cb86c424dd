/* The runtime's edge counters, which the linker gathers into one section. */
#ifndef OBJFUZZ_COUNTERS_H
#define OBJFUZZ_COUNTERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. They are weak for builds that
 * have no such counters. */
extern uint8_t __start___sancov_cntrs[] __attribute__((weak)), __stop___sancov_cntrs[] __attribute__((weak));
/* NOLINTEND(bugprone-reserved-identifier) */

static inline uint8_t *edge_counters(void) {
    return __start___sancov_cntrs;
}

static inline size_t edge_count(void) {
    return (size_t)(__stop___sancov_cntrs - __start___sancov_cntrs);
}

/* Clears the counters that `seen` has already, and adds the rest to it. Returns whether any was left. */
static inline bool keep_unseen(uint8_t *restrict counters, uint8_t *restrict seen, size_t count) {
    uint8_t news = 0;
    for (size_t i = 0; i < count; i++) {
        uint8_t unseen = (counters[i] != 0) & ~seen[i];
        counters[i] = unseen;
        seen[i] |= unseen;
        news |= unseen;
    }
    return news;
}

#endif
