/* bool: a subtype of int with exactly two instances. */
#include "types/numbers/int.h"

ObjInt obj_false_object = {.head = {.head = OBJ_STATIC_HEAD(&obj_bool_type)}, .value = 0};
ObjInt obj_true_object = {.head = {.head = OBJ_STATIC_HEAD(&obj_bool_type)}, .value = 1};

static ObjRef bool_construct(ObjType *type, Obj *const *args, ObjSize count) {
    if (obj_check_arity("bool", count, 0, 1) < 0)
        return NULL;
    int truth = count == 0 ? 0 : obj_is_true(args[0]);
    return truth < 0 ? NULL : obj_bool(truth);
}

static ObjRef bool_create(ObjType *type, Obj *const *args, ObjSize count) {
    return bool_construct(type, args, count);
}

static ObjRef bool_repr(Obj *self) {
    return self == OBJ_TRUE ? OBJ_NAME(True) : OBJ_NAME(False);
}

static ObjRef bool_logic(Obj *left, Obj *right, ObjBinaryOp op) {
    ObjRef result = obj_int_binary(left, right, op);
    bool has_bools = left->type == &obj_bool_type && right->type == &obj_bool_type;
    return has_bools ? obj_bool(obj_int_clamped(result)) : result; /* 0 and 1 are shared */
}

ObjType obj_bool_type = {
    OBJ_TYPE_HEAD,
    .name = "bool",
    .basic_size = sizeof(ObjInt),
    .item_size = sizeof(ObjLimb),
    .flags = OBJ_TYPE_IS_INT,
    .base = &obj_int_type,
    .create = bool_create,
    .construct = bool_construct,
    .repr = bool_repr,
    .binary = {[OBJ_AND] = bool_logic, [OBJ_XOR] = bool_logic, [OBJ_OR] = bool_logic},
};
