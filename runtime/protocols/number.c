/* The operators. Both operands' slots are read before either runs, so a slot must check the types of both. */
#include "protocols/number.h"

#include "protocols/arguments.h"
#include "types/numbers/int.h"

static const char *const symbols[] = {
    [OBJ_ADD] = "+",           [OBJ_SUBTRACT] = "-",      [OBJ_MULTIPLY] = "*",  [OBJ_MATRIX_MULTIPLY] = "@",
    [OBJ_TRUE_DIVIDE] = "/",   [OBJ_FLOOR_DIVIDE] = "//", [OBJ_REMAINDER] = "%", [OBJ_LSHIFT] = "<<",
    [OBJ_RSHIFT] = ">>",       [OBJ_AND] = "&",           [OBJ_XOR] = "^",       [OBJ_OR] = "|",
    [OBJ_DIVMOD] = "divmod()",
};

static ObjRef refuse(const char *symbol, const char *suffix, const Obj *left, const Obj *right) {
    return obj_raise(&obj_exc_TypeError, "unsupported operand type(s) for %s%s: '%.100s' and '%.100s'",
                     symbol, suffix, left->type->name, right->type->name);
}

/* ---- Power ---- */

static ObjRef dispatch_power(Obj *base, Obj *exponent, Obj *modulus, const char *symbol) {
    ObjPowerFn left_slot = base->type->power;
    ObjPowerFn right_slot = exponent->type->power == left_slot ? NULL : exponent->type->power;
    ObjRef result = OBJ_NOT_IMPLEMENTED;
    if (left_slot && right_slot && obj_type_is_subtype(exponent->type, base->type)) {
        result = right_slot(base, exponent, modulus);
        right_slot = NULL;
    }
    if (result == OBJ_NOT_IMPLEMENTED && left_slot)
        result = left_slot(base, exponent, modulus);
    if (result == OBJ_NOT_IMPLEMENTED && right_slot)
        result = right_slot(base, exponent, modulus);
    ObjPowerFn last_slot = modulus->type->power;
    if (result == OBJ_NOT_IMPLEMENTED && last_slot && last_slot != left_slot && last_slot != right_slot)
        result = last_slot(base, exponent, modulus);
    if (result != OBJ_NOT_IMPLEMENTED)
        return result;
    if (modulus == OBJ_NONE)
        return refuse(symbol, "", base, exponent);
    return obj_raise(&obj_exc_TypeError, "unsupported operand type(s) for %s: '%.100s', '%.100s', '%.100s'",
                     symbol, base->type->name, exponent->type->name, modulus->type->name);
}

ObjRef obj_power(Obj *base, Obj *exponent, Obj *modulus) {
    return dispatch_power(base, exponent, modulus, "** or pow()");
}

ObjRef obj_in_place_power(Obj *base, Obj *exponent, Obj *modulus) {
    ObjPowerFn slot = base->type->in_place_power;
    ObjRef result = slot ? slot(base, exponent, modulus) : OBJ_NOT_IMPLEMENTED;
    return result == OBJ_NOT_IMPLEMENTED ? dispatch_power(base, exponent, modulus, "**=") : result;
}

/* ---- Two operands ---- */

/* A subclass on the right goes first. A slot that both operands share is asked once. */
static OBJ_FAST_PATH ObjRef dispatch(Obj *left, Obj *right, ObjBinaryOp op) {
    ObjBinaryFn left_slot = left->type->binary[op], right_slot = right->type->binary[op];
    if (OBJ_LIKELY(left_slot == right_slot || !right_slot))
        return left_slot ? left_slot(left, right, op) : OBJ_NOT_IMPLEMENTED;
    if (!left_slot)
        return right_slot(left, right, op);
    bool right_first = obj_type_is_subtype(right->type, left->type);
    ObjRef result = (right_first ? right_slot : left_slot)(left, right, op);
    return result == OBJ_NOT_IMPLEMENTED ? (right_first ? left_slot : right_slot)(left, right, op) : result;
}

static ObjRef repeat_by(ObjRef (*repeat)(Obj *, ObjSize), Obj *sequence, Obj *times) {
    if (!obj_has_index(times))
        return obj_raise(&obj_exc_TypeError, "can't multiply sequence by non-int of type '%.200s'",
                         times->type->name);
    ObjSize count;
    return obj_index_argument(times, &obj_exc_OverflowError, &count) < 0 ? NULL : repeat(sequence, count);
}

static OBJ_SLOW_PATH ObjRef fall_back_on_sequence(Obj *left, Obj *right, ObjBinaryOp op, bool in_place) {
    const ObjType *type = left->type;
    if (op == OBJ_ADD && in_place && type->in_place_concat)
        return type->in_place_concat(left, right, op);
    if (op == OBJ_ADD && type->concat)
        return type->concat(left, right, op);
    if (op == OBJ_MULTIPLY && in_place && type->in_place_repeat)
        return repeat_by(type->in_place_repeat, left, right);
    if (op == OBJ_MULTIPLY && type->repeat)
        return repeat_by(type->repeat, left, right);
    /* In `*=`, CPython looks at the right operand only if the left has no table of sequence slots at all. */
    if (op == OBJ_MULTIPLY && right->type->repeat && !(in_place && obj_has_sequence_table(type)))
        return repeat_by(right->type->repeat, right, left);
    return refuse(symbols[op], in_place ? "=" : "", left, right);
}

static OBJ_SLOW_PATH ObjRef any_binary(Obj *left, Obj *right, ObjBinaryOp op) {
    if (op == OBJ_POWER)
        return obj_power(left, right, OBJ_NONE);
    ObjRef result = dispatch(left, right, op);
    return result == OBJ_NOT_IMPLEMENTED ? fall_back_on_sequence(left, right, op, false) : result;
}

static OBJ_SLOW_PATH ObjRef any_in_place(Obj *left, Obj *right, ObjBinaryOp op) {
    assert(op != OBJ_DIVMOD);
    if (op == OBJ_POWER)
        return obj_in_place_power(left, right, OBJ_NONE);
    ObjBinaryFn slot = left->type->in_place[op];
    ObjRef result = slot ? slot(left, right, op) : OBJ_NOT_IMPLEMENTED;
    if (result == OBJ_NOT_IMPLEMENTED)
        result = dispatch(left, right, op);
    return result == OBJ_NOT_IMPLEMENTED ? fall_back_on_sequence(left, right, op, true) : result;
}

static bool is_int_arithmetic(const Obj *left, const Obj *right, ObjBinaryOp op) {
    return left->type == &obj_int_type && right->type == &obj_int_type && op != OBJ_POWER &&
           op != OBJ_MATRIX_MULTIPLY;
}

ObjRef obj_binary(Obj *left, Obj *right, ObjBinaryOp op) {
    return is_int_arithmetic(left, right, op) ? obj_int_binary(left, right, op) : any_binary(left, right, op);
}

ObjRef obj_in_place(Obj *left, Obj *right, ObjBinaryOp op) {
    return is_int_arithmetic(left, right, op) ? obj_int_binary(left, right, op)
                                              : any_in_place(left, right, op);
}

ObjRef obj_concat(Obj *left, Obj *right, bool in_place) {
    const ObjType *type = left->type;
    if (type->concat || (in_place && type->in_place_concat))
        return fall_back_on_sequence(left, right, OBJ_ADD, in_place);
    ObjRef result = OBJ_NOT_IMPLEMENTED;
    if (obj_is_sequence(left) && obj_is_sequence(right)) {
        if (in_place && type->in_place[OBJ_ADD])
            result = type->in_place[OBJ_ADD](left, right, OBJ_ADD);
        if (result == OBJ_NOT_IMPLEMENTED)
            result = dispatch(left, right, OBJ_ADD);
    }
    if (result != OBJ_NOT_IMPLEMENTED)
        return result;
    return obj_raise(&obj_exc_TypeError, "'%.200s' object can't be concatenated", left->type->name);
}

/* ---- One operand ---- */

ObjRef obj_unary(Obj *object, ObjUnaryOp op) {
    static const char *const names[] = {[OBJ_NEGATIVE] = "unary -",
                                        [OBJ_POSITIVE] = "unary +",
                                        [OBJ_ABSOLUTE] = "abs()",
                                        [OBJ_INVERT] = "unary ~"};
    if (object->type->unary[op])
        return object->type->unary[op](object, op);
    return obj_raise(&obj_exc_TypeError, "bad operand type for %s: '%.200s'", names[op], object->type->name);
}
