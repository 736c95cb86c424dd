/* Hooks around CPython's allocators. They count blocks, bound what one program may take, fail an allocation
 * on demand, and give each large block pages of its own, so that a stale pointer faults with no sanitizer. */
#ifndef OBJFUZZ_ALLOCATOR_H
#define OBJFUZZ_ALLOCATOR_H

#include <stdbool.h>
#include <stdint.h>

typedef struct Allocator {
    int64_t live_blocks;
    uint32_t resizes;
    uint32_t allocations_left; /* of this run */
    bool has_refused;          /* for a bound, so what follows is no finding */
    uint32_t until_failure;    /* counts down over the allocations that `may_fail`; 0 for none */
    bool (*may_fail)(void);
} Allocator;

extern Allocator allocator;

void allocator_install(bool guards_large_blocks);
/* False once large blocks that leaked or were cached have taken up much of the room for them. */
bool can_guard_more(void);
bool is_guarded(const void *address);
/* Whether the function that starts there is one of the hooks. */
bool is_allocator_hook(uintptr_t function);
/* Outside a run, nothing is refused. */
void allocator_begin_run(void);
void allocator_end_run(void);
/* The second returns whether a block that is older than the first call has been freed or resized. */
void allocator_begin_hook(void);
bool allocator_end_hook(void);

#endif
