/* The descriptors that stand for a built-in type's methods, members and getsets, and the head that they
 * share with slot wrappers. */
#ifndef OBJ_DESCRIPTOR_H
#define OBJ_DESCRIPTOR_H

#include "core/core.h"

typedef struct ObjDescriptor {
    Obj head;
    ObjRef type; /* the ObjType that defines it */
    ObjRef name;
    ObjRef qualname; /* NULL until asked for */
} ObjDescriptor;

typedef struct ObjMethodDescriptor {
    ObjDescriptor descriptor;
    const ObjMethodDef *def;
} ObjMethodDescriptor;

typedef struct ObjMemberDescriptor {
    ObjDescriptor descriptor;
    ObjMemberDef def;             /* without its name */
    const ObjGetSetDef *computed; /* stands in for the field, if that is no ObjRef */
} ObjMemberDescriptor;

typedef struct ObjGetSetDescriptor {
    ObjDescriptor descriptor;
    const ObjGetSetDef *def;
} ObjGetSetDescriptor;

extern ObjType obj_method_descriptor_type, obj_classmethod_descriptor_type, obj_member_descriptor_type,
    obj_getset_descriptor_type;

/* By the binding: a method_descriptor, a classmethod_descriptor, or a staticmethod of a built-in function. */
ObjRef obj_method_descriptor_new(ObjType *type, const ObjMethodDef *def);
/* Calls a method_descriptor, whose first argument is `instance`. */
ObjRef obj_method_descriptor_call(Obj *self, Obj *instance, Obj *const *args, ObjSize count);
/* Copies the def. */
ObjRef obj_member_descriptor_new(ObjType *type, const ObjMemberDef *def);
/* For what is a member in CPython and a getset here. */
ObjRef obj_computed_member_new(ObjType *type, const ObjGetSetDef *def);
ObjRef obj_getset_descriptor_new(ObjType *type, const ObjGetSetDef *def);

/* ---- For any type whose objects start with an ObjDescriptor ---- */

static inline ObjType *obj_descriptor_owner(const Obj *descriptor) {
    return (ObjType *)((const ObjDescriptor *)descriptor)->type;
}

static inline Obj *obj_descriptor_name(const Obj *descriptor) {
    return ((const ObjDescriptor *)descriptor)->name;
}

/* A tracked object of type `kind`, zeroed after the head. The name is UTF-8. */
ObjRef obj_descriptor_new(ObjType *kind, ObjType *owner, const char *name);
void obj_descriptor_dealloc(Obj *self);
int obj_descriptor_traverse(Obj *self, ObjVisitor visit, void *context);
/* "<KIND 'name' of 'type' objects>" */
ObjRef obj_descriptor_repr(Obj *self, const char *kind);
/* The getter of `__qualname__`. */
ObjRef obj_descriptor_qualname(Obj *self);
/* `__objclass__` and `__name__`. */
extern const ObjMemberDef obj_descriptor_members[];
/* `__qualname__`. */
extern const ObjGetSetDef obj_descriptor_getsets[];

int obj_descriptor_raise_misapplied(Obj *self, Obj *instance);

/* Raises "descriptor 'name' for 'type' objects doesn't apply to a 'other' object". */
static inline int obj_descriptor_check(Obj *self, Obj *instance) {
    if (OBJ_LIKELY(obj_type_check(instance, obj_descriptor_owner(self))))
        return 0;
    return obj_descriptor_raise_misapplied(self, instance);
}

#ifdef OBJ_DEBUG
struct ObjInspector;
/* Reports the references of the head. */
void obj_inspect_descriptor(Obj *self, struct ObjInspector *inspector);
#endif

#endif
