/* The type float: conversions to it, its constructor and its special methods. */
#include "types/numbers/float.h"

#include "types/numbers/float_digits.h"
#include "types/numbers/hash.h"
#include "types/numbers/int.h"
#include "types/text/format.h"
#include "types/text/text.h"

#include <float.h>
#include <math.h>

ObjRef obj_float_new(double value) {
    ObjRef number = obj_new_plain(&obj_float_type, sizeof(ObjFloat));
    if (number)
        ((ObjFloat *)number)->value = value;
    return number;
}

double obj_float_value(const Obj *number) {
    return ((const ObjFloat *)number)->value;
}

/* ---- Conversions ---- */

static ObjRef float_exact(Obj *self) {
    return self->type == &obj_float_type ? obj_retain(self) : obj_float_new(obj_float_value(self));
}

static ObjRef float_from_hook(Obj *object) {
    ObjRef result = object->type->to_float(object);
    if (!result)
        return NULL;
    ObjRef number = obj_is_float(result)
                        ? float_exact(result)
                        : obj_raise(&obj_exc_TypeError, "%.50s.__float__ returned non-float (type %.50s)",
                                    object->type->name, result->type->name);
    obj_decref(result);
    return number;
}

static ObjRef float_from_index(Obj *object) {
    ObjRef number = obj_index(object);
    if (number)
        obj_replace(&number, obj_int_type.to_float(number));
    return number;
}

ObjRef obj_number_float(Obj *object) {
    if (object->type->to_float)
        return float_from_hook(object);
    if (obj_has_index(object))
        return float_from_index(object);
    int is_text = obj_is_str(object) || obj_is_bytes(object) ? 1 : obj_is_bytes_like(object);
    if (is_text == 0)
        return obj_raise(&obj_exc_TypeError,
                         "float() argument must be a string or a real number, not '%.200s'",
                         object->type->name);
    return is_text < 0 ? NULL : obj_float_parse(object);
}

int obj_float_argument(Obj *object, double *value) {
    ObjRef number = obj_is_float(object) ? obj_retain(object)
                    : object->type->to_float || obj_has_index(object)
                        ? obj_number_float(object)
                        : obj_raise(&obj_exc_TypeError, "must be real number, not %.50s", object->type->name);
    if (!number)
        return -1;
    *value = obj_float_value(number);
    obj_decref(number);
    return 0;
}

/* ---- Life ---- */

static ObjRef float_construct(ObjType *type, Obj *const *args, ObjSize count) {
    if (obj_check_arity("float", count, 0, 1) < 0)
        return NULL;
    return count == 0 ? obj_float_new(0.0) : obj_number_float(args[0]);
}

static ObjRef float_create(ObjType *type, Obj *const *args, ObjSize count) {
    ObjRef number = float_construct(type, args, count);
    if (!number || type == &obj_float_type)
        return number;
    ObjRef instance = obj_generic_alloc(type, 0);
    if (instance)
        ((ObjFloat *)instance)->value = obj_float_value(number);
    obj_decref(number);
    return instance;
}

/* ---- Slots ---- */

/* Where it is clear that no exponent is shown, the library's layout is nearly Python's. */
static ObjRef plain_repr(double value) {
    char text[32];
    size_t size = obj_float_shortest_plain(text, sizeof text, value);
    if (value == (double)(int64_t)value) {
        text[size++] = '.';
        text[size++] = '0';
    }
    return obj_str_from_bits(text, 1, (ObjSize)size, 0);
}

static ObjRef float_repr(Obj *self) {
    if (fabs(obj_float_value(self)) >= 1e-3 && fabs(obj_float_value(self)) < 1e15)
        return plain_repr(obj_float_value(self));
    ObjWriter writer;
    obj_writer_init(&writer);
    obj_float_write(&writer, obj_float_value(self), &(ObjFloatStyle){.notation = 'r', .show_as_float = true});
    return obj_writer_finish(&writer);
}

/* The value is a mantissa times a power of two, and doubling modulo 2^61 - 1 is a rotation. */
static ObjHash float_hash(Obj *self) {
    enum {
        HASH_OF_INFINITY = 314159,
        FRACTION_BITS = DBL_MANT_DIG - 1,
        BIAS = DBL_MAX_EXP - 1 + FRACTION_BITS /* of the exponent of the mantissa's last bit */
    };
    double value = obj_float_value(self);
    if (OBJ_UNLIKELY(!isfinite(value)))
        return isnan(value) ? obj_hash_address(self) : obj_hash_of_residue(HASH_OF_INFINITY, value < 0);
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    unsigned biased = bits >> FRACTION_BITS & (2 * DBL_MAX_EXP - 1);
    bool is_normal = biased != 0;
    uint64_t mantissa = (bits & ((UINT64_C(1) << FRACTION_BITS) - 1)) | (uint64_t)is_normal << FRACTION_BITS;
    unsigned turn = (biased + !is_normal + OBJ_HASH_BITS - BIAS % OBJ_HASH_BITS) % OBJ_HASH_BITS;
    uint64_t residue = (mantissa << turn & OBJ_HASH_MODULUS) | mantissa >> (OBJ_HASH_BITS - turn);
    return obj_hash_of_residue(residue, value < 0);
}

static ObjRef float_compare(Obj *self, Obj *other, ObjCompareOp op) {
    if (!obj_is_float(other) && !obj_is_int(other))
        return OBJ_NOT_IMPLEMENTED;
    double left = obj_float_value(self), right = obj_is_float(other) ? obj_float_value(other) : 0.0;
    if (isunordered(left, right))
        return obj_bool(op == OBJ_NE);
    return obj_compare_by_sign(
        obj_is_float(other) ? (left > right) - (left < right) : -obj_int_order_double(other, left), op);
}

static int float_truth(Obj *self) {
    return obj_float_value(self) != 0.0;
}

static ObjRef float_to_int(Obj *self) {
    return obj_int_from_double(obj_float_value(self));
}

/* ---- Methods and attributes ---- */

static ObjRef float_get_new_args(Obj *self, Obj *const *args, ObjSize count) {
    return obj_new_args_of(obj_float_new(obj_float_value(self)));
}

static const ObjMethodDef float_methods[] = {
    {.name = "__round__", .call = obj_float_round_method, .arity = OBJ_ANY_ARGS},
    {.name = "__format__", .call = obj_format_float_method, .arity = OBJ_ONE_ARG},
    {.name = "__getnewargs__", .call = float_get_new_args, .arity = OBJ_NO_ARGS},
    {0},
};

static ObjRef float_get_imag(Obj *self) {
    return obj_float_new(0.0);
}

static const ObjGetSetDef float_getsets[] = {
    {.name = "real", .get = float_exact},
    {.name = "imag", .get = float_get_imag},
    {0},
};

ObjType obj_float_type = {
    OBJ_TYPE_HEAD,
    .name = "float",
    .basic_size = sizeof(ObjFloat),
    .flags = OBJ_TYPE_SUBCLASSABLE | OBJ_TYPE_IS_FLOAT,
    .dealloc = obj_free,
    .create = float_create,
    .construct = float_construct,
    .repr = float_repr,
    .hash = float_hash,
    .compare = float_compare,
    .truth = float_truth,
    .to_int = float_to_int,
    .to_float = float_exact,
    .binary = {[OBJ_ADD... OBJ_MULTIPLY] = obj_float_binary,
               [OBJ_TRUE_DIVIDE... OBJ_REMAINDER] = obj_float_binary,
               [OBJ_DIVMOD] = obj_float_binary},
    .power = obj_float_power,
    .unary = {[OBJ_NEGATIVE... OBJ_ABSOLUTE] = obj_float_unary},
    .methods = float_methods,
    .getsets = float_getsets,
};
