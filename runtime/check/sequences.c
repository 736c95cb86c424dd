/* The heap checker's walkers for sequences, iterators, functions and frames. */
#include "check/inspect.h"

#ifdef OBJ_DEBUG

#include "types/callables/frame.h"
#include "types/callables/function.h"
#include "types/sequences/adapter.h"
#include "types/sequences/iterator.h"
#include "types/sequences/list.h"
#include "types/sequences/range.h"
#include "types/sequences/slice.h"

static void inspect_required(ObjInspector *inspector, const Obj *referent, const char *invariant) {
    obj_inspect_require(inspector, referent != NULL, invariant);
    obj_inspect_reference(inspector, referent);
}

static void inspect_optional(ObjInspector *inspector, Obj *const *referents, ObjSize count) {
    for (ObjSize i = 0; i < count; i++)
        obj_inspect_reference(inspector, referents[i]);
}

static void inspect_tuple(const ObjTuple *tuple, ObjInspector *inspector) {
    const Obj *self = &tuple->head.head;
    obj_inspect_require(inspector,
                        tuple->head.size > 0 || self->type != &obj_tuple_type || self == OBJ_EMPTY_TUPLE,
                        "there is one empty tuple");
    bool must_be_acyclic = !obj_gc_is_tracked(self) && !obj_is_immortal(self);
    for (ObjSize i = 0; i < tuple->head.size; i++) {
        const Obj *item = tuple->items[i];
        inspect_required(inspector, item, "a tuple is filled");
        /* An inner tuple is untracked while immortal, and tracked again by obj_make_mortal. */
        if (item && must_be_acyclic && item->type != &obj_tuple_type)
            obj_inspect_require(inspector, !obj_gc_is_tracked(item),
                                "an untracked tuple holds nothing tracked");
    }
}

static void inspect_list(const ObjList *list, ObjInspector *inspector) {
    bool sized = list->items ? list->size >= 0 && list->size <= list->capacity
                             : list->size == 0 && (list->capacity == 0 || list->capacity == -1);
    if (!obj_inspect_require(inspector, sized, "a list's size is within its capacity"))
        return;
    for (ObjSize i = 0; i < list->size; i++)
        inspect_required(inspector, list->items[i], "a list is filled");
}

static void inspect_slice(const ObjSlice *slice, ObjInspector *inspector) {
    inspect_required(inspector, slice->start, "a slice has a start");
    inspect_required(inspector, slice->stop, "a slice has a stop");
    inspect_required(inspector, slice->step, "a slice has a step");
}

static void inspect_range(const ObjRange *range, ObjInspector *inspector) {
    Obj *bounds[] = {range->start, range->stop, range->step};
    for (ObjSize i = 0; i < OBJ_ARRAY_LENGTH(bounds); i++) {
        obj_inspect_require(inspector, bounds[i]->type == &obj_int_type, "a range's bounds are exact ints");
        obj_inspect_reference(inspector, bounds[i]);
    }
}

static void inspect_index_iterator(const ObjIndexIterator *iterator, const ObjType *builtin,
                                   ObjInspector *inspector) {
    bool goes_back = builtin == &obj_list_reverse_iterator_type || builtin == &obj_reversed_type;
    ObjSize lowest = OBJ_THREADED || goes_back ? -1 : 0;
    obj_inspect_require(inspector, iterator->index >= lowest, "an iterator is not before its sequence");
    obj_inspect_reference(inspector, iterator->sequence);
}

static void inspect_callable_iterator(const ObjCallableIterator *iterator, ObjInspector *inspector) {
    obj_inspect_require(inspector, !iterator->callable || iterator->sentinel,
                        "a live iterator has a sentinel");
    obj_inspect_reference(inspector, iterator->callable);
    obj_inspect_reference(inspector, iterator->sentinel);
}

static void inspect_adapter(const ObjAdapter *adapter, ObjInspector *inspector) {
    obj_inspect_require(inspector, !adapter->large_index || adapter->index == OBJ_SIZE_MAX,
                        "a large index takes over only at the limit");
    Obj *fields[] = {adapter->source, adapter->function, adapter->result, adapter->large_index};
    inspect_optional(inspector, fields, OBJ_ARRAY_LENGTH(fields));
}

static void inspect_function(const ObjFunction *function, ObjInspector *inspector) {
    obj_inspect_require(inspector,
                        obj_has_flag(function->name, OBJ_TYPE_IS_STR) &&
                            obj_has_flag(function->qualname, OBJ_TYPE_IS_STR),
                        "a function's names are strs");
    obj_inspect_require(inspector, !function->defaults || obj_has_flag(function->defaults, OBJ_TYPE_IS_TUPLE),
                        "a function's defaults are a tuple");
    Obj *fields[] = {function->name,    function->qualname, function->doc,
                     function->module,  function->globals,  function->defaults,
                     function->closure, function->dict,     function->keyword_defaults};
    inspect_optional(inspector, fields, OBJ_ARRAY_LENGTH(fields));
}

static void inspect_method(const ObjMethod *method, ObjInspector *inspector) {
    inspect_required(inspector, method->function, "a method has a function");
    inspect_required(inspector, method->self, "a method is bound");
}

static void inspect_frame(const ObjFrameObject *frame, ObjInspector *inspector) {
    obj_inspect_require(inspector, frame->running == !frame->function,
                        "a frame has its function once its call ends");
    obj_inspect_require(inspector, !frame->running || !obj_gc_is_tracked(&frame->head.head),
                        "a running frame is untracked");
    obj_inspect_reference(inspector, frame->back);
    obj_inspect_reference(inspector, frame->function);
    obj_inspect_reference(inspector, frame->names);
    inspect_optional(inspector, frame->locals, frame->head.size);
}

static void inspect_traceback(const ObjTraceback *traceback, ObjInspector *inspector) {
    obj_inspect_require(inspector, !traceback->next || traceback->next->type == &obj_traceback_type,
                        "a traceback leads to a traceback");
    obj_inspect_reference(inspector, traceback->next);
    obj_inspect_reference(inspector, traceback->frame);
}

bool obj_inspect_sequences(Obj *object, const ObjType *builtin, ObjInspector *inspector) {
    if (builtin == &obj_tuple_type)
        inspect_tuple((ObjTuple *)object, inspector);
    else if (builtin == &obj_list_type)
        inspect_list((ObjList *)object, inspector);
    else if (builtin == &obj_slice_type)
        inspect_slice((ObjSlice *)object, inspector);
    else if (builtin == &obj_range_type)
        inspect_range((ObjRange *)object, inspector);
    else if (builtin->dealloc == obj_index_iterator_dealloc)
        inspect_index_iterator((ObjIndexIterator *)object, builtin, inspector);
    else if (builtin == &obj_callable_iterator_type)
        inspect_callable_iterator((ObjCallableIterator *)object, inspector);
    else if (builtin->traverse == obj_zip_type.traverse)
        inspect_adapter((ObjAdapter *)object, inspector);
    else if (builtin == &obj_function_type)
        inspect_function((ObjFunction *)object, inspector);
    else if (builtin == &obj_method_type)
        inspect_method((ObjMethod *)object, inspector);
    else if (builtin == &obj_frame_type)
        inspect_frame((ObjFrameObject *)object, inspector);
    else if (builtin == &obj_traceback_type)
        inspect_traceback((ObjTraceback *)object, inspector);
    else
        return builtin == &obj_range_iterator_type;
    return true;
}

void obj_inspect_frames(const ObjFrame *innermost, ObjInspector *inspector) {
    for (const ObjFrame *frame = innermost; frame; frame = frame->caller) {
        obj_inspect_reference(inspector, frame->function);
        obj_inspect_reference(inspector, frame->names);
        obj_inspect_reference(inspector, frame->escaped);
        inspect_optional(inspector, frame->locals, frame->code->local_count);
    }
}

#endif
