/* The built-in functions, a table for each module. Each table ends with a row of zeros. */
#ifndef OBJ_BUILTIN_FUNCTIONS_H
#define OBJ_BUILTIN_FUNCTIONS_H

#include "core/core.h"

extern const ObjMethodDef obj_builtins_functions[], obj_operator_functions[], obj_weakref_functions[],
    obj_gc_functions[];

#endif
