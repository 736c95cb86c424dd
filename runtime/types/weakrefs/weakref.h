/* Weak references and proxies. Those to one object form a doubly linked list: the shared plain ref, the
 * shared plain proxy, then the rest, newest first.
 *
 * The mutex of the target's home guards its list, and the target, links and callback of each reference. */
#ifndef OBJ_TYPES_WEAKREF_H
#define OBJ_TYPES_WEAKREF_H

#include "core/memory.h"

typedef struct ObjWeakref {
    Obj head;
    OBJ_ATOMIC(Obj *) target; /* NULL once cleared, and then in no list */
    ObjRef callback;
    OBJ_ATOMIC(ObjHash) hash; /* -1 until computed */
    struct ObjWeakref *previous;
    struct ObjWeakref *next;
#ifdef OBJ_FREE_THREADED
    ObjMutex *mutex; /* its target's, which outlives the target */
#endif
} ObjWeakref;

static inline bool obj_is_proxy(const Obj *object) {
    return object->type == &obj_proxy_type || object->type == &obj_callable_proxy_type;
}

static inline bool obj_is_weakref_or_proxy(const Obj *object) {
    return obj_has_flag(object, OBJ_TYPE_IS_WEAKREF) || obj_is_proxy(object);
}

#ifdef OBJ_FREE_THREADED
static inline ObjMutex *obj_weak_list_mutex(const Obj *target) {
    return &obj_home(target)->weak_lists;
}
#endif

/* NULL if the reference is dead, as it already is while its target is being deallocated. */
static inline ObjRef obj_weakref_target(const Obj *self) {
    const ObjWeakref *reference = (const ObjWeakref *)self;
    OBJ_GUARDED(reference->mutex);
    Obj *target = reference->target;
    return target ? obj_try_retain(target) : NULL;
}

/* A dealloc slot may read this without the mutex: nothing joins the list of a dying object. */
static inline Obj *obj_weak_list_head(Obj *const *list) {
    return OBJ_THREADED ? __atomic_load_n(list, __ATOMIC_ACQUIRE) : *list;
}

/* The head of an object's list. NULL if it is empty or the type has none. */
static inline ObjWeakref *obj_weakref_first(const Obj *object) {
    Obj **list = obj_weaklist(object);
    return list ? (ObjWeakref *)obj_weak_list_head(list) : NULL;
}

static inline bool obj_weakref_is_shared_ref(const ObjWeakref *reference) {
    return !reference->callback && reference->head.type == &obj_weakref_type;
}

static inline bool obj_weakref_is_shared_proxy(const ObjWeakref *reference) {
    return !reference->callback && obj_is_proxy(&reference->head);
}

/* `weakref.getweakrefcount` and `weakref.getweakrefs`. */
ObjSize obj_weakref_count(Obj *object);
ObjRef obj_weakref_list(Obj *object);

/* A reference of the given ref or proxy type: the shared one if there can be one. */
ObjRef obj_weakref_of_type(ObjType *type, Obj *target, Obj *callback);
/* Takes the reference out of its target's list, and leaves its callback in place. The mutex is held, or the
 * world stopped. */
void obj_weakref_unlink(ObjWeakref *reference);
/* Calls a callback with its dead reference. An exception goes to the host, as ignored "on" calling it in a
 * collection and "while" calling it otherwise, which is CPython's wording. */
void obj_weakref_notify(Obj *reference, Obj *callback, const char *preposition);

/* The slots that refs and proxies share. */
void obj_weakref_dealloc(Obj *self);
int obj_weakref_traverse(Obj *self, ObjVisitor visit, void *context);
void obj_weakref_clear(Obj *self);

#endif
