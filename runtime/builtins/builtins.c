/* Finding a built-in by name. All of them are immortal. */
#include "builtins/builtins.h"

#include "builtins/functions.h"
#include "types/callables/builtin_function.h"
#include "types/exceptions/exception.h"
#include "types/sequences/adapter.h"
#include "types/sequences/iterator.h"

enum {
    MAX_FUNCTIONS_PER_MODULE = 64
};

typedef struct Module {
    const char *prefix; /* of the names that obj_builtin takes */
    const char *name;   /* its functions' `__module__` */
    const ObjMethodDef *defs;
    ObjRef functions[MAX_FUNCTIONS_PER_MODULE];
} Module;

static Module modules[] = {
    {.prefix = "", .name = "builtins", .defs = obj_builtins_functions},
    {.prefix = "", .name = "builtins", .defs = obj_iterable_functions},
    {.prefix = "", .name = "builtins", .defs = obj_number_functions},
    {.prefix = "operator.", .name = "_operator", .defs = obj_operator_functions},
    {.prefix = "weakref.", .name = "_weakref", .defs = obj_weakref_functions},
    {.prefix = "gc.", .name = "gc", .defs = obj_gc_functions},
};

/* These go by their own names. */
static ObjType *const plain_types[] = {
    &obj_object_type,       &obj_type_type,        &obj_bool_type,
    &obj_int_type,          &obj_float_type,       &obj_str_type,
    &obj_bytes_type,        &obj_tuple_type,       &obj_list_type,
    &obj_dict_type,         &obj_set_type,         &obj_frozenset_type,
    &obj_slice_type,        &obj_range_type,       &obj_property_type,
    &obj_staticmethod_type, &obj_classmethod_type, &obj_super_type,
    &obj_weakref_type,      &obj_proxy_type,       &obj_callable_proxy_type,
    &obj_reversed_type,     &obj_enumerate_type,   &obj_zip_type,
    &obj_map_type,          &obj_filter_type,
};

static const struct {
    const char *name;
    Obj *object;
} other_objects[] = {
    {.name = "NotImplemented", .object = OBJ_NOT_IMPLEMENTED},
    {.name = "types.CellType", .object = &obj_cell_type.head},
    {.name = "types.FunctionType", .object = &obj_function_type.head},
    {.name = "types.MethodType", .object = &obj_method_type.head},
    {.name = "weakref.ref", .object = &obj_weakref_type.head},
};

int obj_builtins_init(void) {
    for (Module *module = modules; module < modules + OBJ_ARRAY_LENGTH(modules); module++) {
        for (ObjSize i = 0; module->defs[i].name; i++) {
            assert(i < MAX_FUNCTIONS_PER_MODULE);
            module->functions[i] = obj_builtin_function_new(&module->defs[i], NULL, module->name);
            if (!module->functions[i])
                return -1;
        }
    }
    return 0;
}

static Obj *find_function(const char *name) {
    for (const Module *module = modules; module < modules + OBJ_ARRAY_LENGTH(modules); module++) {
        size_t prefix_size = strlen(module->prefix);
        if (strncmp(name, module->prefix, prefix_size) != 0)
            continue;
        for (ObjSize i = 0; module->defs[i].name; i++) {
            if (strcmp(name + prefix_size, module->defs[i].name) == 0)
                return module->functions[i];
        }
    }
    return NULL;
}

Obj *obj_builtin(const char *name) {
    for (ObjSize i = 0; i < OBJ_ARRAY_LENGTH(plain_types); i++) {
        if (strcmp(name, plain_types[i]->name) == 0)
            return &plain_types[i]->head;
    }
    for (ObjSize i = 0; i < OBJ_ARRAY_LENGTH(other_objects); i++) {
        if (strcmp(name, other_objects[i].name) == 0)
            return other_objects[i].object;
    }
    Obj *function = find_function(name);
    return function ? function : (Obj *)obj_exception_by_name(name);
}
