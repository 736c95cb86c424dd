/* The functions of the builtins module that apply one protocol to an object. */
#include "builtins/functions.h"

#include "protocols/arguments.h"
#include "protocols/call.h"
#include "protocols/iteration.h"
#include "types/sequences/iterator.h"

static ObjRef builtin_repr(Obj *self, Obj *const *args, ObjSize count) {
    return obj_repr(args[0]);
}

static ObjRef builtin_ascii(Obj *self, Obj *const *args, ObjSize count) {
    return obj_ascii(args[0]);
}

static ObjRef builtin_format(Obj *self, Obj *const *args, ObjSize count) {
    if (obj_check_arity("format", count, 1, 2) < 0)
        return NULL;
    if (count == 2 && !obj_has_flag(args[1], OBJ_TYPE_IS_STR))
        return obj_raise(&obj_exc_TypeError, "format() argument 2 must be str, not %.50s",
                         obj_argument_type_name(args[1]));
    return obj_format(args[0], count == 2 ? args[1] : NULL);
}

static ObjRef builtin_hash(Obj *self, Obj *const *args, ObjSize count) {
    ObjHash hash = obj_hash(args[0]);
    return hash == -1 ? NULL : obj_int_new(hash);
}

static ObjRef builtin_len(Obj *self, Obj *const *args, ObjSize count) {
    ObjSize length = obj_length(args[0]);
    return length < 0 ? NULL : obj_int_new(length);
}

static ObjRef builtin_dir(Obj *self, Obj *const *args, ObjSize count) {
    if (obj_check_arity("dir", count, 0, 1) < 0)
        return NULL;
    OBJ_PACKED(args, count);
    return count == 0 ? obj_raise_unsupported("dir() without an argument") : obj_dir(args[0]);
}

static ObjRef builtin_vars(Obj *self, Obj *const *args, ObjSize count) {
    if (obj_check_arity("vars", count, 0, 1) < 0)
        return NULL;
    if (count == 0)
        return obj_raise_unsupported("vars() without an argument");
    OBJ_PACKED(args, count);
    ObjRef dict;
    if (obj_get_optional_attr(args[0], OBJ_NAME(__dict__), &dict) == 0)
        return obj_raise(&obj_exc_TypeError, "vars() argument must have __dict__ attribute");
    return dict;
}

static ObjRef builtin_id(Obj *self, Obj *const *args, ObjSize count) {
    return obj_int_new((int64_t)obj_address(args[0]));
}

static ObjRef builtin_getattr(Obj *self, Obj *const *args, ObjSize count) {
    if (obj_check_arity("getattr", count, 2, 3) < 0)
        return NULL;
    if (count == 2)
        return obj_get_attr(args[0], args[1]);
    ObjRef value;
    int found = obj_get_optional_attr(args[0], args[1], &value);
    return found < 0 ? NULL : found ? value : obj_retain(args[2]);
}

static ObjRef builtin_setattr(Obj *self, Obj *const *args, ObjSize count) {
    if (obj_check_arity("setattr", count, 3, 3) < 0 || obj_set_attr(args[0], args[1], args[2]) < 0)
        return NULL;
    return OBJ_NONE;
}

static ObjRef builtin_delattr(Obj *self, Obj *const *args, ObjSize count) {
    if (obj_check_arity("delattr", count, 2, 2) < 0 || obj_set_attr(args[0], args[1], NULL) < 0)
        return NULL;
    return OBJ_NONE;
}

static ObjRef builtin_hasattr(Obj *self, Obj *const *args, ObjSize count) {
    if (obj_check_arity("hasattr", count, 2, 2) < 0)
        return NULL;
    return obj_bool_or_failure(obj_has_attr(args[0], args[1]));
}

static ObjRef builtin_isinstance(Obj *self, Obj *const *args, ObjSize count) {
    if (obj_check_arity("isinstance", count, 2, 2) < 0)
        return NULL;
    return obj_bool_or_failure(obj_is_instance(args[0], args[1]));
}

static ObjRef builtin_issubclass(Obj *self, Obj *const *args, ObjSize count) {
    if (obj_check_arity("issubclass", count, 2, 2) < 0)
        return NULL;
    return obj_bool_or_failure(obj_is_subclass(args[0], args[1]));
}

static ObjRef builtin_callable(Obj *self, Obj *const *args, ObjSize count) {
    return obj_bool(obj_is_callable(args[0]));
}

static ObjRef builtin_iter(Obj *self, Obj *const *args, ObjSize count) {
    if (obj_check_arity("iter", count, 1, 2) < 0)
        return NULL;
    if (count == 1)
        return obj_iter(args[0]);
    if (!obj_is_callable(args[0]))
        return obj_raise(&obj_exc_TypeError, "iter(v, w): v must be callable");
    return obj_callable_iterator_new(args[0], args[1]);
}

static ObjRef builtin_next(Obj *self, Obj *const *args, ObjSize count) {
    if (obj_check_arity("next", count, 1, 2) < 0)
        return NULL;
    if (!obj_is_iterator(args[0]))
        return obj_raise(&obj_exc_TypeError, "'%.200s' object is not an iterator", args[0]->type->name);
    ObjRef item = args[0]->type->next(args[0]);
    if (item)
        return item;
    if (count == 2)
        return obj_end_iteration() < 0 ? NULL : obj_retain(args[1]);
    return obj_error_occurred() ? NULL : obj_raise_with(&obj_exc_StopIteration, NULL);
}

const ObjMethodDef obj_builtins_functions[] = {
    {.name = "__build_class__", .call_keywords = obj_builtin_build_class, .arity = OBJ_ANY_ARGS},
    {.name = "ascii", .call = builtin_ascii, .arity = OBJ_ONE_ARG},
    {.name = "callable", .call = builtin_callable, .arity = OBJ_ONE_ARG},
    {.name = "delattr", .call = builtin_delattr, .arity = OBJ_ANY_ARGS},
    {.name = "dir", .call = builtin_dir, .arity = OBJ_ANY_ARGS, .wants_dict = true},
    {.name = "format", .call = builtin_format, .arity = OBJ_ANY_ARGS},
    {.name = "getattr", .call = builtin_getattr, .arity = OBJ_ANY_ARGS},
    {.name = "hasattr", .call = builtin_hasattr, .arity = OBJ_ANY_ARGS},
    {.name = "hash", .call = builtin_hash, .arity = OBJ_ONE_ARG},
    {.name = "id", .call = builtin_id, .arity = OBJ_ONE_ARG},
    {.name = "isinstance", .call = builtin_isinstance, .arity = OBJ_ANY_ARGS},
    {.name = "issubclass", .call = builtin_issubclass, .arity = OBJ_ANY_ARGS},
    {.name = "iter", .call = builtin_iter, .arity = OBJ_ANY_ARGS},
    {.name = "len", .call = builtin_len, .arity = OBJ_ONE_ARG},
    {.name = "next", .call = builtin_next, .arity = OBJ_ANY_ARGS},
    {.name = "print", .call_keywords = obj_builtin_print, .arity = OBJ_ANY_ARGS},
    {.name = "repr", .call = builtin_repr, .arity = OBJ_ONE_ARG},
    {.name = "setattr", .call = builtin_setattr, .arity = OBJ_ANY_ARGS},
    {.name = "vars", .call = builtin_vars, .arity = OBJ_ANY_ARGS, .wants_dict = true},
    {0},
};
