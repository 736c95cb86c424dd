/* wrapper_descriptor and method-wrapper. */
#include "classes/wrapper.h"
#include "protocols/call.h"
#include "types/numbers/hash.h"

ObjRef obj_slot_wrapper_new(ObjType *owner, const char *name, const ObjSlotDef *def) {
    ObjSlotWrapper *wrapper = (ObjSlotWrapper *)obj_descriptor_new(&obj_slot_wrapper_type, owner, name);
    if (!wrapper)
        return NULL;
    wrapper->def = def;
    return &wrapper->descriptor.head;
}

static int check_count(ObjSize count, int expected) {
    if (count == expected || expected == OBJ_UNCHECKED_COUNT)
        return 0;
    obj_raise(&obj_exc_TypeError, "expected %d argument%s, got %zd", expected, expected == 1 ? "" : "s",
              count);
    return -1;
}

static ObjRef call_slot(const ObjSlotCall *call) {
    int expected = call->def->argument_count;
    if (call->keywords && call->def->slot != OBJ_SLOT(call) && call->def->slot != OBJ_SLOT(init))
        return obj_raise(&obj_exc_TypeError, "wrapper %s() takes no keyword arguments", call->def->name);
    int status = expected == 2 ? obj_check_arity(call->def->name, call->count, 2, 2)
                               : check_count(call->count, expected);
    return status < 0 ? NULL : call->def->wrap(call);
}

static ObjRef call_wrapped(Obj *object, Obj *self, Obj *const *args, ObjSize count,
                           const ObjKeywords *keywords) {
    const ObjSlotWrapper *wrapper = (ObjSlotWrapper *)object;
    const ObjType *owner = obj_wrapped_type(object);
    if (obj_check_stack(" while calling a Python object") < 0)
        return NULL;
    if (wrapper->def)
        return call_slot(&(ObjSlotCall){.def = wrapper->def,
                                        .owner = owner,
                                        .self = self,
                                        .args = args,
                                        .count = count,
                                        .keywords = keywords});
    return obj_raise_unsupported("%s.%s", owner->name,
                                 obj_str_utf8(obj_descriptor_name(object), &(ObjSize){0}));
}

static ObjRef slot_wrapper_call_keywords(Obj *self, Obj *const *args, ObjSize count,
                                         const ObjKeywords *keywords) {
    const ObjType *owner = obj_descriptor_owner(self);
    if (count == 0)
        return obj_raise(&obj_exc_TypeError, "descriptor '%U' of '%.100s' object needs an argument",
                         obj_descriptor_name(self), owner->name);
    if (!obj_type_is_subtype(args[0]->type, owner))
        return obj_raise(&obj_exc_TypeError,
                         "descriptor '%U' requires a '%.100s' object but received a '%.100s'",
                         obj_descriptor_name(self), owner->name, args[0]->type->name);
    OBJ_PACKED(args + 1, count - 1);
    return call_wrapped(self, args[0], args + 1, count - 1, keywords);
}

static ObjRef slot_wrapper_call(Obj *self, Obj *const *args, ObjSize count) {
    return slot_wrapper_call_keywords(self, args, count, NULL);
}

static ObjRef slot_wrapper_get(Obj *self, Obj *instance, Obj *owner) {
    if (!instance)
        return obj_retain(self);
    if (obj_descriptor_check(self, instance) < 0)
        return NULL;
    ObjMethodWrapper *method = (ObjMethodWrapper *)obj_new(&obj_method_wrapper_type);
    if (!method)
        return NULL;
    method->wrapper = obj_retain(self);
    method->self = obj_retain(instance);
    obj_gc_track(&method->head);
    return &method->head;
}

static ObjRef slot_wrapper_repr(Obj *self) {
    return obj_descriptor_repr(self, "slot wrapper");
}

ObjType obj_slot_wrapper_type = {
    OBJ_TYPE_HEAD,
    .name = "wrapper_descriptor",
    .basic_size = sizeof(ObjSlotWrapper),
    .flags = OBJ_TYPE_GC | OBJ_TYPE_METHOD_DESCRIPTOR,
    .dealloc = obj_descriptor_dealloc,
    .traverse = obj_descriptor_traverse,
    .call = slot_wrapper_call,
    .call_keywords = slot_wrapper_call_keywords,
    .repr = slot_wrapper_repr,
    .descr_get = slot_wrapper_get,
    .members = obj_descriptor_members,
    .getsets = obj_descriptor_getsets,
};

static ObjMethodWrapper *as_method(Obj *object) {
    return (ObjMethodWrapper *)object;
}

static void method_wrapper_dealloc(Obj *self) {
    obj_gc_untrack(self);
    obj_decref(as_method(self)->wrapper);
    obj_decref(as_method(self)->self);
    obj_free(self);
}

static int method_wrapper_traverse(Obj *self, ObjVisitor visit, void *context) {
    OBJ_VISIT(as_method(self)->wrapper);
    OBJ_VISIT(as_method(self)->self);
    return 0;
}

static ObjRef method_wrapper_call_keywords(Obj *self, Obj *const *args, ObjSize count,
                                           const ObjKeywords *keywords) {
    return call_wrapped(as_method(self)->wrapper, as_method(self)->self, args, count, keywords);
}

static ObjRef method_wrapper_call(Obj *self, Obj *const *args, ObjSize count) {
    return method_wrapper_call_keywords(self, args, count, NULL);
}

static ObjRef method_wrapper_repr(Obj *self) {
    const ObjMethodWrapper *method = as_method(self);
    return obj_str_format("<method-wrapper '%U' of %s object at %p>", obj_descriptor_name(method->wrapper),
                          method->self->type->name, method->self);
}

static ObjHash method_wrapper_hash(Obj *self) {
    const ObjMethodWrapper *method = as_method(self);
    return obj_hash_avoid_error(obj_hash_address(method->self) ^ obj_hash_address(method->wrapper));
}

static ObjRef method_wrapper_compare(Obj *self, Obj *other, ObjCompareOp op) {
    if ((op != OBJ_EQ && op != OBJ_NE) || other->type != &obj_method_wrapper_type)
        return OBJ_NOT_IMPLEMENTED;
    const ObjMethodWrapper *left = as_method(self), *right = as_method(other);
    return obj_bool((left->wrapper == right->wrapper && left->self == right->self) == (op == OBJ_EQ));
}

static ObjRef method_wrapper_owner(Obj *self) {
    return obj_retain(&obj_descriptor_owner(as_method(self)->wrapper)->head);
}

static ObjRef method_wrapper_name(Obj *self) {
    return obj_str_copy(obj_descriptor_name(as_method(self)->wrapper));
}

static ObjRef method_wrapper_qualname(Obj *self) {
    return obj_descriptor_qualname(as_method(self)->wrapper);
}

static const ObjMemberDef method_wrapper_members[] = {
    {.name = "__self__", .offset = offsetof(ObjMethodWrapper, self), .read_only = true},
    {0},
};

static const ObjGetSetDef method_wrapper_getsets[] = {
    {.name = "__objclass__", .get = method_wrapper_owner},
    {.name = "__name__", .get = method_wrapper_name},
    {.name = "__qualname__", .get = method_wrapper_qualname},
    {0},
};

ObjType obj_method_wrapper_type = {
    OBJ_TYPE_HEAD,
    .name = "method-wrapper",
    .basic_size = sizeof(ObjMethodWrapper),
    .flags = OBJ_TYPE_GC,
    .dealloc = method_wrapper_dealloc,
    .traverse = method_wrapper_traverse,
    .call = method_wrapper_call,
    .call_keywords = method_wrapper_call_keywords,
    .repr = method_wrapper_repr,
    .hash = method_wrapper_hash,
    .compare = method_wrapper_compare,
    .members = method_wrapper_members,
    .getsets = method_wrapper_getsets,
};
