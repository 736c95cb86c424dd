/* The layout of super. */
#ifndef OBJ_SUPER_H
#define OBJ_SUPER_H

#include "core/core.h"

typedef struct ObjSuper {
    Obj head;
    ObjRef type;        /* the search starts after it; NULL until initialised */
    ObjRef object;      /* NULL while unbound */
    ObjRef object_type; /* whose MRO is searched; NULL while unbound */
} ObjSuper;

#endif
