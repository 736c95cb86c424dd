/* MemoryError, which can be raised when nothing can be allocated. */
#include "core/memory.h"
#include "types/exceptions/exception.h"
#include "types/sequences/tuple.h"

#ifdef OBJ_FREE_THREADED

/* Threads could not share one instance while it dies. */
static ObjRef take_reserve(void) {
    ObjRef self = obj_new_unrefused(&obj_exc_MemoryError);
    *obj_as_exception(self) = (ObjException){.head = *self, .args = OBJ_EMPTY_TUPLE};
    obj_gc_track(self);
    return self;
}

static void memory_error_dealloc(Obj *self) {
    obj_exception_dealloc(self);
}

#else

/* The memory of one instance. While it is in use it is an ordinary object, counted, tracked and mortal, so
 * whatever a program attaches to it goes with its last reference. */
static struct {
#ifdef OBJ_DEBUG
    ObjLink link;
#endif
    ObjGcHead gc_head;
    ObjException exception;
} reserve;

static bool reserve_in_use;

/* If it is in use already, the two errors are one object. */
static ObjRef take_reserve(void) {
    Obj *self = &reserve.exception.head;
    if (reserve_in_use) {
        obj_gc_untrack(self); /* it may be waiting to die, among garbage or in the queue of deallocations */
        obj_incref(self);
    } else {
        reserve.exception = (ObjException){.args = OBJ_EMPTY_TUPLE};
        obj_place(&reserve, &obj_exc_MemoryError, OBJ_MARK_GC_HEAD);
        reserve_in_use = true;
    }
    obj_gc_track(self);
    return self;
}

static void memory_error_dealloc(Obj *self) {
    if (self != &reserve.exception.head) {
        obj_exception_dealloc(self);
        return;
    }
    /* The reserve is made free first: releasing the fields can run a finalizer that needs it. */
    ObjException fields = reserve.exception;
    obj_forget(self);
    reserve_in_use = false;
    obj_exception_clear(&fields.head);
}

#endif

ObjRef obj_raise_no_memory(void) {
    static OBJ_THREAD_LOCAL bool allocating;
    if (allocating)
        return NULL;
    allocating = true;
    ObjRef exception = obj_exception_create(&obj_exc_MemoryError, NULL, 0);
    allocating = false;
    obj_error_restore(exception ? exception : take_reserve()); /* as in CPython, it gets no context */
    return NULL;
}

ObjType obj_exc_MemoryError = {
    OBJ_EXCEPTION_HEAD("MemoryError", &obj_exc_Exception),
    .basic_size = sizeof(ObjException),
    .dealloc = memory_error_dealloc,
    .create = obj_exception_create,
};
