/* What list and tuple do alike. These functions take either, hold each item while a hook runs, and read the
 * size again afterwards. */
#ifndef OBJ_SEQUENCE_H
#define OBJ_SEQUENCE_H

#include "types/sequences/list.h"
#include "types/sequences/slice.h"

/* No array of references can be longer. */
#define OBJ_MAX_ITEMS (OBJ_SIZE_MAX / (ObjSize)sizeof(ObjRef))

static inline void obj_retain_items(ObjRef *to, Obj *const *from, ObjSize count) {
    for (ObjSize i = 0; i < count; i++)
        to[i] = obj_retain(from[i]);
}

/* Last to first, skipping NULL. */
static inline void obj_release_items(ObjRef *items, ObjSize count) {
    while (count > 0)
        obj_xdecref(items[--count]);
}

static inline void obj_reverse_items(ObjRef *items, ObjSize count) {
    for (ObjSize low = 0, high = count - 1; low < high; low++, high--) {
        ObjRef item = items[low];
        items[low] = items[high];
        items[high] = item;
    }
}

static inline void obj_retain_slice(ObjRef *to, Obj *const *from, const ObjSliceRange *range) {
    for (ObjSize i = 0; i < range->length; i++)
        to[i] = obj_retain(from[range->start + i * range->step]);
}

/* Fills `total` slots with copy after copy of `count` items. */
void obj_retain_repeated(ObjRef *to, ObjSize total, Obj *const *from, ObjSize count);
/* The size of a sequence that is repeated so often. */
ObjSize obj_repeated_size(Obj *sequence, ObjSize times);

/* Converts a subscript that is not a slice, counting a negative one from the end. It may be out of range. */
int obj_sequence_position(Obj *sequence, Obj *key, ObjSize *position);
/* The first position in [start, stop) that holds the value: 1 if there is one, 0 if not, or -1. */
int obj_sequence_find(Obj *sequence, Obj *value, ObjSize start, ObjSize stop, ObjSize *position);

/* Slots and methods. */
int obj_sequence_traverse(Obj *self, ObjVisitor visit, void *context);
ObjRef obj_sequence_repr(Obj *self);
ObjRef obj_sequence_compare(Obj *self, Obj *other, ObjCompareOp op); /* both lists, or both tuples */
ObjRef obj_tuples_compare(Obj *self, Obj *other, ObjCompareOp op);   /* the same, and quicker */
int obj_sequence_contains(Obj *self, Obj *value);
ObjRef obj_sequence_index(Obj *self, Obj *const *args, ObjSize count);
ObjRef obj_sequence_count(Obj *self, Obj *const *args, ObjSize count);

#endif
