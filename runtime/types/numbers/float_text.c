/* Floats to and from text. Libraries find and read the digits; this file has Python's grammar and layout. */
#include "types/numbers/float.h"
#include "types/numbers/float_digits.h"
#include "types/text/text.h"
#include "types/text/unicode.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

/* ---- Reading ---- */

/* Copies digits, leaving out single underscores between them. Returns whether there were any. */
static bool copy_digits(const char **cursor, ObjWriter *plain) {
    const char *start = *cursor, *at = start;
    while (obj_ascii_is_digit(*at)) {
        obj_writer_char(plain, (uint32_t)*at);
        at += at[1] == '_' && obj_ascii_is_digit(at[2]) ? 2 : 1;
    }
    *cursor = at;
    return at > start;
}

static bool copy_one_of(const char **cursor, char first, char second, ObjWriter *plain) {
    if (**cursor != first && **cursor != second)
        return false;
    obj_writer_char(plain, (uint32_t) * (*cursor)++);
    return true;
}

static bool is_word(const ObjNumeral *numeral, const char *word) {
    size_t size = strlen(word);
    return (size_t)(numeral->end - numeral->start) == size && strncasecmp(numeral->start, word, size) == 0;
}

/* Copies the numeral as strtod would have it. Returns whether it is one of Python's; strtod takes more. */
static bool copy_numeral(const ObjNumeral *numeral, ObjWriter *plain) {
    const char *cursor = numeral->start;
    if (is_word(numeral, "inf") || is_word(numeral, "infinity") || is_word(numeral, "nan")) {
        obj_writer_ascii_sized(plain, cursor, numeral->end - cursor);
        return true;
    }
    bool is_valid = copy_digits(&cursor, plain);
    if (copy_one_of(&cursor, '.', '.', plain))
        is_valid |= copy_digits(&cursor, plain);
    if (copy_one_of(&cursor, 'e', 'E', plain)) {
        copy_one_of(&cursor, '+', '-', plain);
        is_valid &= copy_digits(&cursor, plain);
    }
    return is_valid && cursor == numeral->end;
}

ObjRef obj_float_parse(Obj *text) {
    ObjNumeral numeral;
    if (obj_numeral_open(text, &numeral) < 0)
        return NULL;
    ObjWriter plain;
    obj_writer_init(&plain);
    obj_writer_char(&plain, numeral.negative ? '-' : '+');
    bool is_valid = copy_numeral(&numeral, &plain);
    ObjRef number = NULL;
    if (obj_writer_char(&plain, '\0') == 0)
        number = is_valid ? obj_float_new(strtod(plain.data, NULL))
                          : obj_raise(&obj_exc_ValueError, "could not convert string to float: %R", text);
    obj_writer_discard(&plain);
    obj_xdecref(numeral.holder);
    return number;
}

/* ---- Writing ---- */

enum {
    /* Every digit of a double past this many after the point is zero. */
    MAX_FRACTION_DIGITS = DBL_MANT_DIG - DBL_MIN_EXP,
    /* The general notations turn to an exponent below 10^-4, and repr does so from 10^16 up. */
    LOWEST_PLAIN_POINT = -3,
    HIGHEST_REPR_POINT = 16,
};

/* The value 0.DIGITS times ten to the power `point`. Zero is the digit 0; no other starts or ends with one.
 */
typedef struct Decimal {
    char digits[DBL_MAX_10_EXP + MAX_FRACTION_DIGITS + 8];
    ObjSize count;
    ObjSize point;
} Decimal;

/* Turns what %e or %f left in `digits` into a Decimal. */
static void read_printed(Decimal *decimal) {
    const char *at = decimal->digits;
    decimal->count = 0;
    decimal->point = (ObjSize)strcspn(at, ".e");
    for (; *at && *at != 'e'; at++) {
        if (*at == '0' && decimal->count == 0)
            decimal->point--;
        else if (*at != '.')
            decimal->digits[decimal->count++] = *at;
    }
    if (*at == 'e')
        decimal->point += strtol(at + 1, NULL, 10);
    while (decimal->count > 0 && decimal->digits[decimal->count - 1] == '0')
        decimal->count--;
    if (decimal->count == 0) {
        decimal->digits[0] = '0';
        decimal->count = decimal->point = 1;
    }
}

/* For g, a precision of 0 means 1. */
static ObjSize significant_digits(const ObjFloatStyle *style) {
    return style->notation == 'e' || style->precision == 0 ? style->precision + 1 : style->precision;
}

static void round_to_decimal(double magnitude, const ObjFloatStyle *style, Decimal *decimal) {
    if (style->notation == 'r') {
        obj_float_shortest(decimal->digits, sizeof decimal->digits, magnitude);
    } else {
        ObjSize places = style->notation == 'f' ? style->precision : significant_digits(style) - 1;
        snprintf(decimal->digits, sizeof decimal->digits, style->notation == 'f' ? "%.*f" : "%.*e",
                 (int)(places < MAX_FRACTION_DIGITS ? places : MAX_FRACTION_DIGITS), magnitude);
    }
    read_printed(decimal);
}

static bool needs_exponent(ObjSize point, const ObjFloatStyle *style) {
    if (style->notation == 'e' || style->notation == 'f')
        return style->notation == 'e';
    ObjSize highest =
        style->notation == 'r' ? HIGHEST_REPR_POINT : significant_digits(style) - style->show_as_float;
    return point < LOWEST_PLAIN_POINT || point > highest;
}

/* Digits `start` to `end`, as if endless zeros stood on both sides of the Decimal's own. */
static void write_digits(ObjWriter *writer, const Decimal *decimal, ObjSize start, ObjSize end) {
    ObjSize first = start < 0 ? 0 : start, last = end < decimal->count ? end : decimal->count;
    obj_writer_repeat(writer, '0', (end < 0 ? end : 0) - start);
    if (first < last)
        obj_writer_ascii_sized(writer, decimal->digits + first, last - first);
    obj_writer_repeat(writer, '0', end - (start > decimal->count ? start : decimal->count));
}

static void write_decimal(ObjWriter *writer, const Decimal *decimal, const ObjFloatStyle *style) {
    bool has_exponent = needs_exponent(decimal->point, style);
    ObjSize point = has_exponent ? 1 : decimal->point, end = decimal->count;
    if (style->notation == 'f')
        end = point + style->precision;
    else if (style->notation == 'e' || (style->notation == 'g' && style->keep_point))
        end = significant_digits(style);
    if (end <= point && style->show_as_float && !has_exponent)
        end = point + 1;
    write_digits(writer, decimal, point > 0 ? 0 : point - 1, point);
    if (end > point || style->keep_point)
        obj_writer_char(writer, '.');
    write_digits(writer, decimal, point, end);
    if (has_exponent) {
        obj_writer_char(writer, style->upper_case ? 'E' : 'e');
        obj_writer_char(writer, decimal->point < 1 ? '-' : '+');
        obj_writer_unsigned(writer, (uint64_t)labs(decimal->point - 1), 10, 2);
    }
}

int obj_float_write(ObjWriter *writer, double value, const ObjFloatStyle *style) {
    if (isnan(value))
        return obj_writer_ascii(writer, style->upper_case ? "NAN" : "nan");
    if (isinf(value))
        return obj_writer_format(writer, "%s%s", value < 0 ? "-" : "", style->upper_case ? "INF" : "inf");
    Decimal decimal;
    round_to_decimal(fabs(value), style, &decimal);
    if (signbit(value) && !(style->no_negative_zero && decimal.digits[0] == '0'))
        obj_writer_char(writer, '-');
    write_decimal(writer, &decimal, style);
    return writer->failed ? -1 : 0;
}
