/* The attributes that CPython's built-in types have, and placeholders for those that this runtime lacks. */
#ifndef OBJ_BUILTIN_NAMES_H
#define OBJ_BUILTIN_NAMES_H

#include "core/core.h"

typedef enum ObjNameKind {
    OBJ_KIND_NEW,
    OBJ_KIND_WRAPPER,
    OBJ_KIND_METHOD,
    OBJ_KIND_MEMBER,
    OBJ_KIND_GETSET,
    OBJ_KIND_DOC,
    OBJ_KIND_NONE
} ObjNameKind;

typedef struct ObjBuiltinName {
    const char *name;
    ObjNameKind kind;
    const ObjMethodDef *stub; /* of a method: unsupported when called */
} ObjBuiltinName;

/* The keys of a type's `__dict__` in order, then a row of zeros. NULL if CPython has no such type. */
const ObjBuiltinName *obj_builtin_names(const char *type_name);

/* ---- placeholder.c ---- */

/* Each is an ObjDescriptor. */
extern ObjType obj_member_placeholder_type, obj_getset_placeholder_type;

/* Its one object stands for every docstring in a built-in's dict. */
extern ObjType obj_text_placeholder_type;
extern Obj obj_doc_placeholder;

/* Reads a data attribute that is not implemented: unsupported, unless only its presence is in question. */
ObjRef obj_read_unimplemented(const ObjType *owner, const char *name);

#endif
