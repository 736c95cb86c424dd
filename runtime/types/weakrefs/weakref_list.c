/* An object's list of weak references: joining it, leaving it, and what happens to it when the object dies.
 */
#include "types/sequences/list.h"
#include "types/weakrefs/weakref.h"

/* ---- Links ---- */

static void set_head(Obj *target, ObjWeakref *first) {
    __atomic_store_n(obj_weaklist(target), (Obj *)first, OBJ_THREADED ? __ATOMIC_RELEASE : __ATOMIC_RELAXED);
}

/* At the front if `previous` is NULL. */
static void link_after(ObjWeakref *reference, ObjWeakref *previous) {
    reference->previous = previous;
    reference->next = previous ? previous->next : obj_weakref_first(reference->target);
    if (reference->next)
        reference->next->previous = reference;
    if (previous)
        previous->next = reference;
    else
        set_head(reference->target, reference);
}

void obj_weakref_unlink(ObjWeakref *reference) {
    if (!reference->target)
        return;
    if (reference->previous)
        reference->previous->next = reference->next;
    else
        set_head(reference->target, reference->next);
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
    if (!obj_is_dying(&shared->head))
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

/* Tracked. */
static inline ObjRef allocate(ObjType *type) {
    if (type != &obj_weakref_type)
        return obj_generic_alloc(type, 0);
    ObjRef reference = obj_new_collected(type, sizeof(ObjWeakref));
    if (reference)
        obj_gc_track(reference);
    return reference;
}

ObjRef obj_weakref_of_type(ObjType *type, Obj *target, Obj *callback) {
    if (!obj_weaklist(target))
        return obj_raise(&obj_exc_TypeError, "cannot create weak reference to '%s' object",
                         target->type->name);
    if (callback == OBJ_NONE)
        callback = NULL;
    bool is_shared_ref = !callback && type == &obj_weakref_type;
    bool is_shared_proxy = !callback && !(type->flags & OBJ_TYPE_IS_WEAKREF);
    OBJ_GUARDED(obj_weak_list_mutex(target));
    SharedPair shared;
    for (;;) { /* it may begin to die at any time */
        shared = find_shared(target);
        ObjWeakref *existing = is_shared_ref ? shared.ref : is_shared_proxy ? shared.proxy : NULL;
        if (!existing)
            break;
        if (obj_try_retain(&existing->head))
            return &existing->head;
    }

    ObjWeakref *reference = (ObjWeakref *)allocate(type);
    if (!reference)
        return NULL;
    reference->target = target;
    reference->callback = obj_xretain(callback);
    reference->hash = -1;
#ifdef OBJ_FREE_THREADED
    reference->mutex = obj_weak_list_mutex(target);
#endif
    obj_allow_try_retain(target);
    obj_allow_try_retain(&reference->head);
    link_after(reference, is_shared_ref ? NULL : shared.proxy ? shared.proxy : shared.ref);
    return &reference->head;
}

/* ---- Asking ---- */

int obj_weakref_get(Obj *reference, ObjRef *target) {
    if (!obj_is_weakref_or_proxy(reference)) {
        *target = obj_raise(&obj_exc_TypeError, "expected a weakref, got %T", reference);
        return -1;
    }
    *target = obj_weakref_target(reference);
    return *target != NULL;
}

ObjSize obj_weakref_count(Obj *object) {
    OBJ_GUARDED(obj_weak_list_mutex(object));
    ObjSize count = 0;
    for (ObjWeakref *reference = obj_weakref_first(object); reference; reference = reference->next)
        count++;
    return count;
}

/* Returns how many of the slots it has filled. */
static ObjSize retain_living(Obj *object, ObjRef *slots, ObjSize room) {
    OBJ_GUARDED(obj_weak_list_mutex(object));
    ObjSize filled = 0;
    for (ObjWeakref *reference = obj_weakref_first(object); reference && filled < room;
         reference = reference->next)
        if (obj_try_retain(&reference->head))
            slots[filled++] = &reference->head;
    return filled;
}

ObjRef obj_weakref_list(Obj *object) {
    ObjRef result = obj_list_new();
    ObjList *list = (ObjList *)result;
    if (list && obj_list_resize(list, obj_weakref_count(object)) < 0)
        obj_clear(&result);
    if (result)
        list->size = retain_living(object, list->items, list->size);
    return result;
}

/* ---- The death of a reference ---- */

int obj_weakref_traverse(Obj *self, ObjVisitor visit, void *context) {
    OBJ_VISIT(((ObjWeakref *)self)->callback);
    return 0;
}

static ObjRef unlink_and_take_callback(ObjWeakref *reference) {
    obj_weakref_unlink(reference);
    ObjRef callback = reference->callback;
    reference->callback = NULL;
    return callback;
}

static ObjRef kill(ObjWeakref *reference) {
    OBJ_GUARDED(reference->mutex);
    return unlink_and_take_callback(reference);
}

void obj_weakref_clear(Obj *self) {
    obj_xdecref(kill((ObjWeakref *)self));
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
    OBJ_GUARDED(obj_weak_list_mutex(object));
    for (ObjWeakref *reference; (reference = obj_weakref_first(object));)
        obj_weakref_unlink(reference);
}

/* False if the list is empty. Gives no reference for one that is dying. */
static bool detach_first(Obj *object, ObjRef *reference, ObjRef *callback) {
    OBJ_GUARDED(obj_weak_list_mutex(object));
    ObjWeakref *first = obj_weakref_first(object);
    if (!first)
        return false;
    *reference = obj_try_retain(&first->head);
    *callback = unlink_and_take_callback(first);
    return true;
}

/* Kills every reference, and moves it and its callback to the next two slots. Returns the number filled. */
static ObjSize detach_all(Obj *object, ObjRef *slots) {
    ObjSize filled = 0;
    for (ObjRef reference, callback; detach_first(object, &reference, &callback);) {
        if (!reference) {
            obj_xdecref(callback);
            continue;
        }
        slots[filled++] = reference;
        slots[filled++] = callback;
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

/* Returns whether any others remain. */
static bool kill_shared(Obj *object) {
    OBJ_GUARDED(obj_weak_list_mutex(object));
    ObjWeakref *first;
    while ((first = obj_weakref_first(object)) &&
           (obj_weakref_is_shared_ref(first) || obj_weakref_is_shared_proxy(first)))
        obj_weakref_unlink(first);
    return first != NULL;
}

void obj_clear_weakrefs(Obj *object) {
    assert(obj_is_dying(object));
    if (!kill_shared(object))
        return;
    ObjRef pending = obj_error_take();
    kill_and_notify(object);
    obj_error_restore(pending);
}
