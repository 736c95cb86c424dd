/* Our runtime as the executor's backend. */
#ifndef OBJFUZZ_RUNTIME_BACKEND_H
#define OBJFUZZ_RUNTIME_BACKEND_H

#include "fuzzers/execute/backend.h"
#include "objrt.h"

static inline ObjType *backend_type(const Obj *object) {
    return object->type;
}

static inline bool backend_is_class(const ObjType *type) {
    return type->flags & OBJ_TYPE_HEAP;
}

static inline const char *backend_type_name(const ObjType *type) {
    return type->name;
}

static inline void backend_traverse(Obj *object, ObjVisitor visit, void *context) {
    object->type->traverse(object, visit, context);
}

static inline Obj *backend_import(const char *path) {
    return obj_builtin(path);
}

static inline Kind backend_kind(const Obj *object) {
    const ObjType *type = object->type;
    /* A type has at most one of these flags. */
    switch (type->flags & -(uint32_t)OBJ_TYPE_IS_INT & (2 * OBJ_TYPE_IS_WEAKREF - 1)) {
    case OBJ_TYPE_IS_INT:
        return KIND_INT;
    case OBJ_TYPE_IS_FLOAT:
        return KIND_FLOAT;
    case OBJ_TYPE_IS_STR:
        return KIND_STR;
    case OBJ_TYPE_IS_BYTES:
        return KIND_BYTES;
    case OBJ_TYPE_IS_TYPE:
        return KIND_TYPE;
    case OBJ_TYPE_IS_TUPLE:
        return KIND_TUPLE;
    case OBJ_TYPE_IS_LIST:
        return KIND_LIST;
    case OBJ_TYPE_IS_DICT:
        return KIND_DICT;
    case OBJ_TYPE_IS_SET:
    case OBJ_TYPE_IS_FROZENSET:
        return KIND_SET;
    case OBJ_TYPE_IS_EXCEPTION:
        return KIND_EXCEPTION;
    case OBJ_TYPE_IS_WEAKREF:
        return KIND_WEAKREF;
    default:
        return type == &obj_cell_type       ? KIND_CELL
               : type == &obj_function_type ? KIND_FUNCTION
               : type == &obj_method_type   ? KIND_METHOD
                                            : KIND_OTHER;
    }
}

/* The runtime does not have these yet. */
#define RUNTIME_LACKS_KEYWORDS
static inline ObjRef lacking(const char *feature, ...) {
    obj_host.unsupported(feature);
    return obj_raise(&obj_exc_NotImplementedError, "%s", feature);
}
#define ObjBinaryOp int
#define ObjUnaryOp int
#define OBJ_ADD OPERATOR_ADD
#define OBJ_SUBTRACT OPERATOR_SUBTRACT
#define OBJ_MULTIPLY OPERATOR_MULTIPLY
#define OBJ_MATRIX_MULTIPLY OPERATOR_MATRIX_MULTIPLY
#define OBJ_TRUE_DIVIDE OPERATOR_TRUE_DIVIDE
#define OBJ_FLOOR_DIVIDE OPERATOR_FLOOR_DIVIDE
#define OBJ_REMAINDER OPERATOR_REMAINDER
#define OBJ_LSHIFT OPERATOR_LSHIFT
#define OBJ_RSHIFT OPERATOR_RSHIFT
#define OBJ_AND OPERATOR_AND
#define OBJ_XOR OPERATOR_XOR
#define OBJ_OR OPERATOR_OR
#define OBJ_POWER OPERATOR_POWER
#define OBJ_NEGATIVE OPERATOR_NEGATIVE
#define OBJ_POSITIVE OPERATOR_POSITIVE
#define OBJ_INVERT OPERATOR_INVERT
#define obj_binary(a, b, op)                                                                                 \
    ((a)->type != &obj_int_type || (b)->type != &obj_int_type ? lacking("arithmetic on anything but ints")   \
     : (op) == OBJ_ADD                                        ? obj_int_add(a, b)                            \
     : (op) == OBJ_SUBTRACT                                   ? obj_int_subtract(a, b)                       \
                                                              : lacking("this operator"))
#define obj_in_place obj_binary
#define obj_unary(a, op)                                                                                     \
    ((op) == OBJ_NEGATIVE && (a)->type == &obj_int_type ? obj_int_subtract(obj_int_new(0), a)                \
                                                        : lacking("unary operators"))
#define obj_call_keywords(...) lacking("obj_call_keywords", __VA_ARGS__)
#define obj_call_dict(...) lacking("obj_call_dict", __VA_ARGS__)
#define obj_function_call_keywords_consuming(...) lacking("obj_function_call_keywords_consuming", __VA_ARGS__)
#define obj_callable_description(...) lacking("obj_callable_description", __VA_ARGS__)
#define obj_lookup_special_method(...) lacking("obj_lookup_special_method", __VA_ARGS__)
#define obj_exception_traceback(...) lacking("obj_exception_traceback", __VA_ARGS__)
#define obj_str_join(...) lacking("obj_str_join", __VA_ARGS__)
#define obj_keywords_merge(...) (lacking("obj_keywords_merge", __VA_ARGS__), -1)
#define obj_unpack(...) (lacking("obj_unpack", __VA_ARGS__), -1)
#define obj_list_extend(...) (lacking("obj_list_extend", __VA_ARGS__), -1)
#define obj_set_update(...) (lacking("obj_set_update", __VA_ARGS__), -1)
#define obj_dict_update(...) (lacking("obj_dict_update", __VA_ARGS__), -1)

#ifdef OBJ_FREE_THREADED
#include "fuzzers/execute/scheduling.h"
#endif

#endif
