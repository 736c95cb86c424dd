/* The part of objrt.h that only the free-threaded build has: its object header, biased reference counting,
 * and threads. Include objrt.h, with OBJ_FREE_THREADED defined as it was for the library. */
#ifndef OBJRT_THREADS_H
#define OBJRT_THREADS_H

/* ---- Threads ---- */

/* Gives the calling thread a new id, and attaches it. obj_runtime_init enters its caller. */
void obj_thread_enter(void);
/* Drops the thread's exceptions and merges its queue. It may enter again, as another thread. */
void obj_thread_exit(void);
/* Around anything that blocks outside the runtime. A detached thread touches no object and holds no lock, and
 * nobody waits for it. */
void obj_thread_detach(void);
void obj_thread_attach(void);
/* Lets another thread stop the world, and releases what others have queued for this one. An attached thread
 * must get here regularly; entering a function does. */
void obj_thread_safepoint(void);

extern _Thread_local uint32_t obj_current_thread_id;

/* Never 0 between entering and exiting. */
static inline uintptr_t obj_thread_id(void) {
    return obj_current_thread_id;
}

/* Three things are unspecified: the order in which a collection takes its garbage, who inherits the objects
 * of a thread that has exited, and whether an exit releases replaced dicts. Each seed but 0 makes other
 * choices. */
void obj_gc_set_order(uint64_t seed);

/* A build with OBJ_NO_SWITCH_POINTS cannot be scheduled by the host, and pays nothing for that. */
static inline __attribute__((always_inline)) void obj_switch_point(ObjSwitchPoint kind, const void *address) {
#ifndef OBJ_NO_SWITCH_POINTS
    if (obj_host.switch_point)
        obj_host.switch_point(kind, address);
#endif
}

/* ---- Object header and counts ---- */

/* The count is `local` plus the count in `shared`. */
struct Obj {
    uint32_t owner; /* the thread that may change `local`; 0 once merged, and if immortal */
    uint32_t local;
    int64_t shared; /* a signed count in units of OBJ_SHARED_ONE, plus an ObjCountState */
    _Atomic uint32_t marks;
    uint32_t lock; /* of critical sections */
    ObjType *type;
};

typedef enum ObjCountState {
    OBJ_COUNT_INIT,
    OBJ_COUNT_MAYBE_WEAKREF, /* a thread that holds no reference may try to take one */
    OBJ_COUNT_QUEUED,        /* one of the references belongs to the owner's queue */
    OBJ_COUNT_MERGED,        /* there is no owner, and `shared` has the whole count */
} ObjCountState;

enum {
    OBJ_SHARED_SHIFT = 2,
    OBJ_SHARED_ONE = 1 << OBJ_SHARED_SHIFT
};

#define OBJ_LOCAL_IMMORTAL UINT32_MAX
#define OBJ_STATIC_HEAD(type_pointer)                                                                        \
    { .local = OBJ_LOCAL_IMMORTAL, .type = (type_pointer) }

typedef struct ObjCounts {
    uint32_t owner;
    uint32_t local;
    int64_t shared;
    ObjCountState state;
} ObjCounts;

/* Exact only while no other thread is counting the object. */
static inline ObjCounts obj_counts(const Obj *object) {
    ObjCounts counts = {.owner = __atomic_load_n(&object->owner, __ATOMIC_RELAXED),
                        .local = __atomic_load_n(&object->local, __ATOMIC_RELAXED)};
    int64_t shared = __atomic_load_n(&object->shared, __ATOMIC_ACQUIRE);
    counts.shared = shared >> OBJ_SHARED_SHIFT;
    counts.state = (ObjCountState)(shared & (OBJ_SHARED_ONE - 1));
    return counts;
}

static inline bool obj_is_immortal(const Obj *object) {
    return __atomic_load_n(&object->local, __ATOMIC_RELAXED) == OBJ_LOCAL_IMMORTAL;
}

static inline uint32_t obj_refcount(const Obj *object) {
    ObjCounts counts = obj_counts(object);
    return counts.local == OBJ_LOCAL_IMMORTAL ? OBJ_IMMORTAL_COUNT : (uint32_t)(counts.local + counts.shared);
}

static inline bool obj_is_mine(const Obj *object) {
    return __atomic_load_n(&object->owner, __ATOMIC_RELAXED) == obj_current_thread_id;
}

static inline void obj_add_to_total(ObjSize references) {
#ifdef OBJ_DEBUG
    __atomic_fetch_add(&obj_total_refcount, references, __ATOMIC_RELAXED);
#endif
}

/* Whether it can die only in a collection. One of its references is then the collector's. */
bool obj_is_deferred(const Obj *object);

void obj_decref_shared(ObjRef object);
void obj_merge_at_local_zero(Obj *object);

static inline void obj_incref(Obj *object) {
    uint32_t local = __atomic_load_n(&object->local, __ATOMIC_RELAXED);
    if (__builtin_expect(local == OBJ_LOCAL_IMMORTAL, 0))
        return;
    obj_add_to_total(1);
    if (__builtin_expect(obj_is_mine(object), 1)) {
        obj_switch_point(OBJ_AT_LOCAL_COUNT, object);
        __atomic_store_n(&object->local, local + 1, __ATOMIC_RELAXED);
    } else {
        obj_switch_point(OBJ_AT_SHARED_COUNT, object);
        __atomic_fetch_add(&object->shared, OBJ_SHARED_ONE, __ATOMIC_RELAXED);
    }
}

static inline void obj_decref(ObjRef object) {
    uint32_t local = __atomic_load_n(&object->local, __ATOMIC_RELAXED);
    if (__builtin_expect(local == OBJ_LOCAL_IMMORTAL, 0))
        return;
    if (__builtin_expect(!obj_is_mine(object), 0)) {
        obj_decref_shared(object);
        return;
    }
#ifdef OBJ_DEBUG
    if (local == 0)
        obj_negative_refcount(object);
#endif
    obj_add_to_total(-1);
    obj_switch_point(OBJ_AT_LOCAL_COUNT, object);
    __atomic_store_n(&object->local, local - 1, __ATOMIC_RELAXED);
    if (__builtin_expect(local == 1, 0))
        obj_merge_at_local_zero(object);
}

#endif
