/* The type bytes: its storage and special methods. As in CPython, the empty value and each single byte are
 * shared, unless they were made by filling the result of obj_bytes_alloc. */
#define _GNU_SOURCE /* memmem */
#include "classes/type.h"
#include "types/numbers/hash.h"
#include "types/numbers/int.h"
#include "types/sequences/slice.h"
#include "types/text/text.h"

/* ---- Storage ---- */

enum {
    EMPTY_INDEX = 256
};

static union {
    ObjBytes bytes;
    char room[sizeof(ObjBytes) + 2];
} shared[EMPTY_INDEX + 1];

void obj_make_shared_bytes(void) {
    for (int i = 0; i <= EMPTY_INDEX; i++) {
        shared[i].bytes.head = (ObjVar){.head = OBJ_STATIC_HEAD(&obj_bytes_type), .size = i != EMPTY_INDEX};
        shared[i].bytes.hash = -1;
        shared[i].bytes.data[0] = (char)i;
    }
}

static ObjRef shared_bytes(int index) {
    return &shared[index].bytes.head.head;
}

ObjRef obj_bytes_alloc(ObjSize size) {
    if (size > OBJ_SIZE_MAX - obj_bytes_type.basic_size)
        return obj_raise_no_memory();
    ObjRef bytes = obj_new_var(&obj_bytes_type, size);
    if (bytes) {
        ((ObjBytes *)bytes)->hash = -1;
        obj_bytes_buffer(bytes)[size] = '\0';
    }
    return bytes;
}

ObjRef obj_bytes_new(const char *data, size_t size) {
    if (size <= 1)
        return shared_bytes(size == 0 ? EMPTY_INDEX : (uint8_t)data[0]);
    ObjRef bytes = obj_bytes_alloc((ObjSize)size);
    if (bytes)
        memcpy(obj_bytes_buffer(bytes), data, size);
    return bytes;
}

const char *obj_bytes_data(const Obj *bytes, ObjSize *size) {
    *size = obj_var_size(bytes);
    return obj_bytes_buffer(bytes);
}

int obj_is_bytes_like(const Obj *object) {
    if (!obj_has_flag(object, OBJ_TYPE_HEAP))
        return obj_is_bytes(object);
    Obj *name = OBJ_NAME(__buffer__);
    Obj *built_in = obj_type_lookup_borrowed(&obj_bytes_type, name);
    Obj *method = obj_type_lookup_borrowed(object->type, name);
    if (method == (obj_is_bytes(object) ? built_in : NULL))
        return obj_is_bytes(object);
    obj_raise_unsupported("the buffer protocol");
    return -1;
}

/* ---- Slots ---- */

static ObjSize bytes_length(Obj *self) {
    return obj_var_size(self);
}

static ObjHash bytes_hash(Obj *self) {
    ObjBytes *bytes = (ObjBytes *)self;
    if (bytes->hash == -1)
        bytes->hash = obj_hash_bytes(bytes->data, (size_t)bytes->head.size);
    return bytes->hash;
}

static ObjRef bytes_compare(Obj *self, Obj *other, ObjCompareOp op) {
    if (!obj_is_bytes(other))
        return OBJ_NOT_IMPLEMENTED;
    ObjSize left = obj_var_size(self), right = obj_var_size(other);
    int order =
        memcmp(obj_bytes_buffer(self), obj_bytes_buffer(other), (size_t)(left < right ? left : right));
    return obj_compare_by_sign(order != 0 ? order : (left > right) - (left < right), op);
}

static int contains_byte(const Obj *self, ObjSize byte) {
    if (byte >= 0 && byte <= UINT8_MAX)
        return memchr(obj_bytes_buffer(self), (int)byte, (size_t)obj_var_size(self)) != NULL;
    obj_raise(&obj_exc_ValueError, "byte must be in range(0, 256)");
    return -1;
}

static int bytes_contains(Obj *self, Obj *value) {
    if (obj_has_index(value)) {
        ObjSize byte = obj_index_as_size(value, NULL);
        if (byte != -1 || !obj_error_occurred())
            return contains_byte(self, byte);
        /* Whatever `__index__` raised, CPython goes on to try the value as bytes. */
        obj_error_clear();
    }
    int is_bytes = obj_is_bytes_like(value);
    if (is_bytes == 0)
        obj_raise(&obj_exc_TypeError, "a bytes-like object is required, not '%.100s'", value->type->name);
    if (is_bytes <= 0)
        return -1;
    return memmem(obj_bytes_buffer(self), (size_t)obj_var_size(self), obj_bytes_buffer(value),
                  (size_t)obj_var_size(value)) != NULL;
}

static ObjRef bytes_item(Obj *self, ObjSize index) {
    if (index < 0 || index >= obj_var_size(self))
        return obj_raise(&obj_exc_IndexError, "index out of range");
    return obj_int_new((uint8_t)obj_bytes_buffer(self)[index]);
}

static ObjRef bytes_slice(Obj *self, const ObjSliceRange *range) {
    const char *data = obj_bytes_buffer(self);
    if (range->length == 0)
        return shared_bytes(EMPTY_INDEX);
    if (range->step == 1 && range->length == obj_var_size(self) && self->type == &obj_bytes_type)
        return obj_retain(self);
    if (range->step == 1)
        return obj_bytes_new(data + range->start, (size_t)range->length);
    ObjRef bytes = obj_bytes_alloc(range->length);
    for (ObjSize i = 0; bytes && i < range->length; i++)
        obj_bytes_buffer(bytes)[i] = data[range->start + i * range->step];
    return bytes;
}

static ObjRef bytes_subscript(Obj *self, Obj *key) {
    if (obj_has_index(key))
        return obj_text_item_by_key(self, key, obj_var_size(self), bytes_item);
    if (key->type != &obj_slice_type)
        return obj_raise(&obj_exc_TypeError, "byte indices must be integers or slices, not %.200s",
                         key->type->name);
    ObjSliceRange range;
    if (obj_slice_unpack(key, &range) < 0)
        return NULL;
    obj_slice_adjust(&range, obj_var_size(self));
    return bytes_slice(self, &range);
}

static ObjRef concatenate(Obj *left, Obj *right) {
    ObjSize left_size = obj_var_size(left), right_size = obj_var_size(right);
    if (left_size == 0 && right->type == &obj_bytes_type)
        return obj_retain(right);
    if (right_size == 0 && left->type == &obj_bytes_type)
        return obj_retain(left);
    if (left_size + right_size == 0)
        return shared_bytes(EMPTY_INDEX);
    ObjRef sum = obj_bytes_alloc(left_size + right_size);
    if (sum) {
        memcpy(obj_bytes_buffer(sum), obj_bytes_buffer(left), (size_t)left_size);
        memcpy(obj_bytes_buffer(sum) + left_size, obj_bytes_buffer(right), (size_t)right_size);
    }
    return sum;
}

static ObjRef bytes_concat(Obj *self, Obj *other, ObjBinaryOp op) {
    int is_bytes = obj_is_bytes_like(self) < 0 ? -1 : obj_is_bytes_like(other);
    if (is_bytes == 0)
        return obj_raise(&obj_exc_TypeError, "can't concat %.100s to %.100s", other->type->name,
                         self->type->name);
    return is_bytes < 0 ? NULL : concatenate(self, other);
}

static ObjRef bytes_repeat(Obj *self, ObjSize count) {
    ObjSize times = count < 0 ? 0 : count, unit = obj_var_size(self), size;
    if (__builtin_mul_overflow(unit, times, &size))
        return obj_raise(&obj_exc_OverflowError, "repeated bytes are too long");
    if (size == unit && self->type == &obj_bytes_type)
        return obj_retain(self);
    ObjRef bytes = obj_bytes_alloc(size);
    if (bytes && size > 0) {
        memcpy(obj_bytes_buffer(bytes), obj_bytes_buffer(self), (size_t)unit);
        obj_fill_with_prefix(obj_bytes_buffer(bytes), size, unit);
    }
    return bytes;
}

/* ---- Methods ---- */

static ObjRef bytes_copy(const Obj *self) {
    return obj_bytes_new(obj_bytes_buffer(self), (size_t)obj_var_size(self));
}

static ObjRef bytes_as_exact(Obj *self, Obj *const *args, ObjSize count) {
    return self->type == &obj_bytes_type ? obj_retain(self) : bytes_copy(self);
}

static ObjRef bytes_get_new_args(Obj *self, Obj *const *args, ObjSize count) {
    return obj_new_args_of(bytes_copy(self));
}

static const ObjMethodDef bytes_methods[] = {
    {.name = "__bytes__", .call = bytes_as_exact, .arity = OBJ_NO_ARGS},
    {.name = "__getnewargs__", .call = bytes_get_new_args, .arity = OBJ_NO_ARGS},
    {0},
};

ObjType obj_bytes_type = {
    OBJ_TYPE_HEAD,
    .name = "bytes",
    .basic_size = sizeof(ObjBytes) + 1,
    .item_size = 1,
    .flags = OBJ_TYPE_SUBCLASSABLE | OBJ_TYPE_IS_BYTES,
    .dealloc = obj_free,
    .create = obj_bytes_create,
    .create_keywords = obj_bytes_create_keywords,
    .repr = obj_bytes_repr,
    .str = obj_bytes_repr,
    .hash = bytes_hash,
    .compare = bytes_compare,
    .binary[OBJ_REMAINDER] = obj_bytes_remainder,
    .concat = bytes_concat,
    .repeat = bytes_repeat,
    .mapping_length = bytes_length,
    .subscript = bytes_subscript,
    .sequence_length = bytes_length,
    .item = bytes_item,
    .contains = bytes_contains,
    .iter = obj_bytes_iter,
    .methods = bytes_methods,
};
