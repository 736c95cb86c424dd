/* Tells a leak from a cache or a registry that grows: what those keep can be reached from an older object. */
#ifndef OBJFUZZ_HOLDERS_H
#define OBJFUZZ_HOLDERS_H

#include "oracle/interpreter.h"

/* Frees all garbage, the frozen too. Returns a list of all the tracked objects that are left. */
ObjRef list_holders(void);
/* Frees all garbage, and counts the references that can be reached from the list's items. */
int64_t count_held(Obj *holders);

#endif
