/* The end of an object's life: deallocation on a bounded stack, finalizers, and immortality. */
#include "core/gc.h"
#include "core/pin.h"
#include "core/stack.h"

#ifdef OBJ_DEBUG
ObjSize obj_total_refcount;
#endif

uint32_t obj_pin_count(const Obj *object) {
    uint32_t count = 0;
    for (const ObjPin *pin = obj_thread.pins; pin; pin = pin->outer)
        count += pin->object == object;
    return count;
}

static void suspend_tracking(Obj *object) {
    if (obj_gc_is_tracked(object)) {
        obj_gc_remove(object);
        object->marks |= OBJ_MARK_WAS_TRACKED;
    }
}

static void resume_tracking(Obj *object) {
    if (object->marks & OBJ_MARK_WAS_TRACKED && !obj_gc_is_tracked(object))
        obj_gc_add(object);
    object->marks &= ~(uint32_t)OBJ_MARK_WAS_TRACKED;
}

/* ---- Deallocation ---- */

/* The first deallocation that finds the stack nearly full runs the ones nested in it from a queue, so the
 * stack stops growing, and nothing is left waiting once it returns. */
__attribute__((noinline)) static void dealloc_without_nesting(Obj *object) {
    static OBJ_THREAD_LOCAL ObjGcHead queue; /* its links are NULL unless it is being drained */
    bool is_draining = queue.next != NULL;
    if (!is_draining)
        obj_gc_list_init(&queue);
    suspend_tracking(object);
    obj_gc_list_append(&queue, obj_gc_head(object));
    if (is_draining)
        return;
    while (!obj_gc_list_is_empty(&queue)) {
        Obj *next = obj_gc_object(queue.next);
        obj_gc_list_remove(queue.next);
        obj_gc_head(next)->next = NULL;
        resume_tracking(next);
        next->type->dealloc(next);
    }
    queue.next = NULL;
}

/* Inlined, it would give each caller a frame pointer. */
__attribute__((noinline)) void obj_dealloc(Obj *object) {
    if (OBJ_UNLIKELY((uintptr_t)__builtin_frame_address(0) < obj_deferral_limit) && obj_is_gc(object))
        dealloc_without_nesting(object);
    else
        object->type->dealloc(object);
}

/* ---- Finalizers ---- */

/* As in CPython, only a collected object remembers that its finalizer has run. */
void obj_call_finalizer(Obj *object) {
    if (!object->type->finalize || obj_gc_is_finalized(object))
        return;
    object->type->finalize(object);
    if (obj_is_gc(object))
        object->marks |= OBJ_MARK_FINALIZED;
}

bool obj_finalizer_resurrects(Obj *object) {
    assert(obj_is_dying(object));
    obj_revive(object);
    obj_call_finalizer(object);
    return obj_is_immortal(object) || obj_end_revival(object);
}

/* ---- Immortality ---- */

/* A count that overflowed stopped adding to the total when it became immortal. */
static void leave_total(const Obj *object) {
    obj_add_to_total(-(ObjSize)(obj_is_immortal(object) ? OBJ_IMMORTAL_MINIMUM : obj_refcount(object)));
}

/* A built-in is immortal already, and neither of these two changes it. */
void obj_make_immortal(Obj *object) {
    OBJ_WORLD_STOPPED;
    if (!obj_is_live(object) || object->marks & OBJ_MARK_MADE_IMMORTAL)
        return;
    leave_total(object);
    suspend_tracking(object);
    object->marks |= OBJ_MARK_MADE_IMMORTAL;
    obj_set_count(object, OBJ_IMMORTAL_COUNT);
}

void obj_make_mortal(Obj *object, uint32_t refcount) {
    OBJ_WORLD_STOPPED;
    if (!(object->marks & OBJ_MARK_MADE_IMMORTAL))
        return;
    assert(refcount >= 1 && refcount < OBJ_IMMORTAL_MINIMUM);
    obj_add_to_total(refcount);
    object->marks &= ~(uint32_t)OBJ_MARK_MADE_IMMORTAL;
    obj_set_count(object, refcount);
    resume_tracking(object);
}
