/* The names of a type and its other special attributes. */
#include "classes/builtin_names.h"
#include "classes/class.h"
#include "core/pin.h"
#include "types/tables/dict.h"
#include "types/tables/mappingproxy.h"

int obj_check_special_store(const ObjType *type, const Obj *value, const char *attribute) {
    if (obj_is_class(type) && value)
        return 0;
    obj_raise(&obj_exc_TypeError, "cannot %s '%s' attribute of immutable type '%s'",
              obj_is_class(type) ? "delete" : "set", attribute, type->name);
    return -1;
}

/* An entry of the type's own dict, or AttributeError with just the name. */
static ObjRef own_entry(ObjType *type, Obj *name) {
    ObjRef value;
    return obj_dict_get(type->dict, name, &value) == 0 ? obj_raise_with(&obj_exc_AttributeError, name)
                                                       : value;
}

/* ---- Names ---- */

const char *obj_type_short_name(const ObjType *type) {
    const char *dot = strrchr(type->name, '.');
    return dot ? dot + 1 : type->name;
}

ObjRef obj_type_name(ObjType *type) {
    return obj_is_class(type) ? obj_retain(obj_as_class(type)->name) : obj_str_new(obj_type_short_name(type));
}

/* CPython's is still NULL in a class that it refused. */
static ObjRef *qualname_field(ObjType *type) {
    if (obj_as_class(type)->was_refused)
        obj_note_defect("refused_class_has_no_name");
    return &obj_as_class(type)->qualname;
}

ObjRef obj_type_qualname(ObjType *type) {
    return obj_is_class(type) ? obj_retain(*qualname_field(type)) : obj_type_name(type);
}

static ObjRef get_module(Obj *self) {
    ObjType *type = (ObjType *)self;
    if (obj_is_class(type))
        return own_entry(type, OBJ_NAME(__module__));
    const char *dot = strrchr(type->name, '.');
    if (!dot)
        return OBJ_NAME(builtins);
    ObjRef module = obj_str_from_utf8(type->name, (size_t)(dot - type->name));
    if (module)
        obj_str_intern(&module);
    return module;
}

static bool is_shown_module(const Obj *module) {
    return obj_is_str(module) && !obj_str_equal(module, OBJ_NAME(builtins));
}

ObjRef obj_type_full_name(ObjType *type) {
    if (!obj_is_class(type))
        return obj_str_new(type->name);
    ObjPin pin;
    obj_pin(&pin, &type->head, NULL);
    ObjRef name = obj_type_qualname(type);
    ObjRef module = get_module(&type->head);
    if (!module)
        obj_clear(&name);
    else if (is_shown_module(module) && !obj_str_equal(module, OBJ_NAME(__main__)))
        obj_replace(&name, obj_str_format("%U.%U", module, name));
    obj_xdecref(module);
    obj_unpin(&pin);
    return name;
}

ObjRef obj_type_display_name(ObjType *type) {
    if (!obj_is_class(type))
        return obj_str_new(type->name);
    ObjPin pin;
    obj_pin(&pin, &type->head, NULL);
    ObjRef module;
    if (obj_dict_get(type->dict, OBJ_NAME(__module__), &module) < 0)
        obj_error_clear();
    Obj *qualname = *qualname_field(type); /* CPython reads it even if it is not shown */
    ObjRef name = module && is_shown_module(module) ? obj_str_format("%U.%U", module, qualname)
                                                    : obj_str_new(type->name);
    obj_xdecref(module);
    obj_unpin(&pin);
    return name;
}

const char *obj_class_name_text(Obj *name) {
    ObjSize size;
    const char *text = obj_str_utf8(name, &size);
    if (!text || strlen(text) == (size_t)size)
        return text;
    obj_raise(&obj_exc_ValueError, "type name must not contain null characters");
    return NULL;
}

static int check_name_store(const ObjType *type, const Obj *name, const char *attribute) {
    if (obj_check_special_store(type, name, attribute) < 0)
        return -1;
    if (obj_is_str(name))
        return 0;
    obj_raise(&obj_exc_TypeError, "can only assign string to %s.%s, not '%s'", type->name, attribute,
              name->type->name);
    return -1;
}

static ObjRef get_name(Obj *self) {
    return obj_type_name((ObjType *)self);
}

static int set_name(Obj *self, Obj *name) {
    OBJ_WORLD_STOPPED;
    ObjType *type = (ObjType *)self;
    const char *text = check_name_store(type, name, "__name__") < 0 ? NULL : obj_class_name_text(name);
    if (!text)
        return -1;
    type->name = text;
    obj_replace(&obj_as_class(type)->name, obj_retain(name));
    return 0;
}

static ObjRef get_qualname(Obj *self) {
    return obj_type_qualname((ObjType *)self);
}

static int set_qualname(Obj *self, Obj *name) {
    OBJ_WORLD_STOPPED;
    ObjType *type = (ObjType *)self;
    if (check_name_store(type, name, "__qualname__") < 0)
        return -1;
    obj_replace(qualname_field(type), obj_retain(name));
    return 0;
}

/* The line number would point into the wrong module. */
static int set_module(Obj *self, Obj *module) {
    OBJ_LOCKED(self);
    ObjType *type = (ObjType *)self;
    if (obj_check_special_store(type, module, "__module__") < 0)
        return -1;
    int has_line = obj_dict_contains(type->dict, OBJ_NAME(__firstlineno__));
    if (has_line < 0 || (has_line && obj_class_store(type, OBJ_NAME(__firstlineno__), NULL) < 0))
        return -1;
    return obj_class_store(type, OBJ_NAME(__module__), module);
}

/* ---- The rest ---- */

static ObjRef get_bases(Obj *self) {
    return obj_retain(((ObjType *)self)->bases);
}

static ObjRef get_mro(Obj *self) {
    Obj *mro = ((ObjType *)self)->mro;
    return mro ? obj_retain(mro) : OBJ_NONE;
}

static ObjRef get_dict(Obj *self) {
    Obj *dict = ((ObjType *)self)->dict;
    if (obj_is_class((ObjType *)self))
        obj_class_review_exposure(obj_as_class((ObjType *)self));
    ((ObjDict *)dict)->is_shown_by_type = true;
    return obj_mappingproxy_new(dict);
}

static ObjRef get_doc(Obj *self) {
    ObjType *type = (ObjType *)self;
    ObjRef doc;
    int found = obj_dict_get(type->dict, OBJ_NAME(__doc__), &doc);
    if (found <= 0)
        return found < 0 ? NULL : OBJ_NONE;
    if (obj_is_class(type) || doc == OBJ_NONE)
        return obj_bind(doc, NULL, type);
    obj_decref(doc);
    return obj_read_unimplemented(type, "__doc__");
}

static int set_doc(Obj *self, Obj *doc) {
    ObjType *type = (ObjType *)self;
    return obj_check_special_store(type, doc, "__doc__") < 0 ? -1
                                                             : obj_class_store(type, OBJ_NAME(__doc__), doc);
}

ObjRef obj_type_abstract_methods(Obj *self) {
    Obj *name = OBJ_NAME(__abstractmethods__);
    /* What type's dict has under that name is this very descriptor. */
    return self == &obj_type_type.head ? obj_raise_with(&obj_exc_AttributeError, name)
                                       : own_entry((ObjType *)self, name);
}

static int set_abstract_methods(Obj *self, Obj *names) {
    OBJ_WORLD_STOPPED;
    ObjType *type = (ObjType *)self;
    if (!obj_is_class(type)) {
        obj_raise_unsupported("changing %s.__abstractmethods__", type->name);
        return -1;
    }
    int is_abstract = names ? obj_is_true(names) : 0;
    if (is_abstract < 0)
        return -1;
    if (obj_class_store(type, OBJ_NAME(__abstractmethods__), names) < 0) {
        if (!names && obj_error_matches(&obj_exc_KeyError)) {
            obj_error_clear();
            obj_raise_with(&obj_exc_AttributeError, OBJ_NAME(__abstractmethods__));
        }
        return -1;
    }
    type->flags = is_abstract ? type->flags | OBJ_TYPE_ABSTRACT : type->flags & ~OBJ_TYPE_ABSTRACT;
    return 0;
}

/* Only classes have annotations, and they are not implemented. */
static ObjRef get_annotation_attribute(const ObjType *type, const char *name) {
    if (obj_is_class(type))
        return obj_read_unimplemented(&obj_type_type, name);
    return obj_raise(&obj_exc_AttributeError, "type object '%s' has no attribute '%s'", type->name, name);
}

static ObjRef get_annotations(Obj *self) {
    return get_annotation_attribute((ObjType *)self, "__annotations__");
}

static ObjRef get_annotate(Obj *self) {
    return get_annotation_attribute((ObjType *)self, "__annotate__");
}

static int set_annotation_attribute(Obj *self, Obj *value) {
    obj_raise_unsupported("changing the annotations of a type");
    return -1;
}

const ObjGetSetDef obj_type_getsets[] = {
    {.name = "__name__", .get = get_name, .set = set_name},
    {.name = "__qualname__", .get = get_qualname, .set = set_qualname},
    {.name = "__bases__", .get = get_bases, .set = obj_class_set_bases},
    {.name = "__mro__", .get = get_mro},
    {.name = "__module__", .get = get_module, .set = set_module},
    {.name = "__abstractmethods__", .get = obj_type_abstract_methods, .set = set_abstract_methods},
    {.name = "__dict__", .get = get_dict},
    {.name = "__doc__", .get = get_doc, .set = set_doc},
    {.name = "__annotations__", .get = get_annotations, .set = set_annotation_attribute},
    {.name = "__annotate__", .get = get_annotate, .set = set_annotation_attribute},
    {0},
};
