/* The parts of the iteration protocol that built-in types use. */
#ifndef OBJ_ITERATION_H
#define OBJ_ITERATION_H

#include "core/core.h"

/* After a `next` slot gave NULL: drops a StopIteration and returns 0, or returns -1 for any other error. */
int obj_end_iteration(void);
/* Advances the iterator past the next item that equals the value: 1 if there is one, 0 if not, or -1. Adds
 * the number of unequal items to `*skipped`. */
int obj_iterator_find(Obj *iterator, Obj *value, ObjSize *skipped);
int obj_contains_by_iteration(Obj *container, Obj *value);

/* For loops that need not end, and might run no hook. */
static inline int obj_poll_host(void) {
    obj_yield_to_stop();
    return obj_host.check_signals ? obj_host.check_signals() : 0;
}

#endif
