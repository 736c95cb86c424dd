/* An object's list of weak references: joining it, leaving it, and what happens to it when the object dies.
 */
#include "types/list.h"
#include "types/weakref.h"

/* ---- Links ---- */

/* At the front if `previous` is NULL. */
static void link_after(ObjWeakref *reference, ObjWeakref *previous) {
    reference->previous = previous;
    reference->next = previous ? previous->next : obj_weakref_first(reference->target);
    if (reference->next)
        reference->next->previous = reference;
    if (previous)
        previous->next = reference;
    else
        *obj_weaklist(reference->target) = &reference->head;
}

void obj_weakref_unlink(ObjWeakref *reference) {
    if (!reference->target)
        return;
    if (reference->previous)
        reference->previous->next = reference->next;
    else
        *obj_weaklist(reference->target) = (Obj *)reference->next;
    if (reference->next)
        reference->next->previous = reference->previous;
    reference->target = NULL;
    reference->previous = reference->next = NULL;
}

/* ---- Making references ---- */

typedef struct SharedPair {
    ObjWeakref *ref, *proxy;
} SharedPair;

/* One whose deallocation has been deferred cannot be handed out again, so it gives up its place. */
static ObjWeakref *unless_dying(ObjWeakref *shared) {
    if (shared->head.refcount != 0)
        return shared;
    obj_weakref_unlink(shared);
    return NULL;
}

static SharedPair find_shared(Obj *target) {
    SharedPair shared = {0};
    ObjWeakref *first = obj_weakref_first(target), *second = first;
    if (first && obj_weakref_is_shared_ref(first)) {
        second = first->next;
        shared.ref = unless_dying(first);
    }
    if (second && obj_weakref_is_shared_proxy(second))
        shared.proxy = unless_dying(second);
    return shared;
}

ObjRef obj_weakref_of_type(ObjType *type, Obj *target, Obj *callback) {
    if (!obj_weaklist(target))
        return obj_raise(&obj_exc_TypeError, "cannot create weak reference to '%s' object",
                         target->type->name);
    if (callback == OBJ_NONE)
        callback = NULL;
    bool is_shared_ref = !callback && type == &obj_weakref_type;
    bool is_shared_proxy = !callback && !(type->flags & OBJ_TYPE_IS_WEAKREF);
    SharedPair shared = find_shared(target);
    ObjWeakref *existing = is_shared_ref ? shared.ref : is_shared_proxy ? shared.proxy : NULL;
    if (existing)
        return obj_retain(&existing->head);

    ObjWeakref *reference = (ObjWeakref *)obj_generic_alloc(type, 0);
    if (!reference)
        return NULL;
    reference->target = target;
    reference->callback = obj_xretain(callback);
    reference->hash = -1;
    link_after(reference, is_shared_ref ? NULL : shared.proxy ? shared.proxy : shared.ref);
    return &reference->head;
}

/* ---- Asking ---- */

int obj_weakref_get(Obj *reference, ObjRef *target) {
    if (!obj_is_weakref_or_proxy(reference)) {
        *target = obj_raise(&obj_exc_TypeError, "expected a weakref, got %T", reference);
        return -1;
    }
    *target = obj_xretain(obj_weakref_target(reference));
    return *target != NULL;
}

ObjSize obj_weakref_count(Obj *object) {
    ObjSize count = 0;
    for (ObjWeakref *reference = obj_weakref_first(object); reference; reference = reference->next)
        count++;
    return count;
}

ObjRef obj_weakref_list(Obj *object) {
    ObjRef list = obj_list_new();
    if (!list)
        return NULL;
    for (ObjWeakref *reference = obj_weakref_first(object); reference; reference = reference->next) {
        if (reference->head.refcount != 0 && obj_list_append(list, &reference->head) < 0) {
            obj_decref(list);
            return NULL;
        }
    }
    return list;
}

/* ---- The death of a reference ---- */

int obj_weakref_traverse(Obj *self, ObjVisitor visit, void *context) {
    OBJ_VISIT(((ObjWeakref *)self)->callback);
    return 0;
}

void obj_weakref_clear(Obj *self) {
    obj_weakref_unlink((ObjWeakref *)self);
    obj_clear(&((ObjWeakref *)self)->callback);
}

void obj_weakref_dealloc(Obj *self) {
    obj_gc_untrack(self);
    obj_weakref_clear(self);
    obj_free(self);
}

/* ---- The death of a target ---- */

void obj_weakref_notify(Obj *reference, Obj *callback, const char *preposition) {
    ObjRef result = obj_call(callback, &reference, 1);
    if (result)
        obj_decref(result);
    else
        obj_error_write_unraisable("Exception ignored %s calling weakref callback %R", preposition, callback);
}

void obj_clear_weakrefs_no_callbacks(Obj *object) {
    for (ObjWeakref *reference; (reference = obj_weakref_first(object));)
        obj_weakref_unlink(reference);
}

/* Kills every reference, and moves it and its callback to the next two slots. Returns the number filled. */
static ObjSize detach_all(Obj *object, ObjRef *slots) {
    ObjSize filled = 0;
    for (ObjWeakref *reference; (reference = obj_weakref_first(object));) {
        if (reference->head.refcount == 0) {
            obj_weakref_clear(&reference->head);
            continue;
        }
        obj_weakref_unlink(reference);
        slots[filled++] = obj_retain(&reference->head);
        slots[filled++] = reference->callback;
        reference->callback = NULL;
    }
    return filled;
}

/* All are dead before the first callback runs, and all are held until the last has. The tuple that holds them
 * is CPython's: it decides the order of their release, and a collection inside a callback sees it. */
static void kill_and_notify(Obj *object) {
    ObjRef held = obj_tuple_new(2 * obj_weakref_count(object));
    if (!held) {
        obj_clear_weakrefs_no_callbacks(object);
        obj_error_write_unraisable("Exception ignored while clearing object weakrefs");
        return;
    }
    ObjRef *slots = obj_tuple_slots(held);
    ObjSize filled = detach_all(object, slots);
    for (ObjSize i = 0; i < filled; i += 2)
        if (slots[i + 1])
            obj_weakref_notify(slots[i], slots[i + 1], "while");
    obj_decref(held);
}

void obj_clear_weakrefs(Obj *object) {
    assert(object->refcount == 0);
    ObjWeakref *first;
    while ((first = obj_weakref_first(object)) &&
           (obj_weakref_is_shared_ref(first) || obj_weakref_is_shared_proxy(first)))
        obj_weakref_unlink(first);
    if (!first)
        return;
    ObjRef pending = obj_error_take();
    kill_and_notify(object);
    obj_error_restore(pending);
}
