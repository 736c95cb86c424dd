/* How the executor touches what its threads share. In a build for one thread, all of it is plain access.
 *
 * None of this may order the threads more than it must, or ThreadSanitizer would miss the runtime's races: so
 * counters are relaxed, and readers of a slot do not synchronize with each other. */
#ifdef BACKEND_AT_ONCE_PACE /* which only a backend with threads defines */
#include "fuzzers/execute/scheduler.h"

#define THREADED 1
#define PER_THREAD _Thread_local
#define SHARED_ADD(counter, amount) __atomic_add_fetch(&(counter), amount, __ATOMIC_RELAXED)
#define SHARED_GET(field) __atomic_load_n(&(field), __ATOMIC_ACQUIRE)
#define SHARED_SET(field, value) __atomic_store_n(&(field), value, __ATOMIC_RELEASE)
#else
#define THREADED 0
#define PER_THREAD
#define SHARED_ADD(counter, amount) ((counter) += (amount))
#define SHARED_GET(field) (field)
#define SHARED_SET(field, value) ((field) = (value))

static inline void scheduler_lock(const void *address, bool writing) {}
static inline void scheduler_unlock(const void *address) {}
static inline void obj_thread_safepoint(void) {}

static inline bool obj_is_deferred(const Obj *object) {
    return false;
}

static inline unsigned scheduler_starts(void) {
    return 0;
}
#endif

#define ALWAYS_INLINE inline __attribute__((always_inline))
/* For the cases of a dispatching switch, which then needs no frame and only jumps. */
#define OUT_OF_LINE __attribute__((noinline))

/* NULL if the slot is empty. */
static ALWAYS_INLINE ObjRef load_shared(ObjRef *slot) {
    scheduler_lock(slot, false);
    ObjRef value = obj_xretain(*slot);
    scheduler_unlock(slot);
    return value;
}

static ALWAYS_INLINE ObjRef swap_shared(ObjRef *slot, ObjRef value) {
    scheduler_lock(slot, true);
    ObjRef old = *slot;
    *slot = value;
    scheduler_unlock(slot);
    return old;
}

static void push_shared(Buffer *pointers, const void *pointer) {
    scheduler_lock(pointers, true);
    buffer_bytes(pointers, &pointer, sizeof pointer);
    scheduler_unlock(pointers);
}
