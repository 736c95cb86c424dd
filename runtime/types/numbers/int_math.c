/* The values of ints: making them, adding, ordering, hashing, and converting to and from doubles. GMP works
 * only on limbs that the runtime has allocated, so running out of memory stays a MemoryError. */
#include "types/numbers/hash.h"
#include "types/numbers/int.h"

#include <float.h>
#include <gmp.h>
#include <math.h>

_Static_assert(__builtin_types_compatible_p(ObjLimb, mp_limb_t) && GMP_NUMB_BITS == 64, "limbs are GMP's");

enum {
    SMALLEST_SHARED = -5,
    LARGEST_SHARED = 256,
    LIMB_BITS = GMP_NUMB_BITS,
    DOUBLE_LIMBS = DBL_MAX_EXP / LIMB_BITS + 1,
};

/* ---- Making ints ---- */

static ObjInt shared_ints[LARGEST_SHARED - SMALLEST_SHARED + 1];

void obj_make_shared_ints(void) {
    for (int i = 0; i < OBJ_ARRAY_LENGTH(shared_ints); i++) {
        shared_ints[i].head.head = (Obj)OBJ_STATIC_HEAD(&obj_int_type);
        shared_ints[i].value = SMALLEST_SHARED + i;
    }
}

ObjRef obj_int_new(int64_t value) {
    if (value >= SMALLEST_SHARED && value <= LARGEST_SHARED)
        return &shared_ints[value - SMALLEST_SHARED].head.head;
    ObjInt *integer = (ObjInt *)obj_new_plain(&obj_int_type, sizeof(ObjInt));
    if (!integer)
        return NULL;
    integer->head.size = 0;
    integer->value = value;
    return &integer->head.head;
}

static ObjLimb *limbs_of(Obj *integer) {
    return ((ObjInt *)integer)->limbs;
}

ObjRef obj_int_normalize(ObjRef integer, ObjSize size, bool negative) {
    const ObjLimb *limbs = limbs_of(integer);
    while (size > 1 && limbs[size - 1] == 0)
        size--;
    if (size == 1 && limbs[0] <= (uint64_t)INT64_MAX + negative) {
        int64_t value = (int64_t)(negative ? -limbs[0] : limbs[0]);
        obj_decref(integer);
        return obj_int_new(value);
    }
    ((ObjInt *)integer)->head.size = size;
    ((ObjInt *)integer)->value = negative ? INT64_MIN : INT64_MAX;
    return integer;
}

static ObjRef int_from_limbs(const ObjLimb *limbs, ObjSize size, bool negative) {
    ObjRef integer = obj_new_var(&obj_int_type, size);
    if (!integer)
        return NULL;
    mpn_copyi(limbs_of(integer), limbs, size);
    return obj_int_normalize(integer, size, negative);
}

ObjRef obj_int_copy(const Obj *integer) {
    if (obj_int_is_compact(integer))
        return obj_int_new(obj_int_clamped(integer));
    return int_from_limbs(((const ObjInt *)integer)->limbs, obj_var_size(integer), obj_int_sign(integer) < 0);
}

ObjRef obj_int_exact(Obj *integer) {
    return integer->type == &obj_int_type ? obj_retain(integer) : obj_int_copy(integer);
}

/* ---- Reading ints ---- */

void obj_int_magnitude(const Obj *integer, ObjMagnitude *magnitude) {
    int64_t value = obj_int_clamped(integer);
    bool is_compact = obj_int_is_compact(integer);
    magnitude->negative = value < 0;
    magnitude->only_limb = value < 0 ? -(uint64_t)value : (uint64_t)value;
    magnitude->limbs = is_compact ? &magnitude->only_limb : ((const ObjInt *)integer)->limbs;
    magnitude->size = is_compact ? 1 : obj_var_size(integer);
}

bool obj_int_to_int64(const Obj *integer, int64_t *value) {
    *value = obj_int_clamped(integer);
    return obj_int_is_compact(integer);
}

ObjSize obj_int_as_size(const Obj *integer) {
    if (obj_int_is_compact(integer))
        return obj_int_clamped(integer);
    obj_raise(&obj_exc_OverflowError, "Python int too large to convert to C ssize_t");
    return -1;
}

int obj_int_sign(const Obj *integer) {
    return (obj_int_clamped(integer) > 0) - (obj_int_clamped(integer) < 0);
}

static OBJ_SLOW_PATH ObjHash reduced_hash(const Obj *integer) {
    ObjMagnitude magnitude;
    obj_int_magnitude(integer, &magnitude);
    return obj_hash_of_residue(mpn_mod_1(magnitude.limbs, magnitude.size, OBJ_HASH_MODULUS),
                               magnitude.negative);
}

ObjHash obj_int_hash(Obj *integer) {
    int64_t value = obj_int_clamped(integer), modulus = OBJ_HASH_MODULUS;
    return OBJ_LIKELY(value > -modulus && value < modulus) ? obj_hash_avoid_error(value)
                                                           : reduced_hash(integer);
}

/* ---- Order ---- */

static int order_ignoring_signs(const ObjMagnitude *a, const ObjMagnitude *b) {
    if (a->size != b->size)
        return a->size < b->size ? -1 : 1;
    return mpn_cmp(a->limbs, b->limbs, a->size);
}

static int order_magnitudes(const ObjMagnitude *a, const ObjMagnitude *b) {
    if (a->negative != b->negative)
        return a->negative ? -1 : 1;
    return a->negative ? order_ignoring_signs(b, a) : order_ignoring_signs(a, b);
}

static OBJ_SLOW_PATH int order_wide(const Obj *left, const Obj *right) {
    ObjMagnitude a, b;
    obj_int_magnitude(left, &a);
    obj_int_magnitude(right, &b);
    return order_magnitudes(&a, &b);
}

int obj_int_order(const Obj *left, const Obj *right) {
    if (OBJ_LIKELY(obj_int_is_compact(left) && obj_int_is_compact(right)))
        return (obj_int_clamped(left) > obj_int_clamped(right)) -
               (obj_int_clamped(left) < obj_int_clamped(right));
    return order_wide(left, right);
}

/* ---- Sums ---- */

static OBJ_SLOW_PATH ObjRef add_wide(const Obj *left, const Obj *right, bool negate_right) {
    ObjMagnitude a, b;
    obj_int_magnitude(left, &a);
    obj_int_magnitude(right, &b);
    b.negative ^= negate_right;
    const ObjMagnitude *larger = order_ignoring_signs(&a, &b) < 0 ? &b : &a;
    const ObjMagnitude *smaller = larger == &a ? &b : &a;
    ObjRef sum = obj_new_var(&obj_int_type, larger->size + 1);
    if (!sum)
        return NULL;
    ObjLimb *limbs = limbs_of(sum);
    limbs[larger->size] = a.negative == b.negative
                              ? mpn_add(limbs, larger->limbs, larger->size, smaller->limbs, smaller->size)
                              : mpn_sub(limbs, larger->limbs, larger->size, smaller->limbs, smaller->size);
    return obj_int_normalize(sum, larger->size + 1, larger->negative);
}

ObjRef obj_int_add(Obj *left, Obj *right) {
    int64_t sum;
    if (obj_int_is_compact(left) && obj_int_is_compact(right) &&
        !__builtin_add_overflow(obj_int_clamped(left), obj_int_clamped(right), &sum))
        return obj_int_new(sum);
    return add_wide(left, right, false);
}

ObjRef obj_int_subtract(Obj *left, Obj *right) {
    int64_t difference;
    if (obj_int_is_compact(left) && obj_int_is_compact(right) &&
        !__builtin_sub_overflow(obj_int_clamped(left), obj_int_clamped(right), &difference))
        return obj_int_new(difference);
    return add_wide(left, right, true);
}

ObjRef obj_int_negate(Obj *integer) {
    return obj_int_subtract(OBJ_FALSE, integer);
}

/* ---- Doubles ---- */

/* The leading 64 bits, with the last one set if any bit after them is: that rounds as the whole would. */
static double round_magnitude(const ObjLimb *limbs, ObjSize size) {
    int spare_bits = __builtin_clzl(limbs[size - 1]);
    unsigned __int128 top =
        (unsigned __int128)limbs[size - 1] << LIMB_BITS | (size > 1 ? limbs[size - 2] : 0);
    top <<= spare_bits;
    bool is_inexact = (uint64_t)top != 0 || (size > 2 && !mpn_zero_p(limbs, size - 2));
    return ldexp((double)((uint64_t)(top >> LIMB_BITS) | is_inexact),
                 (int)(size - 1) * LIMB_BITS - spare_bits);
}

int obj_int_to_double(const Obj *integer, double *value) {
    ObjSize size = obj_var_size(integer);
    *value = (double)obj_int_clamped(integer);
    if (size == 0)
        return 0;
    double magnitude =
        size < DOUBLE_LIMBS ? round_magnitude(((const ObjInt *)integer)->limbs, size) : INFINITY;
    if (isinf(magnitude)) {
        obj_raise(&obj_exc_OverflowError, "int too large to convert to float");
        return -1;
    }
    *value = copysign(magnitude, *value);
    return 0;
}

static bool truncates_to_int64(double value) {
    return fabs(value) < 0x1p63;
}

/* For a finite double too large for truncates_to_int64, which is therefore whole. */
static void double_magnitude(double value, ObjLimb limbs[DOUBLE_LIMBS], ObjMagnitude *magnitude) {
    int exponent;
    uint64_t mantissa = (uint64_t)ldexp(frexp(fabs(value), &exponent), LIMB_BITS);
    int shift = exponent - LIMB_BITS, lowest = shift / LIMB_BITS;
    unsigned __int128 top = (unsigned __int128)mantissa << shift % LIMB_BITS;
    mpn_zero(limbs, lowest);
    limbs[lowest] = (ObjLimb)top;
    limbs[lowest + 1] = (ObjLimb)(top >> LIMB_BITS);
    *magnitude =
        (ObjMagnitude){.limbs = limbs, .size = lowest + 1 + (limbs[lowest + 1] != 0), .negative = value < 0};
}

ObjRef obj_int_from_double(double value) {
    if (truncates_to_int64(value))
        return obj_int_new((int64_t)value);
    if (isinf(value))
        return obj_raise(&obj_exc_OverflowError, "cannot convert float infinity to integer");
    if (isnan(value))
        return obj_raise(&obj_exc_ValueError, "cannot convert float NaN to integer");
    ObjLimb limbs[DOUBLE_LIMBS];
    ObjMagnitude magnitude;
    double_magnitude(value, limbs, &magnitude);
    return int_from_limbs(limbs, magnitude.size, magnitude.negative);
}

int obj_int_order_double(const Obj *left, double right) {
    if (truncates_to_int64(right)) {
        /* A clamped value lies beyond every such double, as the int itself does. */
        int64_t value = obj_int_clamped(left), whole = (int64_t)right;
        if (value != whole)
            return value < whole ? -1 : 1;
        return ((double)whole > right) - ((double)whole < right);
    }
    if (isinf(right))
        return right < 0 ? 1 : -1;
    ObjLimb limbs[DOUBLE_LIMBS];
    ObjMagnitude a, b;
    obj_int_magnitude(left, &a);
    double_magnitude(right, limbs, &b);
    return order_magnitudes(&a, &b);
}
