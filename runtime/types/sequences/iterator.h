/* Iterators that hold a sequence and a position, and the one that calls until it meets a sentinel. */
#ifndef OBJ_ITERATOR_H
#define OBJ_ITERATOR_H

#include "core/core.h"

/* The layout of several iterator types, which differ in `next` and `__length_hint__`. */
typedef struct ObjIndexIterator {
    Obj head;
    ObjRef sequence; /* NULL once exhausted */
    ObjSize index;
} ObjIndexIterator;

typedef struct ObjCallableIterator {
    Obj head;
    ObjRef callable; /* both NULL once exhausted */
    ObjRef sentinel;
} ObjCallableIterator;

extern ObjType obj_sequence_iterator_type, obj_callable_iterator_type, obj_tuple_iterator_type,
    obj_list_iterator_type, obj_list_reverse_iterator_type, obj_reversed_type;

/* Tracked, at index 0. */
ObjRef obj_index_iterator_new(ObjType *type, Obj *sequence);
void obj_index_iterator_dealloc(Obj *self);
int obj_index_iterator_traverse(Obj *self, ObjVisitor visit, void *context);

/* What the definitions of such types have in common. */
#define OBJ_INDEX_ITERATOR_SLOTS                                                                             \
    OBJ_TYPE_HEAD, .basic_size = sizeof(ObjIndexIterator), .flags = OBJ_TYPE_GC,                             \
                   .dealloc = obj_index_iterator_dealloc, .traverse = obj_index_iterator_traverse,           \
                   .iter = obj_self_iter

ObjRef obj_callable_iterator_new(Obj *callable, Obj *sentinel);

#endif
