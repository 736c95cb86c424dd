/* The types set and frozenset: their slots and methods. */
#include "protocols/number.h"
#include "types/sequences/list.h"
#include "types/tables/set_table.h"
#include "types/weakrefs/weakref.h"

/* ---- Life ---- */

static ObjRef set_create(ObjType *type, Obj *const *args, ObjSize count) {
    return obj_set_build(type, NULL);
}

static int set_init(Obj *self, Obj *const *args, ObjSize count) {
    if (obj_check_arity(self->type->name, count, 0, 1) < 0)
        return -1;
    if (obj_as_set(self)->filled > 0)
        obj_set_clear(self);
    return count == 0 ? 0 : obj_set_update(self, args[0]);
}

static ObjRef build_from_arguments(ObjType *type, Obj *const *args, ObjSize count) {
    if (obj_check_arity(type->name, count, 0, 1) < 0)
        return NULL;
    if (count > 0 && type == &obj_frozenset_type && args[0]->type == type)
        return obj_retain(args[0]);
    return obj_set_build(type, count > 0 ? args[0] : NULL);
}

static ObjRef set_construct(ObjType *type, Obj *const *args, ObjSize count) {
    return build_from_arguments(&obj_set_type, args, count);
}

static void set_dealloc(Obj *self) {
    obj_gc_untrack(self);
    if (obj_weak_list_head(&obj_as_set(self)->weaklist))
        obj_clear_weakrefs(self);
    obj_set_clear(self);
    obj_free(self);
}

static int set_traverse(Obj *self, ObjVisitor visit, void *context) {
    const ObjSet *set = obj_as_set(self);
    for (size_t slot = 0; slot <= set->mask; slot++)
        OBJ_VISIT(set->table[slot].key);
    return 0;
}

/* ---- Slots ---- */

/* The keys as a list shows them, without its brackets. The list keeps them from hooks that change the set. */
static ObjRef show_keys(Obj *self) {
    ObjRef list = obj_list_new();
    Obj *key;
    for (ObjSize position = 0; list && obj_set_next(self, &position, &key);)
        list = obj_table_keep_if_built(list, obj_list_append(list, key));
    ObjRef text = list ? obj_repr(list) : NULL;
    obj_xdecref(list);
    if (text)
        obj_replace(&text, obj_str_substring(text, 1, obj_str_length(text) - 1));
    return text;
}

static ObjRef show(Obj *self) {
    if (obj_set_size(self) == 0)
        return obj_str_format("%s()", self->type->name);
    ObjRef keys = show_keys(self);
    if (!keys)
        return NULL;
    ObjRef text = self->type == &obj_set_type ? obj_str_format("{%U}", keys)
                                              : obj_str_format("%s({%U})", self->type->name, keys);
    obj_decref(keys);
    return text;
}

static ObjRef set_repr(Obj *self) {
    int entered = obj_repr_enter(self);
    if (entered != 0)
        return entered < 0 ? NULL : obj_str_format("%s(...)", self->type->name);
    ObjRef text = show(self);
    obj_repr_leave(self);
    return text;
}

static ObjHash frozenset_hash(Obj *self) {
    OBJ_LOCKED(self);
    ObjSet *set = obj_as_set(self);
    if (set->hash == -1)
        set->hash = obj_set_hash_contents(set);
    return set->hash;
}

static bool known_hashes_differ(const ObjSet *left, const ObjSet *right) {
    return left->hash != -1 && right->hash != -1 && left->hash != right->hash;
}

static ObjRef set_compare(Obj *self, Obj *other, ObjCompareOp op) {
    if (!obj_is_any_set(other))
        return OBJ_NOT_IMPLEMENTED;
    OBJ_LOCKED(self);
    OBJ_LOCKED(other);
    int holds = obj_set_sizes_allow(obj_set_size(self), obj_set_size(other), op);
    if ((op == OBJ_EQ || op == OBJ_NE) && known_hashes_differ(obj_as_set(self), obj_as_set(other)))
        holds = false;
    if (holds)
        holds =
            op == OBJ_GT || op == OBJ_GE ? obj_set_is_subset(other, self) : obj_set_is_subset(self, other);
    return obj_table_bool_result(op == OBJ_NE ? obj_table_negate(holds) : holds);
}

static ObjSize set_length(Obj *self) {
    return obj_as_set(self)->size;
}

/* After a TypeError, a key that is a set is tried again as the frozenset with its keys. */
static inline int with_key(Obj *self, Obj *key, int (*operation)(ObjSet *set, Obj *key, ObjHash hash)) {
    ObjHash hash = obj_set_hash_key(key);
    int found = hash == -1 ? -1 : operation(obj_as_set(self), key, hash);
    if (found >= 0 || !obj_passes_for(key, OBJ_TYPE_IS_SET) || !obj_error_matches(&obj_exc_TypeError))
        return found;
    obj_error_clear();
    return operation(obj_as_set(self), key, obj_set_hash_contents(obj_as_set(key)));
}

static int set_contains(Obj *self, Obj *key) {
    return with_key(self, key, obj_set_contains_hashed);
}

/* ---- Methods of both types ---- */

static ObjRef set_contains_method(Obj *self, Obj *const *args, ObjSize count) {
    return obj_table_bool_result(set_contains(self, args[0]));
}

static ObjRef set_copy(Obj *self, Obj *const *args, ObjSize count) {
    return self->type == &obj_frozenset_type ? obj_retain(self) : obj_set_copy(self);
}

static ObjRef set_isdisjoint(Obj *self, Obj *const *args, ObjSize count) {
    return obj_table_bool_result(obj_set_is_disjoint(self, args[0]));
}

static ObjRef set_issubset(Obj *self, Obj *const *args, ObjSize count) {
    return obj_table_bool_result(obj_set_is_subset(self, args[0]));
}

static ObjRef set_issuperset(Obj *self, Obj *const *args, ObjSize count) {
    return obj_table_bool_result(obj_set_is_superset(self, args[0]));
}

static ObjRef set_symmetric_difference(Obj *self, Obj *const *args, ObjSize count) {
    return obj_set_symmetric_difference(self, args[0]);
}

/* ---- Methods of set alone ---- */

static ObjRef set_add(Obj *self, Obj *const *args, ObjSize count) {
    return obj_table_none_result(obj_set_add(self, args[0]));
}

static ObjRef set_clear(Obj *self, Obj *const *args, ObjSize count) {
    obj_set_clear(self);
    return OBJ_NONE;
}

static ObjRef set_discard(Obj *self, Obj *const *args, ObjSize count) {
    return obj_table_none_result(with_key(self, args[0], obj_set_discard_hashed));
}

static ObjRef set_remove(Obj *self, Obj *const *args, ObjSize count) {
    int found = with_key(self, args[0], obj_set_discard_hashed);
    return found == 0 ? obj_raise_with(&obj_exc_KeyError, args[0]) : obj_table_none_result(found);
}

static ObjRef set_pop(Obj *self, Obj *const *args, ObjSize count) {
    if (obj_set_size(self) == 0)
        return obj_raise(&obj_exc_KeyError, "pop from an empty set");
    return obj_set_pop(obj_as_set(self));
}

static ObjRef update_with_each(Obj *self, Obj *const *args, ObjSize count, int (*update)(Obj *, Obj *)) {
    for (ObjSize index = 0; index < count; index++) {
        if (update(self, args[index]) < 0)
            return NULL;
    }
    return OBJ_NONE;
}

static ObjRef set_update(Obj *self, Obj *const *args, ObjSize count) {
    return update_with_each(self, args, count, obj_set_update);
}

static ObjRef set_difference_update(Obj *self, Obj *const *args, ObjSize count) {
    return update_with_each(self, args, count, obj_set_difference_update);
}

static ObjRef set_symmetric_difference_update(Obj *self, Obj *const *args, ObjSize count) {
    return obj_table_none_result(obj_set_symmetric_difference_update(self, args[0]));
}

/* Consumes the result, which is NULL after a failure. */
static ObjRef become(Obj *self, ObjRef result) {
    if (!result)
        return NULL;
    obj_set_swap_contents(obj_as_set(self), obj_as_set(result));
    obj_decref(result);
    return OBJ_NONE;
}

static ObjRef set_intersection_update(Obj *self, Obj *const *args, ObjSize count) {
    return become(self, obj_set_intersection_all(self, args, count));
}

/* ---- Operators. Each is a method that takes only another set. ---- */

/* Unlike `union`, this tracks its result before the hooks run. */
static ObjRef copy_and_update(Obj *self, Obj *const *args, ObjSize count) {
    ObjRef result = obj_set_copy(self);
    if (!result || args[0] == self)
        return result;
    return obj_table_keep_if_built(result, obj_set_update(result, args[0]));
}

/* Unlike the methods, these two take no reference to the set. */
static ObjRef intersect(Obj *self, Obj *const *args, ObjSize count) {
    return obj_set_intersection(self, args[0]);
}

static ObjRef intersect_in_place(Obj *self, Obj *const *args, ObjSize count) {
    return become(self, obj_set_intersection(self, args[0]));
}

static ObjRef operate(ObjCallFn method, Obj *left, Obj *right) {
    if (!obj_is_any_set(left) || !obj_is_any_set(right))
        return OBJ_NOT_IMPLEMENTED;
    OBJ_LOCKED(left);
    return method(left, &right, 1);
}

static ObjRef set_operate(Obj *left, Obj *right, ObjBinaryOp op) {
    static const ObjCallFn methods[] = {[OBJ_SUBTRACT] = obj_set_difference_all,
                                        [OBJ_AND] = intersect,
                                        [OBJ_XOR] = set_symmetric_difference,
                                        [OBJ_OR] = copy_and_update};
    return operate(methods[op], left, right);
}

static ObjRef set_operate_in_place(Obj *self, Obj *other, ObjBinaryOp op) {
    static const ObjCallFn methods[] = {[OBJ_SUBTRACT] = set_difference_update,
                                        [OBJ_AND] = intersect_in_place,
                                        [OBJ_XOR] = set_symmetric_difference_update,
                                        [OBJ_OR] = set_update};
    ObjRef result = operate(methods[op], self, other);
    return result == OBJ_NONE ? obj_retain(self) : result;
}

/* ---- The types ---- */

enum {
    MUTATING_METHODS = 9
};

/* Those that change the set come first; frozenset has the rest. */
static const ObjMethodDef set_methods[] = {
    {.name = "add", .call = set_add, .arity = OBJ_ONE_ARG},
    {.name = "clear", .call = set_clear, .arity = OBJ_NO_ARGS},
    {.name = "discard", .call = set_discard, .arity = OBJ_ONE_ARG},
    {.name = "difference_update", .call = set_difference_update, .arity = OBJ_ANY_ARGS},
    {.name = "intersection_update", .call = set_intersection_update, .arity = OBJ_ANY_ARGS},
    {.name = "pop", .call = set_pop, .arity = OBJ_NO_ARGS},
    {.name = "remove", .call = set_remove, .arity = OBJ_ONE_ARG},
    {.name = "symmetric_difference_update", .call = set_symmetric_difference_update, .arity = OBJ_ONE_ARG},
    {.name = "update", .call = set_update, .arity = OBJ_ANY_ARGS},
    [MUTATING_METHODS] = {.name = "__contains__", .call = set_contains_method, .arity = OBJ_ONE_ARG},
    {.name = "copy", .call = set_copy, .arity = OBJ_NO_ARGS},
    {.name = "difference", .call = obj_set_difference_all, .arity = OBJ_ANY_ARGS},
    {.name = "intersection", .call = obj_set_intersection_all, .arity = OBJ_ANY_ARGS},
    {.name = "isdisjoint", .call = set_isdisjoint, .arity = OBJ_ONE_ARG},
    {.name = "issubset", .call = set_issubset, .arity = OBJ_ONE_ARG},
    {.name = "issuperset", .call = set_issuperset, .arity = OBJ_ONE_ARG},
    {.name = "symmetric_difference", .call = set_symmetric_difference, .arity = OBJ_ONE_ARG},
    {.name = "union", .call = obj_set_union_all, .arity = OBJ_ANY_ARGS},
    {0},
};

#define SET_SLOTS                                                                                            \
    .basic_size = sizeof(ObjSet), .weaklist_offset = offsetof(ObjSet, weaklist), .dealloc = set_dealloc,     \
    .traverse = set_traverse, .clear = obj_set_clear, .repr = set_repr, .compare = set_compare,              \
    .sequence_length = set_length, .contains = set_contains, .iter = obj_set_iterator_new,                   \
    .binary = OBJ_SET_OPERATORS(set_operate)

ObjType obj_set_type = {
    OBJ_TYPE_HEAD,
    .name = "set",
    .flags = OBJ_TYPE_SUBCLASSABLE | OBJ_TYPE_GC | OBJ_TYPE_IS_SET,
    SET_SLOTS,
    .create = set_create,
    .init = set_init,
    .construct = set_construct,
    .hash = obj_hash_not_implemented,
    .in_place = OBJ_SET_OPERATORS(set_operate_in_place),
    .methods = set_methods,
};

ObjType obj_frozenset_type = {
    OBJ_TYPE_HEAD,
    .name = "frozenset",
    .flags = OBJ_TYPE_SUBCLASSABLE | OBJ_TYPE_GC | OBJ_TYPE_IS_FROZENSET,
    SET_SLOTS,
    .create = build_from_arguments,
    .construct = build_from_arguments,
    .hash = frozenset_hash,
    .methods = &set_methods[MUTATING_METHODS],
};
