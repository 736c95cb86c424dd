/* set and frozenset: one open-addressed table that probes, grows and iterates as CPython's does. */
#ifndef OBJ_SET_H
#define OBJ_SET_H

#include "types/tables/table_support.h"

enum {
    OBJ_SET_MINIMUM_SLOTS = 8
};

/* Without a key, a hash of 0 marks a slot never used and -1 one whose key was removed. */
typedef struct ObjSetEntry {
    ObjRef key;
    ObjHash hash;
} ObjSetEntry;

typedef struct ObjSet {
    Obj head;
    OBJ_ATOMIC(ObjSize) size;
    ObjSize filled; /* keys and removed keys */
    size_t mask;
    ObjSetEntry *table;
    ObjHash hash;  /* a frozenset's, or -1 */
    size_t finger; /* where pop looks next */
    ObjTablePlace place;
    ObjSetEntry small_table[OBJ_SET_MINIMUM_SLOTS];
    Obj *weaklist;
} ObjSet;

static inline bool obj_is_any_set(const Obj *object) {
    return obj_passes_for(object, OBJ_TYPE_IS_SET | OBJ_TYPE_IS_FROZENSET);
}

/* The methods of the same names, for one iterable. */
int obj_set_difference_update(Obj *set, Obj *other);
int obj_set_symmetric_difference_update(Obj *set, Obj *other);
ObjRef obj_set_intersection(Obj *set, Obj *other);

#endif
