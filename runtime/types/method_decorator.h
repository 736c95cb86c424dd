/* staticmethod and classmethod. */
#ifndef OBJ_METHOD_DECORATOR_H
#define OBJ_METHOD_DECORATOR_H

#include "core/core.h"

typedef struct ObjMethodDecorator {
    Obj head;
    ObjRef callable;
    ObjRef dict;
} ObjMethodDecorator;

/* Unlike calls of the types, these copy none of the callable's attributes. */
ObjRef obj_staticmethod_new(Obj *callable);
ObjRef obj_classmethod_new(Obj *callable);

#endif
