/* Ints to and from digits. Where that takes quadratic time, in a base that is not a power of two, CPython
 * limits the number of digits, and so does this. */
#include "types/numbers/int.h"
#include "types/text/text.h"
#include "types/text/unicode.h"

#include <gmp.h>

enum {
    MAX_DIGITS = 4300,
    NOT_A_DIGIT = 36,
    MAX_QUOTED_BYTES = 200,
};

#define LIMIT_EXCEEDED "Exceeds the limit (%d digits) for integer string conversion"
#define LIMIT_ADVICE "; use sys.set_int_max_str_digits() to increase the limit"

static bool exceeds_limit(ObjSize digit_count, int base) {
    return digit_count > MAX_DIGITS && (base & (base - 1)) != 0;
}

/* ---- Reading ---- */

static int digit_value(char c) {
    c = obj_ascii_lower(c);
    return obj_ascii_is_digit(c) ? c - '0' : c >= 'a' && c <= 'z' ? c - 'a' + 10 : NOT_A_DIGIT;
}

static ObjRef wide_int_from_digits(const ObjNumeral *numeral, int base) {
    unsigned char *values = obj_memory_alloc((size_t)(numeral->end - numeral->start));
    if (!values)
        return NULL;
    ObjSize count = 0;
    for (const char *at = numeral->start; at < numeral->end; at++) {
        if (*at != '_' && (count > 0 || *at != '0'))
            values[count++] = (unsigned char)digit_value(*at);
    }
    int bits_per_digit = 32 - __builtin_clz((unsigned)base - 1);
    ObjRef integer = obj_new_var(&obj_int_type, count * bits_per_digit / GMP_NUMB_BITS + 2);
    if (integer) {
        ObjSize size = mpn_set_str(((ObjInt *)integer)->limbs, values, (size_t)count, base);
        integer = obj_int_normalize(integer, size, numeral->negative);
    }
    obj_memory_free(values);
    return integer;
}

/* The numeral has only valid digits and underscores. */
static ObjRef int_from_digits(const ObjNumeral *numeral, int base) {
    int64_t value = 0;
    for (const char *at = numeral->start; at < numeral->end; at++) {
        if (*at != '_' && (__builtin_mul_overflow(value, base, &value) ||
                           __builtin_add_overflow(value, digit_value(*at), &value)))
            return wide_int_from_digits(numeral, base);
    }
    return obj_int_new(numeral->negative ? -value : value);
}

ObjRef obj_int_from_hex(const char *digits, size_t size) {
    bool negative = size > 0 && digits[0] == '-';
    return int_from_digits(
        &(ObjNumeral){.start = digits + negative, .end = digits + size, .negative = negative}, 16);
}

/* Skips a prefix such as 0x if the base allows it. Returns the base of the digits, or 0 if it is still open.
 */
static int skip_prefix(ObjNumeral *numeral, int base) {
    if (numeral->start[0] != '0')
        return base;
    char letter = obj_ascii_lower(numeral->start[1]);
    int named_base = letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 0;
    if (named_base == 0 || (base != 0 && base != named_base))
        return base;
    numeral->start += numeral->start[2] == '_' ? 3 : 2;
    return named_base;
}

/* 0 unless the numeral is digits, with single underscores between some of them. */
static ObjSize count_digits(const ObjNumeral *numeral, int base) {
    ObjSize count = 0;
    for (const char *at = numeral->start; at < numeral->end; at++, count++) {
        if (*at == '_' && count > 0)
            at++;
        if (digit_value(*at) >= base)
            return 0;
    }
    return count;
}

/* With no base given, 010 is refused, lest it be taken for octal. */
static bool has_leading_zero(const ObjNumeral *numeral) {
    return numeral->start[0] == '0' && numeral->start + strspn(numeral->start, "0_") < numeral->end;
}

static ObjRef raise_invalid_literal(Obj *text, int base) {
    ObjRef start = NULL;
    if (!obj_is_str(text)) {
        ObjSize size = obj_var_size(text) < MAX_QUOTED_BYTES ? obj_var_size(text) : MAX_QUOTED_BYTES;
        if (!(text = start = obj_bytes_new(obj_bytes_buffer(text), (size_t)size)))
            return NULL;
    }
    obj_raise(&obj_exc_ValueError, "invalid literal for int() with base %d: %.200R", base, text);
    obj_xdecref(start);
    return NULL;
}

ObjRef obj_int_parse(Obj *text, int base) {
    ObjNumeral numeral;
    if (obj_numeral_open(text, &numeral) < 0)
        return NULL;
    int stated_base = skip_prefix(&numeral, base), digit_base = stated_base != 0 ? stated_base : 10;
    ObjSize count = count_digits(&numeral, digit_base);
    bool is_too_long = exceeds_limit(count, digit_base);
    bool is_valid = count > 0 && (stated_base != 0 || !has_leading_zero(&numeral));
    ObjRef integer = is_valid && !is_too_long ? int_from_digits(&numeral, digit_base) : NULL;
    obj_xdecref(numeral.holder);
    if (is_too_long)
        return obj_raise(&obj_exc_ValueError, LIMIT_EXCEEDED ": value has %zd digits" LIMIT_ADVICE,
                         MAX_DIGITS, count);
    return is_valid ? integer : raise_invalid_literal(text, base);
}

/* ---- Writing ---- */

static ObjRef signed_text(const char *digits, ObjSize count, bool negative) {
    ObjRef text = obj_str_alloc(negative + count, 0);
    if (text) {
        char *data = obj_as_str(text)->data;
        data[0] = '-';
        memcpy(data + negative, digits, (size_t)count);
    }
    return text;
}

static ObjRef raise_too_many_digits(void) {
    return obj_raise(&obj_exc_ValueError, LIMIT_EXCEEDED LIMIT_ADVICE, MAX_DIGITS);
}

static ObjRef wide_text(const ObjMagnitude *magnitude, int base) {
    /* The estimate may be one too high. */
    ObjSize estimate = (ObjSize)mpn_sizeinbase(magnitude->limbs, magnitude->size, base);
    if (exceeds_limit(estimate - 1, base))
        return raise_too_many_digits();
    /* mpn_get_str destroys its input, and wants a limb to spare in both that and its output. */
    size_t limb_count = (size_t)magnitude->size + 1;
    ObjLimb *scratch = obj_memory_alloc(limb_count * sizeof(ObjLimb) + (size_t)estimate + GMP_NUMB_BITS + 1);
    if (!scratch)
        return NULL;
    mpn_copyi(scratch, magnitude->limbs, magnitude->size);
    unsigned char *digits = (unsigned char *)(scratch + limb_count);
    ObjSize count = (ObjSize)mpn_get_str(digits, base, scratch, magnitude->size);
    for (; *digits == 0; count--)
        digits++;
    for (ObjSize i = 0; i < count; i++)
        digits[i] = OBJ_DIGIT_CHARS[digits[i]];
    ObjRef text = exceeds_limit(count, base) ? raise_too_many_digits()
                                             : signed_text((char *)digits, count, magnitude->negative);
    obj_memory_free(scratch);
    return text;
}

ObjRef obj_int_to_text(const Obj *integer, int base) {
    ObjMagnitude magnitude;
    obj_int_magnitude(integer, &magnitude);
    if (magnitude.size > 1)
        return wide_text(&magnitude, base);
    char buffer[OBJ_MAX_WORD_DIGITS], *end = buffer + sizeof buffer;
    char *digits = obj_word_digits(end, magnitude.limbs[0], base);
    return signed_text(digits, end - digits, magnitude.negative);
}
