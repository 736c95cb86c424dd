/* object, the base of every type. */
#include "classes/class.h"
#include "protocols/arguments.h"
#include "protocols/attribute.h"
#include "protocols/truth.h"
#include "types/sequences/list.h"
#include "types/tables/instance.h"

static ObjRef join_quoted(const Obj *names) {
    ObjRef separator = obj_str_new("', '");
    ObjRef text =
        separator ? obj_str_join(separator, ((const ObjList *)names)->items, obj_list_size(names)) : NULL;
    obj_xdecref(separator);
    return text;
}

static ObjRef raise_abstract(ObjType *type) {
    ObjRef declared = obj_type_abstract_methods(&type->head);
    ObjRef names = declared ? obj_list_from_iterable(declared) : NULL;
    obj_xdecref(declared);
    ObjRef text = names && obj_list_sort(names) == 0 ? join_quoted(names) : NULL;
    bool several = text && obj_list_size(names) > 1;
    obj_xdecref(names);
    if (text)
        obj_raise(&obj_exc_TypeError,
                  "Can't instantiate abstract class %s without an implementation for abstract method%s '%U'",
                  type->name, several ? "s" : "", text);
    obj_xdecref(text);
    return NULL;
}

/* Each of `__new__` and `__init__` tolerates arguments only if the class overrides just the other one. */
static ObjRef object_create(ObjType *type, Obj *const *args, ObjSize count) {
    if (count > 0 && type->create != obj_object_type.create)
        return obj_raise(&obj_exc_TypeError,
                         "object.__new__() takes exactly one argument (the type to instantiate)");
    if (count > 0 && type->init == obj_object_type.init)
        return obj_raise(&obj_exc_TypeError, "%.200s() takes no arguments", type->name);
    return type->flags & OBJ_TYPE_ABSTRACT ? raise_abstract(type) : obj_generic_alloc(type, 0);
}

static int object_init(Obj *self, Obj *const *args, ObjSize count) {
    const ObjType *type = self->type;
    if (count == 0 || (type->init == object_init && type->create != object_create))
        return 0;
    obj_raise(&obj_exc_TypeError, "%.200s.__init__() takes exactly one argument (the instance to initialize)",
              type->init == object_init ? type->name : "object");
    return -1;
}

/* Keywords count as arguments, which neither slot reads. */
static ObjRef object_create_keywords(ObjType *type, Obj *const *args, ObjSize count,
                                     const ObjKeywords *keywords) {
    return object_create(type, NULL, count + 1);
}

static int object_init_keywords(Obj *self, Obj *const *args, ObjSize count, const ObjKeywords *keywords) {
    return object_init(self, NULL, count + 1);
}

static ObjRef object_repr(Obj *self) {
    ObjRef name = obj_type_display_name(self->type);
    ObjRef text = name ? obj_str_format("<%U object at %p>", name, self) : NULL;
    obj_xdecref(name);
    return text;
}

static ObjRef object_str(Obj *self) {
    return self->type->repr(self);
}

static ObjRef object_compare(Obj *self, Obj *other, ObjCompareOp op) {
    if (op == OBJ_EQ && self == other)
        return OBJ_TRUE;
    if (op != OBJ_NE)
        return OBJ_NOT_IMPLEMENTED;
    ObjRef equal = self->type->compare(self, other, OBJ_EQ);
    if (!equal || equal == OBJ_NOT_IMPLEMENTED)
        return equal;
    int truth = obj_truth_of_result(equal);
    return truth < 0 ? NULL : obj_bool(!truth);
}

static ObjRef object_format(Obj *self, Obj *const *args, ObjSize count) {
    if (!obj_is_str(args[0]))
        return obj_raise(&obj_exc_TypeError, "__format__() argument must be str, not %.50s",
                         obj_argument_type_name(args[0]));
    if (obj_str_length(args[0]) > 0)
        return obj_raise(&obj_exc_TypeError, "unsupported format string passed to %.200s.__format__",
                         self->type->name);
    return obj_str(self);
}

static ObjRef object_subclass_hook(Obj *self, Obj *const *args, ObjSize count) {
    return OBJ_NOT_IMPLEMENTED;
}

static ObjRef object_init_subclass(Obj *self, Obj *const *args, ObjSize count) {
    return OBJ_NONE;
}

static ObjRef get_class(Obj *self) {
    return obj_retain(&self->type->head);
}

static int check_new_class(const Obj *self, const Obj *value) {
    if (!value)
        obj_raise(&obj_exc_TypeError, "can't delete __class__ attribute");
    else if (!obj_is_type(value))
        obj_raise(&obj_exc_TypeError, "__class__ must be set to a class, not '%s' object", value->type->name);
    else if (!obj_is_class(self->type) || !obj_is_class((const ObjType *)value))
        obj_raise(&obj_exc_TypeError,
                  "__class__ assignment only supported for mutable types or ModuleType subclasses");
    else
        return 0;
    return -1;
}

static int set_class(Obj *self, Obj *value) {
    OBJ_WORLD_STOPPED;
    ObjType *type = (ObjType *)value;
    if (check_new_class(self, value) < 0 || obj_check_same_layout(self->type, type, "__class__") < 0 ||
        obj_instance_detach(self) < 0)
        return -1;
    ObjRef old = &self->type->head;
    self->type = (ObjType *)obj_retain(value);
    obj_decref(old);
    return 0;
}

static const ObjMethodDef object_methods[] = {
    {.name = "__subclasshook__",
     .call = object_subclass_hook,
     .arity = OBJ_ONE_ARG,
     .binding = OBJ_BIND_CLASS},
    {.name = "__init_subclass__",
     .call = object_init_subclass,
     .arity = OBJ_NO_ARGS,
     .binding = OBJ_BIND_CLASS},
    {.name = "__format__", .call = object_format, .arity = OBJ_ONE_ARG},
    {.name = "__dir__", .call = obj_instance_dir, .arity = OBJ_NO_ARGS},
    {0},
};

static const ObjGetSetDef object_getsets[] = {
    {.name = "__class__", .get = get_class, .set = set_class},
    {0},
};

ObjType obj_object_type = {
    OBJ_TYPE_HEAD,
    .name = "object",
    .basic_size = sizeof(Obj),
    .flags = OBJ_TYPE_SUBCLASSABLE,
    .dealloc = obj_free,
    .create = object_create,
    .init = object_init,
    .create_keywords = object_create_keywords,
    .init_keywords = object_init_keywords,
    .repr = object_repr,
    .str = object_str,
    .hash = obj_hash_address,
    .compare = object_compare,
    .get_attr = obj_generic_get_attr,
    .set_attr = obj_generic_set_attr,
    .methods = object_methods,
    .getsets = object_getsets,
};
