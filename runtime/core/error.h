/* The two exceptions that the runtime holds, for the heap checker to see. */
#ifndef OBJ_CORE_ERROR_H
#define OBJ_CORE_ERROR_H

#include "core/core.h"

typedef struct ObjErrorState {
    ObjRef pending;
    ObjRef handled;
} ObjErrorState;

extern ObjErrorState obj_errors;

#endif
