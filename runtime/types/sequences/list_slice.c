/* Assignment to a slice of a list, and its deletion. The items that go are set aside, and released only when
 * the list is whole again. */
#include "types/sequences/sequence.h"

/* The items that a range selects, in its order. The references are still the list's. */
static ObjRef *set_aside(const ObjList *list, const ObjSliceRange *range) {
    ObjRef *removed = obj_memory_alloc((size_t)range->length * sizeof(ObjRef));
    for (ObjSize i = 0; removed && i < range->length; i++)
        removed[i] = list->items[range->start + i * range->step];
    return removed;
}

static void release_first_to_last(ObjRef *removed, ObjSize count) {
    for (ObjSize i = 0; i < count; i++)
        obj_decref(removed[i]);
    obj_memory_free(removed);
}

static int replace_adjacent(ObjList *list, const ObjSliceRange *range, Obj *const *items, ObjSize count) {
    if (range->length == 0 && count == 0)
        return 0;
    ObjRef *removed = NULL;
    if (range->length > 0 && !(removed = set_aside(list, range)))
        return -1;
    ObjSize tail = range->start + range->length, tail_size = list->size - tail;
    if (obj_list_resize(list, range->start + count + tail_size) < 0) {
        obj_memory_free(removed);
        return -1;
    }
    memmove(list->items + range->start + count, list->items + tail, (size_t)tail_size * sizeof(ObjRef));
    obj_retain_items(list->items + range->start, items, count);
    obj_release_items(removed, range->length);
    obj_memory_free(removed);
    return 0;
}

static int replace_spaced(ObjList *list, const ObjSliceRange *range, Obj *const *items, ObjSize count) {
    if (count != range->length) {
        obj_raise(&obj_exc_ValueError, "attempt to assign sequence of size %zd to extended slice of size %zd",
                  count, range->length);
        return -1;
    }
    if (count == 0)
        return 0;
    ObjRef *removed = set_aside(list, range);
    if (!removed)
        return -1;
    for (ObjSize i = 0; i < count; i++)
        list->items[range->start + i * range->step] = obj_retain(items[i]);
    release_first_to_last(removed, count);
    return 0;
}

static int delete_spaced(ObjList *list, ObjSliceRange range) {
    if (range.length == 0)
        return 0;
    if (range.step < 0) {
        range.start += (range.length - 1) * range.step;
        range.step = -range.step;
    }
    ObjRef *removed = set_aside(list, &range);
    if (!removed)
        return -1;
    for (ObjSize i = 0; i < range.length; i++)
        list->items[range.start + i * range.step] = NULL;
    ObjSize kept = range.start;
    for (ObjSize i = range.start; i < list->size; i++) {
        if (list->items[i])
            list->items[kept++] = list->items[i];
    }
    list->size = kept;
    release_first_to_last(removed, range.length);
    return 0;
}

int obj_list_assign_slice(Obj *self, Obj *slice, Obj *iterable) {
    ObjList *list = (ObjList *)self;
    ObjSliceRange range;
    if (obj_slice_unpack(slice, &range) < 0)
        return -1;
    if (!iterable) {
        obj_slice_adjust(&range, list->size);
        return range.step == 1 ? replace_adjacent(list, &range, NULL, 0) : delete_spaced(list, range);
    }
    ObjRef source = iterable == self ? obj_list_from_array(list->items, list->size)
                                     : obj_sequence_fast(iterable, "must assign iterable to extended slice");
    if (!source)
        return -1;
    OBJ_LOCKED_AND_HELD(source);
    obj_slice_adjust(&range, list->size);
    ObjSize count;
    Obj *const *items = obj_fast_items(source, &count);
    /* CPython takes it a second time for adjacent items, unless that leaves the list empty. */
    ObjRef again = range.step == 1 && (count > 0 || range.length < list->size) ? obj_retain(source) : NULL;
    int status = range.step == 1 ? replace_adjacent(list, &range, items, count)
                                 : replace_spaced(list, &range, items, count);
    obj_xdecref(again);
    obj_decref(source);
    return status;
}
