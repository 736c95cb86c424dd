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

static inline const Obj *backend_running_function(const ObjFrame *frame) {
    return frame->function;
}

static inline Obj *backend_import(const char *path) {
    return obj_builtin(path);
}

static inline __attribute__((always_inline)) Kind backend_kind(const Obj *object) {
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

#ifdef OBJ_FREE_THREADED
#include "fuzzers/execute/scheduling.h"
#else
#define BACKEND_HAS_INLINE_CACHES
#endif

#endif
