/* The iterators of tuple, list, any sequence and a callable. Each lets go of its source once exhausted, and
 * stays exhausted. */
#include "types/sequences/iterator.h"

#include "classes/slots.h"
#include "core/pin.h"
#include "protocols/iteration.h"
#include "protocols/truth.h"
#include "types/sequences/list.h"

static ObjIndexIterator *as_index_iterator(Obj *object) {
    return (ObjIndexIterator *)object;
}

ObjRef obj_index_iterator_new(ObjType *type, Obj *sequence) {
    ObjRef iterator = obj_new(type);
    if (!iterator)
        return NULL;
    as_index_iterator(iterator)->sequence = obj_retain(sequence);
    as_index_iterator(iterator)->index = 0;
    obj_gc_track(iterator);
    return iterator;
}

void obj_index_iterator_dealloc(Obj *self) {
    obj_gc_untrack(self);
    obj_xdecref(as_index_iterator(self)->sequence);
    obj_free(self);
}

int obj_index_iterator_traverse(Obj *self, ObjVisitor visit, void *context) {
    OBJ_VISIT(as_index_iterator(self)->sequence);
    return 0;
}

/* ---- Over a list or a tuple ---- */

static ObjRef step_through_items(ObjIndexIterator *iterator, ObjSize step) {
    OBJ_LOCKED(iterator);
    OBJ_LOCKED_AND_HELD(iterator->sequence);
    if (!iterator->sequence || iterator->index < 0)
        return NULL;
    ObjSize size, index = iterator->index;
    Obj *const *items = obj_fast_items(iterator->sequence, &size);
    if (index >= size) {
        if (OBJ_THREADED) /* which keeps the sequence */
            iterator->index = -1;
        else
            obj_clear(&iterator->sequence);
        return NULL;
    }
    iterator->index += step;
    return OBJ_THREADED && obj_has_flag(iterator->sequence, OBJ_TYPE_IS_LIST) ? obj_retain_item(items[index])
                                                                              : obj_retain(items[index]);
}

static ObjRef forward_next(Obj *self) {
    return step_through_items(as_index_iterator(self), 1);
}

static ObjRef hint_from_size(const ObjIndexIterator *iterator, ObjSize size) {
    return obj_int_new(iterator->index >= 0 && size > iterator->index ? size - iterator->index : 0);
}

static ObjRef forward_length_hint(Obj *self, Obj *const *args, ObjSize count) {
    OBJ_LOCKED_AND_HELD(as_index_iterator(self)->sequence);
    ObjIndexIterator *iterator = as_index_iterator(self);
    ObjSize size = 0;
    if (iterator->sequence)
        obj_fast_items(iterator->sequence, &size);
    return hint_from_size(iterator, size);
}

/* As in CPython, running off the front keeps the list alive. */
static ObjRef reverse_next(Obj *self) {
    return step_through_items(as_index_iterator(self), -1);
}

static ObjRef reverse_length_hint(Obj *self, Obj *const *args, ObjSize count) {
    ObjIndexIterator *iterator = as_index_iterator(self);
    bool in_range = iterator->sequence && iterator->index < obj_list_size(iterator->sequence);
    return obj_int_new(in_range ? iterator->index + 1 : 0);
}

static const ObjMethodDef forward_methods[] = {
    {.name = "__length_hint__", .call = forward_length_hint, .arity = OBJ_NO_ARGS},
    {0},
};

static const ObjMethodDef reverse_methods[] = {
    {.name = "__length_hint__", .call = reverse_length_hint, .arity = OBJ_NO_ARGS},
    {0},
};

/* ---- Over anything with `__getitem__`. A hook may exhaust the iterator and free the sequence. ---- */

static ObjRef sequence_next(Obj *self) {
    OBJ_LOCKED(self);
    ObjIndexIterator *iterator = as_index_iterator(self);
    if (obj_poll_host() < 0 || !iterator->sequence)
        return NULL;
    Obj *sequence = iterator->sequence;
    ObjRef loan;
    obj_loan_begin(&loan, sequence);
    ObjRef item = obj_sequence_get_item(sequence, iterator->index);
    obj_loan_end();
    if (item) {
        iterator->index++;
    } else if (obj_error_matches(&obj_exc_IndexError) || obj_error_matches(&obj_exc_StopIteration)) {
        obj_error_clear();
        if (!iterator->sequence)
            obj_note_defect("sequence_iterator_exhausted_twice");
        obj_clear(&iterator->sequence);
    }
    return item;
}

static ObjRef sequence_length_hint(Obj *self, Obj *const *args, ObjSize count) {
    ObjIndexIterator *iterator = as_index_iterator(self);
    Obj *sequence = iterator->sequence;
    if (!sequence)
        return obj_int_new(0);
    if (!obj_has_length(sequence))
        return OBJ_NOT_IMPLEMENTED;
    ObjRef loan;
    obj_loan_begin(&loan, sequence);
    ObjSize size = obj_sequence_length(sequence);
    obj_loan_end();
    return size < 0 ? NULL : hint_from_size(iterator, size);
}

static const ObjMethodDef sequence_methods[] = {
    {.name = "__length_hint__", .call = sequence_length_hint, .arity = OBJ_NO_ARGS},
    {0},
};

ObjType obj_tuple_iterator_type = {
    OBJ_INDEX_ITERATOR_SLOTS,
    .name = "tuple_iterator",
    .next = forward_next,
    .methods = forward_methods,
};

ObjType obj_list_iterator_type = {
    OBJ_INDEX_ITERATOR_SLOTS,
    .name = "list_iterator",
    .next = forward_next,
    .methods = forward_methods,
};

ObjType obj_list_reverse_iterator_type = {
    OBJ_INDEX_ITERATOR_SLOTS,
    .name = "list_reverseiterator",
    .next = reverse_next,
    .methods = reverse_methods,
};

ObjType obj_sequence_iterator_type = {
    OBJ_INDEX_ITERATOR_SLOTS,
    .name = "iterator",
    .next = sequence_next,
    .methods = sequence_methods,
};

/* ---- reversed, for a sequence that has no `__reversed__`. Any failure exhausts it. ---- */

static ObjRef reversed_create(ObjType *type, Obj *const *args, ObjSize count) {
    ObjRef method;
    if (obj_check_arity("reversed", count, 1, 1) < 0 ||
        obj_lookup_special(args[0], OBJ_NAME(__reversed__), &method) < 0)
        return NULL;
    if (method == OBJ_NONE || (!method && !obj_is_sequence(args[0])))
        return obj_raise(&obj_exc_TypeError, "'%.200s' object is not reversible", args[0]->type->name);
    if (method) {
        obj_replace(&method, obj_call(method, NULL, 0));
        return method;
    }
    ObjSize length = obj_sequence_length(args[0]);
    ObjRef self = length < 0 ? NULL : obj_generic_alloc(type, 0);
    if (self) {
        as_index_iterator(self)->sequence = obj_retain(args[0]);
        as_index_iterator(self)->index = length - 1;
    }
    return self;
}

/* False if a hook has exhausted the iterator during a step that then succeeded. */
static bool has_sequence_left(const ObjIndexIterator *iterator) {
    if (iterator->index >= 0 && !iterator->sequence)
        obj_note_defect("reversed_exhausted_during_step");
    return iterator->index >= 0 && iterator->sequence;
}

static ObjRef reversed_next(Obj *self) {
    OBJ_LOCKED(self);
    ObjIndexIterator *iterator = as_index_iterator(self);
    if (obj_poll_host() < 0)
        return NULL;
    ObjSize index = iterator->index;
    ObjRef item = NULL, loan;
    if (has_sequence_left(iterator)) {
        obj_loan_begin(&loan, iterator->sequence);
        item = obj_sequence_get_item(iterator->sequence, index);
        obj_loan_end();
    }
    if (!item && (obj_error_matches(&obj_exc_IndexError) || obj_error_matches(&obj_exc_StopIteration)))
        obj_error_clear();
    iterator->index = item ? index - 1 : -1;
    if (!item && !OBJ_THREADED) /* which keeps the sequence */
        obj_clear(&iterator->sequence);
    return item;
}

static ObjRef reversed_length_hint(Obj *self, Obj *const *args, ObjSize count) {
    ObjIndexIterator *iterator = as_index_iterator(self);
    ObjSize left = iterator->index + 1,
            size = has_sequence_left(iterator) ? obj_sequence_length(iterator->sequence) : 0;
    return size < 0 ? NULL : obj_int_new(size < left ? 0 : left);
}

static const ObjMethodDef reversed_methods[] = {
    {.name = "__length_hint__", .call = reversed_length_hint, .arity = OBJ_NO_ARGS},
    {0},
};

ObjType obj_reversed_type = {
    OBJ_TYPE_HEAD,
    .name = "reversed",
    .basic_size = sizeof(ObjIndexIterator),
    .flags = OBJ_TYPE_GC | OBJ_TYPE_SUBCLASSABLE,
    .dealloc = obj_index_iterator_dealloc,
    .traverse = obj_index_iterator_traverse,
    .create = reversed_create,
    .construct = reversed_create,
    .iter = obj_self_iter,
    .next = reversed_next,
    .methods = reversed_methods,
};

/* ---- Over the results of a callable ---- */

ObjRef obj_callable_iterator_new(Obj *callable, Obj *sentinel) {
    ObjCallableIterator *iterator = (ObjCallableIterator *)obj_new(&obj_callable_iterator_type);
    if (!iterator)
        return NULL;
    iterator->callable = obj_retain(callable);
    iterator->sentinel = obj_retain(sentinel);
    obj_gc_track(&iterator->head);
    return &iterator->head;
}

static void exhaust(ObjCallableIterator *iterator) {
    obj_clear(&iterator->callable);
    obj_clear(&iterator->sentinel);
}

static void callable_iterator_dealloc(Obj *self) {
    obj_gc_untrack(self);
    exhaust((ObjCallableIterator *)self);
    obj_free(self);
}

static int callable_iterator_traverse(Obj *self, ObjVisitor visit, void *context) {
    OBJ_VISIT(((ObjCallableIterator *)self)->callable);
    OBJ_VISIT(((ObjCallableIterator *)self)->sentinel);
    return 0;
}

/* A result that comes after a hook has exhausted the iterator ends it too. */
static int ends_iteration(ObjCallableIterator *iterator, Obj *result) {
    if (!iterator->sentinel)
        return 1;
    ObjPin pin;
    int equal = obj_compare_bool(obj_pin(&pin, iterator->sentinel, "sentinel_freed_during_comparison"),
                                 result, OBJ_EQ);
    obj_unpin(&pin);
    return equal;
}

/* The call may exhaust the iterator, and then the callable dies as soon as no frame holds it. */
static ObjRef call_lent(Obj *callable) {
    bool is_method = callable->type == &obj_method_type;
    if ((is_method ? obj_method_function(callable) : callable)->type == &obj_function_type)
        return obj_call(callable, NULL, 0);
    if (callable->type->call == obj_hooks.call)
        return obj_call_special_on_lent(callable, OBJ_NAME(__call__), NULL, 0);
    ObjPin pin;
    ObjRef result = obj_call(obj_pin(&pin, callable, NULL), NULL, 0);
    obj_unpin(&pin);
    return result;
}

static ObjRef callable_iterator_next(Obj *self) {
    OBJ_LOCKED(self);
    ObjCallableIterator *iterator = (ObjCallableIterator *)self;
    if (obj_poll_host() < 0 || !iterator->callable)
        return NULL;
    ObjRef loan;
    obj_loan_begin(&loan, iterator->callable);
    ObjRef result = call_lent(iterator->callable);
    obj_loan_end();
    int ended = result ? ends_iteration(iterator, result) : obj_end_iteration() == 0 ? 1 : -1;
    if (ended == 0)
        return result;
    if (ended > 0)
        exhaust(iterator);
    obj_xdecref(result);
    return NULL;
}

ObjType obj_callable_iterator_type = {
    OBJ_TYPE_HEAD,         .name = "callable_iterator",          .basic_size = sizeof(ObjCallableIterator),
    .flags = OBJ_TYPE_GC,  .dealloc = callable_iterator_dealloc, .traverse = callable_iterator_traverse,
    .iter = obj_self_iter, .next = callable_iterator_next,
};
