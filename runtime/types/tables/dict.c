/* The type dict: its slots and methods. */
#include "protocols/call.h"
#include "protocols/keywords.h"
#include "types/sequences/tuple.h"
#include "types/tables/dict_view.h"
#include "types/text/writer.h"

/* ---- Life ---- */

static ObjRef dict_create(ObjType *type, Obj *const *args, ObjSize count) {
    ObjRef self = obj_generic_alloc(type, 0);
    if (self)
        obj_as_dict(self)->keys = &obj_empty_keys;
    return self;
}

static int update_from_arguments(const char *name, Obj *self, Obj *const *args, ObjSize count) {
    if (obj_check_arity(name, count, 0, 1) < 0)
        return -1;
    return count == 0 ? 0 : obj_dict_update_from_any(self, args[0]);
}

static int dict_init(Obj *self, Obj *const *args, ObjSize count) {
    return update_from_arguments("dict", self, args, count);
}

static ObjRef dict_construct(ObjType *type, Obj *const *args, ObjSize count) {
    ObjRef self = obj_dict_new();
    return self ? obj_table_keep_if_built(self, dict_init(self, args, count)) : NULL;
}

static int update_with_keywords(const char *name, Obj *self, Obj *const *args, ObjSize count,
                                const ObjKeywords *keywords) {
    if (update_from_arguments(name, self, args, count) < 0 || obj_check_keywords_are_strs(keywords) < 0)
        return -1;
    return obj_dict_update(self, keywords->dict);
}

static int dict_init_keywords(Obj *self, Obj *const *args, ObjSize count, const ObjKeywords *keywords) {
    return update_with_keywords("dict", self, args, count, keywords);
}

static ObjRef dict_construct_keywords(ObjType *type, Obj *const *args, ObjSize count,
                                      const ObjKeywords *keywords) {
    ObjRef self = dict_construct(type, args, count);
    Obj *name, *value;
    for (ObjSize position = 0; self && obj_keywords_next(keywords, &position, &name, &value);)
        self = obj_table_keep_if_built(self, obj_dict_set(self, name, value));
    return self;
}

static void dict_dealloc(Obj *self) {
    ObjDict *dict = obj_as_dict(self);
    obj_gc_untrack(self);
    ObjValues *values = dict->values;
    if (values && !values->embedded) {
        for (int index = 0; index < values->capacity; index++)
            obj_xdecref(values->items[index]);
        obj_memory_free(values);
    }
    obj_keys_release(dict->keys);
    obj_free(self);
}

static int dict_traverse(Obj *self, ObjVisitor visit, void *context) {
    const ObjDict *dict = obj_as_dict(self);
    if (dict->values)
        return obj_values_traverse(dict->values, visit, context);
    const ObjKeys *keys = dict->keys;
    for (ObjSize index = 0; index < keys->count; index++) {
        OBJ_VISIT(keys->entries[index].value);
        if (!keys->only_str)
            OBJ_VISIT(keys->entries[index].key);
    }
    return 0;
}

/* ---- Slots ---- */

/* After a failure the finalizers of the entry find the dict no longer being shown. */
static int write_entry(ObjWriter *writer, Obj *self, ObjDictEntry entry) {
    obj_incref(entry.key);
    obj_incref(entry.value);
    obj_writer_repr(writer, entry.key);
    obj_writer_ascii(writer, ": ");
    int status = obj_writer_repr(writer, entry.value);
    if (status < 0)
        obj_repr_leave(self);
    obj_decref(entry.key);
    obj_decref(entry.value);
    return status;
}

static ObjRef dict_repr(Obj *self) {
    int entered = obj_repr_enter(self);
    if (entered != 0)
        return entered < 0 ? NULL : obj_str_new("{...}");
    ObjWriter writer;
    obj_writer_init(&writer);
    obj_writer_ascii(&writer, "{");
    const char *separator = "";
    ObjDictEntry entry;
    for (ObjSize position = 0; obj_dict_next_entry(obj_as_dict(self), &position, &entry); separator = ", ") {
        obj_writer_ascii(&writer, separator);
        if (write_entry(&writer, self, entry) < 0)
            break;
    }
    obj_writer_ascii(&writer, "}");
    obj_repr_leave(self);
    return obj_writer_finish(&writer);
}

static int has_equal_entry(Obj *dict, ObjDictEntry entry) {
    obj_incref(entry.key);
    obj_incref(entry.value);
    ObjRef value;
    int equal = obj_dict_get_locked(dict, entry.key, entry.hash, &value);
    if (equal > 0)
        equal = obj_compare_bool(entry.value, value, OBJ_EQ);
    obj_decref(entry.key);
    obj_decref(entry.value);
    obj_xdecref(value);
    return equal;
}

/* A split dict is walked in the order of its shared keys, not of insertion. */
static int dicts_equal(const ObjDict *dict, Obj *other) {
    OBJ_LOCKED(dict);
    OBJ_LOCKED(other);
    int equal = dict->size == obj_dict_size(other);
    for (ObjSize index = 0; equal > 0 && index < dict->keys->count; index++) {
        ObjDictEntry entry = dict->keys->entries[index];
        entry.value = *obj_dict_value_at(dict, index);
        if (entry.value)
            equal = has_equal_entry(other, entry);
    }
    return equal;
}

static ObjRef dict_compare(Obj *self, Obj *other, ObjCompareOp op) {
    if (!obj_is_dict(other) || (op != OBJ_EQ && op != OBJ_NE))
        return OBJ_NOT_IMPLEMENTED;
    int equal = dicts_equal(obj_as_dict(self), other);
    return obj_table_bool_result(op == OBJ_EQ ? equal : obj_table_negate(equal));
}

static ObjSize dict_length(Obj *self) {
    return obj_as_dict(self)->size;
}

static ObjRef answer_missing_key(Obj *self, Obj *key) {
    ObjRef hook;
    int found = self->type == &obj_dict_type ? 0 : obj_lookup_special(self, OBJ_NAME(__missing__), &hook);
    if (found <= 0)
        return found < 0 ? NULL : obj_raise_with(&obj_exc_KeyError, key);
    ObjRef value = obj_call(hook, &key, 1);
    obj_decref(hook);
    return value;
}

static ObjRef dict_subscript(Obj *self, Obj *key) {
    ObjRef value;
    return obj_dict_get(self, key, &value) == 0 ? answer_missing_key(self, key) : value;
}

static int dict_assign_subscript(Obj *self, Obj *key, Obj *value) {
    return value ? obj_dict_set(self, key, value) : obj_dict_delete(self, key);
}

static ObjRef dict_iter(Obj *self) {
    return obj_dict_iterator_new(self, OBJ_DICT_KEYS);
}

static ObjRef dict_or(Obj *left, Obj *right, ObjBinaryOp op) {
    if (!obj_is_dict(left) || !obj_is_dict(right))
        return OBJ_NOT_IMPLEMENTED;
    ObjRef result = obj_dict_copy(left);
    return result ? obj_table_keep_if_built(result, obj_dict_update_from_any(result, right)) : NULL;
}

static ObjRef dict_or_in_place(Obj *self, Obj *other, ObjBinaryOp op) {
    OBJ_LOCKED(self);
    return obj_dict_update_from_any(self, other) < 0 ? NULL : obj_retain(self);
}

/* ---- Methods ---- */

static ObjRef dict_getitem(Obj *self, Obj *const *args, ObjSize count) {
    return dict_subscript(self, args[0]);
}

static ObjRef dict_contains(Obj *self, Obj *const *args, ObjSize count) {
    return obj_table_bool_result(obj_dict_contains(self, args[0]));
}

static Obj *second_or_none(Obj *const *args, ObjSize count) {
    return count > 1 ? args[1] : OBJ_NONE;
}

static ObjRef dict_get(Obj *self, Obj *const *args, ObjSize count) {
    if (obj_check_arity("get", count, 1, 2) < 0)
        return NULL;
    ObjRef value;
    return obj_dict_get(self, args[0], &value) == 0 ? obj_retain(second_or_none(args, count)) : value;
}

static ObjRef dict_setdefault(Obj *self, Obj *const *args, ObjSize count) {
    if (obj_check_arity("setdefault", count, 1, 2) < 0)
        return NULL;
    ObjRef value;
    obj_dict_get_or_add(self, args[0], second_or_none(args, count), &value);
    return value;
}

static ObjRef dict_pop(Obj *self, Obj *const *args, ObjSize count) {
    if (obj_check_arity("pop", count, 1, 2) < 0)
        return NULL;
    ObjRef value;
    if (obj_dict_pop(self, args[0], &value) != 0)
        return value;
    return count > 1 ? obj_retain(args[1]) : obj_raise_with(&obj_exc_KeyError, args[0]);
}

static ObjRef dict_popitem(Obj *self, Obj *const *args, ObjSize count) {
    if (obj_dict_size(self) == 0)
        return obj_raise(&obj_exc_KeyError, "popitem(): dictionary is empty");
    ObjRef pair = obj_tuple_new(2);
    if (!pair)
        return NULL;
    ObjDictEntry removed = {0};
    int status = obj_dict_remove_last(obj_as_dict(self), &removed);
    obj_tuple_slots(pair)[0] = removed.key;
    obj_tuple_slots(pair)[1] = removed.value;
    return obj_table_keep_if_built(pair, status);
}

static ObjRef dict_keys(Obj *self, Obj *const *args, ObjSize count) {
    return obj_dict_view_new(self, OBJ_DICT_KEYS);
}

static ObjRef dict_values(Obj *self, Obj *const *args, ObjSize count) {
    return obj_dict_view_new(self, OBJ_DICT_VALUES);
}

static ObjRef dict_items(Obj *self, Obj *const *args, ObjSize count) {
    return obj_dict_view_new(self, OBJ_DICT_ITEMS);
}

static ObjRef dict_update(Obj *self, Obj *const *args, ObjSize count) {
    OBJ_PACKED(args, count);
    return obj_table_none_result(update_from_arguments("update", self, args, count));
}

static ObjRef dict_update_keywords(Obj *self, Obj *const *args, ObjSize count, const ObjKeywords *keywords) {
    return obj_table_none_result(update_with_keywords("update", self, args, count, keywords));
}

static ObjRef dict_fromkeys(Obj *type, Obj *const *args, ObjSize count) {
    if (obj_check_arity("fromkeys", count, 1, 2) < 0)
        return NULL;
    return obj_dict_from_keys(type, args[0], second_or_none(args, count));
}

static ObjRef dict_clear(Obj *self, Obj *const *args, ObjSize count) {
    obj_dict_clear(self);
    return OBJ_NONE;
}

static ObjRef dict_copy(Obj *self, Obj *const *args, ObjSize count) {
    return obj_dict_copy(self);
}

static ObjRef dict_reversed(Obj *self, Obj *const *args, ObjSize count) {
    return obj_dict_reverse_iterator_new(self, OBJ_DICT_KEYS);
}

static const ObjMethodDef dict_methods[] = {
    {.name = "__getitem__", .call = dict_getitem, .arity = OBJ_ONE_ARG},
    {.name = "__contains__", .call = dict_contains, .arity = OBJ_ONE_ARG},
    {.name = "get", .call = dict_get, .arity = OBJ_ANY_ARGS},
    {.name = "setdefault", .call = dict_setdefault, .arity = OBJ_ANY_ARGS},
    {.name = "pop", .call = dict_pop, .arity = OBJ_ANY_ARGS},
    {.name = "popitem", .call = dict_popitem, .arity = OBJ_NO_ARGS},
    {.name = "keys", .call = dict_keys, .arity = OBJ_NO_ARGS},
    {.name = "items", .call = dict_items, .arity = OBJ_NO_ARGS},
    {.name = "values", .call = dict_values, .arity = OBJ_NO_ARGS},
    {.name = "update",
     .call = dict_update,
     .arity = OBJ_ANY_ARGS,
     .call_keywords = dict_update_keywords,
     .wants_dict = true},
    {.name = "fromkeys", .call = dict_fromkeys, .arity = OBJ_ANY_ARGS, .binding = OBJ_BIND_CLASS},
    {.name = "clear", .call = dict_clear, .arity = OBJ_NO_ARGS},
    {.name = "copy", .call = dict_copy, .arity = OBJ_NO_ARGS},
    {.name = "__reversed__", .call = dict_reversed, .arity = OBJ_NO_ARGS},
    {0},
};

ObjType obj_dict_type = {
    OBJ_TYPE_HEAD,
    .name = "dict",
    .basic_size = sizeof(ObjDict),
    .flags = OBJ_TYPE_SUBCLASSABLE | OBJ_TYPE_GC | OBJ_TYPE_IS_DICT,
    .dealloc = dict_dealloc,
    .traverse = dict_traverse,
    .clear = obj_dict_clear,
    .create = dict_create,
    .init = dict_init,
    .construct = dict_construct,
    .init_keywords = dict_init_keywords,
    .construct_keywords = dict_construct_keywords,
    .repr = dict_repr,
    .hash = obj_hash_not_implemented,
    .compare = dict_compare,
    .binary[OBJ_OR] = dict_or,
    .in_place[OBJ_OR] = dict_or_in_place,
    .mapping_length = dict_length,
    .subscript = dict_subscript,
    .assign_subscript = dict_assign_subscript,
    .contains = obj_dict_contains,
    .iter = dict_iter,
    .methods = dict_methods,
};
