/* The slow paths of biased reference counting. docs/free-threading.md has the table of transitions.
 *
 * A thread that has given up its reference must not touch the object again, since another may have freed it.
 * So each transition ends with the one atomic step that publishes it. */
#include "core/memory.h"

#ifdef OBJ_FREE_THREADED

#include <stdatomic.h>
#include <stdlib.h>

enum {
    STATE_BITS = OBJ_SHARED_ONE - 1
};

static int64_t read_shared(const Obj *object) {
    return __atomic_load_n(&object->shared, __ATOMIC_ACQUIRE);
}

/* On failure `*seen` is brought up to date. */
static bool swap_shared(Obj *object, int64_t *seen, int64_t wanted) {
    return __atomic_compare_exchange_n(&object->shared, seen, wanted, false, __ATOMIC_ACQ_REL,
                                       __ATOMIC_ACQUIRE);
}

static inline __attribute__((always_inline)) bool change_shared(Obj *object, int64_t *seen, int64_t wanted) {
    obj_switch_point(OBJ_AT_SHARED_COUNT, object);
    return swap_shared(object, seen, wanted);
}

static void set_owner(Obj *object, uint32_t owner, uint32_t local) {
    __atomic_store_n(&object->local, local, __ATOMIC_RELAXED);
    __atomic_store_n(&object->owner, owner, __ATOMIC_RELAXED);
}

/* ---- Merging ---- */

int64_t obj_merge_count(Obj *object, int extra) {
    int64_t added = (int64_t)obj_counts(object).local + extra, seen = read_shared(object), count;
    obj_add_to_total(extra);
    set_owner(object, 0, 0);
    do
        count = (seen >> OBJ_SHARED_SHIFT) + added;
    while (!change_shared(object, &seen, count * OBJ_SHARED_ONE + OBJ_COUNT_MERGED));
    return count;
}

/* With a word of zero, no other thread has a reference or a way to get one. */
void obj_merge_at_local_zero(Obj *object) {
    if (OBJ_LIKELY(read_shared(object) == 0) || obj_merge_count(object, 0) == 0)
        obj_dealloc(object);
}

static void merge_and_release(ObjRef object) {
    if (!obj_is_immortal(object) && obj_merge_count(object, -1) == 0)
        obj_dealloc(object);
}

/* ---- Queues ---- */

ObjQueue obj_delayed;

/* A release cannot fail, so there is no way to go on without memory. */
static void push(ObjQueue *queue, ObjRef object) {
    if (queue->count == queue->capacity) {
        queue->capacity = 2 * queue->capacity + 16;
        if (!(queue->objects = realloc(queue->objects, queue->capacity * sizeof(ObjRef))))
            abort();
    }
    queue->objects[queue->count++] = object;
    queue->has_news = true;
}

static ObjRef pop(ObjQueue *queue) {
    return queue->count > 0 ? queue->objects[--queue->count] : NULL;
}

void obj_queue_free(ObjQueue *queue) {
    free(queue->objects);
    queue->objects = NULL;
    queue->capacity = 0;
}

/* False if there is no such thread any more. */
static bool queue_for(uint32_t owner, Obj *object) {
    OBJ_GUARDED(&obj_threads_mutex);
    ObjThread *thread = obj_thread_with_id(owner);
    if (thread)
        push(&thread->queue, object);
    return thread != NULL;
}

static OBJ_SLOW_PATH void hand_to_owner(ObjRef object) {
    obj_switch_point(OBJ_AT_FIELD, object);
    uint32_t owner = obj_counts(object).owner;
    if (owner == 0) /* it has merged the count meanwhile */
        obj_decref_shared(object);
    else if (!queue_for(owner, object))
        merge_and_release(object);
}

static ObjRef pop_guarded(ObjQueue *queue) {
    OBJ_GUARDED(&obj_threads_mutex);
    return pop(queue);
}

/* The finalizers of a merge come to safepoints too, where they go on with it only if there is more. */
void obj_merge_queue(void) {
    if (OBJ_LIKELY(!obj_thread.queue.has_news))
        return;
    obj_thread.queue.has_news = false;
    for (ObjRef object; (object = pop_guarded(&obj_thread.queue));)
        merge_and_release(object);
}

/* Returns how many are waiting. */
static size_t delay(ObjRef object) {
    OBJ_GUARDED(&obj_threads_mutex);
    push(&obj_delayed, object);
    return obj_delayed.count;
}

void obj_release_later(ObjRef object) {
    enum {
        MOST_DELAYED = 254
    };
    if (object && !obj_is_immortal(object) && delay(object) >= MOST_DELAYED)
        obj_release_delayed();
}

void obj_release_delayed(void) {
    for (ObjRef object; (object = pop_guarded(&obj_delayed));)
        obj_decref(object);
}

static void merge_for_collection(ObjQueue *queue, ObjQueue *dying) {
    for (ObjRef object; (object = pop(queue));) {
        bool is_last = obj_refcount(object) == 1;
        obj_merge_count(object, is_last ? 0 : -1);
        if (is_last && obj_gc_is_tracked(object))
            object->marks |= OBJ_MARK_HELD;
        else if (is_last)
            push(dying, object);
    }
}

void obj_merge_all_queues(void) {
    ObjQueue dying = {0};
    OBJ_FOR_EACH_THREAD (thread)
        merge_for_collection(&thread->queue, &dying);
    merge_for_collection(&obj_delayed, &dying);
    for (ObjRef object; (object = pop(&dying));)
        push(&obj_thread.queue, object);
    obj_queue_free(&dying);
}

static void forget_in(ObjQueue *queue, const Obj *object) {
    size_t kept = 0;
    for (size_t i = 0; i < queue->count; i++)
        if (queue->objects[i] != object)
            queue->objects[kept++] = queue->objects[i];
    queue->count = kept;
}

/* ---- Threads other than the owner ---- */

/* Returns whether that was the last reference, and then leaves the deallocation to the caller. */
static inline __attribute__((always_inline)) bool release_shared(ObjRef object) {
    int64_t seen = read_shared(object), wanted;
    bool is_owners_reference;
    do {
        is_owners_reference = seen == OBJ_COUNT_INIT || seen == OBJ_COUNT_MAYBE_WEAKREF;
        wanted = is_owners_reference ? OBJ_COUNT_QUEUED : seen - OBJ_SHARED_ONE;
#ifdef OBJ_DEBUG
        if (seen == OBJ_COUNT_MERGED)
            obj_negative_refcount(object);
#endif
    } while (!change_shared(object, &seen, wanted));
    if (is_owners_reference) {
        hand_to_owner(object);
        return false;
    }
    obj_add_to_total(-1);
    return wanted == OBJ_COUNT_MERGED;
}

void obj_decref_shared(ObjRef object) {
    if (release_shared(object))
        obj_dealloc(object);
}

void obj_queue_as_if_retaken(Obj *object) {
    int64_t seen = read_shared(object);
    bool would_queue = !obj_is_immortal(object) && !obj_is_mine(object) &&
                       (seen == OBJ_COUNT_INIT || seen == OBJ_COUNT_MAYBE_WEAKREF);
    if (!would_queue || !queue_for(obj_counts(object).owner, object))
        return;
    __atomic_store_n(&object->shared, OBJ_COUNT_QUEUED + OBJ_SHARED_ONE, __ATOMIC_RELAXED);
    obj_add_to_total(1);
}

/* ---- Taking a reference without having one ---- */

void obj_allow_try_retain(Obj *object) {
    if (obj_is_immortal(object))
        return;
    int64_t seen = read_shared(object);
    while ((seen & STATE_BITS) == OBJ_COUNT_INIT &&
           !swap_shared(object, &seen, seen | OBJ_COUNT_MAYBE_WEAKREF))
        continue;
}

static inline __attribute__((always_inline)) ObjRef try_retain(Obj *object, bool may_switch) {
    if (obj_is_immortal(object))
        return object;
    if (obj_is_mine(object)) {
        if (obj_counts(object).local == 0) {
            obj_note_defect("weakref_revives_finalized_target");
            return NULL;
        }
        __atomic_store_n(&object->local, obj_counts(object).local + 1, __ATOMIC_RELAXED);
    } else {
        int64_t seen = read_shared(object);
        do {
            if (seen == OBJ_COUNT_INIT || seen == OBJ_COUNT_MERGED)
                return NULL;
        } while (!(may_switch ? change_shared : swap_shared)(object, &seen, seen + OBJ_SHARED_ONE));
    }
    obj_add_to_total(1);
    return object;
}

ObjRef obj_try_retain(Obj *object) {
    return try_retain(object, true);
}

ObjRef obj_try_retain_unseen(Obj *object) {
    return try_retain(object, false);
}

/* ---- Finalizers ---- */

/* The thread that finalizes becomes the owner. */
void obj_revive(Obj *object) {
    obj_add_to_total(1);
    set_owner(object, obj_current_thread_id, 1);
    obj_switch_point(OBJ_AT_SHARED_COUNT, object);
    __atomic_store_n(&object->shared, OBJ_COUNT_INIT, __ATOMIC_RELAXED);
}

bool obj_end_revival(Obj *object) {
    if (!obj_is_mine(object)) {       /* a collection has taken it away */
        obj_allow_try_retain(object); /* which the revival forgot, and a merge would imply */
        return !release_shared(object);
    }
    if (!obj_is_unique(object) || read_shared(object) != OBJ_COUNT_INIT)
        return obj_merge_count(object, -1) != 0;
    obj_add_to_total(-1);
    set_owner(object, obj_current_thread_id, 0);
    return false;
}

/* ---- Counts that do not follow the references ---- */

void obj_set_count(Obj *object, uint32_t count) {
    bool is_immortal = count >= OBJ_IMMORTAL_MINIMUM;
    OBJ_FOR_EACH_THREAD (thread)
        forget_in(&thread->queue, object);
    forget_in(&obj_delayed, object);
    object->marks &= ~(uint32_t)OBJ_MARK_HELD;
    set_owner(object, 0, is_immortal ? OBJ_LOCAL_IMMORTAL : 0);
    object->shared = (is_immortal ? 0 : (int64_t)count * OBJ_SHARED_ONE) + OBJ_COUNT_MERGED;
}

bool obj_is_deferred(const Obj *object) {
    return object->marks & OBJ_MARK_HELD;
}

void obj_defer_death(Obj *object) {
    if (obj_gc_is_tracked(object) && !obj_is_immortal(object) &&
        !(atomic_fetch_or(&object->marks, OBJ_MARK_HELD) & OBJ_MARK_HELD))
        obj_incref(object);
}

#endif
