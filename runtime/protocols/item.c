/* Subscripts. The mapping slots take any key and go first; the sequence slots take a position. */
#include "protocols/arguments.h"
#include "protocols/number.h"

static int raise_about_type(const char *format, const Obj *object) {
    obj_raise(&obj_exc_TypeError, format, object->type->name);
    return -1;
}

static int raise_not_a_sequence(const Obj *object) {
    return raise_about_type("%.200s is not a sequence", object);
}

static int position_from_key(Obj *key, ObjSize *position) {
    if (!obj_has_index(key))
        return raise_about_type("sequence index must be integer, not '%.200s'", key);
    return obj_index_argument(key, &obj_exc_IndexError, position);
}

static int count_from_end(Obj *sequence, ObjSize *index) {
    if (*index >= 0 || !sequence->type->sequence_length)
        return 0;
    ObjSize length = sequence->type->sequence_length(sequence);
    if (length < 0)
        return -1;
    *index += length;
    return 0;
}

bool obj_is_sequence(const Obj *object) {
    return object->type->item && !obj_has_flag(object, OBJ_TYPE_IS_DICT);
}

ObjSize obj_sequence_length(Obj *object) {
    if (!object->type->sequence_length && object->type->mapping_length)
        return raise_not_a_sequence(object);
    return obj_length(object);
}

ObjRef obj_sequence_get_item(Obj *object, ObjSize index) {
    ObjRef (*item)(Obj *, ObjSize) = object->type->item; /* `__len__` could take it away */
    if (item)
        return count_from_end(object, &index) < 0 ? NULL : item(object, index);
    if (object->type->subscript)
        raise_not_a_sequence(object);
    else
        raise_about_type("'%.200s' object does not support indexing", object);
    return NULL;
}

int obj_sequence_set_item(Obj *object, ObjSize index, Obj *value) {
    int (*assign_item)(Obj *, ObjSize, Obj *) = object->type->assign_item;
    if (assign_item)
        return count_from_end(object, &index) < 0 ? -1 : assign_item(object, index, value);
    if (object->type->assign_subscript)
        return raise_not_a_sequence(object);
    return raise_about_type(value ? "'%.200s' object does not support item assignment"
                                  : "'%.200s' object doesn't support item deletion",
                            object);
}

static ObjRef subscript_class(Obj *cls, Obj *key) {
    if (cls == &obj_type_type.head)
        return obj_raise_unsupported("generic aliases");
    ObjRef method;
    int found = obj_get_optional_attr(cls, OBJ_NAME(__class_getitem__), &method);
    if (found < 0)
        return NULL;
    if (!found || method == OBJ_NONE)
        return obj_raise(&obj_exc_TypeError, "type '%.200s' is not subscriptable", ((ObjType *)cls)->name);
    ObjRef result = obj_call(method, &key, 1);
    obj_decref(method);
    return result;
}

ObjRef obj_get_item(Obj *object, Obj *key) {
    if (OBJ_LIKELY(object->type->subscript))
        return object->type->subscript(object, key);
    if (object->type->item) {
        ObjSize position;
        return position_from_key(key, &position) < 0 ? NULL : obj_sequence_get_item(object, position);
    }
    if (obj_has_flag(object, OBJ_TYPE_IS_TYPE))
        return subscript_class(object, key);
    raise_about_type("'%.200s' object is not subscriptable", object);
    return NULL;
}

/* With a table of sequence slots, a key's `__index__` runs even though the store is bound to fail. */
static int assign(Obj *object, Obj *key, Obj *value) {
    const ObjType *type = object->type;
    if (OBJ_LIKELY(type->assign_subscript))
        return type->assign_subscript(object, key, value);
    if (type->assign_item || (obj_has_index(key) && obj_has_sequence_table(type))) {
        ObjSize position;
        return position_from_key(key, &position) < 0 ? -1 : obj_sequence_set_item(object, position, value);
    }
    return raise_about_type(value ? "'%.200s' object does not support item assignment"
                                  : "'%.200s' object does not support item deletion",
                            object);
}

int obj_set_item(Obj *object, Obj *key, Obj *value) {
    return assign(object, key, value);
}

int obj_del_item(Obj *object, Obj *key) {
    return assign(object, key, NULL);
}

int obj_get_optional_item(Obj *object, Obj *key, ObjRef *value) {
    if (object->type == &obj_dict_type)
        return obj_dict_get(object, key, value);
    *value = obj_get_item(object, key);
    if (*value)
        return 1;
    if (!obj_error_matches(&obj_exc_KeyError))
        return -1;
    obj_error_clear();
    return 0;
}

ObjRef obj_get_item_string(Obj *object, const char *key) {
    ObjRef text = obj_str_new(key);
    if (!text)
        return NULL;
    ObjRef value = obj_get_item(object, text);
    obj_decref(text);
    return value;
}

int obj_set_item_string(Obj *object, const char *key, Obj *value) {
    ObjRef text = obj_str_new(key);
    if (!text)
        return -1;
    int status = assign(object, text, value);
    obj_decref(text);
    return status;
}

int obj_del_item_string(Obj *object, const char *key) {
    return obj_set_item_string(object, key, NULL);
}
