/* Lays out an int, a float or a str by a format spec. The locale is always "C", so type n does not group. */
#include "types/text/format.h"

#include "types/numbers/float.h"
#include "types/numbers/int.h"
#include "types/text/text.h"
#include "types/text/unicode.h"

#include <limits.h>

/* ---- Padding ---- */

static ObjSize padding_for(const ObjFormatSpec *spec, ObjSize length) {
    return spec->width > length ? spec->width - length : 0;
}

/* The share of the padding that goes in front of everything. */
static ObjSize leading_padding(const ObjFormatSpec *spec, ObjSize padding) {
    return spec->align == '>' ? padding : spec->align == '^' ? padding / 2 : 0;
}

/* ---- Numbers ---- */

/* Text of one byte a character. */
typedef struct Span {
    const char *start;
    ObjSize length;
} Span;

/* A number's text in its parts, each of which may be empty. */
typedef struct Number {
    bool negative;
    const char *prefix;
    Span whole;
    int group_size;
    bool upper_case; /* the letters among the digits are to be raised */
    bool has_point;
    Span fraction;
    Span suffix;
} Number;

static ObjSize grouped_length(ObjSize digits, char separator, int group_size) {
    return separator && digits > 0 ? digits + (digits - 1) / group_size : digits;
}

/* Zeros of padding are grouped like digits, and never leave a separator in front. */
static ObjSize whole_digit_count(const Number *number, const ObjFormatSpec *spec, ObjSize room) {
    if (!spec->separator || spec->fill != '0' || spec->align != '=' || number->whole.length == 0)
        return number->whole.length;
    ObjSize filling = room - (room - 1) / (number->group_size + 1);
    return filling > number->whole.length ? filling : number->whole.length;
}

static void write_whole(ObjWriter *writer, const Number *number, ObjSize digits, char separator) {
    for (ObjSize left = digits; left > 0; left--) {
        char digit = left > number->whole.length ? '0' : number->whole.start[number->whole.length - left];
        if (separator && left < digits && left % number->group_size == 0)
            obj_writer_char(writer, (uint32_t)separator);
        obj_writer_char(writer, (uint32_t)(number->upper_case ? obj_ascii_upper(digit) : digit));
    }
}

static void write_fraction(ObjWriter *writer, const Number *number, char separator) {
    const Span *fraction = &number->fraction;
    ObjSize step = separator ? number->group_size : fraction->length;
    for (ObjSize at = 0; at < fraction->length; at += step) {
        if (at > 0)
            obj_writer_char(writer, (uint32_t)separator);
        obj_writer_ascii_sized(writer, fraction->start + at,
                               step < fraction->length - at ? step : fraction->length - at);
    }
}

static ObjRef lay_out_number(const Number *number, const ObjFormatSpec *spec) {
    ObjWriter writer;
    obj_writer_init(&writer);
    /* An impossible width fails here, before it is used in a sum or a loop. */
    if (obj_writer_reserve(&writer, spec->width, 0) < 0)
        return obj_writer_finish(&writer);
    char sign = number->negative ? '-' : spec->sign == '-' ? 0 : spec->sign;
    ObjSize others = (sign != 0) + (ObjSize)strlen(number->prefix) + number->has_point +
                     grouped_length(number->fraction.length, spec->fraction_separator, number->group_size) +
                     number->suffix.length;
    ObjSize digits = whole_digit_count(number, spec, spec->width - others);
    ObjSize padding = padding_for(spec, others + grouped_length(digits, spec->separator, number->group_size));
    ObjSize leading = leading_padding(spec, padding), inner = spec->align == '=' ? padding : 0;

    obj_writer_repeat(&writer, spec->fill, leading);
    obj_writer_repeat(&writer, (uint32_t)sign, sign != 0);
    obj_writer_ascii(&writer, number->prefix);
    obj_writer_repeat(&writer, spec->fill, inner);
    write_whole(&writer, number, digits, spec->separator);
    obj_writer_repeat(&writer, '.', number->has_point);
    write_fraction(&writer, number, spec->fraction_separator);
    obj_writer_ascii_sized(&writer, number->suffix.start, number->suffix.length);
    obj_writer_repeat(&writer, spec->fill, padding - leading - inner);
    return obj_writer_finish(&writer);
}

/* ---- Floats ---- */

enum {
    DEFAULT_PRECISION = 6,
    MAX_PRECISION = INT_MAX - 1024, /* CPython's */
};

static bool is_float_type(uint32_t type) {
    return type != 0 && type < 0x80 && strchr("eEfFgG%", (int)type);
}

static ObjFloatStyle float_style(const ObjFormatSpec *spec) {
    char type = (char)spec->type;
    ObjFloatStyle style = {
        .notation = type == '%'   ? 'f'
                    : type == 'n' ? 'g'
                                  : obj_ascii_lower(type),
        .precision = spec->precision < 0 ? DEFAULT_PRECISION : spec->precision,
        .upper_case = type != obj_ascii_lower(type),
        .keep_point = spec->alternate,
        .show_as_float = type == 0,
        .no_negative_zero = spec->no_negative_zero,
    };
    if (type == 0)
        style.notation = spec->precision < 0 ? 'r' : 'g';
    return style;
}

static Span take_digits(const char **cursor) {
    Span digits = {.start = *cursor, .length = (ObjSize)strspn(*cursor, "0123456789")};
    *cursor += digits.length;
    return digits;
}

static Number split_float_text(const char *text) {
    Number number = {.negative = *text == '-', .prefix = "", .group_size = 3};
    text += number.negative;
    number.whole = take_digits(&text);
    number.has_point = *text == '.';
    text += number.has_point;
    number.fraction = take_digits(&text);
    number.suffix = (Span){.start = text, .length = (ObjSize)strlen(text)};
    return number;
}

static ObjRef format_double(double value, const ObjFormatSpec *spec) {
    if (spec->precision > MAX_PRECISION)
        return obj_raise(&obj_exc_ValueError, "precision too big");
    ObjFloatStyle style = float_style(spec);
    bool is_percentage = spec->type == '%';
    ObjWriter plain;
    obj_writer_init(&plain);
    obj_float_write(&plain, is_percentage ? value * 100 : value, &style);
    obj_writer_repeat(&plain, '%', is_percentage);
    ObjRef text = NULL;
    if (obj_writer_char(&plain, '\0') == 0) {
        Number number = split_float_text(plain.data);
        text = lay_out_number(&number, spec);
    }
    obj_writer_discard(&plain);
    return text;
}

static ObjRef format_float(Obj *self, const ObjFormatSpec *spec) {
    if (spec->type != 0 && spec->type != 'n' && !is_float_type(spec->type))
        return obj_format_spec_refuse_type(spec, self);
    return format_double(obj_float_value(self), spec);
}

/* ---- Ints ---- */

typedef struct Radix {
    char type;
    int base;
    const char *prefix;
} Radix;

static const Radix *find_radix(uint32_t type) {
    static const Radix radixes[] = {
        {.type = 'd', .base = 10, .prefix = ""},   {.type = 'x', .base = 16, .prefix = "0x"},
        {.type = 'X', .base = 16, .prefix = "0X"}, {.type = 'o', .base = 8, .prefix = "0o"},
        {.type = 'b', .base = 2, .prefix = "0b"},  {.type = 'n', .base = 10, .prefix = ""},
    };
    for (ObjSize i = 0; i < OBJ_ARRAY_LENGTH(radixes); i++) {
        if ((uint32_t)radixes[i].type == type)
            return &radixes[i];
    }
    return NULL;
}

static ObjRef format_digits(const Obj *self, const Radix *radix, const ObjFormatSpec *spec) {
    ObjRef plain = obj_int_to_text(self, radix->base);
    if (!plain)
        return NULL;
    bool negative = obj_int_sign(self) < 0;
    Number number = {
        .negative = negative,
        .prefix = spec->alternate ? radix->prefix : "",
        .whole = {.start = (char *)obj_as_str(plain)->data + negative,
                  .length = obj_str_length(plain) - negative},
        .group_size = radix->base == 10 ? 3 : 4,
        .upper_case = radix->type == 'X',
        .suffix = {.start = ""},
    };
    ObjRef text = lay_out_number(&number, spec);
    obj_decref(plain);
    return text;
}

/* The first `length` code points of a str, padded. With no sign to keep in front, = aligns right. */
static ObjRef lay_out_text(Obj *text, ObjSize length, const ObjFormatSpec *spec) {
    ObjSize padding = padding_for(spec, length);
    ObjSize leading = spec->align == '=' ? padding : leading_padding(spec, padding);
    ObjWriter writer;
    obj_writer_init(&writer);
    obj_writer_repeat(&writer, spec->fill, leading);
    obj_writer_prefix(&writer, text, length);
    obj_writer_repeat(&writer, spec->fill, padding - leading);
    return obj_writer_finish(&writer);
}

static ObjRef format_character(const Obj *self, const ObjFormatSpec *spec) {
    if (spec->sign || spec->alternate)
        return obj_raise(&obj_exc_ValueError, "%s not allowed with integer format specifier 'c'",
                         spec->sign ? "Sign" : "Alternate form (#)");
    if (!obj_int_is_compact(self))
        return obj_raise(&obj_exc_OverflowError, "Python int too large to convert to C long");
    int64_t code_point = obj_int_clamped(self);
    if (code_point < 0 || code_point > OBJ_MAX_CHAR)
        return obj_raise(&obj_exc_OverflowError, "%%c arg not in range(0x110000)");
    ObjRef text = obj_str_from_char((uint32_t)code_point);
    if (text)
        obj_replace(&text, lay_out_text(text, 1, spec));
    return text;
}

static ObjRef format_int(Obj *self, const ObjFormatSpec *spec) {
    if (is_float_type(spec->type)) {
        ObjRef result = obj_number_float(self);
        if (result)
            obj_replace(&result, format_double(obj_float_value(result), spec));
        return result;
    }
    const Radix *radix = find_radix(spec->type);
    if (!radix && spec->type != 'c')
        return obj_format_spec_refuse_type(spec, self);
    if (spec->precision >= 0 || spec->no_negative_zero)
        return obj_raise(&obj_exc_ValueError, "%s not allowed in integer format specifier",
                         spec->precision >= 0 ? "Precision" : "Negative zero coercion (z)");
    return radix ? format_digits(self, radix, spec) : format_character(self, spec);
}

/* ---- Strs ---- */

/* The first option in the spec that only numbers take, or NULL. */
static const char *numeric_option(const ObjFormatSpec *spec) {
    if (spec->sign)
        return spec->sign == ' ' ? "Space" : "Sign";
    if (spec->no_negative_zero)
        return "Negative zero coercion (z)";
    if (spec->alternate)
        return "Alternate form (#)";
    return spec->align == '=' ? "'=' alignment" : NULL;
}

/* Text that needs no change is the result itself, even if it is of a subclass, unless it is empty. */
static ObjRef unchanged(ObjRef text) {
    if (text && obj_str_length(text) == 0)
        obj_replace(&text, OBJ_EMPTY_STR);
    return text;
}

static ObjRef format_str(Obj *self, const ObjFormatSpec *spec) {
    if (spec->type != 's')
        return obj_format_spec_refuse_type(spec, self);
    const char *option = numeric_option(spec);
    if (option)
        return obj_raise(&obj_exc_ValueError, "%s not allowed in string format specifier", option);
    ObjSize length = obj_str_length(self);
    if (spec->precision >= 0 && spec->precision < length)
        return lay_out_text(self, spec->precision, spec);
    return spec->width > length ? lay_out_text(self, length, spec) : unchanged(obj_retain(self));
}

/* ---- __format__ ---- */

static ObjRef format_method(Obj *self, Obj *spec_text, ObjRef (*format)(Obj *, const ObjFormatSpec *)) {
    if (obj_check_str_argument("__format__() argument", spec_text) < 0)
        return NULL;
    /* No spec means `str(self)`, which CPython does not go through for an exact int. */
    if (obj_str_length(spec_text) == 0 && self->type != &obj_int_type)
        return unchanged(obj_str(self));
    ObjFormatSpec spec;
    return obj_format_spec_parse(spec_text, self, &spec) < 0 ? NULL : format(self, &spec);
}

ObjRef obj_format_int_method(Obj *self, Obj *const *args, ObjSize count) {
    return format_method(self, args[0], format_int);
}

ObjRef obj_format_float_method(Obj *self, Obj *const *args, ObjSize count) {
    return format_method(self, args[0], format_float);
}

ObjRef obj_format_str_method(Obj *self, Obj *const *args, ObjSize count) {
    return format_method(self, args[0], format_str);
}
