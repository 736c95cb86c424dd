/* property. */
#ifndef OBJ_PROPERTY_H
#define OBJ_PROPERTY_H

#include "core/core.h"

/* Any of the references may be NULL. */
typedef struct ObjProperty {
    Obj head;
    ObjRef getter;
    ObjRef setter;
    ObjRef deleter;
    ObjRef doc;
    ObjRef name;
    bool doc_is_getters; /* so a copy with another getter takes that one's */
} ObjProperty;

#endif
