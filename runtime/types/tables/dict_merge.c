/* Filling a dict from another collection: copy, update and fromkeys. When a table is cloned and when it is
 * sized in advance follows CPython, since that decides how later searches probe. */
#include "types/exceptions/exception.h"
#include "types/sequences/list.h"
#include "types/tables/dict_table.h"
#include "types/tables/set_table.h"

/* A subclass that overrides `__iter__` is read through its methods. */
static bool is_read_directly(const Obj *source) {
    return obj_is_dict(source) && source->type->iter == obj_dict_type.iter;
}

/* ---- From a dict ---- */

/* Both are combined, and the target is empty. */
static int clone_into(ObjDict *dict, const ObjDict *source) {
    ObjKeys *keys = obj_keys_clone(source->keys);
    if (!keys)
        return -1;
    obj_keys_release(dict->keys);
    dict->keys = keys;
    dict->size = source->size;
    return 0;
}

/* Combined, with nothing removed and no larger than it needs to be. */
static bool is_tight(const ObjDict *dict) {
    size_t slot_count = dict->keys->mask + 1;
    return !dict->values && dict->size == dict->keys->count &&
           (slot_count == OBJ_DICT_MINIMUM_SLOTS || obj_keys_capacity(slot_count / 2) < dict->size);
}

/* Takes the result of a search for the key. */
static int refuse_if_found(int found, Obj *key) {
    if (found > 0)
        obj_raise_with(&obj_exc_KeyError, key);
    return found == 0 ? 0 : -1;
}

static int merge_entry(ObjDict *dict, ObjDictEntry entry, ObjDuplicates duplicates) {
    obj_incref(entry.key);
    obj_incref(entry.value);
    int status = 0;
    if (duplicates == OBJ_REFUSE_DUPLICATES)
        status = refuse_if_found(obj_dict_get_hashed(&dict->head, entry.key, entry.hash, NULL), entry.key);
    if (status == 0)
        status = obj_dict_set_hashed(dict, entry.key, entry.hash, entry.value);
    obj_decref(entry.value);
    obj_decref(entry.key);
    return status;
}

static int merge_dict(ObjDict *dict, const ObjDict *source, ObjDuplicates duplicates) {
    OBJ_LOCKED(dict);
    OBJ_LOCKED(source);
    ObjSize size = source->size;
    if (source == dict || size == 0)
        return 0;
    if (dict->size == 0) /* the source's keys are distinct already */
        duplicates = OBJ_REPLACE_DUPLICATES;
    if (dict->size == 0 && !dict->values && is_tight(source)) {
        /* Only an immortal dict is untracked, and here CPython tracks it again. */
        if (!obj_gc_is_tracked(&dict->head) && obj_gc_is_tracked(&source->head))
            obj_gc_track(&dict->head);
        return clone_into(dict, source);
    }
    if (obj_keys_capacity(dict->keys->mask + 1) < size &&
        obj_dict_resize(dict, obj_keys_slots_for(dict->size + size), source->keys->only_str) < 0)
        return -1;
    ObjDictEntry entry;
    for (ObjSize position = 0; obj_dict_next_entry(source, &position, &entry);) {
        if (merge_entry(dict, entry, duplicates) < 0)
            return -1;
        if (source->size != size) {
            obj_raise(&obj_exc_RuntimeError, "dict mutated during update");
            return -1;
        }
    }
    return 0;
}

/* ---- From any mapping ---- */

static ObjRef list_of_keys(Obj *mapping) {
    ObjRef keys = obj_call_method(mapping, OBJ_NAME(keys), NULL, 0);
    if (!keys || keys->type == &obj_list_type)
        return keys;
    ObjRef iterator = obj_iter(keys);
    if (!iterator && obj_error_matches(&obj_exc_TypeError)) {
        obj_error_clear();
        obj_raise(&obj_exc_TypeError, "%.200s.keys() returned a non-iterable (type %.200s)",
                  mapping->type->name, keys->type->name);
    }
    obj_decref(keys);
    if (!iterator)
        return NULL;
    ObjRef list = obj_list_from_iterable(iterator);
    obj_decref(iterator);
    return list;
}

/* Only an iterator holds the list, which may be the mapping's own and change under the loop. */
static int merge_listed_keys(Obj *dict, Obj *mapping, ObjRef keys, ObjDuplicates duplicates) {
    ObjRef iterator = obj_iter(keys);
    obj_decref(keys);
    int status = iterator ? 0 : -1;
    for (ObjRef key; status == 0 && (key = obj_next(iterator));) {
        if (duplicates == OBJ_REFUSE_DUPLICATES && refuse_if_found(obj_dict_contains(dict, key), key) < 0) {
            obj_decref(key);
            status = -1;
            break;
        }
        ObjRef value = obj_get_item(mapping, key);
        status = value ? obj_dict_set(dict, key, value) : -1;
        if (!value)
            obj_clear(&iterator);
        obj_decref(key);
        obj_xdecref(value);
    }
    obj_xdecref(iterator);
    return status;
}

int obj_dict_merge(Obj *dict, Obj *other, ObjDuplicates duplicates) {
    if (is_read_directly(other))
        return merge_dict(obj_as_dict(dict), obj_as_dict(other), duplicates);
    ObjRef keys = list_of_keys(other);
    return keys ? merge_listed_keys(dict, other, keys, duplicates) : -1;
}

int obj_dict_update(Obj *dict, Obj *other) {
    return obj_dict_merge(dict, other, OBJ_REPLACE_DUPLICATES);
}

/* ---- From pairs ---- */

typedef struct PairMerge {
    Obj *dict;
    ObjSize position;
    ObjRef refused; /* the sequence of a failed pair, which outlives its item */
} PairMerge;

static int store_pair(Obj *dict, Obj *sequence, ObjSize position) {
    OBJ_LOCKED(sequence);
    ObjSize length;
    Obj *const *items = obj_fast_items(sequence, &length);
    if (length != 2) {
        obj_raise(&obj_exc_ValueError,
                  "dictionary update sequence element #%zd has length %zd; 2 is required", position, length);
        return -1;
    }
    ObjRef key = obj_retain(items[0]);
    ObjRef value = obj_retain(items[1]);
    int status = obj_dict_set(dict, key, value);
    obj_decref(key);
    obj_decref(value);
    return status;
}

static int merge_pair(PairMerge *merge, Obj *item) {
    ObjRef sequence = obj_sequence_fast(item, "object is not iterable");
    if (!sequence) {
        if (obj_error_matches(&obj_exc_TypeError))
            obj_error_add_note("Cannot convert dictionary update sequence element #%zd to a sequence",
                               merge->position);
        return -1;
    }
    int status = store_pair(merge->dict, sequence, merge->position++);
    if (status < 0)
        merge->refused = sequence;
    else
        obj_decref(sequence);
    return status;
}

int obj_dict_update_from_any(Obj *dict, Obj *source) {
    int is_mapping = source->type == &obj_dict_type ? 1 : obj_has_attr(source, OBJ_NAME(keys));
    if (is_mapping != 0)
        return is_mapping < 0 ? -1 : obj_dict_update(dict, source);
    ObjRef iterator = obj_iter(source);
    if (!iterator)
        return -1;
    PairMerge merge = {.dict = dict};
    for (ObjRef item; (item = obj_next(iterator));) {
        int status = merge_pair(&merge, item);
        obj_decref(item);
        if (status < 0)
            break;
    }
    int status = obj_error_occurred() ? -1 : 0;
    obj_xdecref(merge.refused);
    obj_decref(iterator);
    return status;
}

/* ---- Copying ---- */

static ObjRef copy_split(const ObjDict *source) {
    ObjValues *values = obj_values_copy(source->values);
    if (!values)
        return NULL;
    ObjRef copy = obj_dict_new_split(source->keys, values);
    if (!copy) {
        obj_memory_free(values);
        return NULL;
    }
    for (int index = 0; index < values->capacity; index++)
        obj_xincref(values->items[index]);
    return copy;
}

ObjRef obj_dict_copy(Obj *dict) {
    OBJ_LOCKED(dict);
    const ObjDict *source = obj_as_dict(dict);
    if (source->size == 0)
        return obj_dict_new();
    if (source->values)
        return copy_split(source);
    ObjRef copy = obj_dict_new();
    if (!copy)
        return NULL;
    bool is_dense = source->size >= source->keys->count * 2 / 3;
    int status = is_dense && is_read_directly(dict) ? clone_into(obj_as_dict(copy), source)
                                                    : obj_dict_update(copy, dict);
    return obj_table_keep_if_built(copy, status);
}

/* ---- fromkeys ---- */

static int make_room(ObjDict *dict, ObjSize count, bool only_str) {
    size_t wanted = obj_keys_slots_for(count);
    size_t present = dict->keys->mask + 1;
    return obj_dict_resize(dict, wanted > present ? wanted : present, only_str);
}

static int fill_from_dict(ObjDict *dict, const ObjDict *source, Obj *value) {
    OBJ_LOCKED(dict);
    OBJ_LOCKED(source);
    int status = make_room(dict, source->size, source->keys->only_str);
    ObjDictEntry entry;
    for (ObjSize position = 0; status == 0 && obj_dict_next_entry(source, &position, &entry);)
        status = obj_dict_set_hashed(dict, entry.key, entry.hash, value);
    return status;
}

static int fill_from_set(ObjDict *dict, const ObjSet *source, Obj *value) {
    OBJ_LOCKED(dict);
    OBJ_LOCKED(source);
    int status = make_room(dict, source->size, false);
    ObjSetEntry entry;
    for (ObjSize position = 0; status == 0 && obj_set_next_entry(source, &position, &entry);)
        status = obj_dict_set_hashed(dict, entry.key, entry.hash, value);
    return status;
}

typedef struct Filling {
    Obj *mapping;
    Obj *value;
} Filling;

static int fill_key(Obj *key, void *context) {
    const Filling *filling = context;
    return obj_set_item(filling->mapping, key, filling->value);
}

static int fill(Obj *mapping, Obj *iterable, Obj *value) {
    if (mapping->type == &obj_dict_type && iterable->type == &obj_dict_type)
        return fill_from_dict(obj_as_dict(mapping), obj_as_dict(iterable), value);
    if (mapping->type == &obj_dict_type && obj_is_exact_set(iterable))
        return fill_from_set(obj_as_dict(mapping), obj_as_set(iterable), value);
    Filling filling = {.mapping = mapping, .value = value};
    return obj_table_for_each(iterable, fill_key, &filling, OBJ_UNWIND_ITEM_FIRST);
}

ObjRef obj_dict_from_keys(Obj *type, Obj *iterable, Obj *value) {
    ObjRef mapping = obj_call(type, NULL, 0);
    return mapping ? obj_table_keep_if_built(mapping, fill(mapping, iterable, value)) : NULL;
}
