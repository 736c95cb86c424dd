/* What the runtime asks of a reference count beyond objrt.h, in either build. */
#ifndef OBJ_THREADS_COUNTS_H
#define OBJ_THREADS_COUNTS_H

#include "threads/thread.h"

#ifdef OBJ_FREE_THREADED

/* Whether the last reference has gone. For an object that a table lists without holding it. */
static inline bool obj_is_dying(const Obj *object) {
    ObjCounts counts = obj_counts(object);
    return counts.shared == 0 &&
           (counts.state == OBJ_COUNT_MERGED || (counts.state == OBJ_COUNT_INIT && counts.local == 0));
}

/* Whether the caller's reference is the only one. It may err towards false. */
static inline bool obj_is_unique(const Obj *object) {
    ObjCounts counts = obj_counts(object);
    return counts.owner == obj_current_thread_id && counts.local == 1 && counts.shared == 0;
}

/* Call before such a table lists the object. */
void obj_allow_try_retain(Obj *object);
/* NULL if the object is dying. The table's lock keeps its memory from being freed. */
ObjRef obj_try_retain(Obj *object);
/* The same, with no switch point. */
ObjRef obj_try_retain_unseen(Obj *object);

/* CPython first reads a container with no lock, which fails at an object that it cannot try to retain. It
 * then starts again with the lock, and marks what it finds so that the next try succeeds. Hooks can tell. */
static inline bool obj_defeats_unlocked_read(const Obj *object) {
    ObjCounts counts = obj_counts(object);
    return !obj_is_immortal(object) && !obj_is_mine(object) && !obj_is_deferred(object) &&
           counts.shared == 0 && counts.state == OBJ_COUNT_INIT;
}

static inline void obj_note_unlocked_read(Obj *object) {
    if (obj_defeats_unlocked_read(object))
        obj_allow_try_retain(object);
}

/* For where CPython always takes the lock, and marks what it finds all the same. */
static inline void obj_note_locked_read(Obj *object) {
    if (!obj_is_mine(object))
        obj_allow_try_retain(object);
}

/* Gives a dying object one reference, and takes it away again. The second says whether others remain. */
void obj_revive(Obj *object);
bool obj_end_revival(Obj *object);

/* For a count that is not in use: the world is stopped. */
void obj_set_count(Obj *object, uint32_t count);

/* As CPython's deferred counting does, lets a tracked object die only in a collection. */
void obj_defer_death(Obj *object);

/* The references that obj_release_later has taken. */
extern ObjQueue obj_delayed;

/* Where CPython has readers with no lock, it puts a release off: until the next collection, or until very
 * many are waiting. Takes NULL. */
void obj_release_later(ObjRef object);
void obj_release_delayed(void);

/* Moves the local count to the shared one, adds `extra`, and returns the sum. Only the owner may, unless it
 * has exited or the world is stopped. */
int64_t obj_merge_count(Obj *object, int extra);

/* With the world stopped. */
static inline void obj_incref_merging(Obj *object) {
    if (!obj_is_immortal(object))
        obj_merge_count(object, 1);
}

/* With the world stopped: does what giving a reference up and taking it again would, but never frees. */
void obj_queue_as_if_retaken(Obj *object);

/* Merges and releases what other threads have queued for this one. */
void obj_merge_queue(void);
/* With the world stopped: merges what is in every queue. An object that must die is left to the
 * collector if it is tracked, and else to this thread's queue. */
void obj_merge_all_queues(void);
void obj_queue_free(ObjQueue *queue);

#else

static inline bool obj_is_dying(const Obj *object) {
    return object->refcount == 0;
}

static inline bool obj_is_unique(const Obj *object) {
    return object->refcount == 1;
}

static inline void obj_allow_try_retain(Obj *object) {}

static inline ObjRef obj_try_retain(Obj *object) {
    return obj_is_dying(object) ? NULL : obj_retain(object);
}

static inline ObjRef obj_try_retain_unseen(Obj *object) {
    return obj_try_retain(object);
}

static inline bool obj_defeats_unlocked_read(const Obj *object) {
    return false;
}

static inline void obj_note_unlocked_read(Obj *object) {}
static inline void obj_note_locked_read(Obj *object) {}

static inline void obj_revive(Obj *object) {
    obj_incref(object);
}

static inline bool obj_end_revival(Obj *object) {
    obj_add_to_total(-1);
    return --object->refcount != 0;
}

static inline void obj_set_count(Obj *object, uint32_t count) {
    object->refcount = count;
}

static inline void obj_defer_death(Obj *object) {}
static inline void obj_queue_as_if_retaken(Obj *object) {}

static inline void obj_release_later(ObjRef object) {
    obj_xdecref(object);
}

static inline void obj_incref_merging(Obj *object) {
    obj_incref(object);
}

static inline void obj_merge_queue(void) {}

#endif

static inline ObjRef obj_retain_item(Obj *object) {
    obj_note_unlocked_read(object);
    return obj_retain(object);
}

#endif
