/* Calls. Functions go straight to their frames, which guard the stack themselves. */
#include "protocols/call.h"
#include "types/callables/builtin_function.h"
#include "types/callables/function.h"
#include "types/descriptors/descriptor.h"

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
    OBJ_PACKED(args, count && !needs_no_tuple(callable) ? count : 0);
    return obj_call_packed(callable, args, count);
}

ObjRef obj_call_packed(Obj *callable, Obj *const *args, ObjSize count) {
    if (callable->type == &obj_function_type)
        return obj_function_call(callable, args, count);
    if (OBJ_UNLIKELY(!obj_is_callable(callable)))
        return obj_raise(&obj_exc_TypeError, "'%.200s' object is not callable", callable->type->name);
    if (obj_check_stack(" while calling a Python object") < 0)
        return NULL;
    if (has_shortcut(callable))
        return ((ObjType *)callable)->construct((ObjType *)callable, args, count);
    return callable->type->call(callable, args, count);
}

static OBJ_SLOW_PATH ObjRef prepend_and_call(Obj *callable, Obj *self, Obj *const *args, ObjSize count) {
    Obj *on_stack[ARGUMENTS_ON_STACK];
    Obj **all = count < ARGUMENTS_ON_STACK ? on_stack : obj_memory_alloc((size_t)(count + 1) * sizeof(Obj *));
    if (!all)
        return NULL;
    all[0] = self;
    for (ObjSize i = 0; i < count; i++)
        all[i + 1] = args[i];
    ObjRef result = obj_call(callable, all, count + 1);
    if (all != on_stack)
        obj_memory_free(all);
    return result;
}

ObjRef obj_call_with_self(Obj *callable, Obj *self, Obj *const *args, ObjSize count) {
    if (callable->type == &obj_function_type)
        return obj_function_call_with_self(callable, self, args, count);
    if (callable->type == &obj_method_descriptor_type)
        return obj_method_descriptor_call(callable, self, args, count);
    return prepend_and_call(callable, self, args, count);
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
