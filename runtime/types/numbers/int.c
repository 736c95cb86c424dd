/* The type int: conversions to it, its constructor and its special methods. */
#include "types/numbers/int.h"
#include "protocols/keywords.h"
#include "protocols/number.h"
#include "types/text/format.h"
#include "types/text/text.h"

/* ---- Conversions ---- */

/* Passes on what a hook returned if it is an int. */
static ObjRef require_int(ObjRef result, const char *hook) {
    if (!result || obj_is_int(result))
        return result;
    obj_raise(&obj_exc_TypeError, "%s returned non-int (type %.200s)", hook, result->type->name);
    obj_decref(result);
    return NULL;
}

ObjRef obj_index(Obj *object) {
    if (obj_is_int(object))
        return obj_retain(object);
    if (!obj_has_index(object))
        return obj_raise(&obj_exc_TypeError, "'%.200s' object cannot be interpreted as an integer",
                         object->type->name);
    return require_int(object->type->index(object), "__index__");
}

ObjSize obj_index_as_size(Obj *object, ObjType *overflow) {
    if (OBJ_LIKELY(obj_is_int(object) && obj_int_is_compact(object)))
        return obj_int_clamped(object);
    ObjRef integer = obj_index(object);
    if (!integer)
        return -1;
    ObjSize size = obj_int_clamped(integer);
    if (overflow && !obj_int_is_compact(integer)) {
        obj_raise(overflow, "cannot fit '%.200s' into an index-sized integer", object->type->name);
        size = -1;
    }
    obj_decref(integer);
    return size;
}

static ObjRef int_from_text(Obj *object) {
    int is_text = obj_is_str(object) || obj_is_bytes(object) ? 1 : obj_is_bytes_like(object);
    if (is_text == 0)
        return obj_raise(
            &obj_exc_TypeError,
            "int() argument must be a string, a bytes-like object or a real number, not '%.200s'",
            object->type->name);
    return is_text < 0 ? NULL : obj_int_parse(object, 10);
}

ObjRef obj_number_int(Obj *object) {
    if (!object->type->to_int && !obj_has_index(object))
        return int_from_text(object);
    ObjRef integer =
        object->type->to_int ? require_int(object->type->to_int(object), "__int__") : obj_index(object);
    if (integer && integer->type != &obj_int_type)
        obj_replace(&integer, obj_int_copy(integer));
    return integer;
}

/* ---- Life ---- */

static ObjRef int_in_base(Obj *text, Obj *base_argument) {
    ObjSize base = obj_index_as_size(base_argument, NULL);
    if (base == -1 && obj_error_occurred())
        return NULL;
    if (base < 0 || base == 1 || base > 36)
        return obj_raise(&obj_exc_ValueError, "int() base must be >= 2 and <= 36, or 0");
    if (!obj_is_str(text) && !obj_is_bytes(text))
        return obj_raise(&obj_exc_TypeError, "int() can't convert non-string with explicit base");
    return obj_int_parse(text, (int)base);
}

static ObjRef int_construct(ObjType *type, Obj *const *args, ObjSize count) {
    if (obj_check_arity("int", count, 0, 2) < 0)
        return NULL;
    return count == 0 ? obj_int_new(0) : count == 1 ? obj_number_int(args[0]) : int_in_base(args[0], args[1]);
}

static ObjRef new_subclass_instance(ObjType *type, const ObjInt *value) {
    ObjInt *instance = (ObjInt *)obj_generic_alloc(type, value->head.size);
    if (instance) {
        instance->value = value->value;
        memcpy(instance->limbs, value->limbs, (size_t)value->head.size * sizeof(ObjLimb));
    }
    return (Obj *)instance;
}

static ObjRef int_create_keywords(ObjType *type, Obj *const *args, ObjSize count,
                                  const ObjKeywords *keywords) {
    ObjSignature signature = {"int", .unnamed = 1, .names = {OBJ_NAME(base)}, .positional = 2};
    Obj *given[2];
    if (obj_parse_arguments(&signature, args, count, keywords, given) < 0)
        return NULL;
    if (given[1] && !given[0])
        return obj_raise(&obj_exc_TypeError, "int() missing string argument");
    ObjRef integer = int_construct(type, given, given[1] ? 2 : given[0] != NULL);
    if (integer && type != &obj_int_type)
        obj_replace(&integer, new_subclass_instance(type, (ObjInt *)integer));
    return integer;
}

static ObjRef int_create(ObjType *type, Obj *const *args, ObjSize count) {
    return int_create_keywords(type, args, count, NULL);
}

/* ---- Slots ---- */

static ObjRef int_repr(Obj *self) {
    return obj_int_to_text(self, 10);
}

static ObjRef int_compare(Obj *self, Obj *other, ObjCompareOp op) {
    return obj_is_int(other) ? obj_compare_by_sign(obj_int_order(self, other), op) : OBJ_NOT_IMPLEMENTED;
}

static int int_truth(Obj *self) {
    return obj_int_clamped(self) != 0;
}

static ObjRef int_to_float(Obj *self) {
    double value;
    return obj_int_to_double(self, &value) < 0 ? NULL : obj_float_new(value);
}

/* ---- Methods and attributes ---- */

static ObjRef int_round(Obj *self, Obj *const *args, ObjSize count) {
    if (obj_check_arity("__round__", count, 0, 1) < 0)
        return NULL;
    ObjRef digits = count == 0 || args[0] == OBJ_NONE ? obj_int_new(0) : obj_index(args[0]);
    if (!digits)
        return NULL;
    obj_replace(&digits, obj_int_negate(digits));
    if (!digits)
        return NULL;
    ObjRef rounded = obj_int_sign(digits) > 0 ? obj_int_round(self, digits, false) : obj_int_exact(self);
    obj_decref(digits);
    return rounded;
}

static ObjRef int_bit_length(Obj *self, Obj *const *args, ObjSize count) {
    return obj_int_new((int64_t)obj_int_bit_length(self));
}

static ObjRef int_get_new_args(Obj *self, Obj *const *args, ObjSize count) {
    return obj_new_args_of(obj_int_copy(self));
}

static const ObjMethodDef int_methods[] = {
    {.name = "bit_length", .call = int_bit_length, .arity = OBJ_NO_ARGS},
    {.name = "__round__", .call = int_round, .arity = OBJ_ANY_ARGS},
    {.name = "__format__", .call = obj_format_int_method, .arity = OBJ_ONE_ARG},
    {.name = "__getnewargs__", .call = int_get_new_args, .arity = OBJ_NO_ARGS},
    {0},
};

static ObjRef int_get_imag(Obj *self) {
    return obj_int_new(0);
}

static ObjRef int_get_denominator(Obj *self) {
    return obj_int_new(1);
}

static const ObjGetSetDef int_getsets[] = {
    {.name = "real", .get = obj_int_exact},
    {.name = "imag", .get = int_get_imag},
    {.name = "numerator", .get = obj_int_exact},
    {.name = "denominator", .get = int_get_denominator},
    {0},
};

ObjType obj_int_type = {
    OBJ_TYPE_HEAD,
    .name = "int",
    .basic_size = sizeof(ObjInt),
    .item_size = sizeof(ObjLimb),
    .flags = OBJ_TYPE_SUBCLASSABLE | OBJ_TYPE_IS_INT,
    .dealloc = obj_free,
    .create = int_create,
    .construct = int_construct,
    .create_keywords = int_create_keywords,
    .repr = int_repr,
    .hash = obj_int_hash,
    .compare = int_compare,
    .truth = int_truth,
    .index = obj_int_exact,
    .to_int = obj_int_exact,
    .to_float = int_to_float,
    .binary = {[OBJ_ADD... OBJ_MULTIPLY] = obj_int_binary, [OBJ_TRUE_DIVIDE... OBJ_DIVMOD] = obj_int_binary},
    .power = obj_int_power,
    OBJ_EVERY_UNARY(obj_int_unary),
    .methods = int_methods,
    .getsets = int_getsets,
};
