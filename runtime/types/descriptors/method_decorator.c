/* staticmethod and classmethod. The callable is never NULL, and is held while in use, since a hook can call
 * `__init__` again. */
#include "types/descriptors/method_decorator.h"
#include "protocols/call.h"

#include "types/descriptors/descriptor_doc.h"
#include "types/tables/instance.h"

static ObjMethodDecorator *as_decorator(const Obj *self) {
    return (ObjMethodDecorator *)self;
}

static const char *builtin_name(const Obj *self) {
    return obj_type_check(self, &obj_staticmethod_type) ? obj_staticmethod_type.name
                                                        : obj_classmethod_type.name;
}

/* ---- Life ---- */

static ObjRef new_decorator(ObjType *type, Obj *callable) {
    ObjRef self = obj_generic_alloc(type, 0);
    if (self)
        as_decorator(self)->callable = obj_retain(callable);
    return self;
}

ObjRef obj_staticmethod_new(Obj *callable) {
    return new_decorator(&obj_staticmethod_type, callable);
}

ObjRef obj_classmethod_new(Obj *callable) {
    return new_decorator(&obj_classmethod_type, callable);
}

static ObjRef decorator_create(ObjType *type, Obj *const *args, ObjSize count) {
    ObjRef self = new_decorator(type, OBJ_NONE);
    if (self)
        obj_defer_death(self);
    return self;
}

static int copy_attribute(Obj *self, Obj *callable, Obj *name) {
    ObjRef value;
    const Obj *dict = as_decorator(self)->dict;
    bool may_defer = name == OBJ_NAME(__doc__) && (!dict || obj_refcount(dict) == 1);
    int found =
        may_defer ? obj_doc_to_copy(self, callable, &value) : obj_get_optional_attr(callable, name, &value);
    if (found <= 0)
        return found;
    int status = obj_set_attr(self, name, value);
    obj_decref(value);
    return status;
}

static int decorator_init(Obj *self, Obj *const *args, ObjSize count) {
    if (obj_check_arity(builtin_name(self), count, 1, 1) < 0)
        return -1;
    obj_replace(&as_decorator(self)->callable, obj_retain(args[0]));
    /* The old one's finalizer may have stored a third. */
    ObjPin pin;
    Obj *callable = obj_pin_wrapped(&pin, as_decorator(self)->callable);
    Obj *const names[] = {OBJ_NAME(__module__), OBJ_NAME(__name__), OBJ_NAME(__qualname__),
                          OBJ_NAME(__doc__)};
    int status = 0;
    for (ObjSize index = 0; index < OBJ_ARRAY_LENGTH(names) && status == 0; index++)
        status = copy_attribute(self, callable, names[index]);
    obj_unpin(&pin);
    return status;
}

static void decorator_clear(Obj *self) {
    obj_replace(&as_decorator(self)->callable, OBJ_NONE);
    obj_clear(&as_decorator(self)->dict);
}

static void decorator_dealloc(Obj *self) {
    obj_gc_untrack(self);
    decorator_clear(self);
    obj_free(self);
}

static int decorator_traverse(Obj *self, ObjVisitor visit, void *context) {
    OBJ_VISIT(as_decorator(self)->callable);
    OBJ_VISIT(as_decorator(self)->dict);
    return 0;
}

/* ---- Slots ---- */

static ObjRef decorator_repr(Obj *self) {
    ObjPin pin;
    Obj *callable = obj_pin_wrapped(&pin, as_decorator(self)->callable);
    ObjRef text = obj_str_format("<%s(%R)>", builtin_name(self), callable);
    obj_unpin(&pin);
    return text;
}

static ObjRef staticmethod_get(Obj *self, Obj *instance, Obj *owner) {
    return obj_field_get(self, &as_decorator(self)->callable);
}

static ObjRef staticmethod_call_keywords(Obj *self, Obj *const *args, ObjSize count,
                                         const ObjKeywords *keywords) {
    if (obj_check_stack(" while calling a Python object") < 0)
        return NULL;
    ObjPin pin;
    ObjRef result = obj_call_general(obj_pin_wrapped_field(&pin, self, &as_decorator(self)->callable), args,
                                     count, keywords);
    obj_unpin(&pin);
    return result;
}

static ObjRef staticmethod_call(Obj *self, Obj *const *args, ObjSize count) {
    return staticmethod_call_keywords(self, args, count, NULL);
}

static ObjRef classmethod_get(Obj *self, Obj *instance, Obj *owner) {
    OBJ_LOCKED(self);
    return obj_method_new(as_decorator(self)->callable, owner ? owner : &instance->type->head);
}

/* ---- Attributes ---- */

static ObjRef decorator_is_abstract(Obj *self) {
    if (obj_check_wrapping_depth() < 0)
        return NULL;
    ObjPin pin;
    Obj *callable = obj_pin_wrapped(&pin, as_decorator(self)->callable);
    int is_abstract = obj_is_abstract(callable);
    obj_unpin(&pin);
    return obj_table_bool_result(is_abstract);
}

static ObjRef decorator_dict(Obj *self) {
    const Obj *dict = as_decorator(self)->dict;
    OBJ_LOCKED_AND_HELD(dict);
    Obj *value;
    for (ObjSize position = 0; dict && obj_dict_next(dict, &position, NULL, &value);) {
        if (obj_is_doc_placeholder(value))
            return obj_read_copied_doc();
    }
    return obj_instance_dict(self);
}

/* An attribute that is copied from the callable to the dict when it is first read. */
static ObjRef get_lazy_copy(Obj *self, Obj *name) {
    ObjRef dict = obj_check_wrapping_depth() < 0 ? NULL : obj_instance_dict(self);
    if (!dict)
        return NULL;
    ObjRef value;
    if (obj_dict_get(dict, name, &value) == 0) {
        ObjPin pin;
        Obj *callable = obj_pin_wrapped(&pin, as_decorator(self)->callable);
        value = obj_get_attr(callable, name);
        obj_unpin(&pin);
        if (value)
            value = obj_table_keep_if_built(value, obj_dict_set(dict, name, value));
    }
    obj_decref(dict);
    return value;
}

static int set_lazy_copy(Obj *self, Obj *name, Obj *value) {
    ObjRef dict = obj_instance_dict(self);
    if (!dict)
        return -1;
    if (value) {
        ObjPin pin;
        obj_pin_held(&pin, dict, NULL);
        int status = obj_dict_set(dict, name, value);
        obj_unpin(&pin);
        return status;
    }
    int status = obj_dict_delete(dict, name);
    if (status < 0 && obj_error_matches(&obj_exc_KeyError)) {
        obj_error_clear();
        obj_raise(&obj_exc_AttributeError, "'%s' object has no attribute '%U'", builtin_name(self), name);
    }
    obj_decref(dict);
    return status;
}

static ObjRef get_annotations(Obj *self) {
    return get_lazy_copy(self, OBJ_NAME(__annotations__));
}

static int set_annotations(Obj *self, Obj *value) {
    return set_lazy_copy(self, OBJ_NAME(__annotations__), value);
}

static ObjRef get_annotate(Obj *self) {
    return get_lazy_copy(self, OBJ_NAME(__annotate__));
}

static int set_annotate(Obj *self, Obj *value) {
    return set_lazy_copy(self, OBJ_NAME(__annotate__), value);
}

/* ---- The types ---- */

static const ObjMemberDef decorator_members[] = {
    {.name = "__func__", .offset = offsetof(ObjMethodDecorator, callable), .read_only = true},
    {.name = "__wrapped__", .offset = offsetof(ObjMethodDecorator, callable), .read_only = true},
    {0},
};

static const ObjGetSetDef decorator_getsets[] = {
    {.name = "__isabstractmethod__", .get = decorator_is_abstract},
    {.name = "__dict__", .get = decorator_dict, .set = obj_generic_set_dict},
    {.name = "__annotations__", .get = get_annotations, .set = set_annotations},
    {.name = "__annotate__", .get = get_annotate, .set = set_annotate},
    {0},
};

#define DECORATOR_SLOTS                                                                                      \
    .basic_size = sizeof(ObjMethodDecorator), .dict_offset = offsetof(ObjMethodDecorator, dict),             \
    .flags = OBJ_TYPE_SUBCLASSABLE | OBJ_TYPE_GC, .dealloc = decorator_dealloc,                              \
    .traverse = decorator_traverse, .clear = decorator_clear, .create = decorator_create,                    \
    .init = decorator_init, .repr = decorator_repr, .members = decorator_members,                            \
    .getsets = decorator_getsets

ObjType obj_staticmethod_type = {
    OBJ_TYPE_HEAD,
    .name = "staticmethod",
    DECORATOR_SLOTS,
    .call = staticmethod_call,
    .call_keywords = staticmethod_call_keywords,
    .descr_get = staticmethod_get,
};

ObjType obj_classmethod_type = {
    OBJ_TYPE_HEAD,
    .name = "classmethod",
    DECORATOR_SLOTS,
    .descr_get = classmethod_get,
};
