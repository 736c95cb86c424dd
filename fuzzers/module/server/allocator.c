#include <Python.h>

#include "fuzzers/module/server/allocator.h"

#include "fuzzers/program/memory.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    ALLOCATIONS_A_RUN = 150000,
    SMALLEST_GUARDED = 16 << 10,
    LARGEST_BLOCK = 2 << 20,
    GRANULE = 64 << 10, /* no page is larger */
    SLOT_SIZE = LARGEST_BLOCK + GRANULE,
    SLOT_COUNT = 24,
    FRESH_BYTE = 0xCD, /* as the debug allocator has it */
    ALIGNMENT = 16,
    YOUNG_BLOCKS = 256
};

Allocator allocator;

static bool is_in_run;
static PyMemAllocatorEx originals[2];

/* A block ends where its slot's forbidden tail starts. Slots are taken in turn, so a freed one stays
 * forbidden for a while. It keeps its pages, since faulting them in again would cost more than most programs
 * do. */
static struct {
    char *start;
    uint32_t sizes[SLOT_COUNT], next;
} slots;

/* A block that is pushed out of the table passes for an old one, which costs only some needless runs. */
static struct {
    bool is_running, has_released_old;
    const void *young[YOUNG_BLOCKS];
} hook;

static const void **place_among_young(const void *block) {
    return &hook.young[(uintptr_t)block / ALIGNMENT % YOUNG_BLOCKS];
}

static void note_release(const void *block) {
    hook.has_released_old |= hook.is_running && block && *place_among_young(block) != block;
}

static size_t slot_of(const void *block) {
    return slots.start ? ((uintptr_t)block - (uintptr_t)slots.start) / SLOT_SIZE : SLOT_COUNT;
}

static size_t rounded_up(size_t size, size_t step) {
    return (size + step - 1) / step * step;
}

static char *end_of_slot(size_t slot) {
    return slots.start + slot * SLOT_SIZE + LARGEST_BLOCK;
}

/* NULL if the block is to be an ordinary one. */
static void *take_slot(size_t size, int filling) {
    if (size < SMALLEST_GUARDED || !slots.start || !is_in_run)
        return NULL;
    for (size_t tries = 0; tries < SLOT_COUNT; tries++) {
        size_t slot = slots.next++ % SLOT_COUNT, span = rounded_up(size, GRANULE);
        if (!slots.sizes[slot] && mprotect(end_of_slot(slot) - span, span, PROT_READ | PROT_WRITE) == 0) {
            slots.sizes[slot] = (uint32_t)size;
            return memset(end_of_slot(slot) - rounded_up(size, ALIGNMENT), filling, size);
        }
    }
    return NULL;
}

static void release_slot(size_t slot) {
    if (!slots.sizes[slot])
        Py_FatalError("a block was freed twice");
    mprotect(end_of_slot(slot) - LARGEST_BLOCK, LARGEST_BLOCK, PROT_NONE);
    slots.sizes[slot] = 0;
}

/* The C library shrinks a large block where it is, so no script could show a stale read of its start. */
static void keep_first_page(char *block) {
    size_t page = (size_t)getpagesize();
    mprotect(block - (uintptr_t)block % page, page, PROT_READ | PROT_WRITE);
}

static bool is_granted(size_t size) {
    if (!is_in_run)
        return true;
    if (allocator.until_failure && allocator.may_fail() && !--allocator.until_failure)
        return false;
    if (size <= LARGEST_BLOCK && allocator.allocations_left) {
        allocator.allocations_left--;
        return true;
    }
    allocator.has_refused = true;
    /* Leaves enough to raise MemoryError and clean up, but ends a loop that goes on regardless. */
    allocator.allocations_left =
        allocator.allocations_left ? allocator.allocations_left : ALLOCATIONS_A_RUN / 100;
    return false;
}

static void *counted(void *block) {
    allocator.live_blocks += block != NULL;
    if (hook.is_running)
        *place_among_young(block) = block;
    return block;
}

static void *hooked_malloc(void *context, size_t size) {
    const PyMemAllocatorEx *original = context;
    if (!is_granted(size))
        return NULL;
    void *block = take_slot(size, FRESH_BYTE);
    return counted(block ? block : original->malloc(original->ctx, size));
}

static void *hooked_calloc(void *context, size_t count, size_t size) {
    const PyMemAllocatorEx *original = context;
    if (!is_granted(count * size)) /* CPython has checked for overflow. */
        return NULL;
    void *block = take_slot(count * size, 0);
    return counted(block ? block : original->calloc(original->ctx, count, size));
}

static void hooked_free(void *context, void *block) {
    const PyMemAllocatorEx *original = context;
    allocator.live_blocks -= block != NULL;
    note_release(block);
    if (slot_of(block) < SLOT_COUNT)
        release_slot(slot_of(block));
    else
        original->free(original->ctx, block);
}

/* The size of an ordinary block is not known, so it is resized before it moves to a slot. */
static void *resize_ordinary(const PyMemAllocatorEx *original, void *block, size_t size) {
    note_release(block);
    void *resized = original->realloc(original->ctx, block, size),
         *guarded = resized ? take_slot(size, FRESH_BYTE) : NULL;
    if (guarded) {
        memcpy(guarded, resized, size);
        original->free(original->ctx, resized);
    }
    allocator.live_blocks -= resized != NULL;
    return counted(guarded ? guarded : resized);
}

static void *hooked_realloc(void *context, void *block, size_t size) {
    size_t slot = slot_of(block);
    allocator.resizes += block != NULL;
    if (block && slot >= SLOT_COUNT)
        return is_granted(size) ? resize_ordinary(context, block, size) : NULL;
    void *moved = hooked_malloc(context, size);
    if (moved && block) {
        memcpy(moved, block, size < slots.sizes[slot] ? size : slots.sizes[slot]);
        hooked_free(context, block);
        if (size < SMALLEST_GUARDED)
            keep_first_page(block);
    }
    return moved;
}

void allocator_install(bool guards_large_blocks) {
    static const PyMemAllocatorDomain domains[] = {PYMEM_DOMAIN_MEM, PYMEM_DOMAIN_OBJ};
    if (guards_large_blocks) {
        void *start = mmap(NULL, (size_t)SLOT_SIZE * SLOT_COUNT, PROT_NONE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        slots.start = must_have(start == MAP_FAILED ? NULL : start);
    }
    for (size_t i = 0; i < 2; i++) {
        PyMem_GetAllocator(domains[i], &originals[i]);
        PyMem_SetAllocator(domains[i], &(PyMemAllocatorEx){&originals[i], hooked_malloc, hooked_calloc,
                                                           hooked_realloc, hooked_free});
    }
}

bool can_guard_more(void) {
    unsigned taken = 0;
    for (size_t slot = 0; slot < SLOT_COUNT; slot++)
        taken += slots.sizes[slot] != 0;
    return taken < SLOT_COUNT / 2;
}

bool is_guarded(const void *address) {
    return slot_of(address) < SLOT_COUNT;
}

bool is_allocator_hook(uintptr_t function) {
    return function == (uintptr_t)hooked_malloc || function == (uintptr_t)hooked_calloc ||
           function == (uintptr_t)hooked_realloc || function == (uintptr_t)hooked_free;
}

void allocator_begin_run(void) {
    allocator.allocations_left = ALLOCATIONS_A_RUN;
    allocator.has_refused = false;
    errno = 0; /* A crash then tells by it whether `malloc` has failed in this run. */
    is_in_run = true;
}

void allocator_end_run(void) {
    allocator.until_failure = 0;
    is_in_run = false;
}

void allocator_begin_hook(void) {
    memset(&hook, 0, sizeof hook);
    hook.is_running = true;
}

bool allocator_end_hook(void) {
    hook.is_running = false;
    return hook.has_released_old;
}
