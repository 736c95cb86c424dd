/* None and NotImplemented, each the only instance of its type. */
#include "core/core.h"

Obj obj_none_object = OBJ_STATIC_HEAD(&obj_none_type);
Obj obj_not_implemented_object = OBJ_STATIC_HEAD(&obj_not_implemented_type);

static ObjRef singleton_create(ObjType *type, Obj *const *args, ObjSize count) {
    if (count > 0)
        return obj_raise(&obj_exc_TypeError, "%s takes no arguments", type->name);
    return type == &obj_none_type ? OBJ_NONE : OBJ_NOT_IMPLEMENTED;
}

static ObjRef singleton_create_keywords(ObjType *type, Obj *const *args, ObjSize count,
                                        const ObjKeywords *keywords) {
    return singleton_create(type, NULL, count + 1);
}

static ObjRef none_repr(Obj *self) {
    return obj_str_new("None");
}

static ObjHash none_hash(Obj *self) {
    return 0xFCA86420;
}

static ObjRef none_compare(Obj *self, Obj *other, ObjCompareOp op) {
    if (self == other && (op == OBJ_EQ || op == OBJ_NE))
        return obj_bool(op == OBJ_EQ);
    return OBJ_NOT_IMPLEMENTED;
}

static int none_truth(Obj *self) {
    return 0;
}

ObjType obj_none_type = {
    OBJ_TYPE_HEAD,
    .name = "NoneType",
    .basic_size = sizeof(Obj),
    .create = singleton_create,
    .create_keywords = singleton_create_keywords,
    .repr = none_repr,
    .hash = none_hash,
    .compare = none_compare,
    .truth = none_truth,
};

static ObjRef not_implemented_repr(Obj *self) {
    return obj_str_new("NotImplemented");
}

static int not_implemented_truth(Obj *self) {
    obj_raise(&obj_exc_TypeError, "NotImplemented should not be used in a boolean context");
    return -1;
}

ObjType obj_not_implemented_type = {
    OBJ_TYPE_HEAD,
    .name = "NotImplementedType",
    .basic_size = sizeof(Obj),
    .create = singleton_create,
    .create_keywords = singleton_create_keywords,
    .repr = not_implemented_repr,
    .truth = not_implemented_truth,
};
