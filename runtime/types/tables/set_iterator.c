/* The iterator of set and frozenset. It holds a position and reads the table afresh at every step. */
#include "types/tables/set_table.h"

static ObjSetIterator *as_iterator(Obj *self) {
    return (ObjSetIterator *)self;
}

ObjRef obj_set_iterator_new(Obj *set) {
    ObjRef self = obj_new(&obj_set_iterator_type);
    if (!self)
        return NULL;
    ObjSetIterator *iterator = as_iterator(self);
    iterator->set = obj_retain(set);
    iterator->position = 0;
    iterator->expected_size = iterator->remaining = obj_set_size(set);
    obj_gc_track(self);
    return self;
}

static void iterator_dealloc(Obj *self) {
    obj_gc_untrack(self);
    obj_xdecref(as_iterator(self)->set);
    obj_free(self);
}

static int iterator_traverse(Obj *self, ObjVisitor visit, void *context) {
    OBJ_VISIT(as_iterator(self)->set);
    return 0;
}

static ObjRef iterator_next(Obj *self) {
    OBJ_LOCKED(self);
    OBJ_LOCKED_AND_HELD(as_iterator(self)->set);
    ObjSetIterator *iterator = as_iterator(self);
    const ObjSet *set = obj_as_set(iterator->set);
    if (!set)
        return NULL;
    if (set->size != iterator->expected_size) {
        iterator->expected_size = -1;
        return obj_raise(&obj_exc_RuntimeError, "Set changed size during iteration");
    }
    ObjSetEntry entry;
    if (!obj_set_next_entry(set, &iterator->position, &entry)) {
        obj_clear(&iterator->set);
        return NULL;
    }
    iterator->remaining--;
    return obj_retain(entry.key);
}

static ObjRef iterator_length_hint(Obj *self, Obj *const *args, ObjSize count) {
    const ObjSetIterator *iterator = as_iterator(self);
    bool is_sound = iterator->set && obj_set_size(iterator->set) == iterator->expected_size;
    return obj_int_new(is_sound ? iterator->remaining : 0);
}

static const ObjMethodDef iterator_methods[] = {
    {.name = "__length_hint__", .call = iterator_length_hint, .arity = OBJ_NO_ARGS},
    {0},
};

ObjType obj_set_iterator_type = {
    OBJ_TYPE_HEAD,         .name = "set_iterator",      .basic_size = sizeof(ObjSetIterator),
    .flags = OBJ_TYPE_GC,  .dealloc = iterator_dealloc, .traverse = iterator_traverse,
    .iter = obj_self_iter, .next = iterator_next,       .methods = iterator_methods,
};
