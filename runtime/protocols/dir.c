/* dir. The default methods trust the `__dict__`, `__class__` and `__bases__` that an object claims to have.
 */
#include "classes/class.h"
#include "protocols/attribute.h"
#include "types/tables/dict_table.h"

static int merge_class(Obj *names, Obj *cls);

/* Whether the dict itself gives what `__dict__` would, with no hook to tell the difference. */
static bool is_plain_type(const Obj *cls) {
    const ObjType *type = (const ObjType *)cls;
    return cls->type == &obj_type_type && !(obj_is_class(type) && obj_as_class(type)->has_odd_keys);
}

/* One by one, as from a mappingproxy: `names` may share its keys with the instance's class, which then keeps
 * them. */
static int merge_plain_names(Obj *names, const ObjType *type) {
    OBJ_LOCKED(type->dict);
    obj_incref(type->dict); /* as the mappingproxy would */
    Obj *name, *value;
    int status = 0;
    for (ObjSize position = 0; status == 0 && obj_dict_next(type->dict, &position, &name, &value);)
        status = obj_dict_set(names, name, value);
    obj_decref(type->dict);
    return status;
}

static int merge_own_names(Obj *names, Obj *cls) {
    if (is_plain_type(cls) && obj_as_dict(names)->keys->only_str)
        return merge_plain_names(names, (ObjType *)cls);
    ObjRef dict;
    int status = obj_get_optional_attr(cls, OBJ_NAME(__dict__), &dict);
    if (status > 0)
        status = obj_dict_update(names, dict);
    obj_xdecref(dict);
    return status;
}

static int merge_bases(Obj *names, Obj *bases) {
    ObjSize count = obj_sequence_length(bases);
    int status = count < 0 ? -1 : 0;
    for (ObjSize i = 0; status == 0 && i < count; i++) {
        ObjRef base = obj_sequence_get_item(bases, i);
        status = base ? merge_class(names, base) : -1;
        obj_xdecref(base);
    }
    return status;
}

static int merge_class(Obj *names, Obj *cls) {
    if (obj_check_stack(" in __bases__") < 0) {
        obj_note_defect("dir_follows_cyclic_bases");
        return -1;
    }
    if (merge_own_names(names, cls) < 0)
        return -1;
    ObjRef bases;
    int status = obj_get_optional_attr(cls, OBJ_NAME(__bases__), &bases);
    if (status > 0)
        status = merge_bases(names, bases);
    obj_xdecref(bases);
    return status;
}

/* `cls` may be NULL. */
static ObjRef list_names(Obj *names, Obj *cls) {
    return cls && merge_class(names, cls) < 0 ? NULL : obj_dict_keys_list(names);
}

ObjRef obj_type_dir(Obj *self, Obj *const *args, ObjSize count) {
    ObjRef names = obj_dict_new();
    ObjRef list = names ? list_names(names, self) : NULL;
    obj_xdecref(names);
    return list;
}

static ObjRef copy_own_attributes(Obj *object) {
    ObjRef dict;
    if (obj_get_optional_attr(object, OBJ_NAME(__dict__), &dict) < 0)
        return NULL;
    ObjRef copy = dict && obj_is_dict(dict) ? obj_dict_copy(dict) : obj_dict_new();
    obj_xdecref(dict);
    return copy;
}

ObjRef obj_instance_dir(Obj *self, Obj *const *args, ObjSize count) {
    ObjRef names = copy_own_attributes(self), cls = NULL, list = NULL;
    if (names && obj_get_optional_attr(self, OBJ_NAME(__class__), &cls) >= 0)
        list = list_names(names, cls);
    obj_xdecref(cls);
    obj_xdecref(names);
    return list;
}

ObjRef obj_dir(Obj *object) {
    ObjRef method;
    int found = obj_lookup_special(object, OBJ_NAME(__dir__), &method);
    if (found <= 0)
        return found < 0 ? NULL : obj_raise(&obj_exc_TypeError, "object does not provide __dir__");
    ObjRef names = obj_call(method, NULL, 0);
    obj_decref(method);
    if (names)
        obj_replace(&names, obj_list_from_iterable(names));
    if (names && obj_list_sort(names) < 0)
        obj_clear(&names);
    return names;
}
