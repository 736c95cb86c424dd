/* The iterators of dict: over keys, values or items, forwards or backwards. Each holds a position and reads
 * the table afresh at every step, so no change to the dict can make it unsafe. */
#include "types/sequences/tuple.h"
#include "types/tables/dict_view.h"

static ObjDictIterator *as_iterator(Obj *self) {
    return (ObjDictIterator *)self;
}

static ObjRef new_iterator(ObjType *type, Obj *dict, ObjDictPart part, ObjSize position) {
    ObjRef self = obj_new(type);
    if (!self)
        return NULL;
    ObjDictIterator *iterator = as_iterator(self);
    iterator->dict = obj_retain(dict);
    iterator->position = position;
    iterator->expected_size = iterator->remaining = obj_dict_size(dict);
    iterator->part = part;
    iterator->pair = NULL;
    if (part == OBJ_DICT_ITEMS &&
        !(iterator->pair = obj_tuple_from_array((Obj *[]){OBJ_NONE, OBJ_NONE}, 2))) {
        obj_decref(self);
        return NULL;
    }
    obj_gc_track(self);
    return self;
}

ObjRef obj_dict_iterator_new(Obj *dict, ObjDictPart part) {
    return new_iterator(&obj_dict_iterator_types[part], dict, part, 0);
}

ObjRef obj_dict_reverse_iterator_new(Obj *dict, ObjDictPart part) {
    OBJ_LOCKED(dict);
    return new_iterator(&obj_dict_reverse_iterator_types[part], dict, part, obj_dict_end(obj_as_dict(dict)));
}

static void iterator_dealloc(Obj *self) {
    obj_gc_untrack(self);
    obj_xdecref(as_iterator(self)->dict);
    obj_xdecref(as_iterator(self)->pair);
    obj_free(self);
}

static int iterator_traverse(Obj *self, ObjVisitor visit, void *context) {
    OBJ_VISIT(as_iterator(self)->dict);
    OBJ_VISIT(as_iterator(self)->pair);
    return 0;
}

/* The pair that it keeps for reuse can hold the iterator itself. */
static void iterator_sever(Obj *self) {
    if (as_iterator(self)->pair && obj_gc_is_tracked(as_iterator(self)->pair))
        obj_note_defect("dict_item_iterator_cycle_leaks");
    obj_clear(&as_iterator(self)->dict);
    obj_clear(&as_iterator(self)->pair);
}

static ObjRef make_pair(Obj *spare, ObjDictEntry entry) {
    bool reused = obj_is_unique(spare);
    ObjRef pair = reused ? obj_retain(spare) : obj_tuple_new(2);
    if (!pair)
        return NULL;
    ObjRef *slots = obj_tuple_slots(pair);
    ObjRef old_key = slots[0], old_value = slots[1];
    slots[0] = obj_retain(entry.key);
    slots[1] = obj_retain(entry.value);
    if (reused) {
        obj_decref(old_key);
        obj_decref(old_value);
        ((ObjTuple *)pair)->hash = -1;
        if (!obj_gc_is_tracked(pair))
            obj_gc_track(pair);
    }
    return pair;
}

/* False if the iterator is exhausted or, with an exception, if the dict's size has changed. */
static bool can_step(ObjDictIterator *iterator) {
    if (!iterator->dict)
        return false;
    if (obj_as_dict(iterator->dict)->size == iterator->expected_size)
        return true;
    iterator->expected_size = -1;
    obj_raise(&obj_exc_RuntimeError, "dictionary changed size during iteration");
    return false;
}

static ObjRef exhaust(ObjDictIterator *iterator) {
    obj_clear(&iterator->dict);
    return NULL;
}

static ObjRef yield(ObjDictIterator *iterator, ObjDictEntry entry) {
    if (iterator->remaining == 0) {
        obj_raise(&obj_exc_RuntimeError, "dictionary keys changed during iteration");
        return exhaust(iterator);
    }
    iterator->remaining--;
    if (iterator->part == OBJ_DICT_ITEMS)
        return make_pair(iterator->pair, entry);
    return obj_retain(iterator->part == OBJ_DICT_KEYS ? entry.key : entry.value);
}

static bool has_mortal_part(ObjDictEntry entry, ObjDictPart part) {
    return (part != OBJ_DICT_VALUES && !obj_is_immortal(entry.key)) ||
           (part != OBJ_DICT_KEYS && !obj_is_immortal(entry.value));
}

static ObjRef iterator_next(Obj *self) {
    OBJ_LOCKED(self);
    OBJ_LOCKED_AND_HELD(as_iterator(self)->dict);
    ObjDictIterator *iterator = as_iterator(self);
    if (!can_step(iterator))
        return NULL;
    ObjDictEntry entry;
    if (!obj_dict_next_entry(obj_as_dict(iterator->dict), &iterator->position, &entry))
        return exhaust(iterator);
    if (OBJ_THREADED && iterator->remaining == 0 && has_mortal_part(entry, iterator->part))
        obj_note_defect("changed_dict_iterator_leaks_entry");
    return yield(iterator, entry);
}

static ObjRef reverse_iterator_next(Obj *self) {
    OBJ_LOCKED(self);
    OBJ_LOCKED_AND_HELD(as_iterator(self)->dict);
    ObjDictIterator *iterator = as_iterator(self);
    if (!can_step(iterator))
        return NULL;
    const ObjDict *dict = obj_as_dict(iterator->dict);
    while (iterator->position > 0 && iterator->position <= obj_dict_end(dict)) {
        ObjDictEntry entry = obj_dict_entry_at(dict, --iterator->position);
        if (entry.value)
            return yield(iterator, entry);
    }
    return exhaust(iterator);
}

static ObjRef iterator_length_hint(Obj *self, Obj *const *args, ObjSize count) {
    const ObjDictIterator *iterator = as_iterator(self);
    bool is_sound = iterator->dict && obj_dict_size(iterator->dict) == iterator->expected_size;
    return obj_int_new(is_sound ? iterator->remaining : 0);
}

static const ObjMethodDef iterator_methods[] = {
    {.name = "__length_hint__", .call = iterator_length_hint, .arity = OBJ_NO_ARGS},
    {0},
};

#define ITERATOR_TYPE(type_name, next_slot)                                                                  \
    {                                                                                                        \
        .head = OBJ_STATIC_HEAD(&obj_type_type), .name = (type_name), .basic_size = sizeof(ObjDictIterator), \
        .flags = OBJ_TYPE_GC, .dealloc = iterator_dealloc, .traverse = iterator_traverse,                    \
        .sever = iterator_sever, .iter = obj_self_iter, .next = (next_slot), .methods = iterator_methods,    \
    }

ObjType obj_dict_iterator_types[] = {
    [OBJ_DICT_KEYS] = ITERATOR_TYPE("dict_keyiterator", iterator_next),
    [OBJ_DICT_VALUES] = ITERATOR_TYPE("dict_valueiterator", iterator_next),
    [OBJ_DICT_ITEMS] = ITERATOR_TYPE("dict_itemiterator", iterator_next),
};

ObjType obj_dict_reverse_iterator_types[] = {
    [OBJ_DICT_KEYS] = ITERATOR_TYPE("dict_reversekeyiterator", reverse_iterator_next),
    [OBJ_DICT_VALUES] = ITERATOR_TYPE("dict_reversevalueiterator", reverse_iterator_next),
    [OBJ_DICT_ITEMS] = ITERATOR_TYPE("dict_reverseitemiterator", reverse_iterator_next),
};
