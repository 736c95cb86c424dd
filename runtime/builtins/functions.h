/* The built-in functions, in tables that each end with a row of zeros. */
#ifndef OBJ_BUILTIN_FUNCTIONS_H
#define OBJ_BUILTIN_FUNCTIONS_H

#include "core/core.h"

extern const ObjMethodDef obj_builtins_functions[], obj_iterable_functions[], obj_number_functions[],
    obj_operator_functions[], obj_weakref_functions[], obj_gc_functions[];

/* Those of `obj_builtins_functions` that have files of their own. */
ObjRef obj_builtin_build_class(Obj *self, Obj *const *args, ObjSize count, const ObjKeywords *keywords);
ObjRef obj_builtin_print(Obj *self, Obj *const *args, ObjSize count, const ObjKeywords *keywords);

static inline ObjRef obj_bool_or_failure(int answer) {
    return answer < 0 ? NULL : obj_bool(answer);
}

#endif
