/* enumerate, zip, map and filter. They call the `next` slot of their sources directly, so a StopIteration
 * that a hook raises reaches the caller as it is. They can be nested without end, so each guards the stack.
 */
#include "types/sequences/adapter.h"

#include "protocols/arguments.h"
#include "protocols/iteration.h"
#include "protocols/keywords.h"
#include "protocols/truth.h"
#include "types/sequences/tuple.h"
#include "types/text/str.h"

enum {
    ITEMS_ON_STACK = 8
};

static ObjAdapter *as_adapter(Obj *object) {
    return (ObjAdapter *)object;
}

/* ---- What they share ---- */

/* The three may be NULL, but a NULL source stands for a failure to make it. */
static ObjRef new_adapter(ObjType *type, ObjRef source, Obj *function, ObjRef result, bool is_strict) {
    ObjRef self = source ? obj_generic_alloc(type, 0) : NULL;
    if (!self) {
        obj_xdecref(source);
        obj_xdecref(result);
        return NULL;
    }
    as_adapter(self)->source = source;
    as_adapter(self)->function = obj_xretain(function);
    as_adapter(self)->result = result;
    as_adapter(self)->is_strict = is_strict;
    return self;
}

static void adapter_dealloc(Obj *self) {
    obj_gc_untrack(self);
    obj_xdecref(as_adapter(self)->source);
    obj_xdecref(as_adapter(self)->function);
    obj_xdecref(as_adapter(self)->result);
    obj_xdecref(as_adapter(self)->large_index);
    obj_free(self);
}

static int adapter_traverse(Obj *self, ObjVisitor visit, void *context) {
    OBJ_VISIT(as_adapter(self)->source);
    OBJ_VISIT(as_adapter(self)->function);
    OBJ_VISIT(as_adapter(self)->result);
    OBJ_VISIT(as_adapter(self)->large_index);
    return 0;
}

/* The tuple that it keeps for reuse can hold the iterator itself. */
static void adapter_sever(Obj *self) {
    if (as_adapter(self)->result && obj_gc_is_tracked(as_adapter(self)->result))
        obj_note_defect("reused_tuple_cycle_leaks");
    obj_clear(&as_adapter(self)->result);
}

static ObjRef draw(Obj *iterator) {
    return obj_check_stack(" while calling a Python object") < 0 ? NULL : iterator->type->next(iterator);
}

static void mark_refilled(Obj *tuple) {
    ((ObjTuple *)tuple)->hash = -1;
    if (!obj_gc_is_tracked(tuple))
        obj_gc_track(tuple);
}

/* ---- enumerate ---- */

static int set_start(ObjAdapter *self, Obj *start) {
    ObjRef index = obj_exact_int_argument(start);
    if (!index)
        return -1;
    if (obj_int_to_int64(index, &self->index)) {
        obj_decref(index);
    } else {
        self->index = OBJ_SIZE_MAX;
        self->large_index = index;
    }
    return 0;
}

/* As in CPython it exists before its arguments are read, so a subclass's finalizer can meet it unfinished. */
static ObjRef new_enumerate(ObjType *type, Obj *iterable, Obj *start) {
    ObjRef self = obj_generic_alloc(type, 0);
    ObjAdapter *adapter = as_adapter(self);
    if (self && ((start && set_start(adapter, start) < 0) || !(adapter->source = obj_iter(iterable)) ||
                 !(adapter->result = obj_tuple_from_array((Obj *[]){OBJ_NONE, OBJ_NONE}, 2))))
        obj_clear(&self);
    return self;
}

static ObjRef enumerate_create_keywords(ObjType *type, Obj *const *args, ObjSize count,
                                        const ObjKeywords *keywords) {
    ObjSignature signature = {"enumerate", .names = {OBJ_NAME(iterable), OBJ_NAME(start)}, .required = 1,
                              .positional = 2};
    Obj *given[2];
    return obj_parse_arguments(&signature, args, count, keywords, given) < 0
               ? NULL
               : new_enumerate(type, given[0], given[1]);
}

static ObjRef enumerate_create(ObjType *type, Obj *const *args, ObjSize count) {
    return enumerate_create_keywords(type, args, count, NULL);
}

/* Calling enumerate itself words the errors differently. */
static ObjRef enumerate_construct_keywords(ObjType *type, Obj *const *args, ObjSize count,
                                           const ObjKeywords *keywords) {
    ObjSize total = count + obj_keywords_count(keywords);
    if (total != 1 && total != 2)
        return count == 0 ? obj_raise(&obj_exc_TypeError, "enumerate() missing required argument 'iterable'")
                          : obj_raise(&obj_exc_TypeError, "enumerate() takes at most 2 arguments (%zd given)",
                                      total);
    Obj *const names[] = {OBJ_NAME(iterable), OBJ_NAME(start)};
    Obj *given[2] = {count > 0 ? args[0] : NULL, count > 1 ? args[1] : NULL}, *name, *value;
    bool is_swapped =
        keywords && count == 0 && total == 2 && obj_str_equal(obj_tuple_item(keywords->names, 0), names[1]);
    for (ObjSize position = 0, i = count; i < total && obj_keywords_next(keywords, &position, &name, &value);
         i++) {
        if (!obj_str_equal(name, names[i ^ is_swapped]))
            return obj_raise(&obj_exc_TypeError, "'%S' is an invalid keyword argument for enumerate()", name);
        given[i ^ is_swapped] = value;
    }
    return new_enumerate(type, given[0], given[1]);
}

static ObjRef enumerate_construct(ObjType *type, Obj *const *args, ObjSize count) {
    return enumerate_construct_keywords(type, args, count, NULL);
}

static ObjRef take_index(ObjAdapter *self) {
    if (self->index < OBJ_SIZE_MAX)
        return obj_int_new(self->index++);
    if (!self->large_index && !(self->large_index = obj_int_new(OBJ_SIZE_MAX)))
        return NULL;
    ObjRef index = self->large_index, following = obj_int_add(index, OBJ_TRUE);
    if (!following)
        return NULL;
    self->large_index = following;
    return index;
}

static ObjRef enumerate_next(Obj *self) {
    OBJ_LOCKED(self);
    ObjAdapter *adapter = as_adapter(self);
    if (!adapter->result) {
        obj_note_defect("unfinished_enumerate_advanced");
        return NULL;
    }
    ObjRef item = draw(adapter->source), index = item ? take_index(adapter) : NULL;
    if (!index || !obj_is_unique(adapter->result))
        return obj_pair_of(index, item);
    ObjRef pair = obj_retain(adapter->result), *slots = obj_tuple_slots(pair);
    ObjRef old_index = slots[0], old_item = slots[1];
    slots[0] = index;
    slots[1] = item;
    obj_decref(old_index);
    obj_decref(old_item);
    mark_refilled(pair);
    return pair;
}

/* ---- zip and map ---- */

static int read_strict(const char *function, const ObjKeywords *keywords) {
    Obj *strict;
    ObjSignature signature = {function, .names = {OBJ_NAME(strict)}, .is_old_style = true};
    if (obj_parse_arguments(&signature, NULL, 0, keywords, &strict) < 0)
        return -1;
    return strict ? obj_truth_of_result(obj_retain(strict)) : 0;
}

static ObjRef iterators_of(Obj *const *iterables, ObjSize count) {
    ObjRef iterators = obj_tuple_new(count);
    for (ObjSize i = 0; iterators && i < count; i++)
        if (!(obj_tuple_slots(iterators)[i] = obj_iter(iterables[i])))
            obj_clear(&iterators);
    return iterators;
}

/* After the source at `ended` has given no item, raises unless all of them have ended together. */
static void check_lengths(const char *function, const Obj *iterators, ObjSize ended) {
    if (obj_end_iteration() < 0)
        return;
    ObjSize odd = ended;
    for (ObjSize i = 1; odd == 0 && i < obj_tuple_size(iterators); i++) {
        ObjRef item = draw(obj_tuple_item(iterators, i));
        if (!item && obj_end_iteration() < 0)
            return;
        odd = item ? i : 0;
        obj_xdecref(item);
    }
    if (odd > 0)
        obj_raise(&obj_exc_ValueError, "%s() argument %zd is %s than argument%s%zd", function, odd + 1,
                  ended > 0 ? "shorter" : "longer", odd == 1 ? " " : "s 1-", odd);
}

static ObjRef zip_create_keywords(ObjType *type, Obj *const *args, ObjSize count,
                                  const ObjKeywords *keywords) {
    int is_strict = read_strict("zip", keywords);
    ObjRef iterators = is_strict < 0 ? NULL : iterators_of(args, count);
    ObjRef result = iterators ? obj_tuple_new(count) : NULL;
    if (!result)
        obj_clear(&iterators);
    for (ObjSize i = 0; result && i < count; i++)
        obj_tuple_slots(result)[i] = OBJ_NONE;
    return new_adapter(type, iterators, NULL, result, is_strict);
}

static ObjRef zip_create(ObjType *type, Obj *const *args, ObjSize count) {
    return zip_create_keywords(type, args, count, NULL);
}

/* A collection may have untracked the tuple, and CPython tracks it again only once it is full. */
static void track_if_needed(Obj *tuple) {
    for (ObjSize i = 0; !obj_gc_is_tracked(tuple) && i < obj_tuple_size(tuple); i++)
        if (obj_gc_is_tracked(obj_tuple_item(tuple, i))) {
            obj_note_defect("zip_leaves_tuple_untracked");
            obj_gc_track(tuple);
        }
}

static ObjRef zip_next(Obj *self) {
    OBJ_LOCKED(self);
    const ObjAdapter *adapter = as_adapter(self);
    ObjSize count = obj_tuple_size(adapter->source), filled = 0;
    bool is_reused = adapter->result && obj_is_unique(adapter->result);
    ObjRef tuple = count == 0 ? NULL : is_reused ? obj_retain(adapter->result) : obj_tuple_new(count);
    if (!tuple)
        return NULL;
    for (ObjRef item; filled < count && (item = draw(obj_tuple_item(adapter->source, filled))); filled++)
        obj_replace(&obj_tuple_slots(tuple)[filled], item);
    if (filled == count) {
        if (is_reused)
            mark_refilled(tuple);
        return tuple;
    }
    if (is_reused)
        track_if_needed(tuple);
    obj_decref(tuple);
    if (adapter->is_strict)
        check_lengths("zip", adapter->source, filled);
    return NULL;
}

static ObjRef map_create_keywords(ObjType *type, Obj *const *args, ObjSize count,
                                  const ObjKeywords *keywords) {
    int is_strict = read_strict("map", keywords);
    if (is_strict < 0)
        return NULL;
    if (count < 2)
        return obj_raise(&obj_exc_TypeError, "map() must have at least two arguments.");
    return new_adapter(type, iterators_of(args + 1, count - 1), args[0], NULL, is_strict);
}

static ObjRef map_create(ObjType *type, Obj *const *args, ObjSize count) {
    return map_create_keywords(type, args, count, NULL);
}

static ObjRef map_next(Obj *self) {
    const ObjAdapter *adapter = as_adapter(self);
    ObjSize count = obj_tuple_size(adapter->source), drawn = 0;
    ObjRef on_stack[ITEMS_ON_STACK], result = NULL;
    ObjRef *items = count <= ITEMS_ON_STACK ? on_stack : obj_memory_calloc((size_t)count, sizeof(ObjRef));
    if (!items)
        return NULL;
    while (drawn < count && (items[drawn] = draw(obj_tuple_item(adapter->source, drawn))))
        drawn++;
    if (drawn == count)
        result = obj_call(adapter->function, items, count);
    else if (adapter->is_strict)
        check_lengths("map", adapter->source, drawn);
    for (ObjSize i = 0; i < drawn; i++)
        obj_decref(items[i]);
    if (items != on_stack)
        obj_memory_free(items);
    return result;
}

/* ---- filter ---- */

static ObjRef filter_create(ObjType *type, Obj *const *args, ObjSize count) {
    if (obj_check_arity("filter", count, 2, 2) < 0)
        return NULL;
    return new_adapter(type, obj_iter(args[1]), args[0], NULL, false);
}

static void filter_dealloc(Obj *self) {
    obj_gc_untrack(self);
    obj_clear(&as_adapter(self)->function);
    adapter_dealloc(self);
}

static ObjRef filter_next(Obj *self) {
    Obj *source = as_adapter(self)->source, *function = as_adapter(self)->function;
    if (obj_check_stack(" while calling a Python object") < 0)
        return NULL;
    bool tests_item = function == OBJ_NONE || function == &obj_bool_type.head;
    ObjRef (*next)(Obj *) = source->type->next;
    for (ObjRef item; (item = next(source));) {
        int passes = tests_item ? obj_is_true(item) : obj_truth_of_result(obj_call(function, &item, 1));
        if (passes > 0)
            return item;
        obj_decref(item);
        if (passes < 0)
            break;
    }
    return NULL;
}

/* ---- The types ---- */

#define ADAPTER_SLOTS                                                                                        \
    OBJ_TYPE_HEAD, .basic_size = sizeof(ObjAdapter), .flags = OBJ_TYPE_GC | OBJ_TYPE_SUBCLASSABLE,           \
                   .traverse = adapter_traverse, .iter = obj_self_iter

ObjType obj_enumerate_type = {
    ADAPTER_SLOTS,
    .name = "enumerate",
    .dealloc = adapter_dealloc,
    .sever = adapter_sever,
    .create = enumerate_create,
    .construct = enumerate_construct,
    .create_keywords = enumerate_create_keywords,
    .construct_keywords = enumerate_construct_keywords,
    .next = enumerate_next,
};

ObjType obj_zip_type = {
    ADAPTER_SLOTS,          .name = "zip",        .dealloc = adapter_dealloc,
    .sever = adapter_sever, .create = zip_create, .create_keywords = zip_create_keywords,
    .next = zip_next,
};

ObjType obj_map_type = {
    ADAPTER_SLOTS,        .name = "map",           .dealloc = adapter_dealloc,
    .create = map_create, .construct = map_create, .create_keywords = map_create_keywords,
    .next = map_next,
};

ObjType obj_filter_type = {
    ADAPTER_SLOTS,           .name = "filter",           .dealloc = filter_dealloc,
    .create = filter_create, .construct = filter_create, .next = filter_next,
};
