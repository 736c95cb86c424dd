/* The layout of bytes. */
#ifndef OBJ_TYPES_BYTES_H
#define OBJ_TYPES_BYTES_H

#include "core/core.h"

typedef struct ObjBytes {
    ObjVar head;
    OBJ_ATOMIC(ObjHash) hash; /* -1 until asked for */
    char data[];              /* a NUL follows the last byte */
} ObjBytes;

extern ObjType obj_bytes_iterator_type;

static inline bool obj_is_bytes(const Obj *object) {
    return obj_has_flag(object, OBJ_TYPE_IS_BYTES);
}

static inline char *obj_bytes_buffer(const Obj *bytes) {
    return ((ObjBytes *)bytes)->data;
}

/* For start-up. */
void obj_make_shared_bytes(void);
/* 1 for bytes, 0 for what has no buffer. A class's own `__buffer__` is unsupported, which gives -1. */
int obj_is_bytes_like(const Obj *object);
/* New, exact bytes for the caller to fill, never the shared ones. */
ObjRef obj_bytes_alloc(ObjSize size);
/* Calls a bound `__bytes__` and checks the result. */
ObjRef obj_call_bytes_method(ObjRef method);
/* The `create` slots. */
ObjRef obj_bytes_create(ObjType *type, Obj *const *args, ObjSize count);
ObjRef obj_bytes_create_keywords(ObjType *type, Obj *const *args, ObjSize count, const ObjKeywords *keywords);

#endif
