/* mappingproxy: a read-only view of a mapping. */
#ifndef OBJ_MAPPINGPROXY_H
#define OBJ_MAPPINGPROXY_H

#include "core/core.h"

typedef struct ObjMappingProxy {
    Obj head;
    ObjRef mapping;
} ObjMappingProxy;

extern ObjType obj_mappingproxy_type;

ObjRef obj_mappingproxy_new(Obj *mapping);

#endif
