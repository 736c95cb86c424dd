/* The layout of tuple, for code that reads or fills one in place. */
#ifndef OBJ_TUPLE_H
#define OBJ_TUPLE_H

#include "core/core.h"

typedef struct ObjTuple {
    ObjVar head;
    ObjHash hash; /* -1 until computed. A tuple that is refilled must reset it. */
    ObjRef items[];
} ObjTuple;

/* Immortal, so it serves as an ObjRef as it is. */
extern ObjTuple obj_empty_tuple;
#define OBJ_EMPTY_TUPLE ((Obj *)&obj_empty_tuple)

static inline ObjSize obj_tuple_size(const Obj *tuple) {
    return obj_var_size(tuple);
}

static inline ObjRef *obj_tuple_slots(Obj *tuple) {
    return ((ObjTuple *)tuple)->items;
}

static inline Obj *obj_tuple_item(const Obj *tuple, ObjSize index) {
    assert(index >= 0 && index < obj_tuple_size(tuple));
    return ((const ObjTuple *)tuple)->items[index];
}

/* Tracked, with NULL items for the caller to fill. */
ObjRef obj_tuple_new(ObjSize size);
/* Untracks an exact, filled tuple if none of its items can be part of a cycle. */
void obj_tuple_maybe_untrack(Obj *tuple);

#endif
