/* The state of one heap check. */
#ifndef OBJ_CHECK_INSPECTOR_H
#define OBJ_CHECK_INSPECTOR_H

#include "check/inspect.h"

#ifdef OBJ_DEBUG

/* A multiset of collected referents, reduced to what it takes to tell it from another. */
typedef struct ObjEdges {
    size_t count;
    uint64_t digest;
} ObjEdges;

struct ObjInspector {
    const Obj *object; /* under inspection; NULL for the roots */
    ObjEdges edges;    /* what its `traverse` must visit */
    const char *fault; /* the first one */
};

/* Begins a check, with no block visited. */
ObjInspector obj_inspector_start(void);
/* Records the fault unless there is one already. */
void obj_inspect_fail(ObjInspector *inspector, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Compares the references reported for the object under inspection with those that its `traverse` visits. */
void obj_inspect_traversal(ObjInspector *inspector);

#endif
#endif
