/* What dicts and sets have in common. */
#include "types/tables/table_support.h"

void obj_table_explain_unhashable(Obj *key, const char *role) {
    ObjRef error = obj_error_take();
    if (error->type != &obj_exc_TypeError) {
        obj_error_restore(error);
        return;
    }
    obj_raise(&obj_exc_TypeError, "cannot use '%T' as a %s (%S)", key, role, error);
    obj_decref(error);
}

int obj_table_for_each(Obj *iterable, ObjVisitor visit, void *context, ObjUnwindOrder order) {
    ObjRef iterator = obj_iter(iterable);
    if (!iterator)
        return -1;
    int result = 0;
    while (result == 0) {
        ObjRef item = obj_next(iterator);
        if (!item) {
            result = obj_error_occurred() ? -1 : 0;
            break;
        }
        result = visit(item, context);
        if (result < 0 && order == OBJ_UNWIND_ITERATOR_FIRST)
            obj_clear(&iterator);
        obj_decref(item);
    }
    obj_xdecref(iterator);
    return result;
}

ObjTablePlace obj_table_new_place(bool alternate) {
    static uint32_t tables_made;
    return (ObjTablePlace){.serial = OBJ_TALLY(tables_made, 1) * 2 + 1, .alternate = alternate};
}
