/* wrapper_descriptor, which shows a built-in's slot as a special method, and method-wrapper, its bound form.
 */
#ifndef OBJ_WRAPPER_H
#define OBJ_WRAPPER_H

#include "classes/slots.h"
#include "types/descriptors/descriptor.h"

/* A placeholder, for a slot that this runtime lacks, has no `def`. */
typedef struct ObjSlotWrapper {
    ObjDescriptor descriptor;
    const ObjSlotDef *def;
} ObjSlotWrapper;

typedef struct ObjMethodWrapper {
    Obj head;
    ObjRef wrapper;
    ObjRef self;
} ObjMethodWrapper;

extern ObjType obj_slot_wrapper_type, obj_method_wrapper_type;

ObjRef obj_slot_wrapper_new(ObjType *owner, const char *name, const ObjSlotDef *def);

/* NULL for anything but the wrapper of a slot. */
static inline const ObjSlotDef *obj_wrapped_def(const Obj *object) {
    return object->type == &obj_slot_wrapper_type ? ((const ObjSlotWrapper *)object)->def : NULL;
}

/* The type whose slot it calls. A class owns wrappers only of object's access to attributes, and of the
 * `next` that refuses. */
static inline const ObjType *obj_wrapped_type(const Obj *wrapper) {
    const ObjType *owner = obj_descriptor_owner(wrapper);
    if (!obj_is_class(owner))
        return owner;
    return obj_wrapped_def(wrapper)->slot == OBJ_SLOT(next) ? &obj_fallbacks : &obj_object_type;
}

#endif
