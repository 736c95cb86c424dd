/* Blocks are cut in order from one half of the region. They have the red zones, the fill and the shadow that
 * ASan gives its own, so it finds the same faults. But it cannot say where a block was allocated or freed.
 *
 * The halves take turns, and a turn ends only when no block is live. So a pointer that is kept from one
 * program to the next still points at freed memory. */
#include "core/region.h"

#ifdef OBJ_HAS_REGION

#include <sys/mman.h>

/* For code that touches the shadow and the red zones, which ASan's own memset would refuse too. */
#define UNCHECKED __attribute__((no_sanitize("address", "undefined", "coverage"), no_builtin("memset")))

enum {
    REGION_SIZE = 2 << 20,
    HALF = REGION_SIZE / 2,
    QUARANTINE = 128 << 10, /* the least that a turn hands out */
    LARGEST_BLOCK = 3968,   /* ASan's red zones grow further from here */
    LARGEST_RED_ZONE = 128,
    ALIGNMENT = 16,
    /* The rest are ASan's. A byte of shadow stands for a granule, and says how much of that may be used. */
    GRANULE = 8,
    SHADOW_OF_RED_ZONE = 0xfa,
    SHADOW_OF_FREED = 0xfd,
    NEW_BYTE = 0xbe
};

static struct {
    uint8_t *start, *shadow;
    size_t size, live_blocks;
    size_t used, end;   /* offsets, both in the half whose turn it is */
    size_t used_before; /* bytes of the other half */
} region;

/* It may write up to a line of the cache past the end, and so needs no loop for most blocks. */
UNCHECKED static inline void fill_lines(uint8_t *start, uint8_t byte, size_t count) {
    typedef uint8_t Line __attribute__((vector_size(64), aligned(1)));
    for (size_t i = 0; i < count; i += sizeof(Line))
        *(Line *)(start + i) = (Line){0} + byte;
}

UNCHECKED static void begin_turn(size_t offset, size_t dirty_size) {
    fill_lines(region.start + offset, NEW_BYTE, dirty_size);
    fill_lines(region.shadow + offset / GRANULE, SHADOW_OF_RED_ZONE, dirty_size / GRANULE);
    region.used = offset;
    region.end = offset + HALF;
}

UNCHECKED static void switch_halves(void) {
    size_t dirty_size = region.used_before;
    region.used_before = region.used % HALF;
    begin_turn(region.end % REGION_SIZE, dirty_size);
}

void obj_use_region(void) {
    if (region.start)
        return;
    uint8_t *start = mmap(NULL, REGION_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        return;
    size_t scale, offset;
    __asan_get_shadow_mapping(&scale, &offset);
    assert(1 << scale == GRANULE);
    region.start = start;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): ASan gives the mapping in integers. */
    region.shadow = (uint8_t *)((uintptr_t)start / GRANULE + offset);
    region.size = REGION_SIZE;
    begin_turn(0, REGION_SIZE);
}

UNCHECKED static inline size_t red_zone_for(size_t size) {
    return (size_t)ALIGNMENT << ((size > 48) + (size > 96) + (size > 448));
}

UNCHECKED static inline size_t offset_of(const void *block) {
    return (uintptr_t)block - (uintptr_t)region.start;
}

/* It is kept at the end of the red zone before the block. */
UNCHECKED static inline size_t *size_of(void *block) {
    return (size_t *)block - 1;
}

UNCHECKED static inline void mark(size_t offset, uint8_t shadow, size_t granules) {
    for (uint8_t *at = region.shadow + offset / GRANULE, *end = at + granules; at < end; at++)
        *at = shadow;
}

/* Each block has a red zone of its size on both sides, which it may share with its neighbours. */
UNCHECKED void *obj_region_malloc(size_t size) {
    static size_t last_red_zone;
    assert(size > 0);
    size_t red_zone = red_zone_for(size);
    size_t offset = region.used + (red_zone > last_red_zone ? red_zone : last_red_zone);
    if (size > LARGEST_BLOCK || offset + size + LARGEST_RED_ZONE > region.end)
        return malloc(size);
    last_red_zone = red_zone;
    region.used = (offset + size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    region.live_blocks++;
    mark(offset, 0, size / GRANULE);
    region.shadow[(offset + size) / GRANULE] = size % GRANULE ? size % GRANULE : SHADOW_OF_RED_ZONE;
    *size_of(region.start + offset) = size;
    return region.start + offset;
}

/* ASan's own free reports whatever is not a live block. */
UNCHECKED static inline bool is_live_block(const void *block) {
    size_t offset = offset_of(block);
    if (offset < ALIGNMENT || offset >= region.size || offset % ALIGNMENT)
        return false;
    const uint8_t *shadow = region.shadow + offset / GRANULE;
    return shadow[-1] == SHADOW_OF_RED_ZONE && *shadow != SHADOW_OF_RED_ZONE && *shadow != SHADOW_OF_FREED;
}

UNCHECKED void obj_region_free(void *block) {
    if (!is_live_block(block)) {
        free(block);
        return;
    }
    mark(offset_of(block), SHADOW_OF_FREED, (*size_of(block) + GRANULE - 1) / GRANULE);
    if (--region.live_blocks == 0 && region.used % HALF >= QUARANTINE)
        switch_halves();
}

UNCHECKED void *obj_region_realloc(void *block, size_t size) {
    if (!is_live_block(block))
        return realloc(block, size);
    void *moved = obj_region_malloc(size);
    if (!moved)
        return NULL;
    ASAN_UNPOISON_MEMORY_REGION(block, *size_of(block)); /* whatever its owner has poisoned */
    memcpy(moved, block, size < *size_of(block) ? size : *size_of(block));
    obj_region_free(block);
    return moved;
}

#elif defined(OBJ_DEBUG)
void obj_use_region(void) {}
#endif
