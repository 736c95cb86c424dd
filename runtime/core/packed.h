/* CPython passes the arguments of many calls in a tuple. The runtime makes that tuple only for a callee that
 * keeps it. Until then it holds the references that the tuple would, since a hook or another thread can count
 * them, and the collector takes them for a container's. */
#ifndef OBJ_CORE_PACKED_H
#define OBJ_CORE_PACKED_H

#include "core/core.h"

/* These are on the C stack, and end in reverse order. */
typedef struct ObjPacked {
    Obj *const *args;
    ObjSize count; /* 0 if this one holds nothing */
    ObjRef tuple;  /* once there is one, it has the references */
    struct ObjPacked *outer;
} ObjPacked;

/* NULL unless these very arguments are those of the innermost tuple. */
static inline ObjPacked *obj_find_packed(Obj *const *args, ObjSize count) {
    ObjPacked *packed = obj_thread.packed;
    return packed && packed->args == args && packed->count == count ? packed : NULL;
}

/* A slot that passes on all of its own arguments passes on their tuple. */
static inline void obj_pack(ObjPacked *packed, Obj *const *args, ObjSize count) {
    packed->count = 0;
    if (count == 0 || obj_find_packed(args, count))
        return;
    for (ObjSize i = 0; i < count; i++)
        obj_incref(args[i]);
    *packed = (ObjPacked){.args = args, .count = count, .outer = obj_thread.packed};
    obj_thread.packed = packed;
}

static inline void obj_release_packed(const ObjPacked *packed) {
    if (packed->count == 0)
        return;
    obj_thread.packed = packed->outer;
    if (packed->tuple)
        obj_decref(packed->tuple);
    else
        for (ObjSize i = packed->count; i > 0; i--)
            obj_decref(packed->args[i - 1]);
}

/* Holds them to the end of the block, and the array must stay as it is until then. */
#define OBJ_PACKED(args, count)                                                                              \
    __attribute__((cleanup(obj_release_packed))) ObjPacked packed_arguments;                                 \
    obj_pack(&packed_arguments, args, count)

#endif
