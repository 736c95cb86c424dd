/* Identifiers that the runtime itself looks up. */
#ifndef OBJ_NAMES_H
#define OBJ_NAMES_H

#include "objrt.h"

typedef struct ObjNameUse {
    const char *text;
    Obj *name;
} ObjNameUse;

/* OBJ_NAME(__init__) is the static str of that name. The linker gathers the places of use in one section, and
 * start-up fills them all in. */
#define OBJ_NAME(identifier)                                                                                 \
    __extension__({                                                                                          \
        static ObjNameUse use_ __attribute__((section("obj_name_uses"), used, retain)) = {                   \
            .text = #identifier, .name = OBJ_NONE};                                                          \
        (Obj *)use_.name;                                                                                    \
    })

#endif
