/* staticmethod and classmethod. */
#ifndef OBJ_METHOD_DECORATOR_H
#define OBJ_METHOD_DECORATOR_H

#include "core/pin.h"

typedef struct ObjMethodDecorator {
    Obj head;
    ObjRef callable;
    ObjRef dict;
} ObjMethodDecorator;

/* Unlike calls of the types, these copy none of the callable's attributes. */
ObjRef obj_staticmethod_new(Obj *callable);
ObjRef obj_classmethod_new(Obj *callable);

/* A hook can replace what a decorator or a property wraps. A function's frame holds the function in CPython
 * too. */
static inline Obj *obj_pin_wrapped(ObjPin *pin, Obj *wrapped) {
    return obj_pin(pin, wrapped, wrapped->type == &obj_function_type ? NULL : "wrapped_object_freed_in_use");
}

/* For an owner that is not locked. If the field is NULL, so is the result, and there is no pin. */
static inline Obj *obj_pin_wrapped_field(ObjPin *pin, const Obj *owner, const ObjRef *field) {
    OBJ_LOCKED(owner);
    return *field ? obj_pin_wrapped(pin, *field) : NULL;
}

/* A second `__init__` can make a decorator, or a property, wrap itself. CPython follows it until the stack is
 * gone. */
static inline int obj_check_wrapping_depth(void) {
    if (obj_check_stack(" while reading an attribute of a wrapped object") == 0)
        return 0;
    obj_note_defect("decorator_wrapping_itself_overflows");
    return -1;
}

#endif
