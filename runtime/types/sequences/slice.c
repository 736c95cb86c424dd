/* slice. Its bounds are converted step first, then start, then stop. */
#include "types/sequences/slice.h"

#include "protocols/arguments.h"
#include "types/sequences/sequence.h"

enum {
    START,
    STOP,
    STEP,
    PART_COUNT
};

static ObjSlice *as_slice(Obj *object) {
    return (ObjSlice *)object;
}

ObjRef obj_slice_new(Obj *start, Obj *stop, Obj *step) {
    ObjRef slice = obj_new(&obj_slice_type);
    if (!slice)
        return NULL;
    as_slice(slice)->start = start ? obj_retain(start) : OBJ_NONE;
    as_slice(slice)->stop = stop ? obj_retain(stop) : OBJ_NONE;
    as_slice(slice)->step = step ? obj_retain(step) : OBJ_NONE;
    obj_gc_track(slice);
    return slice;
}

static int check_bound(const Obj *bound) {
    if (obj_has_index(bound))
        return 0;
    obj_raise(&obj_exc_TypeError, "slice indices must be integers or None or have an __index__ method");
    return -1;
}

static int raise_zero_step(void) {
    obj_raise(&obj_exc_ValueError, "slice step cannot be zero");
    return -1;
}

/* ---- Bounds as machine integers ---- */

static int unpack_bound(Obj *bound, ObjSize if_none, ObjSize *value) {
    *value = if_none;
    if (bound == OBJ_NONE)
        return 0;
    return check_bound(bound) < 0 ? -1 : obj_index_argument(bound, NULL, value);
}

int obj_slice_unpack(Obj *slice, ObjSliceRange *range) {
    if (unpack_bound(as_slice(slice)->step, 1, &range->step) < 0)
        return -1;
    if (range->step == 0)
        return raise_zero_step();
    if (range->step < -OBJ_SIZE_MAX)
        range->step = -OBJ_SIZE_MAX; /* so that it can be negated */
    bool backwards = range->step < 0;
    if (unpack_bound(as_slice(slice)->start, backwards ? OBJ_SIZE_MAX : 0, &range->start) < 0)
        return -1;
    return unpack_bound(as_slice(slice)->stop, backwards ? PTRDIFF_MIN : OBJ_SIZE_MAX, &range->stop);
}

static ObjSize fit_bound(ObjSize bound, ObjSize size, bool backwards) {
    if (bound < 0)
        return bound + size >= 0 ? bound + size : backwards ? -1 : 0;
    return bound < size ? bound : backwards ? size - 1 : size;
}

void obj_slice_adjust(ObjSliceRange *range, ObjSize size) {
    bool backwards = range->step < 0;
    range->start = fit_bound(range->start, size, backwards);
    range->stop = fit_bound(range->stop, size, backwards);
    ObjSize span = backwards ? range->start - range->stop : range->stop - range->start;
    range->length = span <= 0 ? 0 : (span - 1) / (backwards ? -range->step : range->step) + 1;
}

/* ---- Bounds as ints of any size ---- */

typedef struct Limits {
    Obj *length;
    ObjRef lowest, highest;
} Limits;

static ObjRef bound_as_int(Obj *bound) {
    return check_bound(bound) < 0 ? NULL : obj_exact_int_argument(bound);
}

static ObjRef fit_int_bound(Obj *bound, Obj *if_none, const Limits *limits) {
    if (bound == OBJ_NONE)
        return obj_retain(if_none);
    ObjRef value = bound_as_int(bound);
    if (value && obj_int_sign(value) < 0) {
        obj_replace(&value, obj_int_add(value, limits->length));
        if (value && obj_int_order(value, limits->lowest) < 0)
            obj_replace(&value, obj_retain(limits->lowest));
    } else if (value && obj_int_order(value, limits->highest) > 0) {
        obj_replace(&value, obj_retain(limits->highest));
    }
    return value;
}

/* Fills in start and stop, given the step. */
static int fit_int_bounds(const ObjSlice *slice, Obj *length, ObjRef parts[PART_COUNT]) {
    int direction = obj_int_sign(parts[STEP]);
    if (direction == 0)
        return raise_zero_step();
    bool backwards = direction < 0;
    Limits limits = {.length = length, .lowest = obj_int_new(backwards ? -1 : 0)}; /* small, so immortal */
    limits.highest = backwards ? obj_int_add(length, limits.lowest) : obj_retain(length);
    if (!limits.highest)
        return -1;
    parts[START] = fit_int_bound(slice->start, backwards ? limits.highest : limits.lowest, &limits);
    if (parts[START])
        parts[STOP] = fit_int_bound(slice->stop, backwards ? limits.lowest : limits.highest, &limits);
    obj_decref(limits.highest);
    return parts[STOP] ? 0 : -1;
}

ObjRef obj_slice_indices(Obj *self, Obj *length) {
    const ObjSlice *slice = as_slice(self);
    ObjRef parts[PART_COUNT] = {[STEP] =
                                    slice->step == OBJ_NONE ? obj_int_new(1) : bound_as_int(slice->step)};
    ObjRef indices = NULL;
    if (parts[STEP] && fit_int_bounds(slice, length, parts) == 0)
        indices = obj_tuple_tracked_from_array(parts, PART_COUNT);
    obj_release_items(parts, PART_COUNT);
    return indices;
}

/* ---- Slots and methods ---- */

static ObjRef slice_create(ObjType *type, Obj *const *args, ObjSize count) {
    if (obj_check_arity("slice", count, 1, 3) < 0)
        return NULL;
    if (count == 1)
        return obj_slice_new(NULL, args[0], NULL);
    return obj_slice_new(args[0], args[1], count == 3 ? args[2] : NULL);
}

static void slice_dealloc(Obj *self) {
    obj_gc_untrack(self);
    obj_decref(as_slice(self)->step);
    obj_decref(as_slice(self)->start);
    obj_decref(as_slice(self)->stop);
    obj_free(self);
}

static int slice_traverse(Obj *self, ObjVisitor visit, void *context) {
    OBJ_VISIT(as_slice(self)->start);
    OBJ_VISIT(as_slice(self)->stop);
    OBJ_VISIT(as_slice(self)->step);
    return 0;
}

static ObjRef slice_repr(Obj *self) {
    const ObjSlice *slice = as_slice(self);
    return obj_str_format("slice(%R, %R, %R)", slice->start, slice->stop, slice->step);
}

static ObjHash slice_hash(Obj *self) {
    const ObjSlice *slice = as_slice(self);
    uint64_t state;
    if (obj_hash_items((Obj *[]){slice->start, slice->stop, slice->step}, PART_COUNT, &state) < 0)
        return -1;
    return obj_hash_from_state(state);
}

static ObjRef as_tuple(const ObjSlice *slice) {
    return obj_tuple_from_array((Obj *[]){slice->start, slice->stop, slice->step}, PART_COUNT);
}

static ObjRef slice_compare(Obj *self, Obj *other, ObjCompareOp op) {
    if (other->type != &obj_slice_type)
        return OBJ_NOT_IMPLEMENTED;
    ObjRef left = as_tuple(as_slice(self));
    ObjRef right = left ? as_tuple(as_slice(other)) : NULL;
    ObjRef result = right ? obj_sequence_compare(left, right, op) : NULL;
    obj_xdecref(left);
    obj_xdecref(right);
    return result;
}

static ObjRef slice_indices(Obj *self, Obj *const *args, ObjSize count) {
    ObjRef length = obj_exact_int_argument(args[0]);
    if (!length)
        return NULL;
    ObjRef indices = obj_int_sign(length) < 0
                         ? obj_raise(&obj_exc_ValueError, "length should not be negative")
                         : obj_slice_indices(self, length);
    obj_decref(length);
    return indices;
}

static const ObjMethodDef slice_methods[] = {
    {.name = "indices", .call = slice_indices, .arity = OBJ_ONE_ARG},
    {0},
};

static const ObjMemberDef slice_members[] = {
    {.name = "start", .offset = offsetof(ObjSlice, start), .read_only = true},
    {.name = "stop", .offset = offsetof(ObjSlice, stop), .read_only = true},
    {.name = "step", .offset = offsetof(ObjSlice, step), .read_only = true},
    {0},
};

ObjType obj_slice_type = {
    OBJ_TYPE_HEAD,
    .name = "slice",
    .basic_size = sizeof(ObjSlice),
    .flags = OBJ_TYPE_GC,
    .dealloc = slice_dealloc,
    .traverse = slice_traverse,
    .create = slice_create,
    .repr = slice_repr,
    .hash = slice_hash,
    .compare = slice_compare,
    .methods = slice_methods,
    .members = slice_members,
};
