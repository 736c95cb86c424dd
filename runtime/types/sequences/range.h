/* The layout of range. */
#ifndef OBJ_RANGE_H
#define OBJ_RANGE_H

#include "core/core.h"

typedef struct ObjRange {
    Obj head;
    ObjRef start, stop, step; /* exact ints that fit in 64 bits */
} ObjRange;

extern ObjType obj_range_iterator_type;

#endif
