/* Iteration, and membership, which falls back on it. */
#include "protocols/iteration.h"

#include "types/sequences/iterator.h"

ObjRef obj_next_not_implemented(Obj *object) {
    return obj_raise(&obj_exc_TypeError, "'%.200s' object is not iterable", object->type->name);
}

bool obj_is_iterator(const Obj *object) {
    return object->type->next && object->type->next != obj_next_not_implemented;
}

ObjRef obj_self_iter(Obj *object) {
    return obj_retain(object);
}

ObjRef obj_iter(Obj *object) {
    if (!object->type->iter) {
        if (obj_is_sequence(object))
            return obj_index_iterator_new(&obj_sequence_iterator_type, object);
        return obj_next_not_implemented(object);
    }
    ObjRef iterator = object->type->iter(object);
    if (iterator && !obj_is_iterator(iterator)) {
        obj_raise(&obj_exc_TypeError, "iter() returned non-iterator of type '%.100s'", iterator->type->name);
        obj_clear(&iterator);
    }
    return iterator;
}

int obj_end_iteration(void) {
    if (!obj_error_occurred())
        return 0;
    if (!obj_error_matches(&obj_exc_StopIteration))
        return -1;
    obj_error_clear();
    return 0;
}

ObjRef obj_next(Obj *iterator) {
    assert(iterator->type->next);
    ObjRef item = iterator->type->next(iterator);
    if (!item)
        obj_end_iteration();
    return item;
}

int obj_iterator_find(Obj *iterator, Obj *value, ObjSize *skipped) {
    for (ObjRef item; (item = obj_next(iterator)); ++*skipped) {
        int equal = obj_compare_bool(item, value, OBJ_EQ);
        obj_decref(item);
        if (equal != 0)
            return equal;
    }
    return obj_error_occurred() ? -1 : 0;
}

int obj_contains_by_iteration(Obj *container, Obj *value) {
    ObjRef iterator = obj_iter(container);
    if (!iterator) {
        if (obj_error_matches(&obj_exc_TypeError))
            obj_raise(&obj_exc_TypeError, "argument of type '%.200s' is not a container or iterable",
                      container->type->name);
        return -1;
    }
    ObjSize skipped = 0;
    int found = obj_iterator_find(iterator, value, &skipped);
    obj_decref(iterator);
    return found;
}

int obj_contains(Obj *container, Obj *value) {
    return (container->type->contains ? container->type->contains : obj_contains_by_iteration)(container,
                                                                                               value);
}
