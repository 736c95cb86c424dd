/* The operators of float, and rounding. Either operand may be an int. */
#include "protocols/arguments.h"
#include "types/exceptions/exception.h"
#include "types/numbers/float.h"
#include "types/sequences/tuple.h"

#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>

/* 1 if the operand is a float or an int that fits one, 0 if it is of another type. */
static OBJ_FAST_PATH int read_operand(const Obj *operand, double *value) {
    if (obj_is_float(operand)) {
        *value = ((const ObjFloat *)operand)->value;
        return 1;
    }
    return !obj_is_int(operand) ? 0 : obj_int_to_double(operand, value) < 0 ? -1 : 1;
}

static OBJ_FAST_PATH int read_operands(const Obj *left, const Obj *right, double *a, double *b) {
    int status = read_operand(left, a);
    return status > 0 ? read_operand(right, b) : status;
}

/* The remainder takes the divisor's sign. The quotient is computed from it, so that the two agree. */
static ObjRef divide(double a, double b, ObjBinaryOp op) {
    double remainder = fmod(a, b), quotient = (a - remainder) / b;
    if (remainder == 0) {
        remainder = copysign(0, b);
    } else if ((remainder < 0) != (b < 0)) {
        remainder += b;
        quotient -= 1;
    }
    if (op == OBJ_REMAINDER)
        return obj_float_new(remainder);
    double whole = floor(quotient);
    ObjRef floored = obj_float_new(quotient == 0            ? copysign(0, a / b)
                                   : quotient - whole > 0.5 ? whole + 1
                                                            : whole);
    return op == OBJ_DIVMOD ? obj_pair_of(floored, floored ? obj_float_new(remainder) : NULL) : floored;
}

ObjRef obj_float_binary(Obj *left, Obj *right, ObjBinaryOp op) {
    double a, b;
    int status = read_operands(left, right, &a, &b);
    if (status <= 0)
        return status < 0 ? NULL : OBJ_NOT_IMPLEMENTED;
    if (!obj_operator_divides(op))
        return obj_float_new(op == OBJ_ADD ? a + b : op == OBJ_SUBTRACT ? a - b : a * b);
    if (b == 0)
        return obj_raise_division_by_zero();
    return op == OBJ_TRUE_DIVIDE ? obj_float_new(a / b) : divide(a, b, op);
}

static ObjRef raise_out_of_range(void) {
    ObjRef text = obj_str_new("Numerical result out of range");
    if (text)
        obj_raise_with_args(&obj_exc_OverflowError, (Obj *[]){obj_int_new(ERANGE), text}, 2);
    obj_xdecref(text);
    return NULL;
}

ObjRef obj_float_power(Obj *base, Obj *exponent, Obj *modulus) {
    if (modulus != OBJ_NONE)
        return obj_raise(&obj_exc_TypeError,
                         "pow() 3rd argument not allowed unless all arguments are integers");
    double a, b;
    int status = read_operands(base, exponent, &a, &b);
    if (status <= 0)
        return status < 0 ? NULL : OBJ_NOT_IMPLEMENTED;
    bool are_finite = isfinite(a) && isfinite(b);
    if (are_finite && a == 0 && b < 0)
        return obj_raise(&obj_exc_ZeroDivisionError, "zero to a negative power");
    if (are_finite && a < 0 && b != floor(b))
        return obj_raise_unsupported("complex numbers");
    double power = pow(a, b);
    return are_finite && isinf(power) ? raise_out_of_range() : obj_float_new(power);
}

ObjRef obj_float_unary(Obj *self, ObjUnaryOp op) {
    if (op == OBJ_POSITIVE)
        return obj_float_type.to_float(self);
    return obj_float_new(op == OBJ_NEGATIVE ? -obj_float_value(self) : fabs(obj_float_value(self)));
}

/* ---- Rounding ---- */

enum {
    /* With more digits than this every float stays as it is, and with fewer than the other it becomes zero.
     */
    MOST_DIGITS = 323,
    FEWEST_DIGITS = -DBL_MAX_10_EXP,
};

/* printf rounds the exact value, half to even. */
static ObjRef round_fraction(double value, int digits) {
    char text[DBL_MAX_10_EXP + MOST_DIGITS + 8];
    snprintf(text, sizeof text, "%.*f", digits, value);
    return obj_float_new(strtod(text, NULL));
}

static ObjRef round_whole(double value, int zeros) {
    ObjRef whole = obj_int_from_double(fabs(value)), count = whole ? obj_int_new(zeros) : NULL;
    ObjRef rounded = count ? obj_int_round(whole, count, value != trunc(value)) : NULL;
    obj_xdecref(whole);
    obj_xdecref(count);
    if (!rounded)
        return NULL;
    double size;
    int status = obj_int_to_double(rounded, &size);
    obj_decref(rounded);
    if (status == 0)
        return obj_float_new(copysign(size, value));
    obj_error_clear();
    return obj_raise(&obj_exc_OverflowError, "rounded value too large to represent");
}

ObjRef obj_float_round_method(Obj *self, Obj *const *args, ObjSize count) {
    if (obj_check_arity("__round__", count, 0, 1) < 0)
        return NULL;
    double value = obj_float_value(self);
    if (count == 0 || args[0] == OBJ_NONE)
        return obj_int_from_double(nearbyint(value));
    ObjSize digits;
    if (obj_index_argument(args[0], NULL, &digits) < 0)
        return NULL;
    if (!isfinite(value) || digits > MOST_DIGITS)
        return obj_float_new(value);
    if (digits < FEWEST_DIGITS)
        return obj_float_new(copysign(0, value));
    return digits >= 0 ? round_fraction(value, (int)digits) : round_whole(value, (int)-digits);
}
