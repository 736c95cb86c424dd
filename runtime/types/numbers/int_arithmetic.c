/* The operators of int. Values that fit a word are worked out directly, and the rest by GMP. GMP cannot
 * survive a failed allocation, so the runtime first allocates the largest result that there can be. */
#include "protocols/iteration.h"
#include "types/exceptions/exception.h"
#include "types/numbers/float.h"
#include "types/numbers/int.h"
#include "types/sequences/tuple.h"

#include <float.h>
#include <gmp.h>
#include <math.h>
#include <stdlib.h>

enum {
    CPYTHON_DIGIT_BITS = 30,
    PRODUCTS_PER_POLL = 1 << 10,
    MAX_POLLS = 1 << 16,
};

/* ---- Views and results for GMP ---- */

/* A read-only mpz that points into an int, or into itself. */
typedef struct View {
    ObjMagnitude magnitude;
    mpz_t value;
} View;

static mpz_srcptr view_of(const Obj *integer, View *view) {
    ObjMagnitude *magnitude = &view->magnitude;
    obj_int_magnitude(integer, magnitude);
    return mpz_roinit_n(view->value, magnitude->limbs,
                        magnitude->negative ? -magnitude->size : magnitude->size);
}

/* Sizes that may be huge are doubles, which cannot overflow. */
static double limbs_in(mpz_srcptr value) {
    return (double)mpz_size(value);
}

uint64_t obj_int_bit_length(const Obj *integer) {
    View view;
    return obj_int_sign(integer) == 0 ? 0 : mpz_sizeinbase(view_of(integer, &view), 2);
}

/* GMP cannot be interrupted, so the host gets its polls before the work. That is counted in products of
 * limbs, as long multiplication needs them. */
static int poll_for_work(double products) {
    for (int polls = (int)fmin(products / PRODUCTS_PER_POLL, MAX_POLLS); polls > 0; polls--)
        if (obj_poll_host() < 0)
            return -1;
    return 0;
}

/* If this succeeds, `value` is ready for the result, and finish_result ends its use. */
static ObjRef begin_result(mpz_ptr value, double limbs, double products) {
    /* GMP counts limbs in an int. The host is still asked, so that it learns of the demand. */
    ObjRef room = obj_new_var(&obj_int_type, (ObjSize)fmin(limbs, INT32_MAX) + 1);
    if (room && limbs >= INT32_MAX)
        obj_replace(&room, obj_raise_no_memory());
    if (room && poll_for_work(products) < 0)
        obj_clear(&room);
    if (room)
        mpz_init(value);
    return room;
}

static ObjRef finish_result(ObjRef room, mpz_ptr value) {
    ObjSize size = (ObjSize)mpz_size(value);
    bool negative = mpz_sgn(value) < 0;
    assert(size <= obj_var_size(room));
    ((ObjInt *)room)->limbs[0] = 0;
    memcpy(((ObjInt *)room)->limbs, mpz_limbs_read(value), (size_t)size * sizeof(ObjLimb));
    mpz_clear(value);
    return obj_int_normalize(room, size > 0 ? size : 1, negative);
}

/* ---- Division ---- */

ObjRef obj_raise_division_by_zero(void) {
    return obj_raise(&obj_exc_ZeroDivisionError, "division by zero");
}

static double division_work(mpz_srcptr dividend, mpz_srcptr divisor) {
    return fmax(limbs_in(dividend) - limbs_in(divisor), 0) * limbs_in(divisor);
}

/* The quotient is taken to two bits more than the result has, and one of them also records any remainder. */
static double divide_to_double(mpz_srcptr left, mpz_srcptr right, long exponent) {
    long scale = (exponent > DBL_MIN_EXP ? exponent : DBL_MIN_EXP) - DBL_MANT_DIG - 2;
    mpz_t scaled, quotient, remainder;
    mpz_inits(scaled, quotient, remainder, NULL);
    mpz_mul_2exp(scaled, scale < 0 ? left : right, (mp_bitcnt_t)labs(scale));
    mpz_tdiv_qr(quotient, remainder, scale < 0 ? scaled : left, scale < 0 ? right : scaled);
    uint64_t bits = mpz_get_ui(quotient) | (mpz_sgn(remainder) != 0);
    mpz_clears(scaled, quotient, remainder, NULL);
    int spare = bits >> (DBL_MANT_DIG + 2) ? 3 : 2;
    uint64_t half = UINT64_C(1) << (spare - 1);
    bits += half - 1 + (bits >> spare & 1);
    return ldexp((double)(bits >> spare), (int)scale + spare);
}

static ObjRef true_divide(const Obj *left, const Obj *right) {
    long left_bits = (long)obj_int_bit_length(left), right_bits = (long)obj_int_bit_length(right);
    if (left_bits <= DBL_MANT_DIG && right_bits <= DBL_MANT_DIG)
        return obj_float_new((double)obj_int_clamped(left) / (double)obj_int_clamped(right));
    View a, b;
    long exponent = left_bits - right_bits;
    double size =
        exponent > DBL_MAX_EXP ? INFINITY : divide_to_double(view_of(left, &a), view_of(right, &b), exponent);
    if (isinf(size))
        return obj_raise(&obj_exc_OverflowError, "integer division result too large for a float");
    return obj_float_new((obj_int_sign(left) < 0) != (obj_int_sign(right) < 0) ? -size : size);
}

static bool is_one_digit(const Obj *integer) {
    const int64_t base = INT64_C(1) << CPYTHON_DIGIT_BITS;
    return obj_int_clamped(integer) > -base && obj_int_clamped(integer) < base;
}

/* CPython's long division hands back the dividend itself if that is the remainder. */
static bool is_own_remainder(const Obj *left, const Obj *right) {
    int sign = obj_int_sign(right);
    if (is_one_digit(right) || obj_int_sign(left) != sign || obj_int_order(left, right) * sign >= 0)
        return false;
    /* It compares only the leading digits. */
    uint64_t shift = (obj_int_bit_length(right) - 1) / CPYTHON_DIGIT_BITS * CPYTHON_DIGIT_BITS;
    View a, b;
    mpz_t left_top, right_top;
    mpz_inits(left_top, right_top, NULL);
    mpz_tdiv_q_2exp(left_top, view_of(left, &a), shift);
    mpz_tdiv_q_2exp(right_top, view_of(right, &b), shift);
    bool is_smaller = mpz_cmpabs(left_top, right_top) < 0;
    mpz_clears(left_top, right_top, NULL);
    return is_smaller;
}

static ObjRef divide_with_remainder(Obj *left, Obj *right) {
    ObjRef quotient = obj_int_binary(left, right, OBJ_FLOOR_DIVIDE);
    return obj_pair_of(quotient, quotient ? obj_int_binary(left, right, OBJ_REMAINDER) : NULL);
}

/* ---- Two operands ---- */

/* False if the result needs more than a word. */
static OBJ_FAST_PATH bool operate_on_words(int64_t a, int64_t b, ObjBinaryOp op, int64_t *result) {
    switch (op) {
    case OBJ_MULTIPLY:
        return !__builtin_mul_overflow(a, b, result);
    case OBJ_FLOOR_DIVIDE:
    case OBJ_REMAINDER:
        if (a == INT64_MIN)
            return false;
        bool rounds_down = a % b != 0 && (a < 0) != (b < 0);
        *result = op == OBJ_FLOOR_DIVIDE ? a / b - rounds_down : a % b + (rounds_down ? b : 0);
        return true;
    case OBJ_LSHIFT:
        return b < 63 && !__builtin_mul_overflow(a, INT64_C(1) << b, result);
    case OBJ_RSHIFT:
        *result = a >> (b < 63 ? b : 63);
        return true;
    default:
        *result = op == OBJ_AND ? a & b : op == OBJ_XOR ? a ^ b : a | b;
        return true;
    }
}

static ObjRef shift_wide(const Obj *left, const Obj *right, ObjBinaryOp op) {
    int64_t distance = obj_int_clamped(right);
    if (obj_int_sign(left) == 0)
        return obj_int_new(0);
    int64_t digits = (int64_t)(obj_int_bit_length(left) - 1) / CPYTHON_DIGIT_BITS + 1;
    if (op == OBJ_LSHIFT &&
        digits + (distance - 1) / CPYTHON_DIGIT_BITS >= (INT64_MAX - 1) / CPYTHON_DIGIT_BITS)
        return obj_raise(&obj_exc_OverflowError, "too many digits in integer");
    View view;
    mpz_srcptr value = view_of(left, &view);
    mpz_t result;
    ObjRef room =
        begin_result(result, limbs_in(value) + (op == OBJ_LSHIFT ? (double)distance / GMP_NUMB_BITS : 0), 0);
    if (!room)
        return NULL;
    (op == OBJ_LSHIFT ? mpz_mul_2exp : mpz_fdiv_q_2exp)(result, value, (mp_bitcnt_t)distance);
    return finish_result(room, result);
}

static OBJ_SLOW_PATH ObjRef operate_wide(const Obj *left, const Obj *right, ObjBinaryOp op) {
    static void (*const functions[])(mpz_ptr, mpz_srcptr, mpz_srcptr) = {
        [OBJ_MULTIPLY] = mpz_mul,     [OBJ_FLOOR_DIVIDE] = mpz_fdiv_q,
        [OBJ_REMAINDER] = mpz_fdiv_r, [OBJ_AND] = mpz_and,
        [OBJ_XOR] = mpz_xor,          [OBJ_OR] = mpz_ior};
    if (op == OBJ_LSHIFT || op == OBJ_RSHIFT)
        return shift_wide(left, right, op);
    View left_view, right_view;
    mpz_srcptr a = view_of(left, &left_view), b = view_of(right, &right_view);
    double work = op == OBJ_MULTIPLY                              ? limbs_in(a) * limbs_in(b)
                  : op == OBJ_FLOOR_DIVIDE || op == OBJ_REMAINDER ? division_work(a, b)
                                                                  : 0;
    mpz_t result;
    ObjRef room = begin_result(
        result, op == OBJ_MULTIPLY ? limbs_in(a) + limbs_in(b) : fmax(limbs_in(a), limbs_in(b)), work);
    if (!room)
        return NULL;
    functions[op](result, a, b);
    return finish_result(room, result);
}

static OBJ_SLOW_PATH ObjRef operate(Obj *left, Obj *right, ObjBinaryOp op) {
    int64_t word = obj_int_clamped(right);
    if (word == 0 && obj_operator_divides(op))
        return obj_raise_division_by_zero();
    if (word < 0 && (op == OBJ_LSHIFT || op == OBJ_RSHIFT))
        return obj_raise(&obj_exc_ValueError, "negative shift count");
    if (op == OBJ_TRUE_DIVIDE)
        return true_divide(left, right);
    if (op == OBJ_DIVMOD)
        return divide_with_remainder(left, right);
    if ((op == OBJ_REMAINDER && is_own_remainder(left, right)) ||
        (op == OBJ_RSHIFT && word == 0 && obj_int_sign(left) < 0 && !is_one_digit(left)))
        return obj_int_exact(left);
    if (obj_int_is_compact(left) && obj_int_is_compact(right) &&
        operate_on_words(obj_int_clamped(left), word, op, &word))
        return obj_int_new(word);
    return operate_wide(left, right, op);
}

ObjRef obj_int_binary(Obj *left, Obj *right, ObjBinaryOp op) {
    if (!obj_is_int(left) || !obj_is_int(right))
        return OBJ_NOT_IMPLEMENTED;
    if (op == OBJ_ADD || op == OBJ_SUBTRACT)
        return op == OBJ_ADD ? obj_int_add(left, right) : obj_int_subtract(left, right);
    return operate(left, right, op);
}

/* ---- Power ---- */

static ObjRef modular_power(mpz_srcptr base, mpz_srcptr exponent, mpz_srcptr modulus) {
    if (mpz_sgn(modulus) == 0)
        return obj_raise(&obj_exc_ValueError, "pow() 3rd argument cannot be 0");
    if (mpz_cmpabs_ui(modulus, 1) == 0)
        return obj_int_new(0);
    double size = limbs_in(modulus), steps = GMP_NUMB_BITS * (limbs_in(exponent) + (mpz_sgn(exponent) < 0));
    mpz_t result;
    ObjRef room = begin_result(result, size, division_work(base, modulus) + steps * size * size);
    if (!room)
        return NULL;
    bool exists = mpz_sgn(exponent) >= 0 || mpz_invert(result, base, modulus);
    if (exists)
        mpz_powm(result, base, exponent, modulus);
    else
        mpz_set_ui(result, 0);
    mpz_fdiv_r(result, result, modulus);
    ObjRef power = finish_result(room, result);
    if (power && !exists)
        obj_replace(&power, obj_raise(&obj_exc_ValueError, "base is not invertible for the given modulus"));
    return power;
}

static ObjRef whole_power(mpz_srcptr base, mpz_srcptr exponent, int64_t times) {
    if (times == 0 || mpz_cmpabs_ui(base, 1) <= 0)
        return obj_int_new(times == 0 ? 1 : mpz_odd_p(exponent) ? mpz_sgn(base) : mpz_sgn(base) != 0);
    double limbs = (double)mpz_sizeinbase(base, 2) * (double)times / GMP_NUMB_BITS;
    mpz_t result;
    ObjRef room = begin_result(result, limbs, limbs * limbs / 4);
    if (!room)
        return NULL;
    mpz_pow_ui(result, base, (unsigned long)times);
    return finish_result(room, result);
}

ObjRef obj_int_power(Obj *base, Obj *exponent, Obj *modulus) {
    if (!obj_is_int(base) || !obj_is_int(exponent) || (modulus != OBJ_NONE && !obj_is_int(modulus)))
        return OBJ_NOT_IMPLEMENTED;
    View a, b, c;
    if (modulus != OBJ_NONE)
        return modular_power(view_of(base, &a), view_of(exponent, &b), view_of(modulus, &c));
    if (obj_int_sign(exponent) < 0)
        return obj_float_power(base, exponent, modulus);
    return whole_power(view_of(base, &a), view_of(exponent, &b), obj_int_clamped(exponent));
}

/* ---- One operand ---- */

ObjRef obj_int_unary(Obj *self, ObjUnaryOp op) {
    if (op == OBJ_INVERT)
        return obj_int_subtract(obj_int_new(-1), self);
    bool negates = op == OBJ_NEGATIVE || (op == OBJ_ABSOLUTE && obj_int_sign(self) < 0);
    return negates ? obj_int_negate(self) : obj_int_exact(self);
}

static ObjRef round_to_multiple(mpz_srcptr value, mpz_srcptr unit, bool has_fraction) {
    mpz_t result, remainder;
    ObjRef room = begin_result(result, fmax(limbs_in(value), limbs_in(unit)), division_work(value, unit));
    if (!room)
        return NULL;
    mpz_init(remainder);
    mpz_fdiv_qr(result, remainder, value, unit);
    mpz_mul_2exp(remainder, remainder, 1);
    int excess = mpz_cmp(remainder, unit);
    mpz_clear(remainder);
    mpz_add_ui(result, result, excess > 0 || (excess == 0 && (has_fraction || mpz_odd_p(result))));
    mpz_mul(result, result, unit);
    return finish_result(room, result);
}

ObjRef obj_int_round(const Obj *integer, Obj *zeros, bool has_fraction) {
    ObjRef unit = obj_int_power(obj_int_new(10), zeros, OBJ_NONE);
    View a, b;
    ObjRef rounded = unit ? round_to_multiple(view_of(integer, &a), view_of(unit, &b), has_fraction) : NULL;
    obj_xdecref(unit);
    return rounded;
}
