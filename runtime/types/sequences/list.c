/* list. Every change leaves the list whole before it releases anything, since a finalizer may use the list.
 * A list that is being sorted cannot grow without setting `capacity`, which is how the sort notices. */
#include "protocols/arguments.h"
#include "protocols/iteration.h"
#include "protocols/keywords.h"
#include "types/sequences/iterator.h"
#include "types/sequences/sequence.h"
#include "types/tables/dict_view.h"

static ObjList *as_list(Obj *object) {
    return (ObjList *)object;
}

static int set_capacity(ObjList *list, ObjSize capacity) {
    size_t bytes = capacity > OBJ_MAX_ITEMS ? SIZE_MAX : (size_t)capacity * sizeof(ObjRef);
    ObjRef *items = obj_memory_realloc(list->items, bytes);
    if (!items)
        return -1;
    list->items = items;
    list->capacity = capacity;
    return 0;
}

/* Growth is geometric, unless one step asks for more than that. */
static int reserve(ObjList *list, ObjSize needed) {
    if (needed <= list->capacity || needed == 0)
        return 0;
    ObjSize grown = list->capacity + list->capacity / 2 + 5;
    return set_capacity(list, needed > grown ? needed : grown);
}

int obj_list_resize(ObjList *list, ObjSize size) {
    if (reserve(list, size) < 0)
        return -1;
    list->size = size;
    return 0;
}

ObjRef obj_list_new(void) {
    ObjRef list = obj_new_collected(&obj_list_type, sizeof(ObjList));
    if (!list)
        return NULL;
    as_list(list)->size = as_list(list)->capacity = 0;
    as_list(list)->items = NULL;
    obj_gc_track(list);
    return list;
}

/* The caller fills it before any hook can run. */
static ObjRef unfilled_list(ObjSize size) {
    ObjRef list = obj_list_new();
    if (list && obj_list_resize(as_list(list), size) < 0)
        obj_clear(&list);
    return list;
}

ObjRef obj_list_from_array(Obj *const *items, ObjSize count) {
    ObjRef list = unfilled_list(count);
    if (list)
        obj_retain_items(as_list(list)->items, items, count);
    return list;
}

ObjRef obj_list_from_iterable(Obj *iterable) {
    ObjRef list = obj_list_new();
    if (list && obj_list_extend(list, iterable) < 0)
        obj_clear(&list);
    return list;
}

Obj *const *obj_list_items(const Obj *list, ObjSize *count) {
    *count = obj_list_size(list);
    return ((const ObjList *)list)->items;
}

static int append_consuming(ObjList *list, ObjRef item) {
    if (OBJ_UNLIKELY(list->size >= list->capacity) && reserve(list, list->size + 1) < 0) {
        obj_decref(item);
        return -1;
    }
    list->items[list->size++] = item;
    return 0;
}

int obj_list_append(Obj *list, Obj *item) {
    OBJ_LOCKED(list);
    return append_consuming(as_list(list), obj_retain(item));
}

void obj_list_clear(Obj *self) {
    OBJ_LOCKED(self);
    ObjList *list = as_list(self);
    ObjRef *items = list->items;
    ObjSize size = list->size;
    if (!items)
        return;
    list->items = NULL;
    list->size = list->capacity = 0;
    obj_release_items(items, size);
    obj_memory_free(items);
}

/* The source may be the list itself, whose items move as it grows. */
static int extend_from_sequence(ObjList *list, Obj *source) {
    OBJ_LOCKED(source);
    ObjSize count;
    obj_fast_items(source, &count);
    if (count == 0)
        return 0;
    if (reserve(list, list->size + count) < 0)
        return -1;
    Obj *const *items = obj_fast_items(source, &count);
    obj_retain_items(list->items + list->size, items, count);
    list->size += count;
    return 0;
}

/* Unlike the pairs that the view's iterator makes, these may be born untracked. */
static int extend_from_dict_items(ObjList *list, const Obj *dict) {
    OBJ_LOCKED(dict);
    Obj *pair[2];
    for (ObjSize position = 0; obj_dict_next(dict, &position, &pair[0], &pair[1]);) {
        ObjRef item = obj_tuple_from_array(pair, 2);
        if (!item || append_consuming(list, item) < 0)
            return -1;
    }
    return 0;
}

static int extend_from_iterator(ObjList *list, Obj *iterable, Obj *iterator) {
    ObjRef (*next)(Obj *) = iterator->type->next;
    ObjSize hint = obj_length_hint(iterable, 8);
    /* A hint so wild that the sum overflows is ignored. One that is merely too big is a MemoryError. */
    if (hint < 0 || (hint <= OBJ_SIZE_MAX - list->size && reserve(list, list->size + hint) < 0))
        return -1;
    ObjRef item;
    while ((item = next(iterator))) {
        if (append_consuming(list, item) < 0)
            return -1;
    }
    return obj_end_iteration();
}

int obj_list_extend(Obj *list, Obj *iterable) {
    OBJ_LOCKED(list);
    if (iterable->type == &obj_list_type || iterable->type == &obj_tuple_type || iterable == list)
        return extend_from_sequence(as_list(list), iterable);
    if (iterable->type == &obj_dict_view_types[OBJ_DICT_ITEMS])
        return extend_from_dict_items(as_list(list), ((ObjDictView *)iterable)->dict);
    ObjRef iterator = obj_iter(iterable);
    if (!iterator)
        return -1;
    int status = extend_from_iterator(as_list(list), iterable, iterator);
    obj_decref(iterator);
    return status;
}

static ObjRef take_item(ObjList *list, ObjSize index) {
    ObjRef item = list->items[index];
    list->size--;
    memmove(list->items + index, list->items + index + 1, (size_t)(list->size - index) * sizeof(ObjRef));
    return item;
}

/* ---- Slots ---- */

static int list_init(Obj *self, Obj *const *args, ObjSize count) {
    if (obj_check_arity("list", count, 0, 1) < 0)
        return -1;
    obj_list_clear(self);
    return count == 0 ? 0 : obj_list_extend(self, args[0]);
}

/* A subclass's own `__new__` may have had a use for them. */
static int list_init_keywords(Obj *self, Obj *const *args, ObjSize count, const ObjKeywords *keywords) {
    if (self->type->create != obj_list_type.create)
        return list_init(self, args, count);
    obj_refuse_keywords("list");
    return -1;
}

static ObjRef list_construct(ObjType *type, Obj *const *args, ObjSize count) {
    if (obj_check_arity("list", count, 0, 1) < 0)
        return NULL;
    return count == 0 ? obj_list_new() : obj_list_from_iterable(args[0]);
}

static void list_dealloc(Obj *self) {
    obj_gc_untrack(self);
    obj_list_clear(self);
    obj_free(self);
}

static ObjRef list_compare(Obj *self, Obj *other, ObjCompareOp op) {
    if (!obj_has_flag(other, OBJ_TYPE_IS_LIST))
        return OBJ_NOT_IMPLEMENTED;
    OBJ_LOCKED(self);
    OBJ_LOCKED(other);
    if ((op == OBJ_EQ || op == OBJ_NE) && obj_list_size(self) != obj_list_size(other))
        return obj_bool(op == OBJ_NE);
    return obj_sequence_compare(self, other, op);
}

static ObjSize list_length(Obj *self) {
    return obj_list_size(self);
}

static bool has_index(const Obj *list, ObjSize index) {
    return (size_t)index < (size_t)obj_list_size(list);
}

static ObjRef list_item(Obj *self, ObjSize index) {
    OBJ_LOCKED(self);
    if (!has_index(self, index))
        return obj_raise(&obj_exc_IndexError, "list index out of range");
    return obj_retain_item(obj_list_item(self, index));
}

static int list_assign_item(Obj *self, ObjSize index, Obj *value) {
    OBJ_LOCKED(self);
    if (!has_index(self, index)) {
        obj_raise(&obj_exc_IndexError, "list assignment index out of range");
        return -1;
    }
    if (value)
        obj_replace(&as_list(self)->items[index], obj_retain(value));
    else
        obj_decref(take_item(as_list(self), index));
    return 0;
}

static ObjRef list_slice(Obj *self, Obj *slice) {
    ObjSliceRange range;
    if (obj_slice_unpack(slice, &range) < 0)
        return NULL;
    obj_slice_adjust(&range, obj_list_size(self));
    ObjRef part = unfilled_list(range.length);
    if (part)
        obj_retain_slice(as_list(part)->items, as_list(self)->items, &range);
    return part;
}

static OBJ_SLOW_PATH ObjRef subscript_by_any(Obj *self, Obj *key) {
    if (key->type == &obj_slice_type)
        return list_slice(self, key);
    ObjSize position;
    return obj_sequence_position(self, key, &position) < 0 ? NULL : list_item(self, position);
}

static ObjRef list_subscript(Obj *self, Obj *key) {
    OBJ_LOCKED(self);
    if (OBJ_LIKELY(key->type == &obj_int_type && has_index(self, obj_int_clamped(key))))
        return obj_retain_item(obj_list_item(self, obj_int_clamped(key)));
    return subscript_by_any(self, key);
}

static int list_assign_subscript(Obj *self, Obj *key, Obj *value) {
    OBJ_LOCKED(self);
    if (key->type == &obj_slice_type)
        return obj_list_assign_slice(self, key, value);
    ObjSize position;
    return obj_sequence_position(self, key, &position) < 0 ? -1 : list_assign_item(self, position, value);
}

static ObjRef list_iter(Obj *self) {
    return obj_index_iterator_new(&obj_list_iterator_type, self);
}

static ObjRef list_concat(Obj *self, Obj *other, ObjBinaryOp op) {
    if (!obj_has_flag(other, OBJ_TYPE_IS_LIST))
        return obj_raise(&obj_exc_TypeError, "can only concatenate list (not \"%.200s\") to list",
                         other->type->name);
    OBJ_LOCKED(self);
    OBJ_LOCKED(other);
    ObjRef sum = obj_list_from_array(as_list(self)->items, obj_list_size(self));
    if (sum && extend_from_sequence(as_list(sum), other) < 0)
        obj_clear(&sum);
    return sum;
}

static ObjRef list_concat_in_place(Obj *self, Obj *other, ObjBinaryOp op) {
    return obj_list_extend(self, other) < 0 ? NULL : obj_retain(self);
}

static ObjRef list_repeat(Obj *self, ObjSize times) {
    OBJ_LOCKED(self);
    ObjSize total = obj_repeated_size(self, times);
    ObjRef product = total < 0 ? NULL : unfilled_list(total);
    if (product)
        obj_retain_repeated(as_list(product)->items, total, as_list(self)->items, obj_list_size(self));
    return product;
}

static ObjRef list_repeat_in_place(Obj *self, ObjSize times) {
    OBJ_LOCKED(self);
    ObjList *list = as_list(self);
    ObjSize total = obj_repeated_size(self, times), size = list->size;
    if (total < 0)
        return NULL;
    if (total == 0) {
        obj_list_clear(self);
    } else {
        if (obj_list_resize(list, total) < 0)
            return NULL;
        obj_retain_repeated(list->items + size, total - size, list->items, size);
    }
    return obj_retain(self);
}

/* ---- Methods ---- */

static ObjRef list_getitem(Obj *self, Obj *const *args, ObjSize count) {
    return list_subscript(self, args[0]);
}

static ObjRef list_reversed(Obj *self, Obj *const *args, ObjSize count) {
    ObjRef iterator = obj_index_iterator_new(&obj_list_reverse_iterator_type, self);
    if (iterator)
        ((ObjIndexIterator *)iterator)->index = obj_list_size(self) - 1;
    return iterator;
}

static ObjRef list_clear(Obj *self, Obj *const *args, ObjSize count) {
    obj_list_clear(self);
    return OBJ_NONE;
}

static ObjRef list_copy(Obj *self, Obj *const *args, ObjSize count) {
    return obj_list_from_array(as_list(self)->items, obj_list_size(self));
}

static ObjRef list_append(Obj *self, Obj *const *args, ObjSize count) {
    return obj_list_append(self, args[0]) < 0 ? NULL : OBJ_NONE;
}

static ObjRef list_insert(Obj *self, Obj *const *args, ObjSize count) {
    ObjList *list = as_list(self);
    ObjSize index;
    if (obj_check_arity("insert", count, 2, 2) < 0 || obj_size_argument(args[0], &index) < 0)
        return NULL;
    ObjSize size = list->size;
    if (index < 0)
        index = index + size < 0 ? 0 : index + size;
    if (index > size)
        index = size;
    if (obj_list_resize(list, size + 1) < 0)
        return NULL;
    memmove(list->items + index + 1, list->items + index, (size_t)(size - index) * sizeof(ObjRef));
    list->items[index] = obj_retain(args[1]);
    return OBJ_NONE;
}

static ObjRef list_extend(Obj *self, Obj *const *args, ObjSize count) {
    return obj_list_extend(self, args[0]) < 0 ? NULL : OBJ_NONE;
}

static ObjRef list_pop(Obj *self, Obj *const *args, ObjSize count) {
    ObjSize index = -1;
    if (obj_check_arity("pop", count, 0, 1) < 0 || (count == 1 && obj_size_argument(args[0], &index) < 0))
        return NULL;
    if (obj_list_size(self) == 0)
        return obj_raise(&obj_exc_IndexError, "pop from empty list");
    if (index < 0)
        index += obj_list_size(self);
    if (!has_index(self, index))
        return obj_raise(&obj_exc_IndexError, "pop index out of range");
    return take_item(as_list(self), index);
}

static ObjRef list_remove(Obj *self, Obj *const *args, ObjSize count) {
    ObjSize position;
    int found = obj_sequence_find(self, args[0], 0, OBJ_SIZE_MAX, &position);
    if (found <= 0)
        return found < 0 ? NULL : obj_raise(&obj_exc_ValueError, "list.remove(x): x not in list");
    /* The comparison may have shortened the list. */
    if (has_index(self, position))
        obj_decref(take_item(as_list(self), position));
    return OBJ_NONE;
}

static ObjRef list_reverse(Obj *self, Obj *const *args, ObjSize count) {
    obj_reverse_items(as_list(self)->items, obj_list_size(self));
    return OBJ_NONE;
}

static const ObjMethodDef list_methods[] = {
    {.name = "__getitem__", .call = list_getitem, .arity = OBJ_ONE_ARG},
    {.name = "__reversed__", .call = list_reversed, .arity = OBJ_NO_ARGS},
    {.name = "clear", .call = list_clear, .arity = OBJ_NO_ARGS},
    {.name = "copy", .call = list_copy, .arity = OBJ_NO_ARGS},
    {.name = "append", .call = list_append, .arity = OBJ_ONE_ARG},
    {.name = "insert", .call = list_insert, .arity = OBJ_ANY_ARGS},
    {.name = "extend", .call = list_extend, .arity = OBJ_ONE_ARG},
    {.name = "pop", .call = list_pop, .arity = OBJ_ANY_ARGS},
    {.name = "remove", .call = list_remove, .arity = OBJ_ONE_ARG},
    {.name = "index", .call = obj_sequence_index, .arity = OBJ_ANY_ARGS},
    {.name = "count", .call = obj_sequence_count, .arity = OBJ_ONE_ARG},
    {.name = "reverse", .call = list_reverse, .arity = OBJ_NO_ARGS},
    {.name = "sort", .call_keywords = obj_list_sort_method, .arity = OBJ_ANY_ARGS},
    {0},
};

ObjType obj_list_type = {
    OBJ_TYPE_HEAD,
    .name = "list",
    .basic_size = sizeof(ObjList),
    .flags = OBJ_TYPE_GC | OBJ_TYPE_SUBCLASSABLE | OBJ_TYPE_IS_LIST,
    .dealloc = list_dealloc,
    .traverse = obj_sequence_traverse,
    .clear = obj_list_clear,
    .create = obj_generic_create,
    .init = list_init,
    .construct = list_construct,
    .init_keywords = list_init_keywords,
    .repr = obj_sequence_repr,
    .hash = obj_hash_not_implemented,
    .compare = list_compare,
    .concat = list_concat,
    .in_place_concat = list_concat_in_place,
    .repeat = list_repeat,
    .in_place_repeat = list_repeat_in_place,
    .mapping_length = list_length,
    .subscript = list_subscript,
    .assign_subscript = list_assign_subscript,
    .sequence_length = list_length,
    .item = list_item,
    .assign_item = list_assign_item,
    .contains = obj_sequence_contains,
    .iter = list_iter,
    .methods = list_methods,
};
