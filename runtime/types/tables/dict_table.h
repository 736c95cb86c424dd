/* The storage of dicts. Keys sit in an array in the order of their insertion, and an open-addressed table of
 * indices finds them. Sizes, growth and probing are CPython's, since they decide which keys are compared.
 *
 * A combined dict owns its keys, and each entry holds its value. A split dict shares the keys of a class and
 * keeps only an array of values, which may be the one inside an instance. Shared keys are exact strs and are
 * never removed. Their `count + usable` never grows, so a values array of that capacity fits for good.
 *
 * A dict's lock covers its keys, unless they are shared. Those grow under their own mutex and are read with
 * none, so an entry is complete before a slot or the count shows it. */
#ifndef OBJ_DICT_TABLE_H
#define OBJ_DICT_TABLE_H

#include "types/tables/dict.h"
#include "types/tables/table_support.h"

enum {
    OBJ_DICT_MINIMUM_SLOTS = 8,
    OBJ_SHARED_KEYS_MAXIMUM = 30,
    /* In a slot, and as the result of a search. */
    OBJ_INDEX_EMPTY = -1,
    OBJ_INDEX_REMOVED = -2,
};

/* A removed entry has neither key nor value. A shared one has no value. */
typedef struct ObjDictEntry {
    ObjHash hash;
    ObjRef key;
    ObjRef value;
} ObjDictEntry;

typedef struct ObjKeys {
    OBJ_ATOMIC(ObjSize) owners;
    size_t mask;                   /* the number of slots, less one */
    OBJ_ATOMIC(ObjSize) usable;    /* how many more entries may be added */
    OBJ_ATOMIC(ObjSize) count;     /* of entries, removed ones included */
    bool only_str;                 /* every key is an exact str */
    OBJ_ATOMIC(uint32_t) searches; /* that hold it, in the free-threaded build */
    ObjTablePlace place;
    ObjDictEntry *entries;
    OBJ_ATOMIC(int32_t) * slots;
    OBJ_MUTEX(mutex);
} ObjKeys;

typedef struct ObjValues {
    uint8_t capacity;
    uint8_t size;
    bool embedded;  /* inside an instance, which frees the memory */
    bool in_use;    /* of embedded values: false once the attributes have moved to a dict of their own */
    bool lent;      /* of embedded values: their copy is in a dict that stands for them */
    ObjRef items[]; /* obj_values_order follows them */
} ObjValues;

/* The keys of every dict that has never held one, or has been cleared. */
extern ObjKeys obj_empty_keys;

/* ---- Keys ---- */

/* Two thirds of the slots may be used. */
static inline ObjSize obj_keys_capacity(size_t slot_count) {
    return (ObjSize)(slot_count * 2 / 3);
}

/* The number of slots for a table made to hold `count` keys. */
size_t obj_keys_slots_for(ObjSize count);
ObjKeys *obj_keys_new(size_t slot_count, bool only_str);
ObjKeys *obj_keys_new_shared(void);
/* Of a combined dict's keys; retains the keys and the values. */
ObjKeys *obj_keys_clone(const ObjKeys *keys);
void obj_keys_release(ObjKeys *keys);

/* Each new instance takes one spare name from its class, down to the last, so later ones waste less. */
void obj_keys_drop_spare(ObjKeys *shared);

/* For a table that is `only_str` and an exact str. Runs no hook. */
static inline ObjSize obj_keys_find_str(const ObjKeys *keys, const Obj *key, ObjHash hash) {
    for (ObjProbe probe = obj_probe_start(hash, keys->mask);; obj_probe_advance(&probe, keys->mask)) {
        ObjSize index = keys->slots[probe.slot];
        if (index == OBJ_INDEX_EMPTY)
            return index;
        if (index == OBJ_INDEX_REMOVED)
            continue;
        const ObjDictEntry *entry = &keys->entries[index];
        if (OBJ_LIKELY(entry->key == key) || (entry->hash == hash && obj_str_equal(entry->key, key)))
            return index;
    }
}

/* Finds an exact str among shared keys, or adds it. OBJ_INDEX_EMPTY if there is no room. */
ObjSize obj_keys_share(ObjKeys *keys, Obj *name);

/* ---- Values ---- */

static inline size_t obj_values_size(ObjSize capacity) {
    return sizeof(ObjValues) + (size_t)capacity * (sizeof(ObjRef) + 1);
}

/* The indices in use, oldest first. */
static inline uint8_t *obj_values_order(const ObjValues *values) {
    return (uint8_t *)(values->items + values->capacity);
}

static inline ObjSize obj_values_capacity_for(const ObjKeys *shared) {
    OBJ_GUARDED((ObjMutex *)&shared->mutex);
    return shared->count + shared->usable;
}

/* A copy outside any instance. It has the same pointers, and no count is changed. */
ObjValues *obj_values_copy(const ObjValues *values);
/* Stores a value, or NULL, and returns the previous one. */
ObjRef obj_values_exchange(ObjValues *values, ObjSize index, ObjRef value);
int obj_values_traverse(const ObjValues *values, ObjVisitor visit, void *context);

/* ---- Dicts ---- */

static inline ObjDict *obj_as_dict(const Obj *dict) {
    return (ObjDict *)dict;
}

static inline ObjHash obj_dict_hash_key(Obj *key) {
    return obj_table_hash(key, "dict key");
}

/* Where the value of an entry is kept. */
static inline ObjRef *obj_dict_value_at(const ObjDict *dict, ObjSize index) {
    return dict->values ? &dict->values->items[index] : &dict->keys->entries[index].value;
}

/* Positions count in the order of insertion, and end here. */
static inline ObjSize obj_dict_end(const ObjDict *dict) {
    return dict->values ? dict->size : dict->keys->count;
}

/* Borrowed, and without a value if removed. */
static inline ObjDictEntry obj_dict_entry_at(const ObjDict *dict, ObjSize position) {
    if (!dict->values)
        return dict->keys->entries[position];
    int index = obj_values_order(dict->values)[position];
    ObjDictEntry entry = dict->keys->entries[index];
    entry.value = dict->values->items[index];
    return entry;
}

/* obj_dict_next, with the hash. */
static inline bool obj_dict_next_entry(const ObjDict *dict, ObjSize *position, ObjDictEntry *entry) {
    while (*position < obj_dict_end(dict)) {
        *entry = obj_dict_entry_at(dict, (*position)++);
        if (entry->value)
            return true;
    }
    return false;
}

/* Releases what a store has held and displaced, in CPython's order. Only a split dict takes a reference of
 * its own to the value, so only there does the old value's finalizer see the store's too. */
static inline void obj_dict_end_store(bool is_split, ObjRef key, ObjRef value, ObjRef old_value) {
    if (!is_split)
        obj_decref(value);
    obj_xdecref(old_value);
    obj_decref(key);
    if (is_split)
        obj_decref(value);
}

static inline bool obj_dict_stores_split(const ObjDict *dict, const Obj *key) {
    OBJ_LOCKED(dict);
    return dict->values && key->type == &obj_str_type;
}

/* A split dict that shows these values. It becomes an owner of the keys. */
ObjRef obj_dict_new_split(ObjKeys *keys, ObjValues *values);
/* Rebuilds the dict as a combined one, without removed entries. `only_str` can only be lost. */
int obj_dict_resize(ObjDict *dict, size_t slot_count, bool only_str);
/* These two leave what they displace to the caller, so no finalizer has run when they return. The first
 * gives NULL for a new key, and the second no key for a split dict. */
int obj_dict_exchange(ObjDict *dict, Obj *key, ObjHash hash, Obj *value, ObjRef *old_value);
int obj_dict_remove(ObjDict *dict, Obj *key, ObjHash hash, ObjDictEntry *removed);
/* Holds the key and the value meanwhile, so they may be borrowed from another table. */
int obj_dict_set_hashed(ObjDict *dict, Obj *key, ObjHash hash, Obj *value);
/* Raises KeyError if the key is missing. */
int obj_dict_delete_hashed(ObjDict *dict, Obj *key, ObjHash hash);
/* Gives the value now in the dict. 1 if the key was there, 0 if it has been added. */
int obj_dict_get_or_add(Obj *dict, Obj *key, Obj *fallback, ObjRef *value);
/* Removes the newest entry of a dict that is not empty. */
int obj_dict_remove_last(ObjDict *dict, ObjDictEntry *removed);

/* As dict.update: takes a mapping, or an iterable of pairs. */
int obj_dict_update_from_any(Obj *dict, Obj *source);
ObjRef obj_dict_from_keys(Obj *type, Obj *iterable, Obj *value);

#endif
