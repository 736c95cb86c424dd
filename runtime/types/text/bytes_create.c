/* The ways to make bytes of another object: `__bytes__`, a size, an iterable of ints, or an encoded str. */
#include "types/numbers/int.h"
#include "types/sequences/list.h"
#include "types/text/text.h"
#include "types/text/writer.h"

static int check_size(ObjSize size) {
    if (size <= OBJ_SIZE_MAX - obj_bytes_type.basic_size)
        return 0;
    obj_raise(&obj_exc_OverflowError, "byte string is too large");
    return -1;
}

static ObjRef zero_bytes(ObjSize size) {
    if (size < 0)
        return obj_raise(&obj_exc_ValueError, "negative count");
    if (size == 0)
        return obj_bytes_new("", 0);
    ObjRef bytes = check_size(size) < 0 ? NULL : obj_bytes_alloc(size);
    if (bytes)
        memset(obj_bytes_buffer(bytes), 0, (size_t)size);
    return bytes;
}

/* -1 on failure. */
static ObjSize byte_value(Obj *item) {
    ObjSize byte = obj_index_as_size(item, NULL);
    if (byte >= 0 && byte <= UINT8_MAX)
        return byte;
    if (!obj_error_occurred())
        obj_raise(&obj_exc_ValueError, "bytes must be in range(0, 256)");
    return -1;
}

static int append_byte(ObjWriter *buffer, ObjRef item) {
    ObjSize byte = byte_value(item);
    obj_decref(item);
    return byte < 0 ? -1 : obj_writer_char(buffer, (uint32_t)byte);
}

/* In place, so a single byte is not the shared one. */
static ObjRef bytes_from_tuple(Obj *tuple) {
    ObjSize count;
    Obj *const *items = obj_tuple_items(tuple, &count);
    ObjRef bytes = zero_bytes(count);
    for (ObjSize i = 0; bytes && i < count; i++) {
        ObjSize byte = byte_value(items[i]);
        if (byte < 0)
            obj_clear(&bytes);
        else
            obj_bytes_buffer(bytes)[i] = (char)byte;
    }
    return bytes;
}

static int collect_from_list(ObjWriter *buffer, Obj *list) {
    OBJ_LOCKED(list);
    for (ObjSize i = 0; i < obj_list_size(list); i++)
        if (append_byte(buffer, obj_retain(obj_list_item(list, i))) < 0)
            return -1;
    return 0;
}

/* An exact list needs no iterator. */
static int collect_bytes(ObjWriter *buffer, Obj *iterable, Obj *iterator) {
    if (!iterator)
        return collect_from_list(buffer, iterable);
    ObjSize hint = obj_length_hint(iterable, 0);
    if (hint < 0 || check_size(hint) < 0 || obj_writer_reserve(buffer, hint, 0) < 0)
        return -1;
    for (ObjRef item; (item = obj_next(iterator));) {
        if (append_byte(buffer, item) < 0)
            return -1;
    }
    return obj_error_occurred() ? -1 : 0;
}

/* A writer that is given only Latin-1 is a buffer of bytes. */
static ObjRef bytes_from_iterator(Obj *iterable, Obj *iterator) {
    ObjWriter buffer;
    obj_writer_init(&buffer);
    ObjRef bytes = collect_bytes(&buffer, iterable, iterator) < 0
                       ? NULL
                       : obj_bytes_new(buffer.data, (size_t)buffer.length);
    obj_writer_discard(&buffer);
    return bytes;
}

static ObjRef bytes_from_iterable(Obj *source) {
    if (obj_is_bytes_like(source) < 0)
        return NULL;
    if (source->type == &obj_tuple_type)
        return bytes_from_tuple(source);
    if (source->type == &obj_list_type)
        return bytes_from_iterator(source, NULL);
    if (!obj_is_str(source)) {
        ObjRef iterator = obj_iter(source);
        if (iterator) {
            ObjRef bytes = bytes_from_iterator(source, iterator);
            obj_decref(iterator);
            return bytes;
        }
        if (!obj_error_matches(&obj_exc_TypeError))
            return NULL;
    }
    return obj_raise(&obj_exc_TypeError, "cannot convert '%.200s' object to bytes", source->type->name);
}

ObjRef obj_call_bytes_method(ObjRef method) {
    ObjRef bytes = obj_call(method, NULL, 0);
    obj_decref(method);
    if (bytes && !obj_is_bytes(bytes)) {
        obj_raise(&obj_exc_TypeError, "__bytes__ returned non-bytes (type %.200s)", bytes->type->name);
        obj_clear(&bytes);
    }
    return bytes;
}

/* Absent means that the object has no `__bytes__`. */
static int call_bytes_hook(Obj *source, ObjRef *bytes) {
    ObjRef method;
    int found = obj_lookup_special(source, OBJ_NAME(__bytes__), &method);
    *bytes = found > 0 ? obj_call_bytes_method(method) : NULL;
    return found > 0 && !*bytes ? -1 : found;
}

ObjRef obj_bytes(Obj *object) {
    if (object->type == &obj_bytes_type)
        return obj_retain(object);
    ObjRef bytes;
    return call_bytes_hook(object, &bytes) != 0 ? bytes : bytes_from_iterable(object);
}

/* Unlike obj_bytes, the constructor takes an int as a size. */
static ObjRef bytes_from_argument(Obj *source) {
    ObjRef bytes;
    if (call_bytes_hook(source, &bytes) != 0)
        return bytes;
    if (obj_is_str(source))
        return obj_raise(&obj_exc_TypeError, "string argument without an encoding");
    if (obj_has_index(source)) {
        ObjSize size = obj_index_as_size(source, &obj_exc_OverflowError);
        if (size != -1 || !obj_error_occurred())
            return zero_bytes(size);
        if (!obj_error_matches(&obj_exc_TypeError))
            return NULL;
        obj_error_clear();
    }
    return bytes_from_iterable(source);
}

static ObjRef bytes_from_arguments(Obj *const *args, ObjSize count, const ObjKeywords *keywords) {
    ObjCodecNames names;
    Obj *source;
    if (obj_codec_arguments(&obj_bytes_type, args, count, keywords, &source, &names) < 0)
        return NULL;
    if (!names.encoding && !names.errors)
        return source ? bytes_from_argument(source) : zero_bytes(0);
    if (!source || !obj_is_str(source))
        return obj_raise(&obj_exc_TypeError, "%s without a string argument",
                         names.encoding ? "encoding" : "errors");
    return names.encoding ? obj_encode(source, &names)
                          : obj_raise(&obj_exc_TypeError, "string argument without an encoding");
}

static ObjRef new_subclass_instance(ObjType *type, const Obj *value) {
    ObjRef instance = obj_generic_alloc(type, obj_var_size(value));
    if (instance) {
        ((ObjBytes *)instance)->hash = -1;
        memcpy(obj_bytes_buffer(instance), obj_bytes_buffer(value), (size_t)obj_var_size(value));
    }
    return instance;
}

ObjRef obj_bytes_create_keywords(ObjType *type, Obj *const *args, ObjSize count,
                                 const ObjKeywords *keywords) {
    ObjRef bytes = bytes_from_arguments(args, count, keywords);
    if (bytes && type != &obj_bytes_type)
        obj_replace(&bytes, new_subclass_instance(type, bytes));
    return bytes;
}

ObjRef obj_bytes_create(ObjType *type, Obj *const *args, ObjSize count) {
    return obj_bytes_create_keywords(type, args, count, NULL);
}
