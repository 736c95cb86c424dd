/* Union, intersection, difference and inclusion. Which operand is walked and which is searched follows
 * CPython: it decides the order of hook calls, which of two equal keys is kept, and the result's order. */
#include "types/tables/dict_table.h"
#include "types/tables/set_table.h"

/* ---- Walking ---- */

typedef int (*KeyVisitor)(Obj *key, ObjHash hash, void *context);

static bool is_exact_dict(const Obj *object) {
    return object->type == &obj_dict_type;
}

/* Sets and exact dicts lend the hashes of their keys. */
static bool has_hashes(const Obj *object) {
    return obj_is_any_set(object) || is_exact_dict(object);
}

static ObjSize size_of(const Obj *table) {
    return is_exact_dict(table) ? obj_dict_size(table) : obj_set_size(table);
}

static bool next_key(const Obj *table, ObjSize *position, ObjSetEntry *key) {
    if (!is_exact_dict(table))
        return obj_set_next_entry(obj_as_set(table), position, key);
    ObjDictEntry entry;
    if (!obj_dict_next_entry(obj_as_dict(table), position, &entry))
        return false;
    *key = (ObjSetEntry){.key = entry.key, .hash = entry.hash};
    return true;
}

/* Visits the keys of a set or a dict, holding each, until a visitor's result is not zero. */
static int for_each_key(const Obj *table, KeyVisitor visit, void *context) {
    OBJ_LOCKED(table);
    int result = 0;
    ObjSetEntry entry;
    for (ObjSize position = 0; result == 0 && next_key(table, &position, &entry);) {
        obj_incref(entry.key);
        result = visit(entry.key, entry.hash, context);
        obj_decref(entry.key);
    }
    return result;
}

static int key_is_inside(Obj *key, ObjHash hash, void *table) {
    return is_exact_dict(table) ? obj_dict_get_hashed(table, key, hash, NULL)
                                : obj_set_contains_hashed(table, key, hash);
}

static int key_is_outside(Obj *key, ObjHash hash, void *table) {
    return obj_table_negate(key_is_inside(key, hash, table));
}

static int item_is_inside(Obj *item, void *set) {
    ObjHash hash = obj_set_hash_key(item);
    return hash == -1 ? -1 : obj_set_contains_hashed(set, item, hash);
}

static int item_is_outside(Obj *item, void *set) {
    return obj_table_negate(item_is_inside(item, set));
}

/* Copies to `result` the keys for which `test` holds against `searched`. */
typedef struct Filter {
    KeyVisitor test;
    Obj *searched;
    ObjRef result;
    ObjRef failed_key; /* outlives the result */
} Filter;

static int hold_if_failed(Filter *filter, Obj *key, int status) {
    if (status < 0)
        filter->failed_key = obj_retain(key);
    return status;
}

static int filter_key(Obj *key, ObjHash hash, void *context) {
    Filter *filter = context;
    int passes = filter->test(key, hash, filter->searched);
    return hold_if_failed(filter, key,
                          passes <= 0 ? passes : obj_set_add_hashed(obj_as_set(filter->result), key, hash));
}

static ObjRef filter_result(Filter *filter, int status) {
    ObjRef result = obj_table_keep_if_built(filter->result, status);
    obj_xdecref(filter->failed_key);
    return result;
}

/* ---- Results ---- */

static ObjType *builtin_type_of(const Obj *set) {
    return obj_passes_for(set, OBJ_TYPE_IS_SET) ? &obj_set_type : &obj_frozenset_type;
}

static ObjRef build_untracked(ObjType *type, Obj *iterable) {
    ObjRef set = obj_set_allocate(type);
    return set && iterable ? obj_table_keep_if_built(set, obj_set_update(set, iterable)) : set;
}

static ObjRef tracked(ObjRef set) {
    if (set)
        obj_gc_track(set);
    return set;
}

ObjRef obj_set_build(ObjType *type, Obj *iterable) {
    return tracked(build_untracked(type, iterable));
}

ObjRef obj_set_new(Obj *iterable) {
    return obj_set_build(&obj_set_type, iterable);
}

ObjRef obj_frozenset_new(Obj *iterable) {
    return obj_set_build(&obj_frozenset_type, iterable);
}

ObjRef obj_set_copy(Obj *set) {
    return obj_set_build(builtin_type_of(set), set);
}

/* ---- Union ---- */

static int add_item(Obj *item, void *set) {
    return obj_set_add(set, item);
}

static int add_keys_of_dict(ObjSet *set, const Obj *dict) {
    OBJ_LOCKED(dict);
    int status = obj_set_reserve(set, obj_dict_size(dict));
    ObjSetEntry entry;
    for (ObjSize position = 0; status == 0 && next_key(dict, &position, &entry);)
        status = obj_set_add_hashed(set, entry.key, entry.hash);
    return status;
}

int obj_set_update(Obj *set, Obj *other) {
    if (obj_is_any_set(other))
        return obj_set_merge(obj_as_set(set), obj_as_set(other));
    if (!has_hashes(other))
        return obj_table_for_each(other, add_item, set, OBJ_UNWIND_ITERATOR_FIRST);
    return add_keys_of_dict(obj_as_set(set), other);
}

ObjRef obj_set_union_all(Obj *set, Obj *const *others, ObjSize count) {
    ObjRef result = build_untracked(builtin_type_of(set), set);
    for (ObjSize index = 0; result && index < count; index++) {
        if (others[index] != set)
            result = obj_table_keep_if_built(result, obj_set_update(result, others[index]));
    }
    return tracked(result);
}

/* ---- Intersection ---- */

/* Stops once every key of the searched set has been met. */
static int intersect_item(Obj *item, void *context) {
    Filter *filter = context;
    ObjHash hash = obj_hash(item);
    int found = hash == -1 ? -1 : key_is_inside(item, hash, filter->searched);
    if (found > 0 && obj_set_add_hashed(obj_as_set(filter->result), item, hash) < 0)
        found = -1;
    if (found <= 0)
        return hold_if_failed(filter, item, found);
    return obj_set_size(filter->result) >= obj_set_size(filter->searched);
}

ObjRef obj_set_intersection(Obj *set, Obj *other) {
    if (other == set)
        return obj_set_copy(set);
    ObjRef result = obj_set_allocate(builtin_type_of(set));
    if (!result)
        return NULL;
    Filter filter = {.test = key_is_inside, .searched = set, .result = result};
    int status;
    if (!obj_is_any_set(other)) {
        status = obj_table_for_each(other, intersect_item, &filter, OBJ_UNWIND_ITERATOR_FIRST);
    } else if (obj_set_size(other) > obj_set_size(set)) {
        filter.searched = other;
        status = for_each_key(set, filter_key, &filter);
    } else {
        status = for_each_key(other, filter_key, &filter);
    }
    return tracked(filter_result(&filter, status));
}

ObjRef obj_set_intersection_all(Obj *set, Obj *const *others, ObjSize count) {
    if (count == 0)
        return obj_set_copy(set);
    ObjRef result = obj_retain(set);
    for (ObjSize index = 0; result && index < count; index++)
        obj_replace(&result, obj_set_intersection(result, others[index]));
    return result;
}

/* ---- Difference ---- */

static int discard_key(Obj *key, ObjHash hash, void *set) {
    return obj_set_discard_hashed(set, key, hash) < 0 ? -1 : 0;
}

static int discard_item(Obj *item, void *set) {
    ObjHash hash = obj_set_hash_key(item);
    return hash == -1 ? -1 : discard_key(item, hash, set);
}

/* Of a set over eight times larger, only the common keys are walked. */
static int discard_keys_of_set(Obj *set, Obj *other) {
    bool is_much_larger = obj_set_size(other) / 8 > obj_set_size(set);
    ObjRef walked = is_much_larger ? obj_set_intersection(set, other) : obj_retain(other);
    if (!walked)
        return -1;
    int status = for_each_key(walked, discard_key, set);
    obj_decref(walked);
    return status;
}

int obj_set_difference_update(Obj *set, Obj *other) {
    if (other == set) {
        obj_set_clear(set);
        return 0;
    }
    int status = obj_is_any_set(other)
                     ? discard_keys_of_set(set, other)
                     : obj_table_for_each(other, discard_item, set, OBJ_UNWIND_ITERATOR_FIRST);
    return status < 0 ? -1 : obj_set_compact(obj_as_set(set));
}

/* A set over four times larger than what it loses is copied, and any other is filtered. */
static ObjRef untracked_difference(Obj *set, Obj *other) {
    bool copies = !has_hashes(other) || obj_set_size(set) / 4 > size_of(other);
    ObjRef result = build_untracked(builtin_type_of(set), copies ? set : NULL);
    if (!result)
        return NULL;
    Filter filter = {.test = key_is_outside, .searched = other, .result = result};
    int status = copies ? obj_set_difference_update(result, other) : for_each_key(set, filter_key, &filter);
    return filter_result(&filter, status);
}

ObjRef obj_set_difference_all(Obj *set, Obj *const *others, ObjSize count) {
    if (count == 0)
        return obj_set_copy(set);
    ObjRef result = untracked_difference(set, others[0]);
    for (ObjSize index = 1; result && index < count; index++)
        result = obj_table_keep_if_built(result, obj_set_difference_update(result, others[index]));
    return tracked(result);
}

/* ---- Symmetric difference ---- */

static int toggle_key(Obj *key, ObjHash hash, void *set) {
    int found = obj_set_discard_hashed(set, key, hash);
    if (found != 0)
        return found < 0 ? -1 : 0;
    return obj_set_add_hashed(set, key, hash);
}

int obj_set_symmetric_difference_update(Obj *set, Obj *other) {
    if (other == set) {
        obj_set_clear(set);
        return 0;
    }
    if (has_hashes(other))
        return for_each_key(other, toggle_key, set);
    ObjRef walked = obj_set_new(other);
    if (!walked)
        return -1;
    int status = for_each_key(walked, toggle_key, set);
    obj_decref(walked);
    return status;
}

ObjRef obj_set_symmetric_difference(Obj *set, Obj *other) {
    ObjRef result = build_untracked(builtin_type_of(set), other);
    return result ? tracked(obj_table_keep_if_built(result, for_each_key(set, toggle_key, result))) : NULL;
}

/* ---- Inclusion ---- */

int obj_set_is_subset(Obj *set, Obj *other) {
    if (obj_is_any_set(other)) {
        if (obj_set_size(set) > obj_set_size(other))
            return 0;
        return obj_table_negate(for_each_key(set, key_is_outside, other));
    }
    ObjRef common = obj_set_intersection(set, other);
    if (!common)
        return -1;
    bool is_whole = obj_set_size(common) == obj_set_size(set);
    obj_decref(common);
    return is_whole;
}

int obj_set_is_superset(Obj *set, Obj *other) {
    if (obj_is_any_set(other))
        return obj_set_is_subset(other, set);
    return obj_table_negate(obj_table_for_each(other, item_is_outside, set, OBJ_UNWIND_ITEM_FIRST));
}

int obj_set_is_disjoint(Obj *set, Obj *other) {
    if (other == set)
        return obj_set_size(set) == 0;
    if (!obj_is_exact_set(other))
        return obj_table_negate(obj_table_for_each(other, item_is_inside, set, OBJ_UNWIND_ITEM_FIRST));
    if (obj_set_size(other) > obj_set_size(set))
        return obj_table_negate(for_each_key(set, key_is_inside, other));
    return obj_table_negate(for_each_key(other, key_is_inside, set));
}
