/* mappingproxy: a read-only view of a mapping. */
#ifndef OBJ_MAPPINGPROXY_H
#define OBJ_MAPPINGPROXY_H

#include "core/core.h"

typedef struct ObjMappingProxy {
    Obj head;
    ObjRef mapping;
} ObjMappingProxy;

extern ObjType obj_mappingproxy_type;

/* For a class's dict, which the proxy keeps from the hooks of whatever it is compared with. */
ObjRef obj_mappingproxy_new(Obj *dict);
/* For any other mapping. */
ObjRef obj_mappingproxy_wrap(Obj *mapping);

#endif
