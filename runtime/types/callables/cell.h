/* The layout of a cell. */
#ifndef OBJ_TYPES_CELL_H
#define OBJ_TYPES_CELL_H

#include "core/core.h"

typedef struct ObjCell {
    Obj head;
    ObjRef value; /* NULL while empty */
} ObjCell;

#endif
