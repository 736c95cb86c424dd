/* The views of dict. Those of keys and of items also compare and combine as sets. */
#include "types/tables/dict_view.h"

#include "protocols/number.h"
#include "types/sequences/tuple.h"
#include "types/tables/mappingproxy.h"
#include "types/tables/set_table.h"

static ObjDictView *as_view(const Obj *self) {
    return (ObjDictView *)self;
}

static bool is_view_of(const Obj *object, ObjDictPart part) {
    return object->type == &obj_dict_view_types[part];
}

static bool is_set_view(const Obj *object) {
    return is_view_of(object, OBJ_DICT_KEYS) || is_view_of(object, OBJ_DICT_ITEMS);
}

static bool is_set_like(const Obj *object) {
    return obj_is_any_set(object) || is_set_view(object);
}

/* ---- Every view ---- */

ObjRef obj_dict_view_new(Obj *dict, ObjDictPart part) {
    ObjRef self = obj_new(&obj_dict_view_types[part]);
    if (!self)
        return NULL;
    as_view(self)->dict = obj_retain(dict);
    as_view(self)->part = part;
    obj_gc_track(self);
    return self;
}

static void view_dealloc(Obj *self) {
    obj_gc_untrack(self);
    obj_decref(as_view(self)->dict);
    obj_free(self);
}

static int view_traverse(Obj *self, ObjVisitor visit, void *context) {
    return visit(as_view(self)->dict, context);
}

static ObjRef view_repr(Obj *self) {
    int entered = obj_repr_enter(self);
    if (entered != 0)
        return entered < 0 ? NULL : obj_str_new("...");
    ObjRef list = obj_list_from_iterable(self);
    ObjRef text = list ? obj_str_format("%s(%R)", self->type->name, list) : NULL;
    obj_xdecref(list);
    obj_repr_leave(self);
    return text;
}

static ObjSize view_length(Obj *self) {
    return obj_dict_size(as_view(self)->dict);
}

static ObjRef view_iter(Obj *self) {
    return obj_dict_iterator_new(as_view(self)->dict, as_view(self)->part);
}

static ObjRef view_reversed(Obj *self, Obj *const *args, ObjSize count) {
    return obj_dict_reverse_iterator_new(as_view(self)->dict, as_view(self)->part);
}

static ObjRef view_mapping(Obj *self) {
    return obj_mappingproxy_new(as_view(self)->dict);
}

/* ---- Membership and comparison ---- */

static int keys_contains(Obj *self, Obj *key) {
    return obj_dict_contains(as_view(self)->dict, key);
}

static int items_contains(Obj *self, Obj *item) {
    if (!obj_has_flag(item, OBJ_TYPE_IS_TUPLE) || obj_tuple_size(item) != 2)
        return 0;
    ObjRef value;
    int found = obj_dict_get(as_view(self)->dict, obj_tuple_item(item, 0), &value);
    if (found <= 0)
        return found;
    int equal = obj_compare_bool(value, obj_tuple_item(item, 1), OBJ_EQ);
    obj_decref(value);
    return equal;
}

static int is_inside(Obj *item, void *container) {
    return obj_contains(container, item);
}

static int is_outside(Obj *item, void *container) {
    return obj_table_negate(obj_contains(container, item));
}

static int is_subset(Obj *part, Obj *whole) {
    return obj_table_negate(obj_table_for_each(part, is_outside, whole, OBJ_UNWIND_ITEM_FIRST));
}

static ObjRef view_compare(Obj *self, Obj *other, ObjCompareOp op) {
    if (!is_set_like(other))
        return OBJ_NOT_IMPLEMENTED;
    ObjSize length = view_length(self);
    ObjSize other_length = obj_length(other);
    if (other_length < 0)
        return NULL;
    int holds = obj_set_sizes_allow(length, other_length, op);
    if (holds)
        holds = op == OBJ_GT || op == OBJ_GE ? is_subset(other, self) : is_subset(self, other);
    return obj_table_bool_result(op == OBJ_NE ? obj_table_negate(holds) : holds);
}

static ObjRef view_isdisjoint(Obj *self, Obj *const *args, ObjSize count) {
    Obj *other = args[0];
    ObjSize length = view_length(self);
    if (other == self)
        return obj_bool(length == 0);
    ObjSize other_length = is_set_like(other) ? obj_length(other) : 0;
    if (other_length < 0)
        return NULL;
    Obj *walked = other_length > length ? self : other;
    Obj *searched = walked == self ? other : self;
    int overlaps = obj_table_for_each(walked, is_inside, searched, OBJ_UNWIND_ITEM_FIRST);
    return obj_table_bool_result(obj_table_negate(overlaps));
}

/* ---- Set operations. Either operand may be the view, and the other any iterable. ---- */

static ObjRef combine(Obj *left, Obj *right, int (*update)(Obj *set, Obj *other)) {
    /* An exact dict lends the hashes of its keys. */
    bool has_hashes = is_view_of(left, OBJ_DICT_KEYS) && as_view(left)->dict->type == &obj_dict_type;
    ObjRef result = obj_set_new(has_hashes ? as_view(left)->dict : left);
    return result ? obj_table_keep_if_built(result, update(result, right)) : NULL;
}

typedef struct Intersection {
    Obj *view;
    Obj *result;
} Intersection;

static int add_if_in_view(Obj *item, void *context) {
    const Intersection *intersection = context;
    int found = obj_contains(intersection->view, item);
    return found <= 0 ? found : obj_set_add(intersection->result, item);
}

static ObjRef intersect(Obj *left, Obj *right) {
    Obj *view = is_set_view(left) ? left : right;
    Obj *other = is_set_view(left) ? right : left;
    if (other->type == &obj_set_type && view_length(view) <= obj_set_size(other))
        return obj_set_intersection_all(other, &view, 1);
    if (is_set_view(other) && view_length(other) > view_length(view))
        return intersect(other, view);
    ObjRef result = obj_set_new(NULL);
    if (!result)
        return NULL;
    Intersection intersection = {.view = view, .result = result};
    int status = obj_table_for_each(other, add_if_in_view, &intersection, OBJ_UNWIND_ITERATOR_FIRST);
    return obj_table_keep_if_built(result, status);
}

static int add_pair(Obj *set, ObjDictEntry entry) {
    ObjRef pair = obj_tuple_from_array((Obj *[]){entry.key, entry.value}, 2);
    if (!pair)
        return -1;
    int status = obj_set_add(set, pair);
    obj_decref(pair);
    return status;
}

/* Strikes the entry from `unmatched` if it is there, and otherwise adds it to the result. */
static int match_entry(Obj *result, Obj *unmatched, ObjDictEntry entry) {
    obj_incref(entry.key);
    obj_incref(entry.value);
    ObjRef value;
    int status = obj_dict_get_hashed(unmatched, entry.key, entry.hash, &value);
    if (status > 0)
        status = obj_compare_bool(value, entry.value, OBJ_EQ);
    if (status > 0)
        status = obj_dict_delete_hashed(obj_as_dict(unmatched), entry.key, entry.hash);
    else if (status == 0)
        status = add_pair(result, entry);
    obj_decref(entry.key);
    obj_xdecref(value);
    obj_decref(entry.value);
    return status;
}

static int add_unshared_items(Obj *result, Obj *unmatched, Obj *other) {
    OBJ_LOCKED(other);
    ObjDictEntry entry;
    for (ObjSize position = 0; obj_dict_next_entry(obj_as_dict(other), &position, &entry);) {
        if (match_entry(result, unmatched, entry) < 0)
            return -1;
    }
    ObjRef rest = obj_dict_view_new(unmatched, OBJ_DICT_ITEMS);
    if (!rest)
        return -1;
    int status = obj_set_update(result, rest);
    obj_decref(rest);
    return status;
}

/* Between two views of items, the pairs that both have are never hashed. */
static ObjRef exclusive_or(Obj *left, Obj *right) {
    if (!is_view_of(left, OBJ_DICT_ITEMS) || !is_view_of(right, OBJ_DICT_ITEMS))
        return combine(left, right, obj_set_symmetric_difference_update);
    ObjRef unmatched = obj_dict_copy(as_view(left)->dict);
    if (!unmatched)
        return NULL;
    ObjRef result = obj_set_new(NULL);
    int status = result ? add_unshared_items(result, unmatched, as_view(right)->dict) : 0;
    obj_decref(unmatched);
    return obj_table_keep_if_built(result, status);
}

static ObjRef view_operate(Obj *left, Obj *right, ObjBinaryOp op) {
    if (op == OBJ_AND)
        return intersect(left, right);
    if (op == OBJ_XOR)
        return exclusive_or(left, right);
    return combine(left, right, op == OBJ_OR ? obj_set_update : obj_set_difference_update);
}

/* ---- The types ---- */

static const ObjMethodDef set_view_methods[] = {
    {.name = "isdisjoint", .call = view_isdisjoint, .arity = OBJ_ONE_ARG},
    {.name = "__reversed__", .call = view_reversed, .arity = OBJ_NO_ARGS},
    {0},
};

static const ObjMethodDef values_methods[] = {
    {.name = "__reversed__", .call = view_reversed, .arity = OBJ_NO_ARGS},
    {0},
};

static const ObjGetSetDef view_getsets[] = {
    {.name = "mapping", .get = view_mapping},
    {0},
};

#define VIEW_SLOTS                                                                                           \
    .basic_size = sizeof(ObjDictView), .flags = OBJ_TYPE_GC, .dealloc = view_dealloc,                        \
    .traverse = view_traverse, .repr = view_repr, .sequence_length = view_length, .iter = view_iter,         \
    .getsets = view_getsets

ObjType obj_dict_view_types[] = {
    [OBJ_DICT_KEYS] = {OBJ_TYPE_HEAD, .name = "dict_keys", VIEW_SLOTS, .hash = obj_hash_not_implemented,
                       .compare = view_compare, .binary = OBJ_SET_OPERATORS(view_operate),
                       .contains = keys_contains, .methods = set_view_methods},
    [OBJ_DICT_VALUES] = {OBJ_TYPE_HEAD, .name = "dict_values", VIEW_SLOTS, .methods = values_methods},
    [OBJ_DICT_ITEMS] = {OBJ_TYPE_HEAD, .name = "dict_items", VIEW_SLOTS, .hash = obj_hash_not_implemented,
                        .compare = view_compare, .binary = OBJ_SET_OPERATORS(view_operate),
                        .contains = items_contains, .methods = set_view_methods},
};
