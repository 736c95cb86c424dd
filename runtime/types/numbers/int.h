/* The layout of int. A value that fits 64 bits is always stored as one, with no limbs. Any other has its
 * magnitude in limbs, least significant first and with no leading zero, as GMP's mpn functions take them.
 *
 * Unless it says otherwise, a function here takes subclasses and ignores what they override. */
#ifndef OBJ_TYPES_INT_H
#define OBJ_TYPES_INT_H

#include "core/core.h"

typedef unsigned long ObjLimb;

typedef struct ObjInt {
    ObjVar head;   /* the size counts limbs */
    int64_t value; /* clamped to INT64_MIN or INT64_MAX if there are limbs */
    ObjLimb limbs[];
} ObjInt;

static inline bool obj_is_int(const Obj *object) {
    return obj_has_flag(object, OBJ_TYPE_IS_INT);
}

/* Whether obj_index can take the object. */
static inline bool obj_has_index(const Obj *object) {
    return object->type->index != NULL;
}

/* Whether the value fits 64 bits. */
static inline bool obj_int_is_compact(const Obj *integer) {
    return obj_var_size(integer) == 0;
}

/* The value of a compact int; for any other, the nearest that fits. */
static inline int64_t obj_int_clamped(const Obj *integer) {
    return ((const ObjInt *)integer)->value;
}

/* For start-up. */
void obj_make_shared_ints(void);
/* Raises OverflowError, in PyLong_AsSsize_t's words, if it does not fit. */
ObjSize obj_int_as_size(const Obj *integer);
/* Negative, zero or positive. */
int obj_int_order(const Obj *left, const Obj *right);
/* The int itself, or an exact copy of an instance of a subclass. */
ObjRef obj_int_exact(Obj *integer);
/* Exact, and new unless the value is a shared one. */
ObjRef obj_int_copy(const Obj *integer);
ObjRef obj_int_negate(Obj *integer);
/* `int(object)`. The result is exact. */
ObjRef obj_number_int(Obj *object);

/* Rounds half to even. Returns -1 with OverflowError if the int is too large. */
int obj_int_to_double(const Obj *integer, double *value);
/* Truncates. An infinity or a NaN raises. */
ObjRef obj_int_from_double(double value);
/* As obj_int_order, and exact. The double must not be a NaN. */
int obj_int_order_double(const Obj *left, double right);

/* A view of any int as sign and magnitude, with at least one limb. It may point into itself, so it is not
 * copied.
 */
typedef struct ObjMagnitude {
    const ObjLimb *limbs;
    ObjSize size;
    bool negative;
    ObjLimb only_limb;
} ObjMagnitude;

void obj_int_magnitude(const Obj *integer, ObjMagnitude *magnitude);
/* Takes an exact int from obj_new_var whose first `size` limbs are filled, and puts it in its proper form. */
ObjRef obj_int_normalize(ObjRef integer, ObjSize size, bool negative);

/* ---- int_arithmetic.c ---- */

/* The slots. */
ObjRef obj_int_binary(Obj *left, Obj *right, ObjBinaryOp op);
ObjRef obj_int_power(Obj *base, Obj *exponent, Obj *modulus);
ObjRef obj_int_unary(Obj *self, ObjUnaryOp op);

uint64_t obj_int_bit_length(const Obj *integer);
/* The nearest multiple of ten to the power `zeros`, a positive int. A tie goes to the even one, unless the
 * int stands for a number that is larger by a fraction. */
ObjRef obj_int_round(const Obj *integer, Obj *zeros, bool has_fraction);
ObjRef obj_raise_division_by_zero(void);

static inline bool obj_operator_divides(ObjBinaryOp op) {
    return op == OBJ_TRUE_DIVIDE || op == OBJ_FLOOR_DIVIDE || op == OBJ_REMAINDER || op == OBJ_DIVMOD;
}

/* ---- int_text.c ---- */

/* Parses a str or bytes as `int(text, base)` does. The base is 0 or 2 to 36. */
ObjRef obj_int_parse(Obj *text, int base);
/* In base 2, 8, 10 or 16: lower case, a minus sign if negative, and no prefix. */
ObjRef obj_int_to_text(const Obj *integer, int base);

#endif
