/* The layouts of function and method, and the ways to call a function. */
#ifndef OBJ_FUNCTION_H
#define OBJ_FUNCTION_H

#include "core/core.h"

typedef struct ObjFunction {
    Obj head;
    const ObjCode *code;
    ObjRef name, qualname;
    ObjRef doc, module, globals, defaults, closure, dict; /* each may be NULL */
    Obj *weaklist;
} ObjFunction;

typedef struct ObjMethod {
    Obj head;
    ObjRef function;
    ObjRef self;
    Obj *weaklist;
} ObjMethod;

/* The call slot of function. */
ObjRef obj_function_call(Obj *function, Obj *const *args, ObjSize count);
ObjRef obj_function_call_with_self(Obj *function, Obj *self, Obj *const *args, ObjSize count);
/* Runs the body of a class statement, with `names` as its namespace. */
ObjRef obj_function_call_class_body(Obj *function, Obj *names);

#endif
