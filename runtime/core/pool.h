/* Freed blocks that wait to be used again, a few of each small size. Only a build with OBJ_POOLED has any:
 * they would hide a use after free from a sanitizer, and they have no lock. */
#ifndef OBJ_CORE_POOL_H
#define OBJ_CORE_POOL_H

#include "core/memory.h"

#ifdef OBJ_POOLED
#if defined(OBJ_DEBUG) || defined(OBJ_ASAN) || defined(OBJ_FREE_THREADED)
#error "OBJ_POOLED is for the single-threaded release build"
#endif
#define OBJ_HAS_POOLS true
#else
#define OBJ_HAS_POOLS false
#endif

enum {
    OBJ_POOL_STEP = 16,
    OBJ_LARGEST_POOLED = 1024,
    OBJ_POOL_DEPTH = 128,
    /* Pool n has blocks of n steps. These two stay empty. */
    OBJ_NO_POOL = 0,
    OBJ_POOL_OF_BLOCK = OBJ_LARGEST_POOLED / OBJ_POOL_STEP + 1, /* for obj_init: the block knows */
    OBJ_POOLS
};

typedef struct ObjPool {
    void *first; /* each block starts with the address of the next */
    size_t room;
} ObjPool;

static inline uint32_t obj_pool_for(size_t size) {
    if (!OBJ_HAS_POOLS || size > OBJ_LARGEST_POOLED)
        return OBJ_NO_POOL;
    return (uint32_t)((size + OBJ_POOL_STEP - 1) / OBJ_POOL_STEP);
}

/* NULL if it is empty. */
static inline void *obj_pool_take(ObjPool *pool) {
    void *block = OBJ_HAS_POOLS ? pool->first : NULL;
    if (OBJ_LIKELY(block)) {
        pool->first = *(void **)block;
        pool->room++;
    }
    return block;
}

/* False if it is full. */
static inline bool obj_pool_give(ObjPool *pool, void *block) {
    if (!OBJ_HAS_POOLS || OBJ_UNLIKELY(pool->room == 0))
        return false;
    *(void **)block = pool->first;
    pool->first = block;
    pool->room--;
    return true;
}

#endif
