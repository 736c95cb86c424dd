/* Getting, setting and deleting attributes. A data descriptor of the type comes first, then the object's own
 * attributes, then whatever else the type has. */
#include "protocols/attribute.h"
#include "classes/class.h"
#include "core/pin.h"
#include "types/callables/frame.h"
#include "types/exceptions/exception.h"
#include "types/tables/instance.h"

typedef enum Request {
    REQUIRED, /* a name that is found nowhere raises */
    OPTIONAL, /* it gives NULL with nothing pending */
    METHOD    /* it raises, and a method is left unbound */
} Request;

ObjRef obj_raise_no_attribute(Obj *object, Obj *name) {
    return obj_raise_absent(object->type, object, name);
}

static bool is_data_descriptor(const Obj *attribute) {
    return attribute->type->descr_get && attribute->type->descr_set;
}

/* CPython keeps the dict of a built-in type elsewhere than in the type. */
static bool has_own_attributes(const Obj *object) {
    return obj_has_flag(object, OBJ_TYPE_MANAGED_DICT) ||
           (object->type->dict_offset && (!obj_is_type(object) || obj_is_class((const ObjType *)object)));
}

/* Returns whether the object's own attributes decide the look-up, with a value or by failing. */
static inline bool get_own(Obj *object, Obj *name, Request request, ObjRef *value) {
    if (!has_own_attributes(object) || (request == METHOD && obj_instance_has_lost_dict(object)))
        return false;
    int found = obj_instance_get(object, name, value);
    return found > 0 || (found < 0 && (request != OPTIONAL || obj_absent_or_error() < 0));
}

/* Consumes the attribute, which outlives an AttributeError that is dropped. */
static OBJ_FAST_PATH ObjRef bind_inherited(ObjRef attribute, Obj *object, Request request) {
    if (request != OPTIONAL || !attribute->type->descr_get)
        return obj_bind(attribute, object, object->type);
    ObjRef value = attribute->type->descr_get(attribute, object, &object->type->head);
    if (!value)
        obj_absent_or_error();
    obj_decref(attribute);
    return value;
}

/* `type` is the object's as the access began, here and below: hooks of the name or of a key can change it. */
static OBJ_SLOW_PATH ObjRef get_with_hooks(Obj *object, Obj *name, Request request, bool *is_unbound) {
    obj_incref(name);
    ObjPin pin;
    ObjType *type = (ObjType *)obj_pin(&pin, &object->type->head, "class_freed_during_look_up");
    ObjRef inherited = obj_type_find(type, name), value = NULL;
    bool overrides = inherited && is_data_descriptor(inherited);
    bool is_own = !overrides && get_own(object, name, request, &value);
    if (!is_own && !inherited && request != OPTIONAL)
        obj_raise_absent(type, object, name);
    obj_unpin(&pin);
    if (is_own || !inherited) {
        obj_xdecref(inherited);
    } else if (request == METHOD && !overrides && obj_has_flag(inherited, OBJ_TYPE_METHOD_DESCRIPTOR)) {
        *is_unbound = true;
        value = inherited;
    } else {
        value = bind_inherited(inherited, object, request);
    }
    obj_decref(name);
    return value;
}

/* NULL if the object, whose inline values are in use, lacks the name. */
static OBJ_FAST_PATH Obj *inline_value(Obj *object, Obj *name, ObjCacheEntry *entry) {
    if (entry->shared_index < 0)
        entry->shared_index = obj_keys_find_str(object->type->shared_keys, name, obj_str_hash(name));
    return entry->shared_index < 0 ? NULL : obj_inline_values(object)->items[entry->shared_index];
}

/* The cache's entry, if no hook, descriptor or other thread can come before the object's own attributes. */
static OBJ_FAST_PATH ObjCacheEntry *find_plain_entry(const Obj *object, Obj *name) {
    ObjCacheEntry *entry = OBJ_THREADED ? NULL : obj_cache_find(object->type, name);
    return entry && !(entry->value && entry->value->type->descr_set) ? entry : NULL;
}

static OBJ_FAST_PATH ObjRef get_generic(Obj *object, Obj *name, Request request, bool *is_unbound) {
    ObjCacheEntry *entry = find_plain_entry(object, name);
    bool has_values = entry && obj_has_inline_values(object);
    if (!entry || (!has_values && obj_type_has_dict(object->type)))
        return get_with_hooks(object, name, request, is_unbound);
    Obj *own = has_values ? inline_value(object, name, entry) : NULL;
    if (own)
        return obj_retain(own);
    if (!entry->value)
        return request == OPTIONAL ? NULL : obj_raise_absent_lazily(object, name);
    if (request != METHOD || !obj_has_flag(entry->value, OBJ_TYPE_METHOD_DESCRIPTOR))
        return bind_inherited(obj_retain(entry->value), object, request);
    *is_unbound = true;
    return obj_retain(entry->value);
}

ObjRef obj_generic_get_attr(Obj *object, Obj *name) {
    return obj_check_attribute_name(name) < 0 ? NULL : get_generic(object, name, REQUIRED, NULL);
}

ObjRef obj_generic_find_attr(Obj *object, Obj *name) {
    return obj_check_attribute_name(name) < 0 ? NULL : get_generic(object, name, OPTIONAL, NULL);
}

/* A type's own attributes are those of its MRO, and they bind too. */
static ObjRef get_from_type(Obj *self, Obj *name, Request request) {
    ObjType *type = (ObjType *)self;
    ObjRef from_metaclass = obj_type_find(self->type, name);
    if (from_metaclass && is_data_descriptor(from_metaclass))
        return obj_bind(from_metaclass, self, self->type);
    ObjRef own = obj_type_find(type, name);
    if (own) {
        obj_xdecref(from_metaclass);
        return obj_bind(own, NULL, type);
    }
    if (from_metaclass)
        return obj_bind(from_metaclass, self, self->type);
    if (request == OPTIONAL)
        return NULL;
    return obj_raise(&obj_exc_AttributeError, "type object '%.100s' has no attribute '%U'", type->name, name);
}

ObjRef obj_type_get_attr(Obj *self, Obj *name) {
    return obj_check_attribute_name(name) < 0 ? NULL : get_from_type(self, name, REQUIRED);
}

static OBJ_SLOW_PATH ObjRef get_by_slot(Obj *object, Obj *name) {
    if (obj_check_attribute_name(name) < 0)
        return NULL;
    ObjRef value = object->type->get_attr == obj_generic_get_attr ? get_generic(object, name, REQUIRED, NULL)
                                                                  : object->type->get_attr(object, name);
    if (!value)
        obj_attribute_error_set_context(object, name);
    return value;
}

ObjRef obj_get_attr(Obj *object, Obj *name) {
    const ObjCacheEntry *entry = find_plain_entry(object, name);
    if (entry && entry->shared_index >= 0 && object->type->get_attr == obj_generic_get_attr &&
        obj_inline_values(object)->in_use) {
        Obj *own = obj_inline_values(object)->items[entry->shared_index];
        if (OBJ_LIKELY(own))
            return obj_retain(own);
    }
    return get_by_slot(object, name);
}

int obj_get_optional_attr(Obj *object, Obj *name, ObjRef *value) {
    *value = NULL;
    if (obj_check_attribute_name(name) < 0)
        return -1;
    ObjType *type = object->type;
    if (type->get_attr == obj_generic_get_attr)
        *value = obj_generic_find_attr(object, name);
    else if (type->get_attr == obj_type_get_attr)
        *value = get_from_type(object, name, OPTIONAL);
    else
        *value = type->get_attr(object, name);
    return *value ? 1 : obj_absent_or_error();
}

/* The innermost obj_has_attr in progress. */
static OBJ_THREAD_LOCAL struct PresenceTest {
    bool is_active;
    const ObjFrame *frame;
} presence_test;

bool obj_is_testing_presence(void) {
    return presence_test.is_active && presence_test.frame == obj_thread.frame;
}

int obj_has_attr(Obj *object, Obj *name) {
    struct PresenceTest outer = presence_test;
    presence_test = (struct PresenceTest){.is_active = true, .frame = obj_thread.frame};
    ObjRef value;
    int found = obj_get_optional_attr(object, name, &value);
    presence_test = outer;
    obj_xdecref(value);
    return found;
}

static OBJ_SLOW_PATH int get_any_method(Obj *object, Obj *name, ObjRef *method) {
    bool is_unbound = false;
    if (object->type->get_attr == obj_generic_get_attr && name->type == &obj_str_type)
        *method = get_generic(object, name, METHOD, &is_unbound);
    else
        *method = obj_get_attr(object, name);
    return is_unbound;
}

int obj_get_method(Obj *object, Obj *name, ObjRef *method) {
    const ObjType *type = object->type;
    const ObjCacheEntry *entry = OBJ_THREADED || obj_type_has_dict(type) ? NULL : obj_cache_find(type, name);
    Obj *found = entry ? entry->value : NULL;
    if (!found || !obj_has_flag(found, OBJ_TYPE_METHOD_DESCRIPTOR) || type->get_attr != obj_generic_get_attr)
        return get_any_method(object, name, method);
    *method = obj_retain(found);
    return 1;
}

int obj_lookup_special(Obj *object, Obj *name, ObjRef *method) {
    *method = obj_type_find(object->type, name);
    if (!*method)
        return 0;
    *method = obj_bind(*method, object, object->type);
    return *method ? 1 : -1;
}

ObjRef obj_lookup_special_method(Obj *object, Obj *name, ObjRef *self) {
    ObjRef method = obj_type_find(object->type, name);
    bool stays_unbound = method && obj_has_flag(method, OBJ_TYPE_METHOD_DESCRIPTOR);
    *self = stays_unbound ? obj_retain(object) : NULL;
    return !method || stays_unbound ? method : obj_bind(method, object, object->type);
}

static int set_own(const ObjType *type, Obj *object, Obj *name, Obj *value) {
    int status = obj_instance_set(object, name, value);
    if (status < 0 && obj_error_matches(&obj_exc_KeyError)) {
        obj_error_clear();
        obj_raise_absent(type, object, name);
    }
    return status;
}

static void raise_no_dict(const ObjType *type, Obj *object, Obj *name, bool is_inherited) {
    if (is_inherited) {
        obj_raise(&obj_exc_AttributeError, "'%.100s' object attribute '%U' is read-only", type->name, name);
        return;
    }
    obj_raise(&obj_exc_AttributeError, "'%.100s' object has no attribute '%U'%s", type->name, name,
              type->set_attr == obj_generic_set_attr ? " and no __dict__ for setting new attributes" : "");
    obj_attribute_error_set_context(object, name);
}

int obj_generic_set_attr(Obj *object, Obj *name, Obj *value) {
    if (obj_check_attribute_name(name) < 0)
        return -1;
    /* CPython holds these two, which a hook can tell. */
    ObjRef type = obj_retain(&object->type->head);
    obj_incref(name);
    ObjRef inherited = obj_type_find(object->type, name);
    int status = -1;
    if (inherited && inherited->type->descr_set)
        status = inherited->type->descr_set(inherited, object, value);
    else if (obj_is_type(object))
        obj_raise_unsupported("changing a type's dict without type.__setattr__");
    else if (obj_type_has_dict(object->type))
        status = set_own((ObjType *)type, object, name, value);
    else
        raise_no_dict((ObjType *)type, object, name, inherited != NULL);
    obj_xdecref(inherited);
    obj_decref(type);
    obj_decref(name);
    return status;
}

int obj_set_attr(Obj *object, Obj *name, Obj *value) {
    if (obj_check_attribute_name(name) < 0)
        return -1;
    if (obj_str_intern_id(name))
        return object->type->set_attr(object, name, value);
    ObjRef interned = obj_retain(name);
    if (name->type == &obj_str_type)
        obj_str_intern(&interned);
    int status = object->type->set_attr(object, interned, value);
    obj_decref(interned);
    return status;
}
