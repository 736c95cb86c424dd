/* The operator `%` of str and bytes. One writer serves both: given only Latin-1, it is a buffer of bytes.
 *
 *     %[(key)][flags][width][.precision][h|l|L]conversion */
#include "types/numbers/float.h"
#include "types/numbers/int.h"
#include "types/sequences/tuple.h"
#include "types/text/text.h"
#include "types/text/unicode.h"

#include <limits.h>

typedef struct Formatter {
    ObjWriter writer;
    Obj *format;
    bool is_bytes;
    ObjSize position, length;
    ObjSize digits_end; /* of the latest width or precision */
    Obj *mapping;       /* the right operand, if keys can be looked up in it */
    ObjRef found;       /* the value of the latest key */
    Obj *const *values;
    ObjSize values_left;
    ObjRef whole; /* a str that is all of the result, which CPython returns as it is */
} Formatter;

typedef struct Spec {
    bool left_aligned, zero_padded, alternate;
    char sign; /* for a number that is not negative, or 0 */
    ObjSize width;
    ObjSize precision; /* -1 if left out */
    uint32_t conversion;
} Spec;

static int fail(ObjType *type, const char *message) {
    obj_raise(type, "%s", message);
    return -1;
}

static bool is_one_of(uint32_t character, const char *choices) {
    return character != 0 && character < 0x80 && strchr(choices, (int)character);
}

/* ---- Reading the format ---- */

/* Both str and bytes have a zero after their end. */
static uint32_t peek(const Formatter *formatter) {
    return formatter->is_bytes ? (uint8_t)obj_bytes_buffer(formatter->format)[formatter->position]
                               : obj_str_char(formatter->format, formatter->position);
}

static bool accept(Formatter *formatter, const char *choices) {
    bool matches = is_one_of(peek(formatter), choices);
    formatter->position += matches;
    return matches;
}

static Obj *next_value(Formatter *formatter) {
    if (formatter->values_left == 0)
        return obj_raise(&obj_exc_TypeError, "not enough arguments for format string");
    formatter->values_left--;
    return *formatter->values++;
}

static int look_up_key(Formatter *formatter) {
    if (!formatter->mapping)
        return fail(&obj_exc_TypeError, "format requires a mapping");
    ObjSize start = formatter->position;
    for (ObjSize depth = 1; depth > 0; formatter->position++) {
        if (formatter->position == formatter->length)
            return fail(&obj_exc_ValueError, "incomplete format key");
        depth += (peek(formatter) == '(') - (peek(formatter) == ')');
    }
    ObjSize end = formatter->position - 1;
    ObjRef key = formatter->is_bytes
                     ? obj_bytes_new(obj_bytes_buffer(formatter->format) + start, (size_t)(end - start))
                     : obj_str_substring(formatter->format, start, end);
    if (!key)
        return -1;
    obj_clear(&formatter->found);
    formatter->found = obj_get_item(formatter->mapping, key);
    obj_decref(key);
    formatter->values = &formatter->found;
    formatter->values_left = 1;
    return formatter->found ? 0 : -1;
}

static int read_star(Formatter *formatter, ObjSize limit, ObjSize *number) {
    Obj *value = next_value(formatter);
    if (!value)
        return -1;
    if (!obj_is_int(value))
        return fail(&obj_exc_TypeError, "* wants int");
    *number = obj_int_clamped(value);
    if (limit == INT_MAX && (*number > INT_MAX || *number < INT_MIN))
        return fail(&obj_exc_OverflowError, "Python int too large to convert to C int");
    return obj_int_is_compact(value) ? 0 : (int)obj_int_as_size(value);
}

/* Digits, of which there may be none, or a star. */
static int read_number(Formatter *formatter, ObjSize limit, const char *too_big, ObjSize *number) {
    if (accept(formatter, "*"))
        return read_star(formatter, limit, number);
    for (*number = 0; is_one_of(peek(formatter), "0123456789"); formatter->position++) {
        int digit = (int)peek(formatter) - '0';
        if (*number > (limit - digit) / 10)
            return fail(&obj_exc_ValueError, too_big);
        *number = *number * 10 + digit;
        formatter->digits_end = formatter->position + 1;
    }
    return 0;
}

static int read_spec(Formatter *formatter, Spec *spec) {
    *spec = (Spec){.precision = -1};
    if (accept(formatter, "(") && look_up_key(formatter) < 0)
        return -1;
    for (uint32_t flag; flag = peek(formatter), accept(formatter, "-+ #0");) {
        spec->left_aligned |= flag == '-';
        spec->zero_padded |= flag == '0';
        spec->alternate |= flag == '#';
        if (flag == '+' || (flag == ' ' && !spec->sign))
            spec->sign = (char)flag;
    }
    if (read_number(formatter, OBJ_SIZE_MAX, "width too big", &spec->width) < 0)
        return -1;
    if (spec->width < 0) {
        spec->left_aligned = true;
        spec->width = spec->width < -OBJ_SIZE_MAX ? 0 : -spec->width;
    }
    if (accept(formatter, ".")) {
        if (read_number(formatter, INT_MAX, formatter->is_bytes ? "prec too big" : "precision too big",
                        &spec->precision) < 0)
            return -1;
        spec->precision = spec->precision < 0 ? 0 : spec->precision;
    }
    accept(formatter, "hlL");
    if (formatter->position == formatter->length)
        return fail(&obj_exc_ValueError, "incomplete format");
    spec->conversion = peek(formatter);
    formatter->position++;
    return 0;
}

/* ---- Converting a value to a str ---- */

static ObjRef latin1_of(const Obj *bytes) {
    return obj_str_from_chars(obj_bytes_buffer(bytes), 1, obj_var_size(bytes));
}

/* An error in binding `__bytes__` is replaced, as if there were none. */
static ObjRef convert_bytes(Obj *value) {
    if (obj_is_bytes(value))
        return latin1_of(value);
    ObjRef method;
    if (obj_lookup_special(value, OBJ_NAME(__bytes__), &method) > 0) {
        ObjRef text = obj_call_bytes_method(method);
        if (text)
            obj_replace(&text, latin1_of(text));
        return text;
    }
    if (obj_is_bytes_like(value) == 0)
        obj_raise(&obj_exc_TypeError,
                  "%%b requires a bytes-like object, or an object that implements __bytes__, not '%.100s'",
                  value->type->name);
    return NULL;
}

static ObjRef convert_character(Obj *value, bool is_bytes) {
    const char *wanted =
        is_bytes ? "an integer in range(256) or a single byte" : "an int or a unicode character";
    if (is_bytes ? obj_is_bytes(value) : obj_is_str(value)) {
        ObjSize length = is_bytes ? obj_var_size(value) : obj_str_length(value);
        if (length == 1)
            return is_bytes ? latin1_of(value) : obj_str_from_char(obj_str_char(value, 0));
        return obj_raise(&obj_exc_TypeError, "%%c requires %s, not a %s of length %zd", wanted,
                         is_bytes ? "bytes object" : "string", length);
    }
    bool has_index = obj_has_index(value);
    ObjSize code = has_index ? obj_index_as_size(value, NULL) : -1;
    if (!has_index || (!is_bytes && obj_error_matches(&obj_exc_TypeError)))
        return obj_raise(&obj_exc_TypeError, "%%c requires %s, not %T", wanted, value);
    if (obj_error_occurred())
        return NULL;
    if (code < 0 || code > (is_bytes ? UINT8_MAX : OBJ_MAX_CHAR))
        return obj_raise(&obj_exc_OverflowError, "%%c arg not in range(%s)", is_bytes ? "256" : "0x110000");
    return obj_str_from_char((uint32_t)code);
}

static ObjRef integer_for(Obj *value, uint32_t conversion) {
    bool is_decimal = !is_one_of(conversion, "oxX");
    if (obj_is_int(value))
        return obj_retain(value);
    if (obj_has_index(value) || value->type->to_int || value->type->to_float) {
        ObjRef integer = is_decimal ? obj_number_int(value) : obj_index(value);
        if (integer || !obj_error_matches(&obj_exc_TypeError))
            return integer;
    }
    return obj_raise(&obj_exc_TypeError, "%%%c format: %s is required, not %.200s", (int)conversion,
                     is_decimal ? "a real number" : "an integer", value->type->name);
}

/* With its minus sign, but no prefix. */
static ObjRef convert_int(Obj *value, const Spec *spec) {
    ObjRef digits = integer_for(value, spec->conversion);
    if (!digits)
        return NULL;
    int base = spec->conversion == 'o' ? 8 : is_one_of(spec->conversion, "xX") ? 16 : 10;
    obj_replace(&digits, spec->precision > INT_MAX - 3
                             ? obj_raise(&obj_exc_OverflowError, "precision too large")
                             : obj_int_to_text(digits, base));
    if (!digits)
        return NULL;
    const char *text = obj_as_str(digits)->data;
    bool negative = *text == '-';
    ObjWriter writer;
    obj_writer_init(&writer);
    obj_writer_repeat(&writer, '-', negative);
    obj_writer_repeat(&writer, '0', spec->precision - (obj_str_length(digits) - negative));
    for (text += negative; *text; text++)
        obj_writer_char(&writer, (uint32_t)(spec->conversion == 'X' ? obj_ascii_upper(*text) : *text));
    obj_decref(digits);
    return obj_writer_finish(&writer);
}

static ObjRef convert_float(Obj *value, const Spec *spec, bool is_bytes) {
    double number;
    if (obj_float_argument(value, &number) < 0)
        return is_bytes
                   ? obj_raise(&obj_exc_TypeError, "float argument required, not %.200s", value->type->name)
                   : NULL;
    ObjFloatStyle style = {.notation = obj_ascii_lower((char)spec->conversion),
                           .precision = spec->precision < 0 ? 6 : spec->precision,
                           .upper_case = spec->conversion < 'a',
                           .keep_point = spec->alternate};
    ObjWriter writer;
    obj_writer_init(&writer);
    obj_float_write(&writer, number, &style);
    return obj_writer_finish(&writer);
}

static ObjRef convert(const Formatter *formatter, Obj *value, const Spec *spec) {
    uint32_t conversion = spec->conversion;
    bool is_bytes = formatter->is_bytes;
    if (is_bytes && is_one_of(conversion, "sb"))
        return convert_bytes(value);
    if (is_one_of(conversion, "sra"))
        return conversion == 's'                ? obj_str(value)
               : conversion == 'r' && !is_bytes ? obj_repr(value)
                                                : obj_ascii(value);
    if (conversion == 'c')
        return convert_character(value, is_bytes);
    if (is_one_of(conversion, "iduoxX"))
        return convert_int(value, spec);
    if (is_one_of(conversion, "eEfFgG"))
        return convert_float(value, spec, is_bytes);
    /* CPython reads such a byte as a negative number, unless it follows digits, and fails to make its
     * message. */
    if (is_bytes && conversion >= 0x80 && formatter->digits_end != formatter->position - 1)
        return obj_raise(&obj_exc_OverflowError, "character argument not in range(0x110000)");
    bool is_shown = is_bytes || (conversion >= 31 && conversion <= '~');
    return obj_raise(&obj_exc_ValueError, "unsupported format character '%c' (0x%x) at index %zd",
                     is_shown ? (int)conversion : '?', conversion, formatter->position - 1);
}

/* ---- Writing ---- */

static void write_text(Formatter *formatter, Obj *text, const Spec *spec) {
    ObjSize length = obj_str_length(text);
    if (spec->precision >= 0 && spec->precision < length && spec->conversion != 'c')
        length = spec->precision;
    if (formatter->writer.length == 0 && formatter->position == formatter->length && length > 0 &&
        length == obj_str_length(text) && spec->width <= length && !spec->sign)
        formatter->whole = obj_retain(text);
    obj_writer_repeat(&formatter->writer, ' ', spec->left_aligned ? 0 : spec->width - length);
    obj_writer_prefix(&formatter->writer, text, length);
    obj_writer_repeat(&formatter->writer, ' ', spec->left_aligned ? spec->width - length : 0);
}

static void write_number(ObjWriter *writer, const Obj *text, const Spec *spec) {
    const char *digits = obj_as_str(text)->data;
    char sign = *digits == '-' ? *digits++ : spec->sign;
    bool has_prefix = spec->alternate && is_one_of(spec->conversion, "oxX");
    ObjSize padding = spec->width - (ObjSize)strlen(digits) - (sign != 0) - (has_prefix ? 2 : 0);
    obj_writer_repeat(writer, ' ', spec->left_aligned || spec->zero_padded ? 0 : padding);
    obj_writer_repeat(writer, (uint32_t)sign, sign != 0);
    if (has_prefix)
        obj_writer_format(writer, "0%c", (int)spec->conversion);
    obj_writer_repeat(writer, '0', !spec->left_aligned && spec->zero_padded ? padding : 0);
    obj_writer_ascii(writer, digits);
    obj_writer_repeat(writer, ' ', spec->left_aligned ? padding : 0);
}

static int write_field(Formatter *formatter) {
    Spec spec;
    Obj *value = read_spec(formatter, &spec) < 0 ? NULL : next_value(formatter);
    ObjRef text = value ? convert(formatter, value, &spec) : NULL;
    if (!text)
        return obj_writer_fail(&formatter->writer);
    if (is_one_of(spec.conversion, "srabc"))
        write_text(formatter, text, &spec);
    else
        write_number(&formatter->writer, text, &spec);
    obj_decref(text);
    return formatter->writer.failed ? -1 : 0;
}

static int write_all(Formatter *formatter) {
    bool has_percent = false;
    while (formatter->position < formatter->length) {
        uint32_t character = peek(formatter);
        formatter->position++;
        has_percent |= character == '%';
        bool starts_field = character == '%' && !accept(formatter, "%");
        if ((starts_field ? write_field(formatter) : obj_writer_char(&formatter->writer, character)) < 0)
            return -1;
    }
    if (formatter->values_left > 0 && !formatter->mapping) {
        obj_raise(&obj_exc_TypeError, "not all arguments converted during %s formatting",
                  formatter->is_bytes ? "bytes" : "string");
        return -1;
    }
    if (!has_percent && formatter->length > 0)
        formatter->whole = obj_retain(formatter->format);
    return 0;
}

static ObjRef format_with(Obj *format, Obj *right, bool is_bytes) {
    bool is_tuple = obj_has_flag(right, OBJ_TYPE_IS_TUPLE);
    bool is_mapping =
        right->type->subscript && !is_tuple && !obj_is_str(right) && !(is_bytes && obj_is_bytes(right));
    Formatter formatter = {.format = format,
                           .is_bytes = is_bytes,
                           .length = is_bytes ? obj_var_size(format) : obj_str_length(format),
                           .mapping = is_mapping ? right : NULL,
                           .values = is_tuple ? obj_tuple_slots(right) : &right,
                           .values_left = is_tuple ? obj_tuple_size(right) : 1};
    ObjWriter *writer = &formatter.writer;
    obj_writer_init(writer);
    ObjRef result = NULL;
    if (write_all(&formatter) == 0)
        result = is_bytes ? obj_bytes_new(writer->data, (size_t)writer->length)
                 : formatter.whole
                     ? obj_retain(formatter.whole)
                     : obj_str_from_bits(writer->data, writer->width, writer->length, writer->bits);
    obj_writer_discard(writer);
    obj_xdecref(formatter.whole);
    obj_xdecref(formatter.found);
    return result;
}

ObjRef obj_str_remainder(Obj *left, Obj *right, ObjBinaryOp op) {
    return obj_is_str(left) ? format_with(left, right, false) : OBJ_NOT_IMPLEMENTED;
}

ObjRef obj_bytes_remainder(Obj *left, Obj *right, ObjBinaryOp op) {
    return obj_is_bytes(left) ? format_with(left, right, true) : OBJ_NOT_IMPLEMENTED;
}
