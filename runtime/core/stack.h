/* The part of the stack guard that only runtime/core needs. */
#ifndef OBJ_CORE_STACK_H
#define OBJ_CORE_STACK_H

#include "core/core.h"

/* Below this address, deallocation stops nesting. It is above obj_stack_limit, to leave finalizers room. */
extern OBJ_THREAD_LOCAL uintptr_t obj_deferral_limit;

/* Takes a budget from the process's limit, unless the embedding program has set one. */
void obj_set_default_stack_budget(void);

#endif
