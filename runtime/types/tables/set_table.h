/* The storage of sets, and the operations on whole sets that their methods are made of. */
#ifndef OBJ_SET_TABLE_H
#define OBJ_SET_TABLE_H

#include "types/tables/set.h"
#include "types/tables/table_support.h"

typedef struct ObjSetIterator {
    Obj head;
    ObjRef set; /* NULL once exhausted */
    ObjSize position;
    ObjSize expected_size; /* -1 once a change has been noticed */
    ObjSize remaining;
} ObjSetIterator;

extern ObjType obj_set_iterator_type;

ObjRef obj_set_iterator_new(Obj *set);

static inline ObjSet *obj_as_set(const Obj *set) {
    return (ObjSet *)set;
}

/* A set or a frozenset, and not of a subclass. */
static inline bool obj_is_exact_set(const Obj *object) {
    return object->type == &obj_set_type || object->type == &obj_frozenset_type;
}

static inline ObjHash obj_set_hash_key(Obj *key) {
    return obj_table_hash(key, "set element");
}

/* obj_set_next, with the hash. */
static inline bool obj_set_next_entry(const ObjSet *set, ObjSize *position, ObjSetEntry *entry) {
    while ((size_t)*position <= set->mask) {
        *entry = set->table[(*position)++];
        if (entry->key)
            return true;
    }
    return false;
}

/* Whether sets of these sizes can stand in the relation. For OBJ_NE, whether they can be equal. */
static inline bool obj_set_sizes_allow(ObjSize left, ObjSize right, ObjCompareOp op) {
    return obj_compare_by_sign((left > right) - (left < right), op == OBJ_NE ? OBJ_EQ : op) == OBJ_TRUE;
}

/* ---- set_table.c. Keys may be borrowed from another table only where that is said. ---- */

/* Empty and untracked: a set is tracked once it has been filled. */
ObjRef obj_set_allocate(ObjType *type);
int obj_set_contains_hashed(ObjSet *set, Obj *key, ObjHash hash);
/* Holds the key, which may be borrowed from another table. */
int obj_set_add_hashed(ObjSet *set, Obj *key, ObjHash hash);
/* 1 if the key was there. */
int obj_set_discard_hashed(ObjSet *set, Obj *key, ObjHash hash);
/* From a set that is not empty. */
ObjRef obj_set_pop(ObjSet *set);
void obj_set_clear(Obj *set);
/* Grows the table once for `count` more keys, if they would not fit. */
int obj_set_reserve(ObjSet *set, ObjSize count);
/* Rebuilds the table if more than a quarter of it is removed keys. */
int obj_set_compact(ObjSet *set);
int obj_set_merge(ObjSet *set, const ObjSet *other);
void obj_set_swap_contents(ObjSet *left, ObjSet *right);
/* The hash of a frozenset with the same keys. Runs no hook. */
ObjHash obj_set_hash_contents(const ObjSet *set);

/* ---- set_algebra.c. A result is of the left operand's built-in type. ---- */

/* The iterable may be NULL. */
ObjRef obj_set_build(ObjType *type, Obj *iterable);
ObjRef obj_set_copy(Obj *set);
ObjRef obj_set_union_all(Obj *set, Obj *const *others, ObjSize count);
ObjRef obj_set_intersection_all(Obj *set, Obj *const *others, ObjSize count);
ObjRef obj_set_difference_all(Obj *set, Obj *const *others, ObjSize count);
ObjRef obj_set_symmetric_difference(Obj *set, Obj *other);
int obj_set_is_subset(Obj *set, Obj *other);
int obj_set_is_superset(Obj *set, Obj *other);
int obj_set_is_disjoint(Obj *set, Obj *other);

#endif
