/* The objects that obj_builtin finds by name. */
#ifndef OBJ_BUILTINS_H
#define OBJ_BUILTINS_H

#include "core/core.h"

/* Makes the function objects. Called once, by obj_runtime_init, after the types are ready. */
int obj_builtins_init(void);

#endif
