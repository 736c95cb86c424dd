/* property. A hook can call `__init__` again, so an accessor is held for as long as it is in use. */
#include "types/descriptors/property.h"

#include "classes/class.h"
#include "core/packed.h"
#include "protocols/keywords.h"
#include "types/descriptors/descriptor_doc.h"
#include "types/descriptors/method_decorator.h"

static ObjProperty *as_property(const Obj *self) {
    return (ObjProperty *)self;
}

/* ---- Life ---- */

static Obj *unless_none(Obj *argument) {
    return argument == OBJ_NONE ? NULL : argument;
}

/* A subclass's own `__doc__` hides the member, so its instances take theirs as an ordinary attribute. One
 * that has no room for it loses it silently, unless it came from the getter. */
static int store_doc(Obj *self, ObjRef doc) {
    if (self->type == &obj_property_type) {
        obj_replace(&as_property(self)->doc, unless_none(doc));
        return 0;
    }
    int status = obj_set_attr(self, OBJ_NAME(__doc__), doc ? doc : OBJ_NONE);
    obj_xdecref(doc);
    if (status == 0 || as_property(self)->doc_is_getters || !obj_error_matches(&obj_exc_AttributeError))
        return status;
    obj_error_clear();
    return 0;
}

static int property_init_keywords(Obj *self, Obj *const *args, ObjSize count, const ObjKeywords *keywords) {
    ObjSignature signature = {"property",
                              .names = {OBJ_NAME(fget), OBJ_NAME(fset), OBJ_NAME(fdel), OBJ_NAME(doc)},
                              .positional = 4};
    Obj *given[4];
    if (obj_parse_arguments(&signature, args, count, keywords, given) < 0)
        return -1;
    ObjProperty *property = as_property(self);
    Obj *getter = unless_none(given[0]);
    obj_replace(&property->getter, obj_xretain(getter));
    obj_replace(&property->setter, obj_xretain(unless_none(given[1])));
    obj_replace(&property->deleter, obj_xretain(unless_none(given[2])));
    obj_clear(&property->doc);
    obj_clear(&property->name);
    property->doc_is_getters = false;

    ObjRef doc = obj_xretain(unless_none(given[3]));
    if (!doc && getter) {
        if (obj_doc_to_copy(self, getter, &doc) < 0)
            return -1;
        if (doc && doc != OBJ_NONE)
            property->doc_is_getters = true;
    }
    return store_doc(self, doc);
}

static int property_init(Obj *self, Obj *const *args, ObjSize count) {
    return property_init_keywords(self, args, count, NULL);
}

static void property_dealloc(Obj *self) {
    ObjProperty *property = as_property(self);
    obj_gc_untrack(self);
    obj_xdecref(property->getter);
    obj_xdecref(property->setter);
    obj_xdecref(property->deleter);
    obj_xdecref(property->doc);
    obj_xdecref(property->name);
    obj_free(self);
}

static int property_traverse(Obj *self, ObjVisitor visit, void *context) {
    const ObjProperty *property = as_property(self);
    OBJ_VISIT(property->getter);
    OBJ_VISIT(property->setter);
    OBJ_VISIT(property->deleter);
    OBJ_VISIT(property->doc);
    OBJ_VISIT(property->name);
    return 0;
}

static void property_clear(Obj *self) {
    obj_clear(&as_property(self)->doc);
}

static void property_sever(Obj *self) {
    ObjProperty *property = as_property(self);
    obj_note_defect("property_cycle_leaks");
    obj_clear(&property->getter);
    obj_clear(&property->setter);
    obj_clear(&property->deleter);
    obj_clear(&property->name);
}

/* ---- The name ---- */

static int find_name(Obj *self, ObjRef *name) {
    OBJ_LOCKED(self);
    const ObjProperty *property = as_property(self);
    *name = obj_xretain(property->name);
    if (*name || !property->getter)
        return *name != NULL;
    if (obj_check_wrapping_depth() < 0)
        return -1;
    ObjPin pin;
    int found = obj_get_optional_attr(obj_pin_wrapped(&pin, property->getter), OBJ_NAME(__name__), name);
    obj_unpin(&pin);
    return found;
}

static ObjRef property_get_name(Obj *self) {
    ObjRef name;
    if (find_name(self, &name) == 0)
        obj_raise(&obj_exc_AttributeError, "'property' object has no attribute '__name__'");
    return name;
}

static int property_set_name(Obj *self, Obj *name) {
    obj_field_set(self, &as_property(self)->name, obj_xretain(name));
    return 0;
}

static ObjRef property_set_name_method(Obj *self, Obj *const *args, ObjSize count) {
    if (count != 2)
        return obj_raise(&obj_exc_TypeError, "__set_name__() takes 2 positional arguments but %zd were given",
                         count);
    ObjPacked packed;
    obj_pack(&packed, args, count);
    property_set_name(self, args[1]);
    obj_release_packed(&packed);
    return OBJ_NONE;
}

/* ---- Access ---- */

static ObjRef raise_no_accessor(Obj *self, Obj *instance, const char *role) {
    ObjRef name;
    if (find_name(self, &name) < 0)
        return NULL;
    ObjRef qualname = obj_type_qualname(instance->type);
    if (qualname && name)
        obj_raise(&obj_exc_AttributeError, "property %R of %R object has no %s", name, qualname, role);
    else if (qualname)
        obj_raise(&obj_exc_AttributeError, "property of %R object has no %s", qualname, role);
    obj_xdecref(name);
    obj_xdecref(qualname);
    return NULL;
}

/* The instance is the first argument. */
static ObjRef call_accessor(Obj *self, const ObjRef *field, const char *role, Obj *const *args,
                            ObjSize count) {
    ObjPin pin;
    Obj *accessor = obj_pin_wrapped_field(&pin, self, field);
    if (!accessor)
        return raise_no_accessor(self, args[0], role);
    ObjRef result = obj_call(accessor, args, count);
    obj_unpin(&pin);
    return result;
}

static ObjRef property_get(Obj *self, Obj *instance, Obj *owner) {
    if (!instance || instance == OBJ_NONE)
        return obj_retain(self);
    return call_accessor(self, &as_property(self)->getter, "getter", &instance, 1);
}

static int property_set(Obj *self, Obj *instance, Obj *value) {
    const ObjProperty *property = as_property(self);
    return obj_discard(value ? call_accessor(self, &property->setter, "setter", (Obj *[]){instance, value}, 2)
                             : call_accessor(self, &property->deleter, "deleter", &instance, 1));
}

static int is_abstract_held(Obj *accessor) {
    if (!accessor)
        return 0;
    ObjPin pin;
    int is_abstract = obj_is_abstract(obj_pin_wrapped(&pin, accessor));
    obj_unpin(&pin);
    return is_abstract;
}

static ObjRef property_is_abstract(Obj *self) {
    const ObjProperty *property = as_property(self);
    int is_abstract = obj_check_wrapping_depth() < 0 ? -1 : is_abstract_held(property->getter);
    if (is_abstract == 0)
        is_abstract = is_abstract_held(property->setter);
    if (is_abstract == 0)
        is_abstract = is_abstract_held(property->deleter);
    return is_abstract < 0 ? NULL : obj_bool(is_abstract);
}

/* ---- Copies with one accessor replaced ---- */

/* The arguments of the constructor. */
typedef enum Part {
    GETTER,
    SETTER,
    DELETER,
    DOC,
    PARTS
} Part;

static ObjRef copy_with(Obj *self, Part part, Obj *accessor) {
    const ObjProperty *property = as_property(self);
    Obj *parts[PARTS] = {[GETTER] = property->getter,
                         [SETTER] = property->setter,
                         [DELETER] = property->deleter,
                         [DOC] = property->doc};
    if (accessor != OBJ_NONE)
        parts[part] = accessor;
    if (property->doc_is_getters && parts[GETTER])
        parts[DOC] = NULL;
    for (int index = 0; index < PARTS; index++)
        parts[index] = parts[index] ? parts[index] : OBJ_NONE; /* the call holds them */
    ObjRef type = obj_retain(&self->type->head), copy = obj_call(type, parts, PARTS);
    obj_decref(type);
    if (copy && obj_type_check(copy, &obj_property_type))
        property_set_name(copy, property->name);
    return copy;
}

static ObjRef property_getter(Obj *self, Obj *const *args, ObjSize count) {
    return copy_with(self, GETTER, args[0]);
}

static ObjRef property_setter(Obj *self, Obj *const *args, ObjSize count) {
    return copy_with(self, SETTER, args[0]);
}

static ObjRef property_deleter(Obj *self, Obj *const *args, ObjSize count) {
    return copy_with(self, DELETER, args[0]);
}

/* ---- The type ---- */

static const ObjMethodDef property_methods[] = {
    {.name = "getter", .call = property_getter, .arity = OBJ_ONE_ARG},
    {.name = "setter", .call = property_setter, .arity = OBJ_ONE_ARG},
    {.name = "deleter", .call = property_deleter, .arity = OBJ_ONE_ARG},
    {.name = "__set_name__", .call = property_set_name_method, .arity = OBJ_ANY_ARGS, .wants_dict = true},
    {0},
};

static const ObjMemberDef property_members[] = {
    {.name = "fget", .offset = offsetof(ObjProperty, getter), .read_only = true},
    {.name = "fset", .offset = offsetof(ObjProperty, setter), .read_only = true},
    {.name = "fdel", .offset = offsetof(ObjProperty, deleter), .read_only = true},
    {.name = "__doc__", .offset = offsetof(ObjProperty, doc)},
    {0},
};

static const ObjGetSetDef property_getsets[] = {
    {.name = "__name__", .get = property_get_name, .set = property_set_name},
    {.name = "__isabstractmethod__", .get = property_is_abstract},
    {0},
};

ObjType obj_property_type = {
    OBJ_TYPE_HEAD,
    .name = "property",
    .basic_size = sizeof(ObjProperty),
    .flags = OBJ_TYPE_SUBCLASSABLE | OBJ_TYPE_GC,
    .dealloc = property_dealloc,
    .traverse = property_traverse,
    .clear = property_clear,
    .sever = property_sever,
    .create = obj_generic_create,
    .init = property_init,
    .init_keywords = property_init_keywords,
    .descr_get = property_get,
    .descr_set = property_set,
    .methods = property_methods,
    .members = property_members,
    .getsets = property_getsets,
};
