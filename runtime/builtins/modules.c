/* The functions of the weakref and gc modules. */
#include "builtins/functions.h"
#include "classes/class.h"
#include "core/memory.h"
#include "protocols/arguments.h"
#include "protocols/keywords.h"
#include "types/callables/frame.h"
#include "types/sequences/list.h"
#include "types/tables/dict.h"
#include "types/tables/mappingproxy.h"
#include "types/weakrefs/weakref.h"

#include <limits.h>

static ObjRef weakref_proxy(Obj *self, Obj *const *args, ObjSize count) {
    if (obj_check_arity("proxy", count, 1, 2) < 0)
        return NULL;
    return obj_proxy_new(args[0], count == 2 ? args[1] : NULL);
}

/* In CPython that depends on what has been imported. */
static int check_not_built_in(Obj *target) {
    if (obj_is_live(target) || !obj_weaklist(target))
        return 0;
    obj_raise_unsupported("listing the weak references to a built-in");
    return -1;
}

static ObjRef weakref_getweakrefcount(Obj *self, Obj *const *args, ObjSize count) {
    return check_not_built_in(args[0]) < 0 ? NULL : obj_int_new(obj_weakref_count(args[0]));
}

static ObjRef weakref_getweakrefs(Obj *self, Obj *const *args, ObjSize count) {
    return check_not_built_in(args[0]) < 0 ? NULL : obj_weakref_list(args[0]);
}

const ObjMethodDef obj_weakref_functions[] = {
    {.name = "proxy", .call = weakref_proxy, .arity = OBJ_ANY_ARGS},
    {.name = "getweakrefcount", .call = weakref_getweakrefcount, .arity = OBJ_ONE_ARG},
    {.name = "getweakrefs", .call = weakref_getweakrefs, .arity = OBJ_ONE_ARG},
    {0},
};

static ObjRef gc_collect(Obj *self, Obj *const *args, ObjSize count, const ObjKeywords *keywords) {
    ObjSignature signature = {"collect", .names = {OBJ_NAME(generation)}, .positional = 1};
    Obj *given;
    if (obj_parse_arguments(&signature, args, count, keywords, &given) < 0)
        return NULL;
    ObjSize generation = OBJ_GENERATIONS - 1;
    if (given && obj_index_argument(given, NULL, &generation) < 0)
        return NULL;
    if (generation < INT_MIN || generation > INT_MAX)
        return obj_raise(&obj_exc_OverflowError, "Python int too large to convert to C int");
    if (generation < 0 || generation >= OBJ_GENERATIONS)
        return obj_raise(&obj_exc_ValueError, "invalid generation");
    return obj_int_new(obj_gc_collect((int)generation));
}

/* The collector here ignores the functions and descriptors made at start-up, but CPython's tracks them. */
static ObjRef gc_is_tracked(Obj *self, Obj *const *args, ObjSize count) {
    const Obj *object = args[0];
    if (obj_is_gc(object) && !obj_is_live(object))
        return obj_bool(object->type != &obj_tuple_type);
    return obj_bool(obj_gc_is_tracked(object));
}

static ObjRef gc_is_finalized(Obj *self, Obj *const *args, ObjSize count) {
    return obj_bool(obj_gc_is_finalized(args[0]));
}

/* These refer to objects that the runtime lacks, or to a class's dict, which must not change unnoticed. */
static bool hides_referents(Obj *object) {
    const ObjType *type = obj_builtin_base(object->type);
    if (type == &obj_mappingproxy_type) {
        const Obj *mapping = ((ObjMappingProxy *)object)->mapping;
        return obj_is_dict(mapping) && ((const ObjDict *)mapping)->is_shown_by_type;
    }
    return !obj_is_live(object) || type == &obj_type_type || type == &obj_function_type ||
           type == &obj_frame_type;
}

static int append_referent(Obj *referent, void *list) {
    return obj_list_append(list, referent);
}

static ObjRef gc_get_referents(Obj *self, Obj *const *args, ObjSize count) {
    OBJ_WORLD_STOPPED;
    ObjRef list = obj_list_new();
    for (ObjSize i = 0; list && i < count; i++) {
        if (!obj_is_gc(args[i]))
            continue;
        if (hides_referents(args[i]))
            obj_replace(
                &list, obj_raise_unsupported("the referents of a %s", obj_builtin_base(args[i]->type)->name));
        else if (args[i]->type->traverse(args[i], append_referent, list) != 0)
            obj_clear(&list);
    }
    return list;
}

static ObjRef gc_enable(Obj *self, Obj *const *args, ObjSize count) {
    obj_gc_enable(true);
    return OBJ_NONE;
}

static ObjRef gc_disable(Obj *self, Obj *const *args, ObjSize count) {
    obj_gc_enable(false);
    return OBJ_NONE;
}

static ObjRef gc_isenabled(Obj *self, Obj *const *args, ObjSize count) {
    return obj_bool(obj_gc_is_enabled());
}

const ObjMethodDef obj_gc_functions[] = {
    {.name = "collect", .call_keywords = gc_collect, .arity = OBJ_ANY_ARGS},
    {.name = "get_referents", .call = gc_get_referents, .arity = OBJ_ANY_ARGS},
    {.name = "is_tracked", .call = gc_is_tracked, .arity = OBJ_ONE_ARG},
    {.name = "is_finalized", .call = gc_is_finalized, .arity = OBJ_ONE_ARG},
    {.name = "enable", .call = gc_enable, .arity = OBJ_NO_ARGS},
    {.name = "disable", .call = gc_disable, .arity = OBJ_NO_ARGS},
    {.name = "isenabled", .call = gc_isenabled, .arity = OBJ_NO_ARGS},
    {0},
};
