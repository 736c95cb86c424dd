/* method: a callable bound to its first argument. Attributes that it lacks are the callable's. */
#include "protocols/call.h"
#include "types/callables/function.h"
#include "types/numbers/hash.h"
#include "types/weakrefs/weakref.h"

static ObjMethod *as_method(Obj *object) {
    return (ObjMethod *)object;
}

ObjRef obj_method_new(Obj *function, Obj *self) {
    ObjRef method = obj_new_collected(&obj_method_type, sizeof(ObjMethod));
    if (!method)
        return NULL;
    as_method(method)->function = obj_retain(function);
    as_method(method)->self = obj_retain(self);
    as_method(method)->weaklist = NULL;
    obj_gc_track(method);
    return method;
}

Obj *obj_method_function(const Obj *method) {
    return ((const ObjMethod *)method)->function;
}

Obj *obj_method_self(const Obj *method) {
    return ((const ObjMethod *)method)->self;
}

static ObjRef method_create(ObjType *type, Obj *const *args, ObjSize count) {
    if (obj_check_arity("method", count, 2, 2) < 0)
        return NULL;
    if (!obj_is_callable(args[0]))
        return obj_raise(&obj_exc_TypeError, "first argument must be callable");
    if (args[1] == OBJ_NONE)
        return obj_raise(&obj_exc_TypeError, "instance must not be None");
    return obj_method_new(args[0], args[1]);
}

static void method_dealloc(Obj *self) {
    obj_gc_untrack(self);
    if (obj_weak_list_head(&as_method(self)->weaklist))
        obj_clear_weakrefs(self);
    obj_decref(as_method(self)->function);
    obj_decref(as_method(self)->self);
    obj_free(self);
}

static int method_traverse(Obj *self, ObjVisitor visit, void *context) {
    OBJ_VISIT(as_method(self)->function);
    OBJ_VISIT(as_method(self)->self);
    return 0;
}

static ObjRef method_call(Obj *self, Obj *const *args, ObjSize count) {
    return obj_call_with_self(as_method(self)->function, as_method(self)->self, args, count);
}

static ObjRef method_call_keywords(Obj *self, Obj *const *args, ObjSize count, const ObjKeywords *keywords) {
    return obj_call_general_with_self(as_method(self)->function, as_method(self)->self, args, count,
                                      keywords);
}

static ObjRef method_repr(Obj *self) {
    const ObjMethod *method = as_method(self);
    ObjRef name;
    int found = obj_get_optional_attr(method->function, OBJ_NAME(__qualname__), &name);
    if (found == 0)
        found = obj_get_optional_attr(method->function, OBJ_NAME(__name__), &name);
    if (found < 0)
        return NULL;
    if (name && !obj_has_flag(name, OBJ_TYPE_IS_STR))
        obj_clear(&name);
    ObjRef text = name ? obj_str_format("<bound method %U of %R>", name, method->self)
                       : obj_str_format("<bound method ? of %R>", method->self);
    obj_xdecref(name);
    return text;
}

/* Methods can be nested without end, so this and get_attr guard the stack. */
static ObjHash method_hash(Obj *self) {
    if (obj_check_stack(" while hashing an object") < 0)
        return -1;
    ObjHash hash = obj_hash(as_method(self)->function);
    if (hash == -1)
        return -1;
    hash ^= obj_hash_address(as_method(self)->self);
    return obj_hash_avoid_error(hash);
}

static ObjRef method_compare(Obj *self, Obj *other, ObjCompareOp op) {
    if (other->type != &obj_method_type || (op != OBJ_EQ && op != OBJ_NE))
        return OBJ_NOT_IMPLEMENTED;
    int equal = obj_compare_bool(as_method(self)->function, as_method(other)->function, OBJ_EQ);
    if (equal < 0)
        return NULL;
    return obj_bool((equal && as_method(self)->self == as_method(other)->self) == (op == OBJ_EQ));
}

static ObjRef method_get_attr(Obj *self, Obj *name) {
    if (obj_check_stack(" while getting an attribute") < 0)
        return NULL;
    ObjRef attribute = obj_type_lookup(self->type, name);
    if (!attribute)
        return obj_get_attr(as_method(self)->function, name);
    if (attribute->type->descr_get)
        obj_replace(&attribute, attribute->type->descr_get(attribute, self, &self->type->head));
    return attribute;
}

static ObjRef method_descr_get(Obj *self, Obj *instance, Obj *owner) {
    return obj_retain(self);
}

static ObjRef get_doc(Obj *self) {
    return obj_get_attr(as_method(self)->function, OBJ_NAME(__doc__));
}

static const ObjMemberDef method_members[] = {
    {.name = "__func__", .offset = offsetof(ObjMethod, function), .read_only = true},
    {.name = "__self__", .offset = offsetof(ObjMethod, self), .read_only = true},
    {0},
};

static const ObjGetSetDef method_getsets[] = {
    {.name = "__doc__", .get = get_doc},
    {0},
};

ObjType obj_method_type = {
    OBJ_TYPE_HEAD,
    .name = "method",
    .basic_size = sizeof(ObjMethod),
    .weaklist_offset = offsetof(ObjMethod, weaklist),
    .flags = OBJ_TYPE_GC,
    .dealloc = method_dealloc,
    .traverse = method_traverse,
    .create = method_create,
    .call = method_call,
    .call_keywords = method_call_keywords,
    .repr = method_repr,
    .hash = method_hash,
    .compare = method_compare,
    .get_attr = method_get_attr,
    .descr_get = method_descr_get,
    .members = method_members,
    .getsets = method_getsets,
};
