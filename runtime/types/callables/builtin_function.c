/* builtin_function_or_method, and the naming of callables in error messages. */
#include "types/callables/builtin_function.h"

#include "classes/builtin_names.h"
#include "classes/type.h"
#include "core/pin.h"
#include "protocols/keywords.h"
#include "types/weakrefs/weakref.h"

static ObjBuiltinFunction *as_function(const Obj *self) {
    return (ObjBuiltinFunction *)self;
}

/* ---- Naming callables ---- */

ObjRef obj_owner_qualname(Obj *type, const char *path) {
    ObjRef qualname = obj_get_attr(type, OBJ_NAME(__qualname__));
    if (!qualname || obj_is_str(qualname))
        return qualname;
    obj_raise(&obj_exc_TypeError, "%s.__qualname__ is not a unicode object", path);
    obj_decref(qualname);
    return NULL;
}

static ObjRef describe_in_module(Obj *callable, Obj *qualname) {
    ObjRef module;
    int is_shown = obj_get_optional_attr(callable, OBJ_NAME(__module__), &module);
    if (is_shown > 0)
        is_shown = module == OBJ_NONE ? 0 : obj_compare_bool(module, OBJ_NAME(builtins), OBJ_NE);
    ObjRef description = NULL;
    if (is_shown >= 0)
        description =
            is_shown ? obj_str_format("%S.%S()", module, qualname) : obj_str_format("%S()", qualname);
    obj_xdecref(module);
    return description;
}

ObjRef obj_callable_description(Obj *callable) {
    ObjRef qualname;
    int found = obj_get_optional_attr(callable, OBJ_NAME(__qualname__), &qualname);
    if (found <= 0)
        return found < 0 ? NULL : obj_str(callable);
    ObjRef description = describe_in_module(callable, qualname);
    obj_decref(qualname);
    return description;
}

ObjRef obj_raise_wrong_arity(Obj *callable, ObjArity arity, ObjSize count) {
    ObjRef description = obj_callable_description(callable);
    if (!description)
        return NULL;
    obj_raise(&obj_exc_TypeError, "%U takes %s (%zd given)", description,
              arity == OBJ_NO_ARGS ? "no arguments" : "exactly one argument", count);
    obj_decref(description);
    return NULL;
}

ObjRef obj_method_def_call_keywords(const ObjMethodDef *def, Obj *callable, Obj *self, Obj *const *args,
                                    ObjSize count, const ObjKeywords *keywords) {
    if (!keywords)
        return obj_method_def_call(def, callable, self, args, count);
    if (def->call_keywords) {
        OBJ_LOCKED(obj_receiver(self));
        return (def->wants_dict ? obj_pass_as_dict : obj_pass_as_names)(def->call_keywords, self, args, count,
                                                                        keywords);
    }
    ObjRef description = obj_callable_description(callable);
    if (description)
        obj_raise(&obj_exc_TypeError, "%U takes no keyword arguments", description);
    obj_xdecref(description);
    return NULL;
}

/* ---- Life ---- */

ObjRef obj_builtin_function_new(const ObjMethodDef *def, Obj *self, const char *module) {
    ObjRef object = obj_new(&obj_builtin_function_type);
    if (!object)
        return NULL;
    ObjBuiltinFunction *function = as_function(object);
    function->def = def;
    function->self = obj_xretain(self);
    function->module = module ? obj_static_name(module) : NULL;
    function->weaklist = NULL;
    obj_gc_track(object);
    return object;
}

static void function_dealloc(Obj *self) {
    ObjBuiltinFunction *function = as_function(self);
    obj_gc_untrack(self);
    if (obj_weak_list_head(&function->weaklist))
        obj_clear_weakrefs(self);
    obj_xdecref(function->self);
    obj_xdecref(function->module);
    obj_free(self);
}

static int function_traverse(Obj *self, ObjVisitor visit, void *context) {
    OBJ_VISIT(as_function(self)->self);
    OBJ_VISIT(as_function(self)->module);
    return 0;
}

static void function_sever(Obj *self) {
    if (as_function(self)->module && obj_is_gc(as_function(self)->module))
        obj_note_defect("builtin_method_module_cycle_leaks");
    obj_clear(&as_function(self)->module);
}

/* ---- Slots ---- */

static Obj *receiver_of(const ObjBuiltinFunction *function) {
    return function->def->binding == OBJ_BIND_NOTHING ? NULL : function->self;
}

static ObjRef function_call(Obj *self, Obj *const *args, ObjSize count) {
    const ObjBuiltinFunction *function = as_function(self);
    return obj_method_def_call(function->def, self, receiver_of(function), args, count);
}

static ObjRef function_call_keywords(Obj *self, Obj *const *args, ObjSize count,
                                     const ObjKeywords *keywords) {
    const ObjBuiltinFunction *function = as_function(self);
    return obj_method_def_call_keywords(function->def, self, receiver_of(function), args, count, keywords);
}

static ObjRef function_repr(Obj *self) {
    const ObjBuiltinFunction *function = as_function(self);
    if (!function->self)
        return obj_str_format("<built-in function %s>", function->def->name);
    return obj_str_format("<built-in method %s of %s object at %p>", function->def->name,
                          function->self->type->name, function->self);
}

static ObjRef function_compare(Obj *self, Obj *other, ObjCompareOp op) {
    if (other->type != self->type || (op != OBJ_EQ && op != OBJ_NE))
        return OBJ_NOT_IMPLEMENTED;
    const ObjBuiltinFunction *left = as_function(self), *right = as_function(other);
    return obj_bool((left->self == right->self && left->def == right->def) == (op == OBJ_EQ));
}

/* The name stands in for the address of the C function, which Python code must not see. */
static ObjHash function_hash(Obj *self) {
    const ObjBuiltinFunction *function = as_function(self);
    ObjHash hash = obj_hash_address(function->self ? function->self : self) ^
                   obj_str_hash(obj_static_name(function->def->name));
    return hash == -1 ? -2 : hash;
}

/* ---- Attributes ---- */

static ObjRef function_name(Obj *self) {
    return obj_str_new(as_function(self)->def->name);
}

static ObjRef function_qualname(Obj *self) {
    const ObjBuiltinFunction *function = as_function(self);
    if (!function->self)
        return function_name(self);
    ObjPin pin;
    Obj *type =
        obj_pin(&pin, obj_is_type(function->self) ? function->self : &function->self->type->head, NULL);
    ObjRef prefix = obj_owner_qualname(type, "<method>.__class__");
    obj_unpin(&pin);
    if (!prefix)
        return NULL;
    ObjRef qualname = obj_str_format("%S.%s", prefix, function->def->name);
    obj_decref(prefix);
    return qualname;
}

static ObjRef function_self(Obj *self) {
    const ObjBuiltinFunction *function = as_function(self);
    if (!function->self)
        return obj_read_unimplemented(self->type, "__self__");
    return receiver_of(function) ? obj_retain(function->self) : OBJ_NONE;
}

static const ObjMemberDef function_members[] = {
    {.name = "__module__", .offset = offsetof(ObjBuiltinFunction, module)},
    {0},
};

static const ObjGetSetDef function_getsets[] = {
    {.name = "__name__", .get = function_name},
    {.name = "__qualname__", .get = function_qualname},
    {.name = "__self__", .get = function_self},
    {0},
};

ObjType obj_builtin_function_type = {
    OBJ_TYPE_HEAD,
    .name = "builtin_function_or_method",
    .basic_size = sizeof(ObjBuiltinFunction),
    .weaklist_offset = offsetof(ObjBuiltinFunction, weaklist),
    .flags = OBJ_TYPE_GC,
    .dealloc = function_dealloc,
    .traverse = function_traverse,
    .sever = function_sever,
    .call = function_call,
    .call_keywords = function_call_keywords,
    .repr = function_repr,
    .hash = function_hash,
    .compare = function_compare,
    .members = function_members,
    .getsets = function_getsets,
};
