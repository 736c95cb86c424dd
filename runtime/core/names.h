/* Identifiers that the runtime itself looks up. */
#ifndef OBJ_NAMES_H
#define OBJ_NAMES_H

#include "objrt.h"

/* The interned, immortal str for an ASCII identifier that lives as long as the process. It takes no memory
 * through the host, so it cannot fail. */
Obj *obj_static_name(const char *text);

/* OBJ_NAME(__init__) is that str, found once per place of use. */
#define OBJ_NAME(identifier)                                                                                 \
    __extension__({                                                                                          \
        static Obj *name_;                                                                                   \
        name_ ? name_ : (name_ = obj_static_name(#identifier));                                              \
    })

#endif
