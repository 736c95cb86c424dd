/* Rich comparison and hashing. A hook can change either operand's class, so slots are read just before use.
 */
#include "protocols/truth.h"
#include "types/numbers/float.h"
#include "types/numbers/hash.h"
#include "types/numbers/int.h"
#include "types/sequences/sequence.h"
#include "types/text/str.h"

static ObjRef ask(Obj *self, Obj *other, ObjCompareOp op) {
    return self->type->compare ? self->type->compare(self, other, op) : OBJ_NOT_IMPLEMENTED;
}

static ObjRef compare_by_default(Obj *left, Obj *right, ObjCompareOp op) {
    static const char *const symbols[] = {[OBJ_LT] = "<", [OBJ_LE] = "<=", [OBJ_GT] = ">", [OBJ_GE] = ">="};
    if (op == OBJ_EQ || op == OBJ_NE)
        return obj_bool((left == right) == (op == OBJ_EQ));
    return obj_raise(&obj_exc_TypeError, "'%s' not supported between instances of '%.100s' and '%.100s'",
                     symbols[op], left->type->name, right->type->name);
}

static OBJ_SLOW_PATH ObjRef compare_by_slots(Obj *left, Obj *right, ObjCompareOp op) {
    static const ObjCompareOp reflected[] = {[OBJ_LT] = OBJ_GT, [OBJ_LE] = OBJ_GE, [OBJ_EQ] = OBJ_EQ,
                                             [OBJ_NE] = OBJ_NE, [OBJ_GT] = OBJ_LT, [OBJ_GE] = OBJ_LE};
    if (obj_check_stack(" in comparison") < 0)
        return NULL;
    bool right_first =
        left->type != right->type && right->type->compare && obj_type_is_subtype(right->type, left->type);
    ObjRef result = right_first ? ask(right, left, reflected[op]) : OBJ_NOT_IMPLEMENTED;
    if (result == OBJ_NOT_IMPLEMENTED)
        result = ask(left, right, op);
    if (result == OBJ_NOT_IMPLEMENTED && !right_first)
        result = ask(right, left, reflected[op]);
    return result == OBJ_NOT_IMPLEMENTED ? compare_by_default(left, right, op) : result;
}

/* For two objects of one type: the commonest cases in which no hook can run, or else -1. */
static OBJ_FAST_PATH int compare_scalars(const Obj *left, const Obj *right, ObjCompareOp op) {
    const ObjType *type = left->type;
    if (type == &obj_int_type && obj_int_is_compact(left) && obj_int_is_compact(right))
        return obj_order_holds(obj_int_clamped(left) < obj_int_clamped(right),
                               obj_int_clamped(left) == obj_int_clamped(right), op);
    if (type == &obj_float_type) {
        double a = ((const ObjFloat *)left)->value, b = ((const ObjFloat *)right)->value;
        return __builtin_isunordered(a, b) ? op == OBJ_NE : obj_order_holds(a < b, a == b, op);
    }
    return -1;
}

static OBJ_SLOW_PATH ObjRef compare_tuples(Obj *left, Obj *right, ObjCompareOp op) {
    return obj_check_stack(" in comparison") < 0 ? NULL : obj_tuples_compare(left, right, op);
}

ObjRef obj_compare(Obj *left, Obj *right, ObjCompareOp op) {
    if (left->type != right->type)
        return compare_by_slots(left, right, op);
    int holds = compare_scalars(left, right, op);
    if (holds >= 0)
        return obj_bool(holds);
    if (left->type == &obj_str_type)
        return obj_str_type.compare(left, right, op);
    return left->type == &obj_tuple_type ? compare_tuples(left, right, op)
                                         : compare_by_slots(left, right, op);
}

int obj_compare_bool(Obj *left, Obj *right, ObjCompareOp op) {
    if (left == right && (op == OBJ_EQ || op == OBJ_NE))
        return op == OBJ_EQ;
    int holds = left->type == right->type ? compare_scalars(left, right, op) : -1;
    return holds >= 0 ? holds : obj_truth_of_result(obj_compare(left, right, op));
}

ObjHash obj_hash(Obj *object) {
    return object->type->hash ? object->type->hash(object) : obj_hash_not_implemented(object);
}

ObjHash obj_hash_not_implemented(Obj *object) {
    obj_raise(&obj_exc_TypeError, "unhashable type: '%.200s'", object->type->name);
    return -1;
}

/* The low bits of an address are zero, so they go to the top. */
ObjHash obj_hash_address(Obj *object) {
    uint64_t address = obj_address(object);
    ObjHash hash = (ObjHash)(address >> 4 | address << 60);
    return obj_hash_avoid_error(hash);
}
