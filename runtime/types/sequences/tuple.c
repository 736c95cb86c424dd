/* tuple. There is one empty exact tuple. Whether a new tuple is tracked depends on how it was made, as in
 * CPython: only a copy of an array looks at its items. */
#include "core/memory.h"
#include "types/sequences/iterator.h"
#include "types/sequences/sequence.h"

#define XXHASH_PRIME_1 UINT64_C(11400714785074694791)
#define XXHASH_PRIME_2 UINT64_C(14029467366897019727)
#define XXHASH_PRIME_5 UINT64_C(2870177450012600261)

ObjTuple obj_empty_tuple = {.head = {.head = OBJ_STATIC_HEAD(&obj_tuple_type)}, .hash = -1};

/* Untracked and unfilled. */
static OBJ_FAST_PATH ObjRef allocate(ObjSize size) {
    if (size == 0)
        return OBJ_EMPTY_TUPLE;
    size_t bytes = size > OBJ_MAX_ITEMS ? SIZE_MAX : sizeof(ObjTuple) + (size_t)size * sizeof(ObjRef);
    ObjTuple *tuple = (ObjTuple *)obj_new_collected(&obj_tuple_type, bytes);
    if (!tuple)
        return NULL;
    tuple->head.size = size;
    tuple->hash = -1;
    return &tuple->head.head;
}

static ObjRef tracked(ObjRef tuple) {
    if (tuple != OBJ_EMPTY_TUPLE)
        obj_gc_track(tuple);
    return tuple;
}

ObjRef obj_tuple_new(ObjSize size) {
    ObjRef tuple = allocate(size);
    if (!tuple)
        return NULL;
    memset(obj_tuple_slots(tuple), 0, (size_t)size * sizeof(ObjRef));
    return tracked(tuple);
}

ObjRef obj_tuple_from_array(Obj *const *items, ObjSize count) {
    ObjRef tuple = allocate(count);
    if (!tuple)
        return NULL;
    uint32_t flags = 0;
    for (ObjSize i = 0; i < count; i++) {
        flags |= items[i]->type->flags;
        obj_tuple_slots(tuple)[i] = obj_retain(items[i]);
    }
    if (flags & OBJ_TYPE_GC)
        obj_gc_track(tuple);
    return tuple;
}

ObjRef obj_tuple_tracked_from_array(Obj *const *items, ObjSize count) {
    ObjRef tuple = allocate(count);
    if (!tuple)
        return NULL;
    obj_retain_items(obj_tuple_slots(tuple), items, count);
    return tracked(tuple);
}

ObjRef obj_pair_of(ObjRef first, ObjRef second) {
    ObjRef pair = first && second ? obj_tuple_tracked_from_array((Obj *[]){first, second}, 2) : NULL;
    obj_xdecref(first);
    obj_xdecref(second);
    return pair;
}

static int append_remaining(Obj *list, Obj *iterator) {
    ObjRef item;
    while ((item = obj_next(iterator))) {
        int status = obj_list_append(list, item);
        obj_decref(item);
        if (status < 0)
            return -1;
    }
    return obj_error_occurred() ? -1 : 0;
}

/* Consumes the iterator, and the first items if it makes a list of them. */
static ObjRef tuple_from_long_iterator(ObjRef iterator, ObjRef *first, ObjSize *count) {
    ObjRef list = obj_list_new();
    for (ObjSize i = 0; list && i < *count; i++)
        if (obj_list_append(list, first[i]) < 0)
            obj_clear(&list);
    while (list && *count > 0)
        obj_decref(first[--*count]);
    if (list && append_remaining(list, iterator) < 0)
        obj_clear(&list);
    obj_decref(iterator);
    ObjRef tuple = list ? obj_tuple_tracked_from_array(((ObjList *)list)->items, obj_list_size(list)) : NULL;
    obj_xdecref(list);
    return tuple;
}

/* Asks for no length hint. As in CPython the first items are in no container, which a collection can tell. */
static ObjRef tuple_from_iterator(ObjRef iterator) {
    ObjRef first[8], tuple = NULL;
    ObjSize count = 0;
    while (count < OBJ_ARRAY_LENGTH(first) && (first[count] = obj_next(iterator)))
        count++;
    if (count == OBJ_ARRAY_LENGTH(first)) {
        tuple = tuple_from_long_iterator(iterator, first, &count);
    } else {
        obj_decref(iterator);
        tuple = obj_error_occurred() ? NULL : obj_tuple_tracked_from_array(first, count);
    }
    while (count > 0)
        obj_decref(first[--count]);
    return tuple;
}

ObjRef obj_tuple_from_iterable(Obj *iterable) {
    if (iterable->type == &obj_tuple_type)
        return obj_retain(iterable);
    if (iterable->type == &obj_list_type) {
        OBJ_LOCKED(iterable);
        return obj_tuple_from_array(((ObjList *)iterable)->items, obj_list_size(iterable));
    }
    ObjRef iterator = obj_iter(iterable);
    return iterator ? tuple_from_iterator(iterator) : NULL;
}

Obj *const *obj_tuple_items(const Obj *tuple, ObjSize *count) {
    *count = obj_tuple_size(tuple);
    return ((const ObjTuple *)tuple)->items;
}

static bool may_join_cycle(const Obj *object) {
    return obj_is_gc(object) && (object->type != &obj_tuple_type || obj_gc_is_tracked(object));
}

void obj_tuple_maybe_untrack(Obj *tuple) {
    if (tuple->type != &obj_tuple_type)
        return;
    for (ObjSize i = 0; i < obj_tuple_size(tuple); i++) {
        const Obj *item = obj_tuple_item(tuple, i);
        if (!item || may_join_cycle(item))
            return;
    }
    obj_gc_untrack(tuple);
}

static ObjRef tuple_construct(ObjType *type, Obj *const *args, ObjSize count) {
    if (obj_check_arity("tuple", count, 0, 1) < 0)
        return NULL;
    return count == 0 ? OBJ_EMPTY_TUPLE : obj_tuple_from_iterable(args[0]);
}

static ObjRef tuple_create(ObjType *type, Obj *const *args, ObjSize count) {
    ObjRef exact = tuple_construct(type, args, count);
    if (!exact || type == &obj_tuple_type)
        return exact;
    ObjRef tuple = obj_generic_alloc(type, obj_tuple_size(exact));
    if (tuple) {
        ((ObjTuple *)tuple)->hash = -1;
        obj_retain_items(obj_tuple_slots(tuple), obj_tuple_slots(exact), obj_tuple_size(exact));
    }
    obj_decref(exact);
    return tuple;
}

static void tuple_dealloc(Obj *self) {
    obj_gc_untrack(self);
    obj_release_items(obj_tuple_slots(self), obj_tuple_size(self));
    obj_free(self);
}

int obj_hash_items(Obj *const *items, ObjSize count, uint64_t *state) {
    if (obj_check_stack(" while hashing an object") < 0)
        return -1;
    uint64_t mixed = XXHASH_PRIME_5;
    for (ObjSize i = 0; i < count; i++) {
        ObjHash hash = obj_hash(items[i]);
        if (hash == -1)
            return -1;
        mixed += (uint64_t)hash * XXHASH_PRIME_2;
        mixed = (mixed << 31 | mixed >> 33) * XXHASH_PRIME_1;
    }
    *state = mixed;
    return 0;
}

static OBJ_SLOW_PATH ObjHash compute_hash(Obj *self) {
    ObjTuple *tuple = (ObjTuple *)self;
    uint64_t state;
    if (obj_hash_items(tuple->items, obj_tuple_size(self), &state) < 0)
        return -1;
    ObjHash hash = obj_hash_from_state(state + ((uint64_t)obj_tuple_size(self) ^ XXHASH_PRIME_5 ^ 3527539));
    /* A built-in's tuple outlives any one setting of the host's `address_of`. */
    if (obj_is_live(self))
        tuple->hash = hash;
    return hash;
}

static ObjHash tuple_hash(Obj *self) {
    ObjHash known = ((ObjTuple *)self)->hash;
    return known != -1 ? known : compute_hash(self);
}

static ObjRef tuple_compare(Obj *self, Obj *other, ObjCompareOp op) {
    if (!obj_has_flag(other, OBJ_TYPE_IS_TUPLE))
        return OBJ_NOT_IMPLEMENTED;
    return obj_sequence_compare(self, other, op);
}

static ObjSize tuple_length(Obj *self) {
    return obj_tuple_size(self);
}

static ObjRef tuple_item(Obj *self, ObjSize index) {
    if (index < 0 || index >= obj_tuple_size(self))
        return obj_raise(&obj_exc_IndexError, "tuple index out of range");
    return obj_retain(obj_tuple_item(self, index));
}

static ObjRef tuple_slice(Obj *self, Obj *slice) {
    ObjSliceRange range;
    if (obj_slice_unpack(slice, &range) < 0)
        return NULL;
    obj_slice_adjust(&range, obj_tuple_size(self));
    if (self->type == &obj_tuple_type && range.step == 1 && range.length == obj_tuple_size(self))
        return obj_retain(self);
    ObjRef part = allocate(range.length);
    if (!part)
        return NULL;
    obj_retain_slice(obj_tuple_slots(part), obj_tuple_slots(self), &range);
    return tracked(part);
}

static ObjRef tuple_subscript(Obj *self, Obj *key) {
    if (key->type == &obj_slice_type)
        return tuple_slice(self, key);
    ObjSize position;
    return obj_sequence_position(self, key, &position) < 0 ? NULL : tuple_item(self, position);
}

static ObjRef tuple_iter(Obj *self) {
    return obj_index_iterator_new(&obj_tuple_iterator_type, self);
}

static ObjRef tuple_concat(Obj *self, Obj *other, ObjBinaryOp op) {
    if (!obj_has_flag(other, OBJ_TYPE_IS_TUPLE))
        return obj_raise(&obj_exc_TypeError, "can only concatenate tuple (not \"%.200s\") to tuple",
                         other->type->name);
    ObjSize size = obj_tuple_size(self), other_size = obj_tuple_size(other);
    if (size == 0 && other->type == &obj_tuple_type)
        return obj_retain(other);
    if (other_size == 0 && self->type == &obj_tuple_type)
        return obj_retain(self);
    ObjRef sum = allocate(size + other_size);
    if (!sum)
        return NULL;
    obj_retain_items(obj_tuple_slots(sum), obj_tuple_slots(self), size);
    obj_retain_items(obj_tuple_slots(sum) + size, obj_tuple_slots(other), other_size);
    return tracked(sum);
}

static ObjRef tuple_repeat(Obj *self, ObjSize times) {
    ObjSize total = obj_repeated_size(self, times);
    if (total < 0)
        return NULL;
    if (times == 1 && self->type == &obj_tuple_type)
        return obj_retain(self);
    ObjRef product = allocate(total);
    if (!product)
        return NULL;
    obj_retain_repeated(obj_tuple_slots(product), total, obj_tuple_slots(self), obj_tuple_size(self));
    return tracked(product);
}

static ObjRef tuple_getnewargs(Obj *self, Obj *const *args, ObjSize count) {
    ObjRef exact = self->type == &obj_tuple_type
                       ? obj_retain(self)
                       : obj_tuple_from_array(obj_tuple_slots(self), obj_tuple_size(self));
    if (!exact)
        return NULL;
    ObjRef arguments = obj_tuple_tracked_from_array(&exact, 1);
    obj_decref(exact);
    return arguments;
}

static const ObjMethodDef tuple_methods[] = {
    {.name = "__getnewargs__", .call = tuple_getnewargs, .arity = OBJ_NO_ARGS},
    {.name = "index", .call = obj_sequence_index, .arity = OBJ_ANY_ARGS},
    {.name = "count", .call = obj_sequence_count, .arity = OBJ_ONE_ARG},
    {0},
};

ObjType obj_tuple_type = {
    OBJ_TYPE_HEAD,
    .name = "tuple",
    .basic_size = sizeof(ObjTuple),
    .item_size = sizeof(ObjRef),
    .flags = OBJ_TYPE_GC | OBJ_TYPE_SUBCLASSABLE | OBJ_TYPE_IS_TUPLE,
    .dealloc = tuple_dealloc,
    .traverse = obj_sequence_traverse,
    .create = tuple_create,
    .construct = tuple_construct,
    .repr = obj_sequence_repr,
    .hash = tuple_hash,
    .compare = tuple_compare,
    .concat = tuple_concat,
    .repeat = tuple_repeat,
    .mapping_length = tuple_length,
    .subscript = tuple_subscript,
    .sequence_length = tuple_length,
    .item = tuple_item,
    .contains = obj_sequence_contains,
    .iter = tuple_iter,
    .methods = tuple_methods,
};
