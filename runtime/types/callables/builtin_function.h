/* builtin_function_or_method: a C function, alone or bound to an object. */
#ifndef OBJ_BUILTIN_FUNCTION_H
#define OBJ_BUILTIN_FUNCTION_H

#include "core/core.h"

typedef struct ObjBuiltinFunction {
    Obj head;
    const ObjMethodDef *def;
    ObjRef self;   /* NULL for a module's function */
    ObjRef module; /* `__module__`, or NULL */
    Obj *weaklist;
} ObjBuiltinFunction;

extern ObjType obj_builtin_function_type;

/* A module's function has a `module`, a method has a `self`, and the other is NULL. With OBJ_BIND_NOTHING,
 * `self` is the type: it names the function, but the C function gets NULL. */
ObjRef obj_builtin_function_new(const ObjMethodDef *def, Obj *self, const char *module);

/* Raises "dict.keys() takes no arguments (1 given)" or its kin, naming `callable`. Returns NULL. */
ObjRef obj_raise_wrong_arity(Obj *callable, ObjArity arity, ObjSize count);
/* The `__qualname__` attribute of the type that owns a method, which must be a str. `path` names the type in
 * the error. */
ObjRef obj_owner_qualname(Obj *type, const char *path);

/* obj_method_def_call for a call that may have keywords. */
ObjRef obj_method_def_call_keywords(const ObjMethodDef *def, Obj *callable, Obj *self, Obj *const *args,
                                    ObjSize count, const ObjKeywords *keywords);

/* Runs a def's function on behalf of `callable`, after checking the number of arguments. */
static inline ObjRef obj_method_def_call(const ObjMethodDef *def, Obj *callable, Obj *self, Obj *const *args,
                                         ObjSize count) {
    if (OBJ_UNLIKELY(def->arity != OBJ_ANY_ARGS && count != (def->arity == OBJ_ONE_ARG)))
        return obj_raise_wrong_arity(callable, def->arity, count);
    if (obj_check_stack(" while calling a Python object") < 0)
        return NULL;
    OBJ_LOCKED(obj_receiver(self));
    return def->call ? def->call(self, args, count) : def->call_keywords(self, args, count, NULL);
}

#endif
