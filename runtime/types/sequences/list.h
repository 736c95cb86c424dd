/* The layout of list, and a view of a list or a tuple as an array. */
#ifndef OBJ_LIST_H
#define OBJ_LIST_H

#include "types/sequences/tuple.h"

typedef struct ObjList {
    Obj head;
    OBJ_ATOMIC(ObjSize) size;
    ObjRef *items;
    ObjSize capacity; /* -1 while a sort has taken the items away */
} ObjList;

static inline ObjSize obj_list_size(const Obj *list) {
    return ((const ObjList *)list)->size;
}

static inline Obj *obj_list_item(const Obj *list, ObjSize index) {
    assert(index >= 0 && index < obj_list_size(list));
    return ((const ObjList *)list)->items[index];
}

ObjRef obj_list_new(void);

/* For the list's own files. Replaces a slice by the items of an iterable, or deletes it for NULL. */
int obj_list_assign_slice(Obj *list, Obj *slice, Obj *iterable);
/* Sets the size, which leaves new slots for the caller to fill. Shrinking cannot fail. */
int obj_list_resize(ObjList *list, ObjSize size);
void obj_list_clear(Obj *list);
/* The method `sort`. */
ObjRef obj_list_sort_method(Obj *self, Obj *const *args, ObjSize count, const ObjKeywords *keywords);

/* An exact list or tuple as it is, anything else as a new list. `message` replaces the TypeError of an
 * object that cannot be iterated. */
ObjRef obj_sequence_fast(Obj *object, const char *message);

/* The items of a list or a tuple. A list's are valid only until a hook runs. */
static inline Obj *const *obj_fast_items(const Obj *sequence, ObjSize *count) {
    if (sequence->type->item_size) { /* a tuple, even one whose class has lost the flag */
        *count = obj_tuple_size(sequence);
        return ((const ObjTuple *)sequence)->items;
    }
    *count = obj_list_size(sequence);
    return ((const ObjList *)sequence)->items;
}

#endif
