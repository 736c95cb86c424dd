/* The layouts of function and method, and the ways to call a function. */
#ifndef OBJ_FUNCTION_H
#define OBJ_FUNCTION_H

#include "core/core.h"

typedef struct ObjFunction {
    Obj head;
    const ObjCode *code;
    ObjRef name, qualname;
    ObjRef doc, module, globals, defaults, keyword_defaults, closure, dict; /* each may be NULL */
    Obj *weaklist;
    bool is_plain; /* all its parameters are positional */
} ObjFunction;

typedef struct ObjMethod {
    Obj head;
    ObjRef function;
    ObjRef self;
    Obj *weaklist;
} ObjMethod;

/* The call slots of function. */
ObjRef obj_function_call(Obj *function, Obj *const *args, ObjSize count);
ObjRef obj_function_call_keywords(Obj *function, Obj *const *args, ObjSize count,
                                  const ObjKeywords *keywords);
ObjRef obj_function_call_with_self(Obj *function, Obj *self, Obj *const *args, ObjSize count);
/* Runs the body of a class statement, with `names` as its namespace. */
ObjRef obj_function_call_class_body(Obj *function, Obj *names);

/* ---- function_bind.c ---- */

/* Moves the arguments and the values of the keywords, which are names, into locals that are all NULL, and
 * adds the defaults. It consumes them on failure too. */
int obj_function_bind(ObjFunction *function, ObjRef *locals, const ObjRef *args, ObjSize count,
                      const ObjKeywords *keywords);
/* Its last step, once `given` positional arguments have been placed or dropped. */
int obj_function_apply_defaults(ObjFunction *function, ObjRef *locals, ObjSize given);

#endif
