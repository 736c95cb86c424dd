/* CPython passes the arguments of many calls in a tuple. The runtime makes none, but holds the same
 * references, since a hook or another thread can count them. */
#ifndef OBJ_PROTOCOLS_CALL_H
#define OBJ_PROTOCOLS_CALL_H

#include "core/core.h"

typedef struct ObjPacked {
    Obj *const *args;
    ObjSize count;
} ObjPacked;

static inline ObjPacked obj_pack(Obj *const *args, ObjSize count) {
    for (ObjSize i = 0; i < count; i++)
        obj_incref(args[i]);
    return (ObjPacked){args, count};
}

static inline void obj_release_packed(const ObjPacked *packed) {
    for (ObjSize i = packed->count; i > 0; i--)
        obj_decref(packed->args[i - 1]);
}

/* Holds them to the end of the block, and the array must stay as it is until then. */
#define OBJ_PACKED(args, count)                                                                              \
    __attribute__((cleanup(obj_release_packed), unused)) ObjPacked packed_arguments = obj_pack(args, count)

/* obj_call, for a `call` slot that passes on all of its own arguments. */
ObjRef obj_call_packed(Obj *callable, Obj *const *args, ObjSize count);

/* The caller's own tuple if it passed one, as CPython's slots get it; else a new one. */
ObjRef obj_arguments_as_tuple(Obj *const *args, ObjSize count);

/* Whether the callable takes its keywords as names, and not in a dict. */
bool obj_takes_names(const Obj *callable);
/* These are obj_call, obj_call_packed and obj_call_with_self with keywords in either form, or none. */
ObjRef obj_call_general(Obj *callable, Obj *const *args, ObjSize count, const ObjKeywords *keywords);
ObjRef obj_call_packed_general(Obj *callable, Obj *const *args, ObjSize count, const ObjKeywords *keywords);
ObjRef obj_call_general_with_self(Obj *callable, Obj *self, Obj *const *args, ObjSize count,
                                  const ObjKeywords *keywords);

#endif
