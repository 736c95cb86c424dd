/* The end of an object's life: deallocation on a bounded stack, finalizers, and immortality. */
#include "core/gc.h"
#include "core/stack.h"

#ifdef OBJ_DEBUG
ObjSize obj_total_refcount;
#endif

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
    static ObjGcHead queue = OBJ_GC_EMPTY_LIST(queue);
    static bool draining;

    suspend_tracking(object);
    obj_gc_list_append(&queue, obj_gc_head(object));
    if (draining)
        return;
    draining = true;
    while (!obj_gc_list_is_empty(&queue)) {
        Obj *next = obj_gc_object(queue.next);
        obj_gc_remove(next);
        resume_tracking(next);
        next->type->dealloc(next);
    }
    draining = false;
}

void obj_dealloc(Obj *object) {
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
    assert(object->refcount == 0);
    obj_incref(object);
    obj_call_finalizer(object);
    if (obj_is_immortal(object))
        return true;
#ifdef OBJ_DEBUG
    obj_total_refcount--;
#endif
    return --object->refcount != 0;
}

/* ---- Immortality ---- */

static void leave_total(const Obj *object) {
#ifdef OBJ_DEBUG
    /* A count that overflowed stopped adding to the total when it became immortal. */
    obj_total_refcount -= obj_is_immortal(object) ? OBJ_IMMORTAL_MINIMUM : object->refcount;
#endif
}

/* A built-in is immortal already, and neither of these two changes it. */
void obj_make_immortal(Obj *object) {
    if (!obj_is_live(object) || object->marks & OBJ_MARK_MADE_IMMORTAL)
        return;
    leave_total(object);
    suspend_tracking(object);
    object->marks |= OBJ_MARK_MADE_IMMORTAL;
    object->refcount = OBJ_IMMORTAL_COUNT;
}

void obj_make_mortal(Obj *object, uint32_t refcount) {
    if (!(object->marks & OBJ_MARK_MADE_IMMORTAL))
        return;
    assert(refcount >= 1 && refcount < OBJ_IMMORTAL_MINIMUM);
#ifdef OBJ_DEBUG
    obj_total_refcount += refcount;
#endif
    object->marks &= ~(uint32_t)OBJ_MARK_MADE_IMMORTAL;
    object->refcount = refcount;
    resume_tracking(object);
}
