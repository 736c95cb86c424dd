/* Truth and length. */
#include "protocols/truth.h"

#include "types/numbers/int.h"

int obj_is_true(Obj *object) {
    if (object == OBJ_TRUE)
        return 1;
    if (object == OBJ_FALSE || object == OBJ_NONE)
        return 0;
    const ObjType *type = object->type;
    if (type->truth)
        return type->truth(object);
    ObjSize length = type->mapping_length    ? type->mapping_length(object)
                     : type->sequence_length ? type->sequence_length(object)
                                             : 1;
    return length < 0 ? -1 : length > 0;
}

int obj_not(Obj *object) {
    int truth = obj_is_true(object);
    return truth < 0 ? -1 : !truth;
}

ObjSize obj_length(Obj *object) {
    if (object->type->sequence_length)
        return object->type->sequence_length(object);
    if (object->type->mapping_length)
        return object->type->mapping_length(object);
    obj_raise(&obj_exc_TypeError, "object of type '%.200s' has no len()", object->type->name);
    return -1;
}

/* A TypeError from `__len__` or `__length_hint__` means only that the object does not know. */
static bool drop_type_error(void) {
    if (!obj_error_matches(&obj_exc_TypeError))
        return false;
    obj_error_clear();
    return true;
}

static ObjSize hint_as_size(ObjRef hint) {
    if (!obj_has_flag(hint, OBJ_TYPE_IS_INT)) {
        obj_raise(&obj_exc_TypeError, "__length_hint__ must be an integer, not %.100s", hint->type->name);
        obj_decref(hint);
        return -1;
    }
    ObjSize size = obj_int_as_size(hint);
    obj_decref(hint);
    if (size >= 0)
        return size;
    if (!obj_error_occurred())
        obj_raise(&obj_exc_ValueError, "__length_hint__() should return >= 0");
    return -1;
}

ObjSize obj_length_hint(Obj *object, ObjSize fallback) {
    if (obj_has_length(object)) {
        ObjSize length = obj_length(object);
        if (length >= 0 || !drop_type_error())
            return length;
    }
    ObjRef method;
    int found = obj_lookup_special(object, OBJ_NAME(__length_hint__), &method);
    if (found <= 0)
        return found < 0 ? -1 : fallback;
    ObjRef hint = obj_call(method, NULL, 0);
    obj_decref(method);
    if (!hint)
        return drop_type_error() ? fallback : -1;
    return hint == OBJ_NOT_IMPLEMENTED ? fallback : hint_as_size(hint);
}
