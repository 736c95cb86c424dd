/* Searching, growing and changing the storage of dicts. A search can run hooks that do anything to the dict,
 * so nothing read before one is trusted after it. */
#include "types/tables/dict_table.h"

/* Indices are 32 bits wide. */
#define MAXIMUM_SLOTS ((size_t)1 << 31)

enum {
    SHARED_SLOTS = 64,
    SEARCH_FAILED = -3,
    SEARCH_DISTURBED = -4,
};

ObjKeys obj_empty_keys = {.only_str = true, .slots = (OBJ_ATOMIC(int32_t)[]){OBJ_INDEX_EMPTY}};

/* ---- Keys ---- */

static size_t slots_at_least(ObjSize minimum) {
    size_t slot_count = OBJ_DICT_MINIMUM_SLOTS;
    while (slot_count < (size_t)minimum)
        slot_count *= 2;
    return slot_count;
}

size_t obj_keys_slots_for(ObjSize count) {
    return slots_at_least((count * 3 + 1) / 2);
}

/* One block holds the header, the slots and the entries. The slots are left unset. */
static ObjKeys *allocate_keys(size_t slot_count, ObjSize capacity, bool only_str) {
    if (slot_count > MAXIMUM_SLOTS) {
        obj_raise_no_memory();
        return NULL;
    }
    ObjKeys *keys = obj_memory_alloc(sizeof(ObjKeys) + slot_count * sizeof(int32_t) +
                                     (size_t)capacity * sizeof(ObjDictEntry));
    if (!keys)
        return NULL;
    *keys = (ObjKeys){.owners = 1,
                      .mask = slot_count - 1,
                      .usable = capacity,
                      .only_str = only_str,
                      .place = obj_table_new_place(false)};
    keys->slots = (void *)(keys + 1);
    keys->entries = (ObjDictEntry *)(keys->slots + slot_count);
    return keys;
}

static ObjKeys *with_empty_slots(ObjKeys *keys) {
    if (keys)
        memset((void *)keys->slots, OBJ_INDEX_EMPTY, (keys->mask + 1) * sizeof(int32_t));
    return keys;
}

ObjKeys *obj_keys_new(size_t slot_count, bool only_str) {
    return with_empty_slots(allocate_keys(slot_count, obj_keys_capacity(slot_count), only_str));
}

ObjKeys *obj_keys_new_shared(void) {
    return with_empty_slots(allocate_keys(SHARED_SLOTS, OBJ_SHARED_KEYS_MAXIMUM, true));
}

ObjKeys *obj_keys_clone(const ObjKeys *keys) {
    size_t slot_count = keys->mask + 1;
    ObjKeys *clone = allocate_keys(slot_count, obj_keys_capacity(slot_count), keys->only_str);
    if (!clone)
        return NULL;
    clone->usable = keys->usable;
    clone->count = keys->count;
    memcpy((void *)clone->slots, (const void *)keys->slots, slot_count * sizeof(int32_t));
    for (ObjSize index = 0; index < keys->count; index++) {
        clone->entries[index] = keys->entries[index];
        obj_xincref(clone->entries[index].key);
        obj_xincref(clone->entries[index].value);
    }
    return clone;
}

void obj_keys_release(ObjKeys *keys) {
    if (keys == &obj_empty_keys || --keys->owners > 0)
        return;
    for (ObjSize index = 0; index < keys->count; index++) {
        obj_xdecref(keys->entries[index].key);
        obj_xdecref(keys->entries[index].value);
    }
    obj_memory_free(keys);
}

/* Takes over the references of an entry whose key is absent. The first free slot may be a removed one, but
 * not in a free-threaded CPython. */
static ObjSize append_entry(ObjKeys *keys, ObjDictEntry entry) {
    assert(keys->usable > 0);
    ObjProbe probe = obj_probe_start(entry.hash, keys->mask);
    while (OBJ_THREADED ? keys->slots[probe.slot] != OBJ_INDEX_EMPTY : keys->slots[probe.slot] >= 0)
        obj_probe_advance(&probe, keys->mask);
    keys->entries[keys->count] = entry;
    keys->usable--;
    ObjSize index = keys->count++;
    keys->slots[probe.slot] = (int32_t)index;
    return index;
}

static ObjDictEntry take_entry(ObjKeys *keys, ObjSize index) {
    ObjDictEntry entry = keys->entries[index];
    ObjProbe probe = obj_probe_start(entry.hash, keys->mask);
    while (keys->slots[probe.slot] != index)
        obj_probe_advance(&probe, keys->mask);
    keys->slots[probe.slot] = OBJ_INDEX_REMOVED;
    keys->entries[index] = (ObjDictEntry){0};
    return entry;
}

/* Call wherever a free-threaded CPython locks shared keys. */
static void note_cpython_lock(const ObjKeys *shared) {
    if (OBJ_THREADED && shared->searches > 0)
        obj_note_defect("shared_keys_locked_across_key_eq");
}

static ObjSize add_shared_key(ObjKeys *keys, Obj *name, ObjHash hash) {
    note_cpython_lock(keys);
    OBJ_GUARDED(&keys->mutex);
    ObjSize index = OBJ_THREADED ? obj_keys_find_str(keys, name, hash) : OBJ_INDEX_EMPTY;
    if (index >= 0 || keys->usable == 0)
        return index;
    return append_entry(keys, (ObjDictEntry){.hash = hash, .key = obj_retain(name)});
}

ObjSize obj_keys_share(ObjKeys *keys, Obj *name) {
    ObjHash hash = obj_str_hash(name);
    ObjSize index = obj_keys_find_str(keys, name, hash);
    return index >= 0 ? index : add_shared_key(keys, name, hash);
}

void obj_keys_drop_spare(ObjKeys *shared) {
    OBJ_GUARDED(&shared->mutex);
    if (shared->usable > 1) {
        note_cpython_lock(shared);
        shared->usable--;
    }
}

/* ---- Values ---- */

ObjValues *obj_values_copy(const ObjValues *values) {
    size_t size = obj_values_size(values->capacity);
    ObjValues *copy = obj_memory_alloc(size);
    if (!copy)
        return NULL;
    memcpy(copy, values, size);
    copy->embedded = false;
    return copy;
}

ObjRef obj_values_exchange(ObjValues *values, ObjSize index, ObjRef value) {
    assert(index < values->capacity);
    ObjRef old = values->items[index];
    values->items[index] = value;
    if (value && !old) {
        obj_values_order(values)[values->size++] = (uint8_t)index;
    } else if (old && !value) {
        uint8_t *place = memchr(obj_values_order(values), (int)index, values->size);
        values->size--;
        memmove(place, place + 1, (size_t)(obj_values_order(values) + values->size - place));
    }
    return old;
}

int obj_values_traverse(const ObjValues *values, ObjVisitor visit, void *context) {
    for (int index = 0; index < values->capacity; index++)
        OBJ_VISIT(values->items[index]);
    return 0;
}

/* ---- Searching ---- */

/* What tells one table from the next. */
typedef struct Identity {
    size_t mask;
    bool only_str;
    ObjTablePlace place;
} Identity;

static bool same_table(const ObjKeys *now, const Identity *before) {
    return now->mask == before->mask && now->only_str == before->only_str &&
           !obj_table_has_moved(before->place, now->place);
}

/* How often a comparison has left its key in place under another hash, in whatever table. */
static OBJ_THREAD_LOCAL unsigned rehashed_matches;

/* An unlocked search stands for CPython's, and gives up where that does. */
static ObjSize search_once(const ObjDict *dict, Obj *key, ObjHash hash, bool is_unlocked) {
    const ObjKeys *keys = dict->keys;
    for (ObjProbe probe = obj_probe_start(hash, keys->mask);; obj_probe_advance(&probe, keys->mask)) {
        ObjSize index = keys->slots[probe.slot];
        if (index == OBJ_INDEX_EMPTY)
            return index;
        if (index == OBJ_INDEX_REMOVED)
            continue;
        Obj *stored = keys->entries[index].key;
        if (stored == key)
            return index;
        if (keys->entries[index].hash != hash)
            continue;
        if (is_unlocked && obj_defeats_unlocked_read(stored))
            return SEARCH_DISTURBED;
        const Identity before = {.mask = keys->mask, .only_str = keys->only_str, .place = keys->place};
        int equal = obj_table_keys_equal(stored, key);
        if (equal < 0)
            return SEARCH_FAILED;
        keys = dict->keys;
        if (index >= keys->count || keys->entries[index].key != stored)
            return SEARCH_DISTURBED;
        rehashed_matches += equal && keys->entries[index].hash != hash;
        if (!same_table(keys, &before))
            return SEARCH_DISTURBED;
        if (equal)
            return index;
    }
}

/* A free-threaded CPython holds a table of strs meanwhile, so what a hook clears out of it dies later. */
static ObjSize search_held_once(const ObjDict *dict, Obj *key, ObjHash hash) {
    ObjKeys *keys = dict->keys;
    if (dict->values)
        note_cpython_lock(keys);
    keys->owners++;
    keys->searches++;
    ObjSize index = search_once(dict, key, hash, false);
    keys->searches--;
    obj_keys_release(keys);
    return index;
}

static OBJ_SLOW_PATH ObjSize probe_for(const ObjDict *dict, Obj *key, ObjHash hash) {
    ObjSize index;
    if (dict->keys->only_str && key->type == &obj_str_type) {
        index = obj_keys_find_str(dict->keys, key, hash);
    } else {
        do
            index = OBJ_THREADED && dict->keys->only_str ? search_held_once(dict, key, hash)
                                                         : search_once(dict, key, hash, false);
        while (index == SEARCH_DISTURBED);
    }
    return index;
}

/* The index of the key's entry, OBJ_INDEX_EMPTY or SEARCH_FAILED. Mostly the first slot tells. */
static OBJ_FAST_PATH ObjSize search_keys(const ObjDict *dict, Obj *key, ObjHash hash) {
    const ObjKeys *keys = dict->keys;
    ObjSize index = keys->slots[obj_probe_start(hash, keys->mask).slot];
    if (index == OBJ_INDEX_EMPTY || (index >= 0 && keys->entries[index].key == key))
        return index;
    return probe_for(dict, key, hash);
}

static inline bool is_shared_without_value(const ObjDict *dict, ObjSize index) {
    return index >= 0 && dict->values && !dict->values->items[index];
}

static inline ObjSize search(const ObjDict *dict, Obj *key, ObjHash hash) {
    ObjSize index = search_keys(dict, key, hash);
    return is_shared_without_value(dict, index) ? OBJ_INDEX_EMPTY : index;
}

static inline ObjSize search_to_read(const ObjDict *dict, Obj *key, ObjHash hash) {
    ObjSize index = OBJ_THREADED ? search_once(dict, key, hash, true) : SEARCH_DISTURBED;
    if (is_shared_without_value(dict, index))
        index = SEARCH_DISTURBED;
    bool is_settled =
        index >= 0 ? !obj_defeats_unlocked_read(*obj_dict_value_at(dict, index)) : index != SEARCH_DISTURBED;
    return is_settled ? index : search(dict, key, hash);
}

int obj_dict_get_hashed(Obj *dict, Obj *key, ObjHash hash, ObjRef *value) {
    OBJ_LOCKED(dict);
    ObjSize index = search_to_read(obj_as_dict(dict), key, hash);
    ObjRef found = index < 0 || !(value || OBJ_THREADED)
                       ? NULL
                       : obj_retain_item(*obj_dict_value_at(obj_as_dict(dict), index));
    if (value)
        *value = found;
    else
        obj_xdecref(found);
    return index == SEARCH_FAILED ? -1 : index >= 0;
}

int obj_dict_get_locked(Obj *dict, Obj *key, ObjHash hash, ObjRef *value) {
    OBJ_LOCKED(dict);
    ObjSize index = search(obj_as_dict(dict), key, hash);
    *value = index < 0 ? NULL : obj_retain(*obj_dict_value_at(obj_as_dict(dict), index));
    return index == SEARCH_FAILED ? -1 : index >= 0;
}

/* ---- Growing ---- */

/* For values whose references have moved elsewhere. */
static void abandon_values(ObjValues *values) {
    if (values->embedded)
        values->in_use = false;
    else
        obj_memory_free(values);
}

int obj_dict_resize(ObjDict *dict, size_t slot_count, bool only_str) {
    ObjKeys *old = dict->keys;
    ObjKeys *keys = obj_keys_new(slot_count, only_str && old->only_str);
    if (!keys)
        return -1;
    keys->place.alternate = keys->mask == old->mask && !old->place.alternate;
    ObjDictEntry entry;
    for (ObjSize position = 0; obj_dict_next_entry(dict, &position, &entry);) {
        if (dict->values)
            obj_incref(entry.key);
        append_entry(keys, entry);
    }
    dict->keys = keys;
    if (dict->values) {
        note_cpython_lock(old);
        abandon_values(dict->values);
        dict->values = NULL;
        obj_keys_release(old);
    } else if (old != &obj_empty_keys) {
        if (old->searches > 0)
            obj_note_defect("searched_table_freed_by_resize");
        old->count = 0; /* its references have moved */
        obj_keys_release(old);
    }
    return 0;
}

/* ---- Changing ---- */

static int add_absent_key(ObjDict *dict, Obj *key, ObjHash hash, Obj *value) {
    bool is_str = key->type == &obj_str_type;
    if (dict->values && is_str) {
        ObjSize index = obj_keys_share(dict->keys, key);
        if (index >= 0) {
            obj_values_exchange(dict->values, index, obj_retain(value));
            dict->size++;
            return 0;
        }
    }
    bool needs_new_table = dict->keys->usable == 0 || (dict->keys->only_str && !is_str);
    if (needs_new_table && obj_dict_resize(dict, slots_at_least(dict->size * 3), is_str) < 0)
        return -1;
    append_entry(dict->keys,
                 (ObjDictEntry){.hash = hash, .key = obj_retain(key), .value = obj_retain(value)});
    dict->size++;
    return 0;
}

int obj_dict_exchange(ObjDict *dict, Obj *key, ObjHash hash, Obj *value, ObjRef *old_value) {
    OBJ_LOCKED(dict);
    *old_value = NULL;
    bool had_entries = dict->size > 0;
    ObjSize index = search(dict, key, hash);
    if (OBJ_UNLIKELY(had_entries && dict->keys == &obj_empty_keys) && index != SEARCH_FAILED &&
        key->type != &obj_str_type)
        obj_note_defect("dict_cleared_by_key_eq");
    if (index < 0)
        return index == SEARCH_FAILED ? -1 : add_absent_key(dict, key, hash, value);
    ObjRef *place = obj_dict_value_at(dict, index);
    *old_value = *place;
    *place = obj_retain(value);
    return 0;
}

int obj_dict_get_or_add(Obj *dict, Obj *key, Obj *fallback, ObjRef *value) {
    *value = NULL;
    ObjHash hash = obj_dict_hash_key(key);
    if (hash == -1)
        return -1;
    OBJ_LOCKED(dict);
    ObjDict *table = obj_as_dict(dict);
    ObjSize index = search_keys(table, key, hash);
    bool found = index >= 0 && !is_shared_without_value(table, index);
    if (index >= 0 && !found && key->type != &obj_str_type)
        obj_note_defect("setdefault_on_shared_key_without_value");
    if (index == SEARCH_FAILED || (!found && add_absent_key(table, key, hash, fallback) < 0))
        return -1;
    *value = obj_retain(found ? *obj_dict_value_at(table, index) : fallback);
    return found;
}

int obj_dict_remove(ObjDict *dict, Obj *key, ObjHash hash, ObjDictEntry *removed) {
    OBJ_LOCKED(dict);
    *removed = (ObjDictEntry){0};
    unsigned rehashed_before = rehashed_matches;
    ObjSize index = search(dict, key, hash);
    if (rehashed_matches != rehashed_before)
        obj_note_defect("dict_key_rehashed_during_removal");
    if (index < 0)
        return index == SEARCH_FAILED ? -1 : 0;
    if (dict->values)
        removed->value = obj_values_exchange(dict->values, index, NULL);
    else
        *removed = take_entry(dict->keys, index);
    dict->size--;
    return 1;
}

int obj_dict_remove_last(ObjDict *dict, ObjDictEntry *removed) {
    if (dict->values && obj_dict_resize(dict, dict->keys->mask + 1, true) < 0)
        return -1;
    ObjKeys *keys = dict->keys;
    ObjSize index = keys->count - 1;
    while (!keys->entries[index].value)
        index--;
    *removed = take_entry(keys, index);
    keys->count = index; /* `usable` stays, since the slot is still taken */
    dict->size--;
    return 0;
}

/* Empties the values before any finalizer can see them. Releases in the order of the shared keys. */
static void clear_split(ObjDict *dict) {
    ObjValues *values = dict->values;
    ObjRef items[OBJ_SHARED_KEYS_MAXIMUM];
    int count = values->capacity;
    for (int index = 0; index < count; index++) {
        items[index] = values->items[index];
        values->items[index] = NULL;
    }
    values->size = 0;
    if (!values->embedded && !(dict->head.marks & OBJ_MARK_STANDS_FOR_INLINE)) {
        obj_memory_free(values);
        obj_keys_release(dict->keys);
        dict->values = NULL;
        dict->keys = &obj_empty_keys;
    }
    for (int index = 0; index < count; index++)
        obj_xdecref(items[index]);
}

void obj_dict_clear(Obj *self) {
    OBJ_LOCKED(self);
    ObjDict *dict = obj_as_dict(self);
    dict->size = 0;
    if (dict->values) {
        clear_split(dict);
        return;
    }
    ObjKeys *keys = dict->keys;
    dict->keys = &obj_empty_keys;
    obj_keys_release(keys);
}
