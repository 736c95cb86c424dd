/* dict, for the rest of the runtime. These take subclasses too, and ignore what those override. */
#ifndef OBJ_DICT_H
#define OBJ_DICT_H

#include "core/core.h"

/* A combined dict keeps its values in `keys`. A split one shares `keys` with a class (dict_table.h). */
typedef struct ObjDict {
    Obj head;
    OBJ_ATOMIC(ObjSize) size;
    struct ObjKeys *keys;
    struct ObjValues *values;          /* NULL unless split */
    OBJ_ATOMIC(bool) is_shown_by_type; /* it is a type's own, and a mappingproxy of it has been made */
} ObjDict;

extern ObjType *const obj_tables_types[];

static inline bool obj_is_dict(const Obj *object) {
    return obj_has_flag(object, OBJ_TYPE_IS_DICT);
}

/* `value` may be NULL. */
int obj_dict_get_hashed(Obj *dict, Obj *key, ObjHash hash, ObjRef *value);
/* Where a free-threaded CPython has the lock already, and so tries no search without it. */
int obj_dict_get_locked(Obj *dict, Obj *key, ObjHash hash, ObjRef *value);
int obj_dict_contains(Obj *dict, Obj *key);
int obj_dict_pop(Obj *dict, Obj *key, ObjRef *value);
/* 1 if the key was there, 0 if it has been added. */
int obj_dict_set_default(Obj *dict, Obj *key, Obj *value);

typedef enum ObjDuplicates {
    OBJ_REPLACE_DUPLICATES,
    OBJ_REFUSE_DUPLICATES /* with a KeyError */
} ObjDuplicates;

/* obj_dict_update, with a choice. */
int obj_dict_merge(Obj *dict, Obj *other, ObjDuplicates duplicates);
ObjRef obj_dict_keys_list(Obj *dict);

#endif
