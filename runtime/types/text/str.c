/* The type str: its constructor and slots. */
#include "types/numbers/int.h"
#include "types/sequences/slice.h"
#include "types/text/text.h"

/* ---- Life ---- */

/* Calling str itself words this error differently from `str.__new__`. */
static const char *name_argument(const char *parameter, Obj *argument) {
    if (obj_is_str(argument))
        return obj_codec_name(argument);
    obj_raise(&obj_exc_TypeError, "str() argument '%s' must be str, not %T", parameter, argument);
    return NULL;
}

static ObjRef str_construct(ObjType *type, Obj *const *args, ObjSize count) {
    if (count <= 1)
        return count == 0 ? OBJ_EMPTY_STR : obj_str(args[0]);
    ObjCodecNames names = {0};
    if (obj_check_arity("str", count, 0, 3) < 0 || !(names.encoding = name_argument("encoding", args[1])) ||
        (count > 2 && !(names.errors = name_argument("errors", args[2]))))
        return NULL;
    return obj_decode(args[0], &names);
}

static ObjRef str_create_keywords(ObjType *type, Obj *const *args, ObjSize count,
                                  const ObjKeywords *keywords) {
    ObjCodecNames names;
    Obj *source;
    if (obj_codec_arguments(&obj_str_type, args, count, keywords, &source, &names) < 0)
        return NULL;
    ObjRef text = !source                          ? OBJ_EMPTY_STR
                  : names.encoding || names.errors ? obj_decode(source, &names)
                                                   : obj_str(source);
    if (text && type != &obj_str_type)
        obj_replace(&text, obj_str_new_subclass(type, text));
    return text;
}

static ObjRef str_create(ObjType *type, Obj *const *args, ObjSize count) {
    return str_create_keywords(type, args, count, NULL);
}

static void str_dealloc(Obj *self) {
    ObjStr *str = obj_as_str(self);
    if (str->intern_id != 0)
        obj_str_unintern(self);
    if (str->utf8)
        obj_memory_free(str->utf8);
    if (self->type != &obj_str_type)
        obj_memory_free(str->data);
    obj_free(self);
}

/* ---- Comparison and search ---- */

static ObjRef str_compare(Obj *self, Obj *other, ObjCompareOp op) {
    if (!obj_is_str(other))
        return OBJ_NOT_IMPLEMENTED;
    if (op == OBJ_EQ || op == OBJ_NE)
        return obj_bool(obj_str_equal(self, other) == (op == OBJ_EQ));
    return obj_compare_by_sign(obj_str_order(self, other), op);
}

static int str_contains(Obj *self, Obj *value) {
    if (!obj_is_str(value)) {
        obj_raise(&obj_exc_TypeError, "'in <string>' requires string as left operand, not %.100s",
                  value->type->name);
        return -1;
    }
    return obj_str_find(self, value, 0) >= 0;
}

/* ---- Items ---- */

static ObjSize str_length(Obj *self) {
    return obj_as_str(self)->length;
}

static ObjRef str_item(Obj *self, ObjSize index) {
    if (index < 0 || index >= str_length(self))
        return obj_raise(&obj_exc_IndexError, "string index out of range");
    return obj_str_from_char(obj_str_char(self, index));
}

static ObjRef str_slice(Obj *self, const ObjSliceRange *range) {
    if (range->length == 0)
        return OBJ_EMPTY_STR;
    if (range->step == 1)
        return obj_str_substring(self, range->start, range->stop);
    uint32_t bits = 0;
    for (ObjSize i = 0; i < range->length; i++)
        bits |= obj_str_char(self, range->start + i * range->step);
    ObjRef text = obj_str_alloc(range->length, bits);
    ObjStr *str = obj_as_str(text);
    for (ObjSize i = 0; text && i < range->length; i++)
        obj_chars_set(str->data, str->width, i, obj_str_char(self, range->start + i * range->step));
    return text;
}

static ObjRef str_subscript(Obj *self, Obj *key) {
    if (obj_has_index(key))
        return obj_text_item_by_key(self, key, str_length(self), str_item);
    if (key->type != &obj_slice_type)
        return obj_raise(&obj_exc_TypeError, "string indices must be integers, not '%.200s'",
                         key->type->name);
    ObjSliceRange range;
    if (obj_slice_unpack(key, &range) < 0)
        return NULL;
    obj_slice_adjust(&range, str_length(self));
    return str_slice(self, &range);
}

static ObjRef str_concat(Obj *self, Obj *other, ObjBinaryOp op) {
    if (!obj_is_str(other))
        return obj_raise(&obj_exc_TypeError, "can only concatenate str (not \"%.200s\") to str",
                         other->type->name);
    return obj_str_concat(self, other);
}

static ObjRef str_repeat(Obj *self, ObjSize times) {
    const ObjStr *str = obj_as_str(self);
    ObjSize length;
    if (times <= 0)
        return OBJ_EMPTY_STR;
    if (times == 1)
        return obj_str_exact(self);
    if (__builtin_mul_overflow(str->length, times, &length))
        return obj_raise(&obj_exc_OverflowError, "repeated string is too long");
    ObjRef text = obj_str_alloc(length, obj_str_bits(self));
    if (text && length > 0) {
        memcpy(obj_as_str(text)->data, str->data, (size_t)str->length * str->width);
        obj_fill_with_prefix(obj_as_str(text)->data, length * str->width, str->length * str->width);
    }
    return text;
}

ObjType obj_str_type = {
    OBJ_TYPE_HEAD,
    .name = "str",
    .basic_size = sizeof(ObjStr),
    .flags = OBJ_TYPE_SUBCLASSABLE | OBJ_TYPE_IS_STR,
    .dealloc = str_dealloc,
    .create = str_create,
    .construct = str_construct,
    .create_keywords = str_create_keywords,
    .repr = obj_str_repr,
    .str = obj_str_exact,
    .hash = obj_str_hash,
    .compare = str_compare,
    .binary[OBJ_REMAINDER] = obj_str_remainder,
    .concat = str_concat,
    .repeat = str_repeat,
    .mapping_length = str_length,
    .subscript = str_subscript,
    .sequence_length = str_length,
    .item = str_item,
    .contains = str_contains,
    .iter = obj_str_iter,
    .methods = obj_str_methods,
};
