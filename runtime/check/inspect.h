/* What the heap checker asks of each type. An inspector function reports every strong reference that an
 * object holds, strs and ints included, and checks the object's own invariants. It is written apart from
 * `traverse`, so that an edge which one of them misses shows as a difference. It runs no hook and allocates
 * nothing. */
#ifndef OBJ_CHECK_INSPECT_H
#define OBJ_CHECK_INSPECT_H

#include "core/core.h"

#ifdef OBJ_DEBUG

typedef struct ObjInspector ObjInspector;

/* Reports one strong reference, which `traverse` must visit too if the referent is collected. Takes NULL. */
void obj_inspect_reference(ObjInspector *inspector, const Obj *referent);
/* Reports one strong reference that `traverse` skips on purpose, as CPython's does. Takes NULL. */
void obj_inspect_untraversed(ObjInspector *inspector, const Obj *referent);
/* Records a fault in the object under inspection. */
void obj_inspect_broken(ObjInspector *inspector, const char *invariant);

/* Does so unless the condition holds. Returns the condition. */
static inline bool obj_inspect_require(ObjInspector *inspector, bool condition, const char *invariant) {
    if (!condition)
        obj_inspect_broken(inspector, invariant);
    return condition;
}

/* True once per check for each block, so that a table with several owners is counted once. */
bool obj_inspect_first_visit(ObjInspector *inspector, const void *block);

/* Each returns false, having done nothing, unless it knows `builtin`, the object's nearest static base. They
 * report the built-in's own fields, a `dict_offset` field among them. The checker adds what a class puts on
 * top: the reference to the class, `__slots__` values and the managed dict. */
bool obj_inspect_core(Obj *object, const ObjType *builtin, ObjInspector *inspector);
bool obj_inspect_classes(Obj *object, const ObjType *builtin, ObjInspector *inspector);
bool obj_inspect_scalars(Obj *object, const ObjType *builtin, ObjInspector *inspector);
bool obj_inspect_tables(Obj *object, const ObjType *builtin, ObjInspector *inspector);
bool obj_inspect_sequences(Obj *object, const ObjType *builtin, ObjInspector *inspector);

/* For an instance of a class: the values of all its `__slots__`. */
void obj_inspect_slots(Obj *object, ObjInspector *inspector);
/* For an instance of a type with OBJ_TYPE_MANAGED_DICT: its dict or inline values. */
void obj_inspect_managed_dict(Obj *object, ObjInspector *inspector);
/* For obj_inspect_classes to call on a class: the names that its instances share. */
void obj_inspect_shared_keys(ObjType *type, ObjInspector *inspector);

/* Roots inside the runtime. */
void obj_inspect_frames(const ObjFrame *innermost, ObjInspector *inspector);

#ifdef OBJ_FREE_THREADED
void obj_inspect_queues(ObjInspector *inspector);
void obj_inspect_header(const Obj *object, ObjInspector *inspector);
#else
static inline void obj_inspect_queues(ObjInspector *inspector) {}
static inline void obj_inspect_header(const Obj *object, ObjInspector *inspector) {}
#endif

#endif
#endif
