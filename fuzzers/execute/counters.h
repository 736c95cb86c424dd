/* Edge counters: ours, which the linker gathers into one section, and foreign ones, which are those of every
 * other loaded file that was compiled with -fsanitize-coverage=inline-8bit-counters. */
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

enum {
    FOREIGN_COUNTER_ROOM = 1 << 18 /* twice what a debug build of CPython has */
};

/* Looks for foreign counters in the files that are loaded now, and returns how many there are. */
size_t find_foreign_counters(void);
void clear_foreign_counters(void);
/* ORs the counters that were found into `to`. If it is too small, several share a place. */
void merge_foreign_counters(uint8_t *to, size_t size);

/* In a program that links counter_room.c, this copies the foreign counters in among `edge_counters`. */
void show_foreign_counters(void);

#endif
