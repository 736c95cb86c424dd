/* The parts of the truth and length protocols that built-in types use. */
#ifndef OBJ_TRUTH_H
#define OBJ_TRUTH_H

#include "core/core.h"

static inline bool obj_has_length(const Obj *object) {
    return object->type->sequence_length || object->type->mapping_length;
}

/* The truth of what a comparison returned. The failure of a NULL result is passed on. */
static inline int obj_truth_of_result(ObjRef result) {
    if (OBJ_LIKELY(result == OBJ_TRUE || result == OBJ_FALSE))
        return result == OBJ_TRUE;
    if (!result)
        return -1;
    int truth = obj_is_true(result);
    obj_decref(result);
    return truth;
}

#endif
