/* The quoted and escaped forms of str and bytes. */
#include "types/text/text.h"
#include "types/text/unicode.h"
#include "types/text/writer.h"

static void write_numeric_escape(ObjWriter *writer, uint32_t code_point) {
    int digits = code_point <= 0xFF ? 2 : code_point <= 0xFFFF ? 4 : 8;
    obj_writer_ascii_sized(writer, digits == 2 ? "\\x" : digits == 4 ? "\\u" : "\\U", 2);
    obj_writer_unsigned(writer, code_point, 16, digits);
}

static bool is_plain_ascii(uint32_t code_point, char quote) {
    return code_point >= ' ' && code_point < 0x7F && code_point != (uint32_t)quote && code_point != '\\';
}

static void write_escaped(ObjWriter *writer, uint32_t code_point, char quote, bool is_unicode) {
    if (is_plain_ascii(code_point, quote) ||
        (is_unicode && code_point >= 0x80 && obj_unicode_is_printable(code_point))) {
        obj_writer_char(writer, code_point);
    } else if (code_point == (uint32_t)quote || code_point == '\\') {
        obj_writer_char(writer, '\\');
        obj_writer_char(writer, code_point);
    } else if (code_point == '\t' || code_point == '\n' || code_point == '\r') {
        obj_writer_ascii_sized(writer, code_point == '\t' ? "\\t" : code_point == '\n' ? "\\n" : "\\r", 2);
    } else {
        write_numeric_escape(writer, code_point);
    }
}

/* Double quotes only where they spare every escape of a quote. */
static char choose_quote(const void *data, int width, ObjSize length) {
    char quote = '\'';
    for (ObjSize i = 0; i < length; i++) {
        uint32_t code_point = obj_chars_get(data, width, i);
        if (code_point == '"')
            return '\'';
        if (code_point == '\'')
            quote = '"';
    }
    return quote;
}

static ObjRef in_single_quotes(const char *ascii, ObjSize length) {
    ObjRef text = obj_str_alloc(length + 2, 0);
    if (text) {
        char *data = obj_as_str(text)->data;
        data[0] = data[length + 1] = '\'';
        memcpy(data + 1, ascii, (size_t)length);
    }
    return text;
}

static ObjRef quoted(const void *data, int width, ObjSize length, bool is_unicode) {
    ObjSize plain = 0;
    while (width == 1 && plain < length && is_plain_ascii(((const uint8_t *)data)[plain], '\''))
        plain++;
    if (plain == length && is_unicode)
        return in_single_quotes(data, length);
    char quote = plain == length ? '\'' : choose_quote(data, width, length);
    ObjWriter writer;
    obj_writer_init(&writer);
    if (!is_unicode)
        obj_writer_char(&writer, 'b');
    obj_writer_char(&writer, quote);
    obj_writer_ascii_sized(&writer, data, plain);
    for (ObjSize i = plain; i < length; i++)
        write_escaped(&writer, obj_chars_get(data, width, i), quote, is_unicode);
    obj_writer_char(&writer, quote);
    return obj_writer_finish(&writer);
}

ObjRef obj_str_repr(Obj *self) {
    const ObjStr *str = obj_as_str(self);
    return quoted(str->data, str->width, str->length, true);
}

ObjRef obj_bytes_repr(Obj *self) {
    return quoted(obj_bytes_buffer(self), 1, obj_var_size(self), false);
}

ObjRef obj_str_escape_non_ascii(Obj *text) {
    if (obj_as_str(text)->is_ascii)
        return obj_retain(text);
    ObjWriter writer;
    obj_writer_init(&writer);
    for (ObjSize i = 0; i < obj_as_str(text)->length; i++) {
        uint32_t code_point = obj_str_char(text, i);
        if (code_point < 0x80)
            obj_writer_char(&writer, code_point);
        else
            write_numeric_escape(&writer, code_point);
    }
    return obj_writer_finish(&writer);
}
