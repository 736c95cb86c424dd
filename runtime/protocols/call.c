/* Calls. Functions go straight to their frames, which guard the stack themselves. */
#include "protocols/call.h"
#include "classes/class.h"
#include "protocols/keywords.h"
#include "types/callables/builtin_function.h"
#include "types/callables/function.h"
#include "types/descriptors/descriptor.h"
#include "types/exceptions/exception.h"

enum {
    ARGUMENTS_ON_STACK = 8
};

bool obj_is_callable(const Obj *object) {
    return object->type->call != NULL;
}

static bool has_shortcut(const Obj *callable) {
    return callable->type == &obj_type_type && ((const ObjType *)callable)->construct;
}

/* Those that have a vectorcall in CPython. */
static bool needs_no_tuple(const Obj *callable) {
    const ObjType *type = callable->type;
    return type == &obj_method_type || type == &obj_builtin_function_type ||
           type == &obj_method_descriptor_type || has_shortcut(callable);
}

ObjRef obj_call(Obj *callable, Obj *const *args, ObjSize count) {
    if (callable->type == &obj_function_type)
        return obj_function_call(callable, args, count);
    if (OBJ_UNLIKELY(!obj_is_callable(callable)))
        return obj_raise(&obj_exc_TypeError, "'%.200s' object is not callable", callable->type->name);
    if (obj_check_stack(" while calling a Python object") < 0)
        return NULL;
    if (has_shortcut(callable))
        return ((ObjType *)callable)->construct((ObjType *)callable, args, count);
    OBJ_PACKED(args, needs_no_tuple(callable) ? 0 : count);
    return callable->type->call(callable, args, count);
}

OBJ_SLOW_PATH ObjRef obj_call_general_with_self(Obj *callable, Obj *self, Obj *const *args, ObjSize count,
                                                const ObjKeywords *keywords) {
    Obj *on_stack[ARGUMENTS_ON_STACK];
    Obj **all = count < ARGUMENTS_ON_STACK ? on_stack : obj_memory_alloc((size_t)(count + 1) * sizeof(Obj *));
    if (!all)
        return NULL;
    all[0] = self;
    for (ObjSize i = 0; i < count; i++)
        all[i + 1] = args[i];
    ObjRef result = obj_call_general(callable, all, count + 1, keywords);
    if (all != on_stack)
        obj_memory_free(all);
    return result;
}

ObjRef obj_call_with_self(Obj *callable, Obj *self, Obj *const *args, ObjSize count) {
    if (callable->type == &obj_function_type)
        return obj_function_call_with_self(callable, self, args, count);
    if (callable->type == &obj_method_descriptor_type)
        return obj_method_descriptor_call(callable, self, args, count);
    return obj_call_general_with_self(callable, self, args, count, NULL);
}

ObjRef obj_call_method(Obj *object, Obj *name, Obj *const *args, ObjSize count) {
    ObjRef method;
    bool unbound = obj_get_method(object, name, &method) > 0;
    if (!method)
        return NULL;
    ObjRef result = unbound ? obj_call_with_self(method, object, args, count) : obj_call(method, args, count);
    obj_decref(method);
    return result;
}

/* ---- With keywords ---- */

/* Some types have a shortcut here that CPython lacks, and some built-in functions there take a dict. */
bool obj_takes_names(const Obj *callable) {
    if (callable->type == &obj_builtin_function_type)
        return !((const ObjBuiltinFunction *)callable)->def->wants_dict;
    if (callable->type->call == obj_weakref_type.call)
        return true;
    if (!has_shortcut(callable))
        return callable->type == &obj_function_type || callable == &obj_type_type.head ||
               needs_no_tuple(callable);
    const ObjType *type = (const ObjType *)callable;
    if (type == &obj_weakref_type || type == &obj_exc_MemoryError)
        return false;
    return !(type->flags & OBJ_TYPE_IS_EXCEPTION) || obj_exception_type_is_plain(type);
}

static ObjRef run_call_slot(Obj *callable, Obj *const *args, ObjSize count, const ObjKeywords *keywords) {
    return obj_slot_call(callable->type, callable, args, count, keywords);
}

static ObjRef call_with_names(Obj *callable, Obj *const *args, ObjSize count, const ObjKeywords *keywords) {
    ObjType *type = (ObjType *)callable;
    if (has_shortcut(callable) && type->construct_keywords)
        return type->construct_keywords(type, args, count, keywords);
    if (has_shortcut(callable) && !type->create_keywords)
        return obj_refuse_keywords(type->name);
    if (callable == &obj_type_type.head && count == 1)
        return obj_refuse_keywords(type->name);
    return obj_is_type(callable) ? obj_pass_as_dict(run_call_slot, callable, args, count, keywords)
                                 : run_call_slot(callable, args, count, keywords);
}

ObjRef obj_call_general(Obj *callable, Obj *const *args, ObjSize count, const ObjKeywords *keywords) {
    if (!keywords || !obj_is_callable(callable))
        return obj_call(callable, args, count);
    if (obj_check_stack(callable->type == &obj_function_type ? "" : " while calling a Python object") < 0)
        return NULL;
    return obj_takes_names(callable) ? obj_pass_as_names(call_with_names, callable, args, count, keywords)
                                     : obj_pass_as_dict(run_call_slot, callable, args, count, keywords);
}

ObjRef obj_call_keywords(Obj *callable, Obj *const *args, ObjSize count, Obj *names) {
    ObjKeywords storage;
    const ObjKeywords *keywords = obj_keywords_named(names, args + count, &storage);
    if (!keywords || callable->type != &obj_method_descriptor_type)
        return obj_call_general(callable, args, count, keywords);
    if (obj_check_stack(" while calling a Python object") < 0)
        return NULL;
    return obj_method_descriptor_type.call_keywords(callable, args, count, keywords);
}

/* The caller holds the tuple. */
ObjRef obj_call_dict(Obj *callable, Obj *args, Obj *keywords) {
    ObjPacked packed = {.args = obj_tuple_slots(args),
                        .count = obj_tuple_size(args),
                        .tuple = args,
                        .outer = obj_thread.packed};
    obj_thread.packed = &packed;
    ObjRef result =
        obj_call_general(callable, packed.args, packed.count, obj_keywords_in(keywords, &(ObjKeywords){0}));
    obj_thread.packed = packed.outer;
    return result;
}

ObjRef obj_arguments_as_tuple(Obj *const *args, ObjSize count) {
    ObjPacked *packed = obj_find_packed(args, count);
    if (!packed)
        return obj_tuple_from_array(args, count);
    if (!packed->tuple && (packed->tuple = obj_tuple_from_array(args, count)))
        for (ObjSize i = 0; i < count; i++)
            obj_decref(args[i]);
    return obj_xretain(packed->tuple);
}
