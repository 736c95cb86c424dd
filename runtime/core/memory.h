/* What the allocator shares with the collector, start-up and the heap checker. */
#ifndef OBJ_CORE_MEMORY_H
#define OBJ_CORE_MEMORY_H

#include "core/core.h"

#if defined(__SANITIZE_ADDRESS__)
#define OBJ_ASAN
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define OBJ_ASAN
#endif
#endif

enum {
    OBJ_MARK_LIVE = OBJ_MARK_FIRST_PRIVATE << 0,        /* made since start-up, so counted as live */
    OBJ_MARK_COLLECTING = OBJ_MARK_FIRST_PRIVATE << 1,  /* in the running collection, and not known to live */
    OBJ_MARK_SET_ASIDE = OBJ_MARK_FIRST_PRIVATE << 2,   /* the scan has found no way to it so far */
    OBJ_MARK_WAS_TRACKED = OBJ_MARK_FIRST_PRIVATE << 3, /* before it was deferred or made immortal */
    OBJ_MARK_MADE_IMMORTAL = OBJ_MARK_FIRST_PRIVATE << 4, /* by obj_make_immortal, not by overflow */
    OBJ_MARK_POOL_SHIFT = 16,                             /* a byte: see pool.h */
    /* The rest are the free-threaded build's. */
    OBJ_MARK_TRACKED = OBJ_MARK_FIRST_PRIVATE << 5,
    OBJ_MARK_HELD = OBJ_MARK_FIRST_PRIVATE << 6, /* one of its references is the collector's */
    OBJ_MARK_HOME_SHIFT = 24,
};

#ifdef OBJ_FREE_THREADED
typedef struct ObjHome {
    _Alignas(64) ObjMutex tracking; /* of its list of tracked objects */
    ObjMutex weak_lists;
} ObjHome;

extern ObjHome obj_homes[OBJ_HOMES];

static inline ObjHome *obj_home(const Obj *object) {
    return &obj_homes[object->marks >> OBJ_MARK_HOME_SHIFT];
}

/* Like obj_new, but the host has no say. Aborts if there really is no memory. */
ObjRef obj_new_unrefused(ObjType *type);
#endif

/* The compiler would store only the byte that changes, which stalls the next load of the whole field. */
static inline void obj_change_marks(Obj *object, uint32_t cleared, uint32_t set) {
#ifdef OBJ_FREE_THREADED
    object->marks &= ~cleared;
    object->marks |= set;
#else
    *(volatile uint32_t *)&object->marks = (object->marks & ~cleared) | set;
#endif
}

static inline bool obj_is_live(const Obj *object) {
    return (object->marks & OBJ_MARK_LIVE) != 0;
}

/* Gives an object the memory that starts at `block`, which is not the allocator's. `marks` says what comes
 * before the object there, besides the link of a debug build. */
ObjRef obj_place(void *block, ObjType *type, uint32_t marks);
/* Undoes obj_place for an object whose count is zero. Returns the block. */
void *obj_forget(Obj *object);

/* Until this call, objects are born immortal and are not counted. */
void obj_memory_end_start_up(void);

#ifdef OBJ_DEBUG
/* Every block starts with one, since obj_init can make an object of any block. */
typedef struct ObjLink {
    _Alignas(max_align_t) struct ObjLink *next;
    struct ObjLink *previous;
    Obj *object;
    size_t references_found; /* the heap checker's; zero between checks */
} ObjLink;

/* The head of the circular table of live objects. */
extern ObjLink obj_live_table;

ObjLink *obj_link(const Obj *object);
#endif

#endif
