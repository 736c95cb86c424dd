/* The descriptors for the methods, members and getsets of built-in types, and for `__slots__`. */
#include "types/descriptors/descriptor.h"

#include "classes/type.h"
#include "protocols/call.h"
#include "types/callables/builtin_function.h"
#include "types/descriptors/descriptor_doc.h"
#include "types/descriptors/method_decorator.h"

/* ---- The common head ---- */

ObjRef obj_descriptor_new(ObjType *kind, ObjType *owner, const char *name) {
    ObjRef text = obj_str_new_interned(name);
    if (!text)
        return NULL;
    ObjRef self = obj_generic_alloc(kind, 0);
    if (!self) {
        obj_decref(text);
        return NULL;
    }
    ((ObjDescriptor *)self)->type = obj_retain(&owner->head);
    ((ObjDescriptor *)self)->name = text;
    obj_defer_death(self);
    return self;
}

void obj_descriptor_dealloc(Obj *self) {
    ObjDescriptor *descriptor = (ObjDescriptor *)self;
    obj_gc_untrack(self);
    obj_decref(descriptor->type);
    obj_decref(descriptor->name);
    obj_xdecref(descriptor->qualname);
    obj_free(self);
}

int obj_descriptor_traverse(Obj *self, ObjVisitor visit, void *context) {
    return visit(((ObjDescriptor *)self)->type, context);
}

ObjRef obj_descriptor_repr(Obj *self, const char *kind) {
    return obj_str_format("<%s '%U' of '%s' objects>", kind, obj_descriptor_name(self),
                          obj_descriptor_owner(self)->name);
}

/* Remembered, so it ignores a later change to the class's. A built-in's cannot change and would never die. */
ObjRef obj_descriptor_qualname(Obj *self) {
    ObjDescriptor *descriptor = (ObjDescriptor *)self;
    if (descriptor->qualname)
        return obj_retain(descriptor->qualname);
    ObjRef prefix = obj_owner_qualname(descriptor->type, "<descriptor>.__objclass__");
    if (!prefix)
        return NULL;
    ObjRef qualname = obj_str_format("%S.%U", prefix, descriptor->name);
    obj_decref(prefix);
    if (obj_descriptor_owner(self)->flags & OBJ_TYPE_HEAP)
        obj_replace(&descriptor->qualname, obj_xretain(qualname));
    return qualname;
}

int obj_descriptor_raise_misapplied(Obj *self, Obj *instance) {
    obj_raise(&obj_exc_TypeError, "descriptor '%U' for '%.100s' objects doesn't apply to a '%.100s' object",
              obj_descriptor_name(self), obj_descriptor_owner(self)->name, instance->type->name);
    return -1;
}

const ObjMemberDef obj_descriptor_members[] = {
    {.name = "__objclass__", .offset = offsetof(ObjDescriptor, type), .read_only = true},
    {.name = "__name__", .offset = offsetof(ObjDescriptor, name), .read_only = true},
    {0},
};

const ObjGetSetDef obj_descriptor_getsets[] = {
    {.name = "__qualname__", .get = obj_descriptor_qualname},
    {0},
};

#define DESCRIPTOR_SLOTS                                                                                     \
    .dealloc = obj_descriptor_dealloc, .traverse = obj_descriptor_traverse, .members = obj_descriptor_members

/* ---- Methods ---- */

static const ObjMethodDef *method_def(const Obj *self) {
    return ((const ObjMethodDescriptor *)self)->def;
}

static ObjRef new_static_method(ObjType *type, const ObjMethodDef *def) {
    ObjRef function = obj_builtin_function_new(def, &type->head, NULL);
    if (function)
        obj_replace(&function, obj_staticmethod_new(function));
    return function;
}

ObjRef obj_method_descriptor_new(ObjType *type, const ObjMethodDef *def) {
    if (def->binding == OBJ_BIND_NOTHING)
        return new_static_method(type, def);
    ObjType *kind =
        def->binding == OBJ_BIND_CLASS ? &obj_classmethod_descriptor_type : &obj_method_descriptor_type;
    ObjRef self = obj_descriptor_new(kind, type, def->name);
    if (self)
        ((ObjMethodDescriptor *)self)->def = def;
    return self;
}

static ObjRef method_repr(Obj *self) {
    return obj_descriptor_repr(self, "method");
}

static ObjRef method_get(Obj *self, Obj *instance, Obj *owner) {
    if (!instance)
        return obj_retain(self);
    if (obj_descriptor_check(self, instance) < 0)
        return NULL;
    return obj_builtin_function_new(method_def(self), instance, NULL);
}

static ObjRef raise_missing_self(Obj *self) {
    ObjRef description = obj_callable_description(self);
    if (description)
        obj_raise(&obj_exc_TypeError, "unbound method %U needs an argument", description);
    obj_xdecref(description);
    return NULL;
}

ObjRef obj_method_descriptor_call(Obj *self, Obj *instance, Obj *const *args, ObjSize count) {
    if (obj_descriptor_check(self, instance) < 0)
        return NULL;
    return obj_method_def_call(method_def(self), self, instance, args, count);
}

static ObjRef method_call(Obj *self, Obj *const *args, ObjSize count) {
    return count == 0 ? raise_missing_self(self)
                      : obj_method_descriptor_call(self, args[0], args + 1, count - 1);
}

static ObjRef method_call_keywords(Obj *self, Obj *const *args, ObjSize count, const ObjKeywords *keywords) {
    if (count == 0)
        return raise_missing_self(self);
    if (obj_descriptor_check(self, args[0]) < 0)
        return NULL;
    return obj_method_def_call_keywords(method_def(self), self, args[0], args + 1, count - 1, keywords);
}

ObjType obj_method_descriptor_type = {
    OBJ_TYPE_HEAD,
    .name = "method_descriptor",
    .basic_size = sizeof(ObjMethodDescriptor),
    .flags = OBJ_TYPE_GC | OBJ_TYPE_METHOD_DESCRIPTOR,
    DESCRIPTOR_SLOTS,
    .call = method_call,
    .call_keywords = method_call_keywords,
    .repr = method_repr,
    .descr_get = method_get,
    .getsets = obj_descriptor_getsets,
};

static ObjRef classmethod_get(Obj *self, Obj *instance, Obj *owner) {
    Obj *name = obj_descriptor_name(self);
    const ObjType *definer = obj_descriptor_owner(self);
    assert(instance || owner);
    if (!owner)
        owner = &instance->type->head;
    if (!obj_is_type(owner))
        return obj_raise(&obj_exc_TypeError,
                         "descriptor '%U' for type '%.100s' needs a type, not a '%.100s' as arg 2", name,
                         definer->name, owner->type->name);
    if (!obj_type_is_subtype((ObjType *)owner, definer))
        return obj_raise(&obj_exc_TypeError,
                         "descriptor '%U' requires a subtype of '%.100s' but received '%.100s'", name,
                         definer->name, ((ObjType *)owner)->name);
    return obj_builtin_function_new(method_def(self), owner, NULL);
}

static ObjRef classmethod_call_keywords(Obj *self, Obj *const *args, ObjSize count,
                                        const ObjKeywords *keywords) {
    if (count == 0)
        return obj_raise(&obj_exc_TypeError, "descriptor '%U' of '%.100s' object needs an argument",
                         obj_descriptor_name(self), obj_descriptor_owner(self)->name);
    ObjRef bound = classmethod_get(self, NULL, args[0]);
    if (!bound)
        return NULL;
    ObjRef result = obj_call_general(bound, args + 1, count - 1, keywords);
    obj_decref(bound);
    return result;
}

static ObjRef classmethod_call(Obj *self, Obj *const *args, ObjSize count) {
    return classmethod_call_keywords(self, args, count, NULL);
}

ObjType obj_classmethod_descriptor_type = {
    OBJ_TYPE_HEAD,
    .name = "classmethod_descriptor",
    .basic_size = sizeof(ObjMethodDescriptor),
    .flags = OBJ_TYPE_GC,
    DESCRIPTOR_SLOTS,
    .call = classmethod_call,
    .call_keywords = classmethod_call_keywords,
    .repr = method_repr,
    .descr_get = classmethod_get,
    .getsets = obj_descriptor_getsets,
};

/* ---- Members ---- */

static const ObjMemberDef *member_def(const Obj *self) {
    return &((const ObjMemberDescriptor *)self)->def;
}

static ObjRef *member_field(const Obj *self, Obj *instance) {
    return (ObjRef *)((char *)instance + member_def(self)->offset);
}

ObjRef obj_member_descriptor_new(ObjType *type, const ObjMemberDef *def) {
    ObjRef self = obj_descriptor_new(&obj_member_descriptor_type, type, def->name);
    if (!self)
        return NULL;
    ((ObjMemberDescriptor *)self)->def = *def;
    ((ObjMemberDescriptor *)self)->def.name = NULL;
    ((ObjMemberDescriptor *)self)->computed = NULL;
    return self;
}

ObjRef obj_computed_member_new(ObjType *type, const ObjGetSetDef *def) {
    ObjRef self = obj_member_descriptor_new(type, &(ObjMemberDef){.name = def->name, .read_only = !def->set});
    if (self)
        ((ObjMemberDescriptor *)self)->computed = def;
    return self;
}

static ObjRef member_repr(Obj *self) {
    return obj_descriptor_repr(self, "member");
}

static ObjRef member_get(Obj *self, Obj *instance, Obj *owner) {
    if (!instance)
        return obj_retain(self);
    if (obj_descriptor_check(self, instance) < 0)
        return NULL;
    OBJ_LOCKED(obj_receiver(instance));
    if (((ObjMemberDescriptor *)self)->computed)
        return ((ObjMemberDescriptor *)self)->computed->get(instance);
    Obj *value = *member_field(self, instance);
    if (value)
        return obj_is_doc_placeholder(value) ? obj_read_copied_doc() : obj_retain(value);
    if (!member_def(self)->unset_is_error)
        return OBJ_NONE;
    return obj_raise(&obj_exc_AttributeError, "'%T' object has no attribute '%U'", instance,
                     obj_descriptor_name(self));
}

static int member_set(Obj *self, Obj *instance, Obj *value) {
    if (obj_descriptor_check(self, instance) < 0)
        return -1;
    if (member_def(self)->read_only) {
        obj_raise(&obj_exc_AttributeError, "readonly attribute");
        return -1;
    }
    OBJ_LOCKED(obj_receiver(instance));
    if (((ObjMemberDescriptor *)self)->computed)
        return ((ObjMemberDescriptor *)self)->computed->set(instance, value);
    if (instance->type == &obj_builtin_function_type && obj_is_immortal(instance)) {
        obj_raise_unsupported("changing a built-in function");
        return -1;
    }
    ObjRef *field = member_field(self, instance);
    if (!value && !*field && member_def(self)->unset_is_error) {
        obj_raise(&obj_exc_AttributeError, "%U", obj_descriptor_name(self));
        return -1;
    }
    obj_replace(field, obj_xretain(value));
    return 0;
}

/* What `__slots__` makes has no docstring. */
static ObjRef member_doc(Obj *self) {
    if (obj_descriptor_owner(self)->flags & OBJ_TYPE_HEAP)
        return OBJ_NONE;
    return obj_read_unimplemented(self->type, "__doc__");
}

static const ObjGetSetDef member_getsets[] = {
    {.name = "__doc__", .get = member_doc},
    {.name = "__qualname__", .get = obj_descriptor_qualname},
    {0},
};

ObjType obj_member_descriptor_type = {
    OBJ_TYPE_HEAD,
    .name = "member_descriptor",
    .basic_size = sizeof(ObjMemberDescriptor),
    .flags = OBJ_TYPE_GC,
    DESCRIPTOR_SLOTS,
    .repr = member_repr,
    .descr_get = member_get,
    .descr_set = member_set,
    .getsets = member_getsets,
};

/* ---- Getsets ---- */

static const ObjGetSetDef *getset_def(const Obj *self) {
    return ((const ObjGetSetDescriptor *)self)->def;
}

ObjRef obj_getset_descriptor_new(ObjType *type, const ObjGetSetDef *def) {
    assert(def->get);
    ObjRef self = obj_descriptor_new(&obj_getset_descriptor_type, type, def->name);
    if (self)
        ((ObjGetSetDescriptor *)self)->def = def;
    return self;
}

static ObjRef getset_repr(Obj *self) {
    return obj_descriptor_repr(self, "attribute");
}

static ObjRef getset_get(Obj *self, Obj *instance, Obj *owner) {
    if (!instance)
        return obj_retain(self);
    OBJ_LOCKED(obj_receiver(instance));
    return obj_descriptor_check(self, instance) < 0 ? NULL : getset_def(self)->get(instance);
}

static int getset_set(Obj *self, Obj *instance, Obj *value) {
    OBJ_LOCKED(obj_receiver(instance));
    if (obj_descriptor_check(self, instance) < 0)
        return -1;
    if (getset_def(self)->set)
        return getset_def(self)->set(instance, value);
    obj_raise(&obj_exc_AttributeError, "attribute '%U' of '%.100s' objects is not writable",
              obj_descriptor_name(self), obj_descriptor_owner(self)->name);
    return -1;
}

ObjType obj_getset_descriptor_type = {
    OBJ_TYPE_HEAD,
    .name = "getset_descriptor",
    .basic_size = sizeof(ObjGetSetDescriptor),
    .flags = OBJ_TYPE_GC,
    DESCRIPTOR_SLOTS,
    .repr = getset_repr,
    .descr_get = getset_get,
    .descr_set = getset_set,
    .getsets = obj_descriptor_getsets,
};
