/* The growing buffer behind ObjWriter. */
#include "types/text/writer.h"

#include "types/text/text.h"
#include "types/text/unicode.h"

void obj_writer_discard(ObjWriter *writer) {
    if (writer->data != writer->first_buffer)
        obj_memory_free(writer->data);
}

int obj_writer_fail(ObjWriter *writer) {
    writer->failed = true;
    return -1;
}

static OBJ_SLOW_PATH int move_to_new_buffer(ObjWriter *writer, ObjSize count, int width) {
    if (count > OBJ_STR_MAX_LENGTH - writer->length) {
        obj_raise_no_memory();
        return obj_writer_fail(writer);
    }
    ObjSize capacity = 2 * writer->length + count + 64;
    void *data = obj_memory_alloc((size_t)capacity * width);
    if (!data)
        return obj_writer_fail(writer);
    obj_chars_copy(data, width, writer->data, writer->width, writer->length);
    obj_writer_discard(writer);
    writer->data = data;
    writer->capacity = capacity;
    writer->width = width;
    return 0;
}

static OBJ_FAST_PATH int reserve(ObjWriter *writer, ObjSize count, uint32_t bits) {
    if (OBJ_UNLIKELY(writer->failed))
        return -1;
    writer->bits |= bits;
    int width = writer->bits > 0xFF ? 4 : 1;
    if (OBJ_LIKELY(width == writer->width && count <= writer->capacity - writer->length))
        return 0;
    return move_to_new_buffer(writer, count, width);
}

int obj_writer_reserve(ObjWriter *writer, ObjSize count, uint32_t bits) {
    return reserve(writer, count, bits);
}

static OBJ_FAST_PATH int write_chars(ObjWriter *writer, const void *data, int width, ObjSize count,
                                     uint32_t bits) {
    if (reserve(writer, count, bits) < 0)
        return -1;
    obj_chars_copy((char *)writer->data + writer->length * writer->width, writer->width, data, width, count);
    writer->length += count;
    return 0;
}

int obj_writer_ascii_sized(ObjWriter *writer, const char *ascii, ObjSize size) {
    return write_chars(writer, ascii, 1, size, 0);
}

int obj_writer_char(ObjWriter *writer, uint32_t code_point) {
    if (reserve(writer, 1, code_point) < 0)
        return -1;
    obj_chars_set(writer->data, writer->width, writer->length++, code_point);
    return 0;
}

int obj_writer_repeat(ObjWriter *writer, uint32_t code_point, ObjSize count) {
    if (count <= 0)
        return writer->failed ? -1 : 0;
    if (reserve(writer, count, code_point) < 0)
        return -1;
    char *start = (char *)writer->data + writer->length * writer->width;
    obj_chars_set(start, writer->width, 0, code_point);
    obj_fill_with_prefix(start, count * writer->width, writer->width);
    writer->length += count;
    return 0;
}

int obj_writer_unsigned(ObjWriter *writer, uint64_t value, int base, ObjSize minimum_digits) {
    char buffer[OBJ_MAX_WORD_DIGITS], *end = buffer + sizeof buffer;
    char *digits = obj_word_digits(end, value, base);
    obj_writer_repeat(writer, '0', minimum_digits - (end - digits));
    return obj_writer_ascii_sized(writer, digits, end - digits);
}

int obj_writer_utf8(ObjWriter *writer, const char *text, ObjSize size) {
    if (obj_chars_bits(text, 1, size) < 0x80)
        return obj_writer_ascii_sized(writer, text, size);
    for (ObjSize at = 0; at < size;) {
        ObjUtf8Step step = obj_utf8_decode(text + at, size - at, true);
        if (obj_writer_char(writer, step.code_point) < 0)
            return -1;
        at += step.size;
    }
    return 0;
}

int obj_writer_str(ObjWriter *writer, Obj *text) {
    const ObjStr *str = obj_as_str(text);
    return write_chars(writer, str->data, str->width, str->length, obj_str_bits(text));
}

int obj_writer_prefix(ObjWriter *writer, Obj *text, ObjSize length) {
    const ObjStr *str = obj_as_str(text);
    if (length >= str->length)
        return obj_writer_str(writer, text);
    return write_chars(writer, str->data, str->width, length, obj_chars_bits(str->data, str->width, length));
}

int obj_writer_converted(ObjWriter *writer, ObjRef (*convert)(Obj *), Obj *object, ObjSize length) {
    ObjRef text = writer->failed ? NULL : convert(object);
    if (!text)
        return obj_writer_fail(writer);
    int status = obj_writer_prefix(writer, text, length);
    obj_decref(text);
    return status;
}

int obj_writer_repr(ObjWriter *writer, Obj *object) {
    return obj_writer_converted(writer, obj_repr, object, OBJ_SIZE_MAX);
}

ObjRef obj_writer_finish(ObjWriter *writer) {
    ObjRef text =
        writer->failed ? NULL : obj_str_from_bits(writer->data, writer->width, writer->length, writer->bits);
    obj_writer_discard(writer);
    return text;
}
