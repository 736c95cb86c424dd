/* Making dicts, and reading and writing single keys from C. */
#include "types/sequences/list.h"
#include "types/tables/dict_table.h"

static ObjRef new_dict(ObjKeys *keys, ObjValues *values, ObjSize size) {
    ObjRef self = obj_new_collected(&obj_dict_type, sizeof(ObjDict));
    if (!self)
        return NULL;
    ObjDict *dict = obj_as_dict(self);
    dict->size = size;
    dict->keys = keys;
    dict->values = values;
    dict->is_shown_by_type = false;
    obj_gc_track(self);
    return self;
}

ObjRef obj_dict_new(void) {
    return new_dict(&obj_empty_keys, NULL, 0);
}

ObjRef obj_dict_new_split(ObjKeys *keys, ObjValues *values) {
    ObjRef dict = new_dict(keys, values, values->size);
    if (dict)
        keys->owners++;
    return dict;
}

ObjSize obj_dict_size(const Obj *dict) {
    return obj_as_dict(dict)->size;
}

int obj_dict_get(Obj *dict, Obj *key, ObjRef *value) {
    ObjHash hash = obj_dict_hash_key(key);
    *value = NULL;
    return hash == -1 ? -1 : obj_dict_get_hashed(dict, key, hash, value);
}

int obj_dict_contains(Obj *dict, Obj *key) {
    ObjHash hash = obj_dict_hash_key(key);
    return hash == -1 ? -1 : obj_dict_get_hashed(dict, key, hash, NULL);
}

/* A hash of -1 stands for a failure. */
static inline int store_and_release(ObjDict *dict, ObjRef key, ObjHash hash, ObjRef value) {
    ObjRef old_value = NULL;
    int status = hash == -1 ? -1 : obj_dict_exchange(dict, key, hash, value, &old_value);
    obj_dict_end_store(old_value && obj_dict_stores_split(dict, key), key, value, old_value);
    return status;
}

int obj_dict_set_hashed(ObjDict *dict, Obj *key, ObjHash hash, Obj *value) {
    return store_and_release(dict, obj_retain(key), hash, obj_retain(value));
}

int obj_dict_set(Obj *dict, Obj *key, Obj *value) {
    obj_incref(key);
    obj_incref(value);
    return store_and_release(obj_as_dict(dict), key, obj_dict_hash_key(key), value);
}

int obj_dict_set_consuming(Obj *dict, ObjRef key, ObjRef value) {
    ObjHash hash = obj_dict_hash_key(key);
    if (hash != -1)
        return store_and_release(obj_as_dict(dict), key, hash, value);
    obj_decref(key);
    obj_decref(value);
    return -1;
}

int obj_dict_set_default(Obj *dict, Obj *key, Obj *value) {
    ObjRef present;
    int found = obj_dict_get_or_add(dict, key, value, &present);
    obj_xdecref(present);
    return found;
}

int obj_dict_delete_hashed(ObjDict *dict, Obj *key, ObjHash hash) {
    ObjDictEntry removed;
    int found = obj_dict_remove(dict, key, hash, &removed);
    if (found == 0)
        obj_raise_with(&obj_exc_KeyError, key);
    obj_xdecref(removed.key);
    obj_xdecref(removed.value);
    return found > 0 ? 0 : -1;
}

int obj_dict_delete(Obj *dict, Obj *key) {
    ObjHash hash = obj_dict_hash_key(key);
    return hash == -1 ? -1 : obj_dict_delete_hashed(obj_as_dict(dict), key, hash);
}

/* An empty dict does not even hash the key. */
int obj_dict_pop(Obj *dict, Obj *key, ObjRef *value) {
    ObjDictEntry removed = {0};
    int found = 0;
    if (obj_dict_size(dict) > 0) {
        ObjHash hash = obj_dict_hash_key(key);
        found = hash == -1 ? -1 : obj_dict_remove(obj_as_dict(dict), key, hash, &removed);
    }
    *value = obj_xretain(removed.value); /* as CPython does before the key's finalizer can run */
    obj_xdecref(removed.key);
    obj_xdecref(removed.value);
    return found;
}

bool obj_dict_next(const Obj *dict, ObjSize *position, Obj **key, Obj **value) {
    ObjDictEntry entry;
    if (!obj_dict_next_entry(obj_as_dict(dict), position, &entry))
        return false;
    if (key)
        *key = entry.key;
    if (value)
        *value = entry.value;
    return true;
}

ObjRef obj_dict_keys_list(Obj *dict) {
    OBJ_LOCKED(dict);
    ObjRef list = obj_list_new();
    Obj *key;
    for (ObjSize position = 0; list && obj_dict_next(dict, &position, &key, NULL);)
        list = obj_table_keep_if_built(list, obj_list_append(list, key));
    return list;
}
