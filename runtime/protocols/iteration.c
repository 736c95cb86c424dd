/* Iteration, and membership, which falls back on it. */
#include "protocols/iteration.h"

#include "types/sequences/iterator.h"
#include "types/sequences/sequence.h"

ObjRef obj_next_not_implemented(Obj *object) {
    return obj_raise(&obj_exc_TypeError, "'%.200s' object is not iterable", object->type->name);
}

bool obj_is_iterator(const Obj *object) {
    return object->type->next && object->type->next != obj_next_not_implemented;
}

bool obj_is_iterable(const Obj *object) {
    return object->type->iter || obj_is_sequence(object);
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

/* ---- Unpacking. The steps count the items that they have stored in `*stored`. ---- */

static int raise_too_few(int wanted, bool has_star, ObjSize found) {
    obj_raise(&obj_exc_ValueError, "not enough values to unpack (expected %s%d, got %zd)",
              has_star ? "at least " : "", wanted, found);
    return -1;
}

static int check_exhausted(Obj *iterable, Obj *iterator, int wanted) {
    ObjRef extra = obj_next(iterator);
    if (!extra)
        return obj_error_occurred() ? -1 : 0;
    obj_decref(extra);
    const ObjType *type = iterable->type;
    bool is_sized = type == &obj_list_type || type == &obj_tuple_type || type == &obj_dict_type;
    ObjSize size = is_sized ? obj_length(iterable) : 0;
    obj_raise(&obj_exc_ValueError,
              size > wanted ? "too many values to unpack (expected %d, got %zd)"
                            : "too many values to unpack (expected %d)",
              wanted, size);
    return -1;
}

static int unpack_rest(Obj *iterator, int after, ObjRef *items, int *stored) {
    ObjList *rest = (ObjList *)obj_list_from_iterable(iterator);
    if (!rest)
        return -1;
    int before = (*stored)++;
    items[before] = &rest->head;
    if (rest->size < after)
        return raise_too_few(before + after, true, before + rest->size);
    rest->size -= after;
    for (int i = 0; i < after; i++)
        items[(*stored)++] = rest->items[rest->size + i];
    return 0;
}

int obj_unpack(Obj *iterable, int before, int after, ObjRef *items) {
    ObjRef iterator = obj_iter(iterable);
    if (!iterator) {
        if (obj_error_matches(&obj_exc_TypeError) && !obj_is_iterable(iterable))
            obj_raise(&obj_exc_TypeError, "cannot unpack non-iterable %.200s object", iterable->type->name);
        return -1;
    }
    int stored = 0, status;
    while (stored < before && (items[stored] = obj_next(iterator)))
        stored++;
    if (stored < before)
        status =
            obj_error_occurred() ? -1 : raise_too_few(before + (after > 0 ? after : 0), after >= 0, stored);
    else
        status = after < 0 ? check_exhausted(iterable, iterator, before)
                           : unpack_rest(iterator, after, items, &stored);
    if (status < 0)
        obj_release_items(items, stored);
    obj_decref(iterator);
    return status;
}
