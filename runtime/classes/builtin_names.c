/* Turns builtin_names.inc, which tools/builtin_names.py prints, into tables. */
#include "classes/builtin_names.h"
#include "classes/class.h"

/* A method's function is not told its own name, so each name has a function. */
static ObjRef raise_unimplemented(Obj *self, ObjBinding binding, const char *name) {
    if (binding == OBJ_BIND_NOTHING)
        return obj_raise_unsupported("%s", name);
    ObjType *type = binding == OBJ_BIND_CLASS ? (ObjType *)self : self->type;
    return obj_raise_unsupported("%s.%s", obj_builtin_base(type)->name, name);
}

#define STUB(bound_to, method)                                                                               \
    static ObjRef call_##bound_to##_##method(Obj *self, Obj *const *args, ObjSize count,                     \
                                             const ObjKeywords *keywords) {                                  \
        return raise_unimplemented(self, OBJ_BIND_##bound_to, #method);                                      \
    }                                                                                                        \
    static const ObjMethodDef stub_##bound_to##_##method = {.name = #method,                                 \
                                                            .call_keywords = call_##bound_to##_##method,     \
                                                            .arity = OBJ_ANY_ARGS,                           \
                                                            .binding = OBJ_BIND_##bound_to};

#define METHOD(bound_to, method)                                                                             \
    { .name = #method, .kind = OBJ_KIND_METHOD, .stub = &stub_##bound_to##_##method }
#define ENTRY(entry_kind, attribute)                                                                         \
    { .name = #attribute, .kind = OBJ_KIND_##entry_kind }
#define TYPE(text, ...)                                                                                      \
    {                                                                                                        \
        .name = text, .rows = (const ObjBuiltinName[]) {                                                     \
            __VA_ARGS__, {                                                                                   \
                0                                                                                            \
            }                                                                                                \
        }                                                                                                    \
    }

typedef struct ListedType {
    const char *name;
    const ObjBuiltinName *rows;
} ListedType;

#include "classes/builtin_names.inc"

const ObjBuiltinName *obj_builtin_names(const char *type_name) {
    for (ObjSize i = 0; i < OBJ_ARRAY_LENGTH(listed_types); i++)
        if (strcmp(listed_types[i].name, type_name) == 0)
            return listed_types[i].rows;
    return NULL;
}
