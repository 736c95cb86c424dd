/* What a class adds to the instances of its built-in base: `__slots__` values, a dict and weak references. */
#include "classes/class.h"
#include "core/pin.h"
#include "types/tables/instance.h"
#include "types/weakrefs/weakref.h"

static ObjRef *field_at(Obj *self, ObjSize offset) {
    return (ObjRef *)((char *)self + offset);
}

int obj_class_instance_traverse(Obj *self, ObjVisitor visit, void *context) {
    const ObjType *type = self->type;
    for (; obj_is_class(type); type = type->base)
        for (ObjSize offset = type->base->basic_size; offset < type->basic_size; offset += sizeof(ObjRef))
            OBJ_VISIT(*field_at(self, offset));
    if (obj_has_flag(self, OBJ_TYPE_MANAGED_DICT)) {
        int result = obj_managed_dict_traverse(self, visit, context);
        if (result)
            return result;
    }
    OBJ_VISIT(self->type);
    return type->traverse ? type->traverse(self, visit, context) : 0;
}

/* The most derived class goes first. A finalizer may change its bases, but only to ones of the same layout.
 */
static OBJ_SLOW_PATH void release_slots(Obj *self, ObjType *type, ObjSize builtin_size) {
    ObjPin pin;
    obj_pin(&pin, &type->head, NULL);
    for (ObjSize offset = type->base->basic_size; offset < type->basic_size; offset += sizeof(ObjRef))
        obj_clear(field_at(self, offset));
    ObjType *next = type->base;
    while (next->basic_size > builtin_size && next->basic_size == next->base->basic_size)
        next = next->base;
    if (next->basic_size > builtin_size)
        release_slots(self, next, builtin_size);
    obj_unpin(&pin);
}

static inline void release_attributes(Obj *self, const ObjType *builtin) {
    if (self->type->basic_size > builtin->basic_size)
        release_slots(self, self->type, builtin->basic_size);
    if (obj_has_flag(self, OBJ_TYPE_MANAGED_DICT))
        obj_managed_dict_clear(self);
}

void obj_class_instance_clear(Obj *self) {
    const ObjType *builtin = obj_builtin_base(self->type);
    release_attributes(self, builtin);
    if (builtin->clear)
        builtin->clear(self);
}

/* Returns false if the finalizer resurrected it. */
static bool finalize(Obj *self) {
    obj_gc_track(self);
    if (obj_finalizer_resurrects(self))
        return false;
    obj_gc_untrack(self);
    return true;
}

static inline void clear_weakrefs(Obj *self) {
    if (obj_has_flag(self, OBJ_TYPE_MANAGED_WEAKLIST) && obj_weak_list_head(&obj_managed(self)->weaklist))
        obj_clear_weakrefs(self);
}

void obj_class_instance_dealloc(Obj *self) {
    obj_gc_untrack(self);
    if (self->type->finalize) {
        ObjPin first_type; /* the finalizer may assign `__class__` */
        obj_pin(&first_type, &self->type->head, "class_freed_under_dying_instance");
        bool dies = finalize(self);
        if (dies)
            clear_weakrefs(self);
        obj_unpin(&first_type);
        if (!dies)
            return;
    } else {
        clear_weakrefs(self);
    }
    ObjType *type = self->type;
    const ObjType *builtin = obj_builtin_base(type);
    release_attributes(self, builtin);
    builtin->dealloc(self);
    obj_decref(&type->head);
}

/* A class can inherit these descriptors from one base and its layout from another. If a built-in owns the
 * dict, its own descriptor decides: that of type keeps a class's dict read-only. */
static ObjRef builtin_dict_descriptor(Obj *self) {
    ObjRef descriptor = obj_type_lookup(obj_builtin_base(self->type), OBJ_NAME(__dict__));
    if (descriptor && descriptor->type->descr_get && descriptor->type->descr_set)
        return descriptor;
    obj_xdecref(descriptor);
    return obj_raise(&obj_exc_TypeError, "this __dict__ descriptor does not support '%.200s' objects",
                     self->type->name);
}

static ObjRef get_dict(Obj *self) {
    if (!self->type->dict_offset)
        return obj_instance_dict(self);
    ObjRef descriptor = builtin_dict_descriptor(self);
    return descriptor ? obj_bind(descriptor, self, self->type) : NULL;
}

static int set_dict(Obj *self, Obj *dict) {
    if (self->type->dict_offset) {
        ObjRef descriptor = builtin_dict_descriptor(self);
        int status = descriptor ? descriptor->type->descr_set(descriptor, self, dict) : -1;
        obj_xdecref(descriptor);
        return status;
    }
    if (dict && !obj_has_flag(dict, OBJ_TYPE_IS_DICT))
        obj_raise(&obj_exc_TypeError, "__dict__ must be set to a dictionary, not a '%.200s'",
                  dict->type->name);
    else if (!obj_type_has_dict(self->type))
        obj_raise(&obj_exc_AttributeError, "This object has no __dict__");
    else
        return obj_instance_set_dict(self, dict);
    return -1;
}

static ObjRef get_first_weakref(Obj *self) {
    Obj **list = obj_weaklist(self);
    if (!list)
        return obj_raise(&obj_exc_AttributeError, "This object has no __weakref__");
    OBJ_GUARDED(obj_weak_list_mutex(self));
    ObjRef first = *list ? obj_try_retain(*list) : OBJ_NONE;
    if (!first)
        obj_note_defect("dying_weakref_read_from_target");
    return first ? first : OBJ_NONE;
}

const ObjGetSetDef obj_dict_getset = {.name = "__dict__", .get = get_dict, .set = set_dict};
const ObjGetSetDef obj_weakref_getset = {.name = "__weakref__", .get = get_first_weakref};
