/* The exception groups. They have their place in the hierarchy, but no instances. */
#include "classes/class.h"
#include "types/exceptions/exception.h"

/* CPython's groups have fields, so they conflict with every other exception that has some. */
#define GROUP_SIZE (sizeof(ObjException) + sizeof(ObjRef))

static ObjRef group_create(ObjType *type, Obj *const *args, ObjSize count) {
    return obj_raise_unsupported("an exception group");
}

ObjType obj_exc_BaseExceptionGroup = {
    OBJ_EXCEPTION_HEAD("BaseExceptionGroup", &obj_exc_BaseException),
    .basic_size = GROUP_SIZE,
    .create = group_create,
};

ObjType obj_exc_ExceptionGroup = {
    OBJ_EXCEPTION_HEAD("ExceptionGroup", &obj_exc_BaseExceptionGroup),
};

int obj_exception_group_add_base(void) {
    ObjType *type = &obj_exc_ExceptionGroup;
    obj_replace(&type->bases, obj_tuple_from_array((Obj *[]){&type->base->head, &obj_exc_Exception.head}, 2));
    obj_replace(&type->mro, type->bases ? obj_type_linearize(type) : NULL);
    return type->mro ? 0 : -1;
}
