/* The iterators that draw on other iterators: enumerate, zip, map and filter. */
#ifndef OBJ_ADAPTER_H
#define OBJ_ADAPTER_H

#include "core/core.h"

/* Each type leaves what it does not need NULL. `source` and `function` never change once they are set. */
typedef struct ObjAdapter {
    Obj head;
    ObjRef source; /* an iterator, or a tuple of them for zip and map */
    ObjRef function;
    ObjRef result;      /* a tuple, refilled whenever nobody else holds it */
    ObjRef large_index; /* takes over from `index` when that has no room */
    ObjSize index;
    bool is_strict;
} ObjAdapter;

extern ObjType obj_enumerate_type, obj_zip_type, obj_map_type, obj_filter_type;

#endif
