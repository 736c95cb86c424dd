/* range and its iterator. The bounds must fit in 64 bits. Arithmetic is in 128, so it cannot overflow. */
#include "types/sequences/range.h"

#include "protocols/arguments.h"
#include "protocols/iteration.h"
#include "types/sequences/sequence.h"

typedef __int128 Wide;

/* The values of a range. */
typedef struct Progression {
    Wide start, stop, step, length;
} Progression;

typedef struct RangeIterator {
    Obj head;
    int64_t next, step, remaining;
} RangeIterator;

static bool fits(Wide value) {
    return value >= INT64_MIN && value <= INT64_MAX;
}

static ObjRef raise_too_wide(void) {
    return obj_raise_unsupported("a range that needs more than 64 bits");
}

static ObjRef int_from_wide(Wide value) {
    return fits(value) ? obj_int_new((int64_t)value) : raise_too_wide();
}

static bool int_to_wide(const Obj *integer, Wide *value) {
    *value = obj_int_clamped(integer);
    return obj_int_is_compact(integer);
}

static bool read_bounds(Obj *const bounds[3], Progression *values) {
    return int_to_wide(bounds[0], &values->start) && int_to_wide(bounds[1], &values->stop) &&
           int_to_wide(bounds[2], &values->step);
}

static Progression progression_of(const Obj *self) {
    const ObjRange *range = (const ObjRange *)self;
    Progression values = {0};
    read_bounds((Obj *[]){range->start, range->stop, range->step}, &values);
    assert(values.step != 0);
    Wide span = values.step > 0 ? values.stop - values.start : values.start - values.stop;
    if (span > 0)
        values.length = (uint64_t)(span - 1) / (uint64_t)(values.step > 0 ? values.step : -values.step) + 1;
    return values;
}

/* Takes start, stop and step. If making them failed, the step is NULL. */
static ObjRef range_from_bounds(ObjRef bounds[3]) {
    Progression values;
    ObjRange *range = NULL;
    if (bounds[2] && obj_int_sign(bounds[2]) == 0)
        obj_raise(&obj_exc_ValueError, "range() arg 3 must not be zero");
    else if (bounds[2])
        range = (ObjRange *)(read_bounds(bounds, &values) ? obj_new(&obj_range_type) : raise_too_wide());
    if (!range) {
        obj_release_items(bounds, 3);
        return NULL;
    }
    range->start = bounds[0];
    range->stop = bounds[1];
    range->step = bounds[2];
    return &range->head;
}

static ObjRef range_create(ObjType *type, Obj *const *args, ObjSize count) {
    if (obj_check_arity("range", count, 1, 3) < 0)
        return NULL;
    ObjRef bounds[3] = {count == 1 ? obj_int_new(0) : obj_exact_int_argument(args[0])};
    if (bounds[0])
        bounds[1] = obj_exact_int_argument(args[count == 1 ? 0 : 1]);
    if (bounds[1])
        bounds[2] = count == 3 ? obj_exact_int_argument(args[2]) : obj_int_new(1);
    return range_from_bounds(bounds);
}

static void range_dealloc(Obj *self) {
    ObjRange *range = (ObjRange *)self;
    obj_decref(range->start);
    obj_decref(range->stop);
    obj_decref(range->step);
    obj_free(self);
}

static ObjRef range_repr(Obj *self) {
    const ObjRange *range = (ObjRange *)self;
    if (progression_of(self).step == 1)
        return obj_str_format("range(%R, %R)", range->start, range->stop);
    return obj_str_format("range(%R, %R, %R)", range->start, range->stop, range->step);
}

/* That of a tuple of the length and of those bounds that matter, so that equal ranges hash alike. */
static ObjHash range_hash(Obj *self) {
    const ObjRange *range = (ObjRange *)self;
    Wide length = progression_of(self).length;
    ObjRef key = int_from_wide(length);
    if (key) {
        Obj *parts[] = {key, length > 0 ? range->start : OBJ_NONE, length > 1 ? range->step : OBJ_NONE};
        obj_replace(&key, obj_tuple_from_array(parts, OBJ_ARRAY_LENGTH(parts)));
    }
    ObjHash hash = key ? obj_hash(key) : -1;
    obj_xdecref(key);
    return hash;
}

static ObjRef range_compare(Obj *self, Obj *other, ObjCompareOp op) {
    if (other->type != &obj_range_type || (op != OBJ_EQ && op != OBJ_NE))
        return OBJ_NOT_IMPLEMENTED;
    Progression a = progression_of(self), b = progression_of(other);
    bool equal =
        a.length == b.length && (a.length < 1 || a.start == b.start) && (a.length < 2 || a.step == b.step);
    return obj_bool(equal == (op == OBJ_EQ));
}

static int range_truth(Obj *self) {
    return progression_of(self).length > 0;
}

static ObjSize range_length(Obj *self) {
    Wide length = progression_of(self).length;
    if (fits(length))
        return (ObjSize)length;
    obj_raise(&obj_exc_OverflowError, "Python int too large to convert to C ssize_t");
    return -1;
}

/* ---- Items ---- */

static ObjRef raise_out_of_range(void) {
    return obj_raise(&obj_exc_IndexError, "range object index out of range");
}

static ObjRef range_item(Obj *self, ObjSize index) {
    Progression values = progression_of(self);
    Wide position = index < 0 ? index + values.length : index;
    if (position < 0 || position >= values.length)
        return raise_out_of_range();
    return int_from_wide(values.start + position * values.step);
}

static ObjRef range_slice(Obj *self, Obj *slice) {
    Progression values = progression_of(self), part;
    ObjRef indices = int_from_wide(values.length);
    if (indices)
        obj_replace(&indices, obj_slice_indices(slice, indices));
    if (!indices)
        return NULL;
    bool narrow = read_bounds(obj_tuple_slots(indices), &part);
    obj_decref(indices);
    if (!narrow)
        return raise_too_wide();
    ObjRef bounds[3] = {int_from_wide(values.start + part.start * values.step)};
    if (bounds[0])
        bounds[1] = int_from_wide(values.start + part.stop * values.step);
    if (bounds[1])
        bounds[2] = int_from_wide(part.step * values.step);
    return range_from_bounds(bounds);
}

static ObjRef range_subscript(Obj *self, Obj *key) {
    if (key->type == &obj_slice_type)
        return range_slice(self, key);
    if (!obj_has_index(key))
        return obj_raise(&obj_exc_TypeError, "range indices must be integers or slices, not %.200s",
                         key->type->name);
    ObjRef index = obj_index(key);
    if (!index)
        return NULL;
    int64_t position;
    bool narrow = obj_int_to_int64(index, &position);
    obj_decref(index);
    if (narrow)
        return range_item(self, position);
    return fits(progression_of(self).length) ? raise_out_of_range() : raise_too_wide();
}

/* ---- Iteration ---- */

/* `overshoot` is the value by which CPython decides to use its iterator over ints of any size. */
static ObjRef iterator_new(Wide first, Wide step, Wide length, Wide overshoot) {
    if (!fits(step) || !fits(length) || !fits(overshoot))
        return raise_too_wide();
    RangeIterator *iterator = (RangeIterator *)obj_new(&obj_range_iterator_type);
    if (!iterator)
        return NULL;
    iterator->next = (int64_t)first;
    iterator->step = (int64_t)step;
    iterator->remaining = (int64_t)length;
    return &iterator->head;
}

static ObjRef range_iter(Obj *self) {
    Progression values = progression_of(self);
    Wide overshoot = values.length == 0 ? 0 : values.stop + values.step - (values.step > 0 ? 1 : -1);
    return iterator_new(values.start, values.step, values.length, overshoot);
}

static ObjRef range_reversed(Obj *self, Obj *const *args, ObjSize count) {
    Progression values = progression_of(self);
    Wide last = values.start + (values.length - 1) * values.step;
    return iterator_new(last, -values.step, values.length, values.start - values.step);
}

static ObjRef iterator_next(Obj *self) {
    OBJ_LOCKED(self);
    RangeIterator *iterator = (RangeIterator *)self;
    if (obj_poll_host() < 0 || iterator->remaining == 0)
        return NULL;
    int64_t value = iterator->next;
    if (--iterator->remaining > 0)
        iterator->next += iterator->step;
    return obj_int_new(value);
}

static ObjRef iterator_length_hint(Obj *self, Obj *const *args, ObjSize count) {
    return obj_int_new(((RangeIterator *)self)->remaining);
}

/* ---- Searching. A plain int is found by arithmetic; anything else is compared with each item. ---- */

static bool is_plain_int(const Obj *value) {
    return value->type == &obj_int_type || value->type == &obj_bool_type;
}

/* -1 if it is not there. */
static Wide position_of_int(const Obj *self, const Obj *integer) {
    Progression values = progression_of(self);
    Wide value;
    if (!int_to_wide(integer, &value) || (value - values.start) % values.step != 0)
        return -1;
    Wide position = (value - values.start) / values.step;
    return position >= 0 && position < values.length ? position : -1;
}

static int find_by_comparing(Obj *self, Obj *value, ObjSize *position) {
    ObjRef iterator = range_iter(self);
    if (!iterator)
        return -1;
    *position = 0;
    int found = obj_iterator_find(iterator, value, position);
    obj_decref(iterator);
    return found;
}

static int range_contains(Obj *self, Obj *value) {
    ObjSize position;
    return is_plain_int(value) ? position_of_int(self, value) >= 0
                               : find_by_comparing(self, value, &position);
}

static ObjRef range_index(Obj *self, Obj *const *args, ObjSize count) {
    if (is_plain_int(args[0])) {
        Wide position = position_of_int(self, args[0]);
        if (position < 0)
            return obj_raise(&obj_exc_ValueError, "range.index(x): x not in range");
        return int_from_wide(position);
    }
    ObjSize position;
    int found = find_by_comparing(self, args[0], &position);
    if (found == 0)
        return obj_raise(&obj_exc_ValueError, "sequence.index(x): x not in sequence");
    return found < 0 ? NULL : obj_int_new(position);
}

static ObjRef range_count(Obj *self, Obj *const *args, ObjSize count) {
    if (is_plain_int(args[0]))
        return obj_int_new(position_of_int(self, args[0]) >= 0);
    ObjRef iterator = range_iter(self);
    if (!iterator)
        return NULL;
    ObjSize matches = 0, skipped = 0;
    int found;
    while ((found = obj_iterator_find(iterator, args[0], &skipped)) > 0)
        matches++;
    obj_decref(iterator);
    return found < 0 ? NULL : obj_int_new(matches);
}

static const ObjMethodDef range_methods[] = {
    {.name = "__reversed__", .call = range_reversed, .arity = OBJ_NO_ARGS},
    {.name = "count", .call = range_count, .arity = OBJ_ONE_ARG},
    {.name = "index", .call = range_index, .arity = OBJ_ONE_ARG},
    {0},
};

static const ObjMemberDef range_members[] = {
    {.name = "start", .offset = offsetof(ObjRange, start), .read_only = true},
    {.name = "stop", .offset = offsetof(ObjRange, stop), .read_only = true},
    {.name = "step", .offset = offsetof(ObjRange, step), .read_only = true},
    {0},
};

ObjType obj_range_type = {
    OBJ_TYPE_HEAD,
    .name = "range",
    .basic_size = sizeof(ObjRange),
    .dealloc = range_dealloc,
    .create = range_create,
    .construct = range_create,
    .repr = range_repr,
    .hash = range_hash,
    .compare = range_compare,
    .truth = range_truth,
    .mapping_length = range_length,
    .subscript = range_subscript,
    .sequence_length = range_length,
    .item = range_item,
    .contains = range_contains,
    .iter = range_iter,
    .methods = range_methods,
    .members = range_members,
};

static const ObjMethodDef iterator_methods[] = {
    {.name = "__length_hint__", .call = iterator_length_hint, .arity = OBJ_NO_ARGS},
    {0},
};

ObjType obj_range_iterator_type = {
    OBJ_TYPE_HEAD,         .name = "range_iterator", .basic_size = sizeof(RangeIterator), .dealloc = obj_free,
    .iter = obj_self_iter, .next = iterator_next,    .methods = iterator_methods,
};
