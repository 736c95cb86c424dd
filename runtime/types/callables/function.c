/* function: the object and its attributes. Calls are in function_call.c. */
#include "types/callables/function.h"

#include "protocols/arguments.h"
#include "protocols/keywords.h"
#include "types/tables/instance.h"
#include "types/text/str.h"
#include "types/weakrefs/weakref.h"

static ObjFunction *as_function(Obj *object) {
    return (ObjFunction *)object;
}

ObjRef obj_function_new(const ObjFunctionParts *parts) {
    ObjRef self = obj_new(&obj_function_type);
    if (!self)
        return NULL;
    *as_function(self) = (ObjFunction){
        .head = *self,
        .code = parts->code,
        .name = obj_retain(parts->name),
        .qualname = obj_retain(parts->qualname),
        .doc = obj_xretain(parts->doc),
        .module = OBJ_NAME(__main__),
        .globals = obj_xretain(parts->globals),
        .defaults = obj_xretain(parts->defaults),
        .closure = obj_xretain(parts->closure),
        .keyword_defaults = obj_xretain(parts->keyword_defaults),
        .is_plain = !parts->code->keyword_only_count && !parts->code->has_star_args &&
                    !parts->code->has_star_keywords,
    };
    obj_gc_track(self);
    if (parts->top_level)
        obj_defer_death(self);
    return self;
}

/* There are no code objects, so every call of the type is a wrong one. */
static ObjRef function_create_keywords(ObjType *type, Obj *const *args, ObjSize count,
                                       const ObjKeywords *keywords) {
    ObjSignature signature = {"function",
                              .names = {OBJ_NAME(code), OBJ_NAME(globals), OBJ_NAME(name), OBJ_NAME(argdefs),
                                        OBJ_NAME(closure), OBJ_NAME(kwdefaults)},
                              .required = 2, .positional = 6};
    Obj *given[6];
    if (obj_parse_arguments(&signature, args, count, keywords, given) < 0)
        return NULL;
    return obj_raise(&obj_exc_TypeError, "function() argument 'code' must be code, not %.50s",
                     obj_argument_type_name(given[0]));
}

static ObjRef function_create(ObjType *type, Obj *const *args, ObjSize count) {
    return function_create_keywords(type, args, count, NULL);
}

static int function_traverse(Obj *self, ObjVisitor visit, void *context) {
    const ObjFunction *function = as_function(self);
    OBJ_VISIT(function->globals);
    OBJ_VISIT(function->module);
    OBJ_VISIT(function->defaults);
    OBJ_VISIT(function->keyword_defaults);
    OBJ_VISIT(function->doc);
    OBJ_VISIT(function->name);
    OBJ_VISIT(function->dict);
    OBJ_VISIT(function->closure);
    OBJ_VISIT(function->qualname);
    return 0;
}

/* The names can be instances of a str subclass, and so part of a cycle, but they must stay strs. */
static void function_clear(Obj *self) {
    ObjFunction *function = as_function(self);
    obj_clear(&function->globals);
    obj_clear(&function->module);
    obj_clear(&function->defaults);
    obj_clear(&function->keyword_defaults);
    obj_clear(&function->doc);
    obj_clear(&function->dict);
    obj_clear(&function->closure);
    obj_replace(&function->name, OBJ_EMPTY_STR);
    obj_replace(&function->qualname, OBJ_EMPTY_STR);
}

static void function_dealloc(Obj *self) {
    obj_gc_untrack(self);
    if (obj_weak_list_head(&as_function(self)->weaklist))
        obj_clear_weakrefs(self);
    function_clear(self);
    obj_free(self);
}

static ObjRef function_repr(Obj *self) {
    return obj_str_format("<function %U at %p>", as_function(self)->qualname, self);
}

static ObjRef function_descr_get(Obj *self, Obj *instance, Obj *owner) {
    return !instance || instance == OBJ_NONE ? obj_retain(self) : obj_method_new(self, instance);
}

/* ---- Attributes ---- */

static ObjRef or_none(Obj *field) {
    return field ? obj_retain(field) : OBJ_NONE;
}

static int store(ObjRef *field, Obj *value) {
    obj_replace(field, obj_xretain(value));
    return 0;
}

static int store_name(ObjRef *field, Obj *value, const char *attribute) {
    if (value && obj_has_flag(value, OBJ_TYPE_IS_STR))
        return store(field, value);
    obj_raise(&obj_exc_TypeError, "%s must be set to a string object", attribute);
    return -1;
}

static ObjRef get_name(Obj *self) {
    return obj_retain(as_function(self)->name);
}

static int set_name(Obj *self, Obj *value) {
    return store_name(&as_function(self)->name, value, "__name__");
}

static ObjRef get_qualname(Obj *self) {
    return obj_retain(as_function(self)->qualname);
}

static int set_qualname(Obj *self, Obj *value) {
    return store_name(&as_function(self)->qualname, value, "__qualname__");
}

static ObjRef get_doc(Obj *self) {
    return or_none(as_function(self)->doc);
}

static int set_doc(Obj *self, Obj *value) {
    return store(&as_function(self)->doc, value);
}

static ObjRef get_module(Obj *self) {
    return or_none(as_function(self)->module);
}

static int set_module(Obj *self, Obj *value) {
    return store(&as_function(self)->module, value);
}

static ObjRef get_defaults(Obj *self) {
    return or_none(as_function(self)->defaults);
}

static int set_defaults(Obj *self, Obj *value) {
    if (value == OBJ_NONE)
        value = NULL;
    if (!value || obj_has_flag(value, OBJ_TYPE_IS_TUPLE))
        return store(&as_function(self)->defaults, value);
    obj_raise(&obj_exc_TypeError, "__defaults__ must be set to a tuple object");
    return -1;
}

static ObjRef get_keyword_defaults(Obj *self) {
    return or_none(as_function(self)->keyword_defaults);
}

static int set_keyword_defaults(Obj *self, Obj *value) {
    if (value == OBJ_NONE)
        value = NULL;
    if (!value || obj_has_flag(value, OBJ_TYPE_IS_DICT))
        return store(&as_function(self)->keyword_defaults, value);
    obj_raise(&obj_exc_TypeError, "__kwdefaults__ must be set to a dict object");
    return -1;
}

static const ObjMemberDef function_members[] = {
    {.name = "__closure__", .offset = offsetof(ObjFunction, closure), .read_only = true},
    {0},
};

static const ObjGetSetDef function_getsets[] = {
    {.name = "__defaults__", .get = get_defaults, .set = set_defaults},
    {.name = "__dict__", .get = obj_instance_dict, .set = obj_generic_set_dict},
    {.name = "__doc__", .get = get_doc, .set = set_doc},
    {.name = "__kwdefaults__", .get = get_keyword_defaults, .set = set_keyword_defaults},
    {.name = "__module__", .get = get_module, .set = set_module},
    {.name = "__name__", .get = get_name, .set = set_name},
    {.name = "__qualname__", .get = get_qualname, .set = set_qualname},
    {0},
};

ObjType obj_function_type = {
    OBJ_TYPE_HEAD,
    .name = "function",
    .basic_size = sizeof(ObjFunction),
    .dict_offset = offsetof(ObjFunction, dict),
    .weaklist_offset = offsetof(ObjFunction, weaklist),
    .flags = OBJ_TYPE_GC | OBJ_TYPE_METHOD_DESCRIPTOR,
    .dealloc = function_dealloc,
    .traverse = function_traverse,
    .clear = function_clear,
    .create = function_create,
    .call = obj_function_call,
    .create_keywords = function_create_keywords,
    .call_keywords = obj_function_call_keywords,
    .repr = function_repr,
    .descr_get = function_descr_get,
    .members = function_members,
    .getsets = function_getsets,
};
