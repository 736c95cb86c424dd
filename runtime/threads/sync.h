/* How the runtime keeps threads apart. Everything here compiles to nothing in the default build.
 *
 * There are three tools, and a thread that takes several takes them in this order:
 *
 * - With the world stopped, no other thread is inside the runtime. That is how a class's slots, bases and
 *   names and an object's class change, so they are read with no lock.
 * - A critical section holds an object's lock. A thread that has to wait gives up all of its sections until
 *   it can have them all again, so sections cannot deadlock, and any number of them may nest.
 * - A mutex guards a table of the runtime's own. Under one, nothing runs a hook or takes either of the above.
 *
 * To begin a section or stop the world is therefore like running a hook: anything may change meanwhile. */
#ifndef OBJ_THREADS_SYNC_H
#define OBJ_THREADS_SYNC_H

#include "objrt.h"

#ifdef OBJ_FREE_THREADED

typedef struct ObjMutex {
    uint32_t word;
} ObjMutex;

#define OBJ_THREADED true
#define OBJ_THREAD_LOCAL _Thread_local
/* Declares a mutex, as a variable or a field. */
#define OBJ_MUTEX(name) ObjMutex name
#define OBJ_STATIC_MUTEX(name) static ObjMutex name

void obj_mutex_lock(ObjMutex *mutex);
void obj_mutex_unlock(ObjMutex *mutex);
/* The same with no switch point, for what depends on the history of the process and so must not show in a
 * schedule. */
void obj_mutex_lock_unseen(ObjMutex *mutex);
void obj_mutex_unlock_unseen(ObjMutex *mutex);

/* Waits while another thread has the world stopped. */
void obj_yield_to_stop(void);

/* A section that also holds a reference to its object, which may be NULL. */
typedef struct ObjHeldSection {
    ObjSection section;
    ObjRef object;
} ObjHeldSection;

void obj_held_section_begin(ObjHeldSection *held, Obj *object);
void obj_held_section_end(ObjHeldSection *held);

static inline ObjMutex *obj_guard_begin(ObjMutex *mutex) {
    if (mutex)
        obj_mutex_lock(mutex);
    return mutex;
}

static inline void obj_guard_end(ObjMutex **mutex) {
    if (*mutex)
        obj_mutex_unlock(*mutex);
}

static inline ObjMutex *obj_unseen_guard_begin(ObjMutex *mutex) {
    obj_mutex_lock_unseen(mutex);
    return mutex;
}

static inline void obj_unseen_guard_end(ObjMutex **mutex) {
    obj_mutex_unlock_unseen(*mutex);
}

static inline bool obj_stop_begin(bool is_needed) {
    if (is_needed)
        obj_world_stop();
    return is_needed;
}

static inline void obj_stop_end(const bool *is_stopped) {
    if (*is_stopped)
        obj_world_start();
}

#define OBJ_PASTE(left, right) left##right
#define OBJ_SCOPE_NAME(line) OBJ_PASTE(scope_, line)
#define OBJ_SCOPE OBJ_SCOPE_NAME(__LINE__)
#define OBJ_AT_SCOPE_END(function) __attribute__((cleanup(function), unused))

/* Each of these lasts to the end of its block. A NULL object or mutex, or a false condition, does nothing. */

/* The caller holds a reference to the object. */
#define OBJ_LOCKED(object)                                                                                   \
    ObjSection OBJ_SCOPE OBJ_AT_SCOPE_END(obj_section_end);                                                  \
    obj_section_begin(&OBJ_SCOPE, (const Obj *)(object))
/* For an object that is borrowed from a field, or that the block releases. */
#define OBJ_LOCKED_AND_HELD(object)                                                                          \
    ObjHeldSection OBJ_SCOPE OBJ_AT_SCOPE_END(obj_held_section_end);                                         \
    obj_held_section_begin(&OBJ_SCOPE, (Obj *)(object))
#define OBJ_GUARDED(mutex) ObjMutex *OBJ_SCOPE OBJ_AT_SCOPE_END(obj_guard_end) = obj_guard_begin(mutex)
#define OBJ_GUARDED_UNSEEN(mutex)                                                                            \
    ObjMutex *OBJ_SCOPE OBJ_AT_SCOPE_END(obj_unseen_guard_end) = obj_unseen_guard_begin(mutex)
#define OBJ_WORLD_STOPPED_IF(condition)                                                                      \
    const bool OBJ_SCOPE OBJ_AT_SCOPE_END(obj_stop_end) = obj_stop_begin(condition)

/* For tallies, which order nothing else. */
#define OBJ_TALLY(variable, amount) __atomic_add_fetch(&(variable), amount, __ATOMIC_RELAXED)
#define OBJ_READ_TALLY(variable) __atomic_load_n(&(variable), __ATOMIC_RELAXED)
#define OBJ_SET_TALLY(variable, value) __atomic_store_n(&(variable), value, __ATOMIC_RELAXED)

#else

#define OBJ_THREADED false
#define OBJ_THREAD_LOCAL
#define OBJ_MUTEX(name) _Static_assert(true, #name)
#define OBJ_STATIC_MUTEX(name) _Static_assert(true, #name)

static inline void obj_yield_to_stop(void) {}
static inline void obj_thread_safepoint(void) {}

#define OBJ_LOCKED(object) (void)0
#define OBJ_LOCKED_AND_HELD(object) (void)0
#define OBJ_GUARDED(mutex) (void)0
#define OBJ_GUARDED_UNSEEN(mutex) (void)0
#define OBJ_WORLD_STOPPED_IF(condition) (void)0

#define OBJ_TALLY(variable, amount) ((variable) += (amount))
#define OBJ_READ_TALLY(variable) (variable)
#define OBJ_SET_TALLY(variable, value) ((variable) = (value))

#endif

#define OBJ_WORLD_STOPPED OBJ_WORLD_STOPPED_IF(true)

#endif
