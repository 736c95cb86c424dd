/* Searching, growing and changing the storage of sets. Sizes, probing and the reuse of removed slots are
 * CPython's, since they decide the order of iteration. The table always has a slot that was never used. */
#include "types/tables/set_table.h"

enum {
    LINEAR_PROBES = 9, /* further slots tried after each probe, where the table has that many left */
    LARGE_SET = 50000, /* past this size a table doubles, where a smaller one quadruples */
    REMOVED_HASH = -1,
};

static bool is_unused(const ObjSetEntry *entry) {
    return !entry->key && entry->hash != REMOVED_HASH;
}

static size_t last_of_run(size_t slot, size_t mask) {
    return slot + LINEAR_PROBES <= mask ? slot + LINEAR_PROBES : slot;
}

static void reset(ObjSet *set) {
    memset(set->small_table, 0, sizeof set->small_table);
    set->table = set->small_table;
    set->mask = OBJ_SET_MINIMUM_SLOTS - 1;
    set->size = set->filled = 0;
    set->hash = -1;
    set->place = (ObjTablePlace){0};
}

ObjRef obj_set_allocate(ObjType *type) {
    ObjRef self = type->flags & OBJ_TYPE_HEAP ? obj_generic_alloc(type, 0) : obj_new(type);
    if (!self)
        return NULL;
    obj_gc_untrack(self);
    ObjSet *set = obj_as_set(self);
    reset(set);
    set->finger = 0;
    set->weaklist = NULL;
    return self;
}

ObjSize obj_set_size(const Obj *set) {
    return obj_as_set(set)->size;
}

bool obj_set_next(const Obj *set, ObjSize *position, Obj **key) {
    ObjSetEntry entry;
    if (!obj_set_next_entry(obj_as_set(set), position, &entry))
        return false;
    *key = entry.key;
    return true;
}

/* ---- Searching ---- */

typedef enum Outcome {
    FAILED = -1,
    ABSENT,
    FOUND,
    DISTURBED,
    FOUND_BUT_DISTURBED, /* enough to refuse a duplicate, but the slot means nothing */
} Outcome;

static Outcome compare_slot(const ObjSet *set, size_t slot, Obj *key, bool is_adding) {
    Obj *stored = set->table[slot].key;
    size_t mask = set->mask;
    ObjTablePlace place = set->place;
    /* CPython holds a frozenset's key only while it adds to the set, and a collection can tell. */
    bool is_lent = set->head.type == &obj_frozenset_type && !is_adding;
    int equal = is_lent ? obj_compare_bool(stored, key, OBJ_EQ) : obj_table_keys_equal(stored, key);
    if (equal < 0)
        return FAILED;
    if (set->mask != mask || set->table[slot].key != stored || obj_table_has_moved(place, set->place))
        return equal ? FOUND_BUT_DISTURBED : DISTURBED;
    return equal ? FOUND : ABSENT;
}

typedef struct Place {
    size_t slot; /* the key's; if it is absent, the last removed slot passed, or else the first unused one */
    bool was_removed;
} Place;

static inline Outcome search_once(const ObjSet *set, Obj *key, ObjHash hash, bool is_adding, Place *place) {
    size_t mask = set->mask;
    *place = (Place){0};
    for (ObjProbe probe = obj_probe_start(hash, mask);; obj_probe_advance(&probe, mask)) {
        for (size_t slot = probe.slot, last = last_of_run(slot, mask); slot <= last; slot++) {
            const ObjSetEntry *entry = &set->table[slot];
            if (is_unused(entry)) {
                if (!place->was_removed)
                    place->slot = slot;
                return ABSENT;
            }
            if (!entry->key) {
                *place = (Place){.slot = slot, .was_removed = true};
            } else if (entry->hash == hash) {
                Outcome outcome = entry->key == key ? FOUND : compare_slot(set, slot, key, is_adding);
                if (outcome != ABSENT) {
                    place->slot = slot;
                    return outcome;
                }
            }
        }
    }
}

static int search(const ObjSet *set, Obj *key, ObjHash hash, Place *place) {
    Outcome outcome;
    do
        outcome = search_once(set, key, hash, false, place);
    while (outcome == DISTURBED || outcome == FOUND_BUT_DISTURBED);
    return outcome;
}

int obj_set_contains_hashed(ObjSet *set, Obj *key, ObjHash hash) {
    OBJ_LOCKED(set);
    Place place;
    return search(set, key, hash, &place);
}

/* ---- Growing ---- */

/* For a key known to be absent, in a table with no removed slot. */
static void place_entry(ObjSet *set, ObjSetEntry entry) {
    for (ObjProbe probe = obj_probe_start(entry.hash, set->mask);; obj_probe_advance(&probe, set->mask)) {
        for (size_t slot = probe.slot, last = last_of_run(slot, set->mask); slot <= last; slot++) {
            if (!set->table[slot].key) {
                set->table[slot] = entry;
                return;
            }
        }
    }
}

static void adopt_table(ObjSet *set, const ObjSet *from) {
    memcpy(set->small_table, from->small_table, sizeof set->small_table);
    set->table = from->table == from->small_table ? set->small_table : from->table;
    set->mask = from->mask;
    set->size = from->size;
    set->filled = from->filled;
}

/* Moves a set's table, with its references, to a struct that is not an object. */
static void take_table(ObjSet *set, ObjSet *taken) {
    adopt_table(taken, set);
    taken->place = set->place;
    reset(set);
}

static void free_table(ObjSet *set) {
    if (set->table != set->small_table)
        obj_memory_free(set->table);
}

static void note_new_table(ObjSet *set, const ObjSet *old) {
    if (set->table != set->small_table)
        set->place = obj_table_new_place(set->mask == old->mask && !old->place.alternate);
}

/* Rebuilds the table with more than `room` slots. */
static int resize(ObjSet *set, ObjSize room) {
    size_t slot_count = OBJ_SET_MINIMUM_SLOTS;
    while (slot_count <= (size_t)room)
        slot_count *= 2;
    ObjSetEntry *table = set->small_table;
    if (slot_count > OBJ_SET_MINIMUM_SLOTS && !(table = obj_memory_calloc(slot_count, sizeof *table)))
        return -1;
    if (table == set->table && set->filled == set->size)
        return 0;
    ObjSet old;
    take_table(set, &old);
    set->table = table;
    set->mask = slot_count - 1;
    set->size = set->filled = old.size;
    note_new_table(set, &old);
    ObjSetEntry entry;
    for (ObjSize position = 0; obj_set_next_entry(&old, &position, &entry);)
        place_entry(set, entry);
    free_table(&old);
    return 0;
}

static int resize_for_growth(ObjSet *set) {
    return resize(set, set->size * (set->size > LARGE_SET ? 2 : 4));
}

static bool is_crowded(const ObjSet *set, ObjSize extra) {
    return (size_t)(set->filled + extra) * 5 >= set->mask * 3;
}

int obj_set_reserve(ObjSet *set, ObjSize count) {
    OBJ_LOCKED(set);
    return is_crowded(set, count) ? resize(set, (set->size + count) * 2) : 0;
}

int obj_set_compact(ObjSet *set) {
    OBJ_LOCKED(set);
    return (size_t)(set->filled - set->size) > set->mask / 4 ? resize_for_growth(set) : 0;
}

/* ---- Changing ---- */

/* If the table cannot grow, the key is taken out again: failures must not use up the last unused slot. */
static int occupy(ObjSet *set, Place place, Obj *key, ObjHash hash) {
    set->table[place.slot] = (ObjSetEntry){.key = key, .hash = hash};
    set->size++;
    if (!place.was_removed) {
        set->filled++;
        if (is_crowded(set, 0) && resize_for_growth(set) < 0) {
            set->table[place.slot] = (ObjSetEntry){0};
            set->size--;
            set->filled--;
            return -1;
        }
    }
    obj_incref(key);
    return 0;
}

static int add_held_key(ObjSet *set, Obj *key, ObjHash hash) {
    OBJ_LOCKED(set);
    for (;;) {
        Place place;
        Outcome outcome = search_once(set, key, hash, true, &place);
        if (outcome == DISTURBED)
            continue;
        if (outcome != ABSENT)
            return outcome == FAILED ? -1 : 0;
        /* A hook may have filled the removed slot since the search passed it. */
        if (!place.was_removed || set->table[place.slot].hash == REMOVED_HASH)
            return occupy(set, place, key, hash);
    }
}

int obj_set_add_hashed(ObjSet *set, Obj *key, ObjHash hash) {
    obj_incref(key);
    int status = add_held_key(set, key, hash);
    obj_decref(key);
    return status;
}

int obj_set_add(Obj *set, Obj *key) {
    ObjHash hash = obj_set_hash_key(key);
    return hash == -1 ? -1 : obj_set_add_hashed(obj_as_set(set), key, hash);
}

int obj_set_add_consuming(Obj *set, ObjRef key) {
    ObjHash hash = obj_set_hash_key(key);
    int status = hash == -1 ? -1 : add_held_key(obj_as_set(set), key, hash);
    obj_decref(key);
    return status;
}

static ObjRef take_key(ObjSet *set, size_t slot) {
    ObjRef key = set->table[slot].key;
    set->table[slot] = (ObjSetEntry){.hash = REMOVED_HASH};
    set->size--;
    return key;
}

int obj_set_discard_hashed(ObjSet *set, Obj *key, ObjHash hash) {
    OBJ_LOCKED(set);
    Place place;
    int found = search(set, key, hash, &place);
    if (found > 0)
        obj_decref(take_key(set, place.slot));
    return found;
}

ObjRef obj_set_pop(ObjSet *set) {
    size_t slot = set->finger & set->mask;
    while (!set->table[slot].key)
        slot = (slot + 1) & set->mask;
    set->finger = slot + 1;
    return take_key(set, slot);
}

void obj_set_clear(Obj *set) {
    OBJ_LOCKED(set);
    ObjSet old;
    take_table(obj_as_set(set), &old);
    ObjSetEntry entry;
    for (ObjSize position = 0; obj_set_next_entry(&old, &position, &entry);)
        obj_decref(entry.key);
    free_table(&old);
}

/* Runs no hook, as the keys are known to differ. A clean table of the same size is copied slot for slot. */
static void copy_into_unused(ObjSet *set, const ObjSet *other) {
    bool same_layout = set->mask == other->mask && other->filled == other->size;
    ObjSetEntry entry;
    for (ObjSize position = 0; obj_set_next_entry(other, &position, &entry);) {
        obj_incref(entry.key);
        if (same_layout)
            set->table[position - 1] = entry;
        else
            place_entry(set, entry);
    }
    set->size = set->filled = other->size;
}

int obj_set_merge(ObjSet *set, const ObjSet *other) {
    OBJ_LOCKED(set);
    OBJ_LOCKED(other);
    if (other == set || other->size == 0)
        return 0;
    if (obj_set_reserve(set, other->size) < 0)
        return -1;
    if (set->filled == 0) {
        copy_into_unused(set, other);
        return 0;
    }
    int status = 0;
    ObjSetEntry entry;
    for (ObjSize position = 0; status == 0 && obj_set_next_entry(other, &position, &entry);)
        status = obj_set_add_hashed(set, entry.key, entry.hash);
    return status;
}

void obj_set_swap_contents(ObjSet *left, ObjSet *right) {
    ObjSet old_left, old_right;
    take_table(left, &old_left);
    take_table(right, &old_right);
    adopt_table(left, &old_right);
    adopt_table(right, &old_left);
    note_new_table(left, &old_left);
}

/* ---- Hashing ---- */

/* Spreads hashes that differ in few bits, which would otherwise cancel under exclusive or. */
static uint64_t scatter(uint64_t hash) {
    return (hash ^ 89869747 ^ (hash << 16)) * 3644798167;
}

ObjHash obj_set_hash_contents(const ObjSet *set) {
    OBJ_LOCKED(set);
    uint64_t hash = ((uint64_t)set->size + 1) * 1927868237;
    ObjSetEntry entry;
    for (ObjSize position = 0; obj_set_next_entry(set, &position, &entry);)
        hash ^= scatter((uint64_t)entry.hash);
    hash ^= (hash >> 11) ^ (hash >> 25);
    hash = hash * 69069 + 907133923;
    return hash == UINT64_MAX ? 590923713 : (ObjHash)hash;
}
