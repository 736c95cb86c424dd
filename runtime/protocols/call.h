/* The ways to call that the public header does not have. */
#ifndef OBJ_PROTOCOLS_CALL_H
#define OBJ_PROTOCOLS_CALL_H

#include "core/packed.h"

/* The tuple that the arguments came in, as CPython's slots get it, or else a new one. */
ObjRef obj_arguments_as_tuple(Obj *const *args, ObjSize count);

/* Whether the callable takes its keywords as names, and not in a dict. */
bool obj_takes_names(const Obj *callable);
/* These are obj_call and obj_call_with_self with keywords in either form, or none. */
ObjRef obj_call_general(Obj *callable, Obj *const *args, ObjSize count, const ObjKeywords *keywords);
ObjRef obj_call_general_with_self(Obj *callable, Obj *self, Obj *const *args, ObjSize count,
                                  const ObjKeywords *keywords);

#endif
