/* The layout of tuple, for code that reads or fills one in place. */
#ifndef OBJ_TUPLE_H
#define OBJ_TUPLE_H

#include "core/core.h"

typedef struct ObjTuple {
    ObjVar head;
    OBJ_ATOMIC(ObjHash) hash; /* -1 until computed. A tuple that is refilled must reset it. */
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
/* Like obj_tuple_from_array, but tracked whatever it holds, as a tuple that CPython fills item by item is. */
ObjRef obj_tuple_tracked_from_array(Obj *const *items, ObjSize count);
/* A tracked tuple of the two. Takes NULL as a failure to pass on. */
ObjRef obj_pair_of(ObjRef first, ObjRef second);
/* The xxHash rounds over the items' hashes, which tuple and slice share. */
int obj_hash_items(Obj *const *items, ObjSize count, uint64_t *state);

static inline ObjHash obj_hash_from_state(uint64_t state) {
    return state == UINT64_MAX ? 1546275796 : (ObjHash)state;
}

#endif
