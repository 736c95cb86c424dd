/* Conversions of arguments that stand for integers, and how errors about an argument name its type. */
#ifndef OBJ_ARGUMENTS_H
#define OBJ_ARGUMENTS_H

#include "types/numbers/int.h"

/* obj_index_as_size, with failure told apart from a value of -1. */
static inline int obj_index_argument(Obj *argument, ObjType *overflow, ObjSize *value) {
    if (OBJ_LIKELY(argument->type == &obj_int_type && obj_int_is_compact(argument))) {
        *value = obj_int_clamped(argument);
        return 0;
    }
    *value = obj_index_as_size(argument, overflow);
    return *value == -1 && obj_error_occurred() ? -1 : 0;
}

/* The same, but overflow is worded as for a parameter of a built-in function. */
static inline int obj_size_argument(Obj *argument, ObjSize *value) {
    ObjRef integer = obj_index(argument);
    if (!integer)
        return -1;
    *value = obj_int_as_size(integer);
    obj_decref(integer);
    return *value == -1 && obj_error_occurred() ? -1 : 0;
}

/* By `__index__`, and never of a subclass. */
static inline ObjRef obj_exact_int_argument(Obj *argument) {
    ObjRef integer = obj_index(argument);
    if (integer && integer->type != &obj_int_type)
        obj_replace(&integer, obj_int_exact(integer));
    return integer;
}

/* Ends "argument 2 must be str, not ...". */
static inline const char *obj_argument_type_name(const Obj *argument) {
    return argument == OBJ_NONE ? "None" : argument->type->name;
}

#endif
