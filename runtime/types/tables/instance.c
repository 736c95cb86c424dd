/* The attributes of instances.
 *
 * An instance with inline values starts without a dict. One made on demand is split and shows those same
 * values; from then on the collector reaches them through the dict. They stay in use until the dict outgrows
 * the shared keys, is replaced, or outlives the instance or its class.
 *
 * In the free-threaded build the dict takes the values at once, so that no value is under two locks.
 * For as long as CPython's would show them it is marked, since clearing it then keeps the shared keys. */
#include "types/tables/instance.h"

#include "core/pin.h"
#include "types/descriptors/descriptor_doc.h"
#include "types/exceptions/exception.h"
#include "types/sequences/tuple.h"

/* ---- Shared keys and inline values ---- */

int obj_shared_keys_create(ObjType *type) {
    ObjKeys *keys = type->shared_keys = obj_keys_new_shared();
    if (!keys)
        return -1;
    Obj *listing = OBJ_NAME(__static_attributes__);
    ObjRef names;
    if (obj_dict_get_hashed(type->dict, listing, obj_str_hash(listing), &names) < 0)
        obj_error_write_unraisable("Exception ignored in PyDict_GetItem(); consider using "
                                   "PyDict_GetItemRef() or PyDict_GetItemWithError()");
    ObjSize count = names && obj_has_flag(names, OBJ_TYPE_IS_TUPLE) ? obj_tuple_size(names) : 0;
    for (ObjSize index = 0; index < count; index++) {
        Obj *name = obj_tuple_item(names, index);
        if (name->type == &obj_str_type)
            obj_keys_share(keys, name);
    }
    obj_xdecref(names);
    return 0;
}

void obj_shared_keys_release(ObjType *type) {
    if (type->shared_keys)
        obj_keys_release(type->shared_keys);
    type->shared_keys = NULL;
}

static void init_values(ObjValues *values, ObjSize capacity, bool embedded) {
    values->capacity = (uint8_t)capacity;
    values->size = 0;
    values->embedded = embedded;
    values->in_use = true;
    values->lent = false;
    for (ObjSize index = 0; index < capacity; index++)
        values->items[index] = NULL;
}

void obj_inline_values_init(Obj *object, ObjSize capacity) {
    obj_keys_drop_spare(object->type->shared_keys);
    init_values(obj_inline_values(object), capacity, true);
}

static void release_inline_values(Obj *object) {
    ObjValues *values = obj_inline_values(object);
    values->in_use = false;
    for (int index = 0; index < values->capacity; index++)
        obj_clear(&values->items[index]);
}

/* Gives the dict that shows the inline values a copy of its own. */
static int move_values_to_dict(Obj *object) {
    ObjValues *values = obj_values_copy(obj_inline_values(object));
    if (!values)
        return -1;
    obj_as_dict(obj_managed(object)->dict)->values = values;
    obj_inline_values(object)->in_use = false;
    return 0;
}

/* The dict, if there is one, stops showing the inline values or standing for them. */
static int detach_dict(Obj *object) {
    Obj *dict = obj_managed(object)->dict;
    if (OBJ_THREADED && dict && obj_inline_values(object)->lent) {
        obj_inline_values(object)->lent = false;
        dict->marks &= ~(uint32_t)OBJ_MARK_STANDS_FOR_INLINE;
    }
    return dict && obj_has_inline_values(object) ? move_values_to_dict(object) : 0;
}

/* ---- The dict ---- */

static ObjRef *dict_field(Obj *object) {
    if (obj_has_flag(object, OBJ_TYPE_MANAGED_DICT))
        return &obj_managed(object)->dict;
    return (ObjRef *)((char *)object + object->type->dict_offset);
}

static ObjRef new_dict_sharing(ObjKeys *keys) {
    ObjSize capacity = obj_values_capacity_for(keys);
    ObjValues *values = obj_memory_alloc(obj_values_size(capacity));
    if (!values)
        return NULL;
    init_values(values, capacity, false);
    ObjRef dict = obj_dict_new_split(keys, values);
    if (!dict)
        obj_memory_free(values);
    return dict;
}

/* The dict that a store in progress has made, until something else asks for it. */
static OBJ_THREAD_LOCAL const Obj *unseen_dict;

/* The object's dict, made if need be. An empty one shares `keys` unless that is NULL. */
static Obj *ensure_dict(Obj *object, ObjKeys *keys) {
    ObjRef *field = dict_field(object);
    if (*field == unseen_dict)
        unseen_dict = NULL;
    if (*field)
        return *field;
    if (!obj_has_inline_values(object))
        return *field = keys ? new_dict_sharing(keys) : obj_dict_new();
    *field = obj_dict_new_split(object->type->shared_keys, obj_inline_values(object));
    if (OBJ_THREADED && *field && move_values_to_dict(object) < 0)
        obj_clear(field);
    if (OBJ_THREADED && *field) {
        obj_inline_values(object)->lent = true;
        (*field)->marks |= OBJ_MARK_STANDS_FOR_INLINE;
    }
    return *field;
}

ObjRef obj_instance_dict(Obj *object) {
    OBJ_LOCKED(object);
    if (!obj_type_has_dict(object->type))
        return obj_raise(&obj_exc_AttributeError, "This object has no __dict__");
    return obj_xretain(ensure_dict(object, object->type->shared_keys));
}

int obj_instance_set_dict(Obj *object, Obj *dict) {
    OBJ_LOCKED(object);
    ObjRef *field = dict_field(object);
    if (obj_has_flag(object, OBJ_TYPE_INLINE_VALUES) && detach_dict(object) < 0)
        return -1;
    if (obj_has_inline_values(object)) {
        *field = obj_xretain(dict);
        release_inline_values(object);
    } else {
        ObjRef old = *field;
        *field = obj_xretain(dict);
        obj_release_later(old);
    }
    return 0;
}

int obj_generic_set_dict(Obj *object, Obj *dict) {
    if (dict && obj_is_dict(dict))
        return obj_instance_set_dict(object, dict);
    if (dict)
        obj_raise(&obj_exc_TypeError, "__dict__ must be set to a dictionary, not a '%.200s'",
                  dict->type->name);
    else
        obj_raise(&obj_exc_TypeError, "cannot delete __dict__");
    return -1;
}

int obj_instance_detach(Obj *object) {
    if (!obj_has_flag(object, OBJ_TYPE_INLINE_VALUES))
        return 0;
    return ensure_dict(object, NULL) ? detach_dict(object) : -1;
}

bool obj_values_are_traversed_twice(void) {
    return !OBJ_THREADED && unseen_dict;
}

int obj_managed_dict_traverse(Obj *object, ObjVisitor visit, void *context) {
    Obj *dict = obj_managed(object)->dict;
    if (dict && (OBJ_THREADED || dict != unseen_dict))
        return visit(dict, context);
    return obj_has_inline_values(object) ? obj_values_traverse(obj_inline_values(object), visit, context) : 0;
}

/* With no memory for a copy of the values, a dict that outlives its instance is left empty. */
static OBJ_SLOW_PATH void disown_inline_values(Obj *object) {
    ObjRef pending = obj_error_take();
    if (move_values_to_dict(object) < 0) {
        ObjDict *dict = obj_as_dict(obj_managed(object)->dict);
        obj_keys_release(dict->keys);
        dict->keys = &obj_empty_keys;
        dict->values = NULL;
        dict->size = 0;
        release_inline_values(object);
        obj_error_write_unraisable("Exception ignored while clearing an object managed dict");
    }
    obj_error_restore(pending);
}

void obj_managed_dict_clear(Obj *object) {
    ObjRef *field = &obj_managed(object)->dict;
    if (obj_has_inline_values(object)) {
        if (!*field) {
            release_inline_values(object);
            return;
        }
        disown_inline_values(object);
    } else if (OBJ_THREADED && obj_has_flag(object, OBJ_TYPE_INLINE_VALUES)) {
        detach_dict(object);
    }
    obj_clear(field);
}

/* ---- Reading ---- */

int obj_instance_get_from_dict(Obj *object, Obj *name, ObjRef *value) {
    *value = NULL;
    if (!obj_type_has_dict(object->type))
        return 0;
    if (obj_has_flag(object, OBJ_TYPE_INLINE_VALUES) && !ensure_dict(object, NULL))
        return -1;
    ObjRef dict = obj_xretain(*dict_field(object));
    if (!dict)
        return 0;
    int found = obj_dict_get(dict, name, value);
    obj_decref(dict);
    if (found <= 0 || !obj_is_doc_placeholder(*value))
        return found;
    obj_replace(value, obj_read_copied_doc());
    return *value ? 1 : -1;
}

/* ---- Writing ---- */

static int raise_no_attribute(const ObjType *type, Obj *name) {
    obj_raise(&obj_exc_AttributeError, "'%.100s' object has no attribute '%U'", type->name, name);
    return -1;
}

int obj_instance_set_inline(Obj *object, ObjSize index, Obj *name, Obj *value) {
    ObjValues *values = obj_inline_values(object);
    ObjRef old = obj_values_exchange(values, index, obj_xretain(value));
    if (!old && !value)
        return raise_no_attribute(object->type, name);
    Obj *dict = obj_managed(object)->dict;
    if (dict)
        obj_as_dict(dict)->size = values->size;
    obj_xdecref(old);
    return 0;
}

static int change_entry(Obj *dict, Obj *name, Obj *value, ObjDictEntry *displaced) {
    ObjHash hash = obj_dict_hash_key(name);
    if (hash == -1)
        return -1;
    if (value)
        return obj_dict_exchange(obj_as_dict(dict), name, hash, value, &displaced->value);
    int found = obj_dict_remove(obj_as_dict(dict), name, hash, displaced);
    if (found == 0)
        obj_raise_with(&obj_exc_KeyError, name);
    return found > 0 ? 0 : -1;
}

/* A store gives up its own references to the name and the value here. */
static void end_change(bool is_split, Obj *name, Obj *value, ObjDictEntry displaced) {
    if (value) {
        obj_dict_end_store(is_split, name, value, displaced.value);
    } else {
        obj_xdecref(displaced.key);
        obj_xdecref(displaced.value);
    }
}

/* Whether the dict, which nothing else holds, shows the inline values, if need be by giving them back. */
static bool shows_inline_values(Obj *object, ObjDict *dict) {
    if (OBJ_THREADED && dict->values && dict->keys == object->type->shared_keys) {
        ObjValues *moved = dict->values;
        dict->values = memcpy(obj_inline_values(object), moved, obj_values_size(moved->capacity));
        dict->values->embedded = true;
        obj_memory_free(moved);
    }
    return obj_has_inline_values(object);
}

/* CPython attaches the dict that it makes for inline values only once the store has succeeded. So a failed
 * store leaves none behind, and CPython's loses track of whatever the name's hooks and the old value's
 * finalizer do to the attributes meanwhile. */
static int change_through_new_dict(Obj *object, Obj *dict, Obj *name, Obj *value) {
    ObjSize expected_size = obj_dict_size(dict);
    const Obj *outer = unseen_dict;
    unseen_dict = dict;
    ObjDictEntry displaced = {0};
    int status = change_entry(dict, name, value, &displaced);
    if (status == 0)
        expected_size += (value != NULL) - (displaced.value != NULL);
    end_change(obj_dict_stores_split(obj_as_dict(dict), name), name, value, displaced);
    bool was_seen = unseen_dict != dict;
    unseen_dict = outer;
    ObjRef *field = dict_field(object);
    if (*field != dict || obj_refcount(dict) != 2 || obj_dict_size(dict) != expected_size ||
        (was_seen && status == 0))
        obj_note_defect("attr_changed_by_name_hash");
    else if (status < 0 && !was_seen && shows_inline_values(object, obj_as_dict(dict)))
        obj_clear(field);
    return status;
}

/* The hooks of a name or a key may replace the object's dict, so it is held while they can run, and no
 * longer: the finalizer of the old value must find it as free to die as it is in CPython. */
static OBJ_SLOW_PATH int store_in_dict(Obj *object, Obj *name, Obj *value) {
    bool is_new = !*dict_field(object);
    bool is_for_inline_values = is_new && obj_has_inline_values(object);
    bool cpython_holds_it = is_new && obj_has_flag(object, OBJ_TYPE_INLINE_VALUES);
    bool is_nested = !is_new && *dict_field(object) == unseen_dict; /* CPython's would have its own */
    ObjRef dict =
        obj_xretain(is_nested ? *dict_field(object) : ensure_dict(object, object->type->shared_keys));
    if (!dict)
        return -1;
    ObjPin pin;
    obj_pin_held(&pin, dict, cpython_holds_it ? NULL : "attr_dict_swapped_by_name_hash");
    if (value) {
        obj_incref(name);
        obj_incref(value);
    }
    if (is_for_inline_values) {
        int status = change_through_new_dict(object, dict, name, value);
        obj_unpin(&pin);
        return status;
    }
    ObjDictEntry displaced = {0};
    int status = change_entry(dict, name, value, &displaced);
    if (is_nested && status == 0 && dict == unseen_dict)
        unseen_dict = NULL;
    bool is_split = obj_dict_stores_split(obj_as_dict(dict), name);
    obj_unpin(&pin);
    end_change(is_split, name, value, displaced);
    return status;
}

/* A deletion from inline values adds the name to the shared keys, and fails in a way of its own if the name
 * has no value. So a deletion from their stand-in does both. */
static bool stand_in_lacks(Obj *object, Obj *name) {
    if (!obj_has_flag(object, OBJ_TYPE_INLINE_VALUES) || !obj_inline_values(object)->lent)
        return false;
    OBJ_LOCKED_AND_HELD(obj_managed(object)->dict);
    const ObjDict *dict = obj_as_dict(obj_managed(object)->dict);
    ObjSize index = dict && dict->values ? obj_keys_share(dict->keys, name) : -1;
    return index >= 0 && !dict->values->items[index];
}

int obj_instance_set(Obj *object, Obj *name, Obj *value) {
    OBJ_LOCKED(object);
    if (obj_has_inline_values(object) && name->type == &obj_str_type) {
        ObjSize index = obj_keys_share(object->type->shared_keys, name);
        if (index >= 0)
            return obj_instance_set_inline(object, index, name, value);
    }
    if (OBJ_THREADED && !value && name->type == &obj_str_type && stand_in_lacks(object, name))
        return raise_no_attribute(object->type, name);
    return store_in_dict(object, name, value);
}
