/* slice, and its resolution against a sequence. That takes two steps, because the first runs hooks, which
 * may change the size that the second needs. */
#ifndef OBJ_SLICE_H
#define OBJ_SLICE_H

#include "core/core.h"

typedef struct ObjSlice {
    Obj head;
    ObjRef start;
    ObjRef stop;
    ObjRef step;
} ObjSlice;

typedef struct ObjSliceRange {
    ObjSize start, stop, step, length;
} ObjSliceRange;

/* Converts the bounds, clamping huge ones. Leaves `length` unset. */
int obj_slice_unpack(Obj *slice, ObjSliceRange *range);
/* Fits unpacked bounds to a size and sets `length`. Item i is at `start + i * step`. */
void obj_slice_adjust(ObjSliceRange *range, ObjSize size);
/* `slice.indices`: a tuple of start, stop and step for a length that is an int of any size. */
ObjRef obj_slice_indices(Obj *slice, Obj *length);

#endif
