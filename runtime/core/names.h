/* Identifiers that the runtime itself looks up. */
#ifndef OBJ_NAMES_H
#define OBJ_NAMES_H

#include "objrt.h"

/* OBJ_NAME(__init__) is the static str of that name, found once per place of use. */
#define OBJ_NAME(identifier)                                                                                 \
    __extension__({                                                                                          \
        static Obj *name_;                                                                                   \
        name_ ? name_ : (name_ = obj_static_name(#identifier));                                              \
    })

#endif
