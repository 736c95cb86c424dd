/* What every part of the runtime needs beyond the public header. */
#ifndef OBJ_CORE_H
#define OBJ_CORE_H

#include "objrt.h"

#include "core/names.h"
#include "threads/counts.h"

#include <assert.h>
#include <string.h>

#define OBJ_ARRAY_LENGTH(array) ((ObjSize)(sizeof(array) / sizeof((array)[0])))
#define OBJ_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define OBJ_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
/* A fast path is inlined, and calls its slow path last, so that it needs no frame. */
#define OBJ_FAST_PATH inline __attribute__((always_inline))
#define OBJ_SLOW_PATH __attribute__((noinline))
#define OBJ_TYPE_HEAD .head = OBJ_STATIC_HEAD(&obj_type_type)

/* Memory before an object, lowest address first:
 *
 *     link in the live table (debug builds) | ObjManaged | ObjGcHead | the object
 *
 * The marks say which of the last two are there, since `__class__` assignment can change the type. */
enum {
    OBJ_MARK_GC_HEAD = 1 << 0,
    OBJ_MARK_MANAGED = 1 << 1, /* implies OBJ_MARK_GC_HEAD */
    OBJ_MARK_FINALIZED = 1 << 2,
    OBJ_MARK_STANDS_FOR_INLINE = 1 << 3, /* of a dict: see types/tables/instance.c */
    OBJ_MARK_FIRST_PRIVATE = 1 << 4,     /* from here up: for runtime/core alone */
};

typedef struct ObjGcHead {
    struct ObjGcHead *next; /* NULL while untracked */
    struct ObjGcHead *previous;
} ObjGcHead;

typedef struct ObjManaged {
    Obj *weaklist;
    ObjRef dict;
} ObjManaged;

static inline ObjGcHead *obj_gc_head(const Obj *object) {
    return (ObjGcHead *)object - 1;
}

static inline ObjManaged *obj_managed(const Obj *object) {
    return (ObjManaged *)obj_gc_head(object) - 1;
}

/* False for static objects, even of a collected type. */
static inline bool obj_is_gc(const Obj *object) {
    return (object->marks & OBJ_MARK_GC_HEAD) != 0;
}

/* The head of the object's weak references, or NULL if its type has none. */
static inline Obj **obj_weaklist(const Obj *object) {
    if (obj_has_flag(object, OBJ_TYPE_MANAGED_WEAKLIST))
        return &obj_managed(object)->weaklist;
    ObjSize offset = object->type->weaklist_offset;
    return offset ? (Obj **)((char *)object + offset) : NULL;
}

/* For floats and sets. CPython keeps no flag for those, and asks the MRO. */
static inline bool obj_passes_for(const Obj *object, uint32_t flags) {
    return obj_has_flag(object, flags) && !obj_has_flag(object, OBJ_TYPE_OMITS_BUILTIN);
}

static inline ObjSize obj_var_size(const Obj *object) {
    return ((const ObjVar *)object)->size;
}

/* What is locked while a method, getset, member, repr, str or init of a built-in runs: the object, but no
 * type, since those have ways of their own. Other slots lock for themselves. Takes NULL. */
static inline const Obj *obj_receiver(const Obj *self) {
    return self && !obj_has_flag(self, OBJ_TYPE_IS_TYPE) ? self : NULL;
}

/* obj_new for a built-in without and with OBJ_TYPE_GC, where the caller knows the size in bytes. */
ObjRef obj_new_plain(ObjType *type, size_t size);
ObjRef obj_new_collected(ObjType *type, size_t size);

/* The stack grows down. Below this address, obj_check_stack fails. */
extern OBJ_THREAD_LOCAL uintptr_t obj_stack_limit;
int obj_raise_stack_overflow(const char *where);

/* Guards C recursion. `where` ends the message, as in " in comparison". */
static inline int obj_check_stack(const char *where) {
    if (OBJ_UNLIKELY((uintptr_t)__builtin_frame_address(0) < obj_stack_limit))
        return obj_raise_stack_overflow(where);
    return 0;
}

/* The address that Python code may see. */
static inline uintptr_t obj_address(const void *object) {
    return obj_host.address_of ? obj_host.address_of(object) : (uintptr_t)object;
}

/* Marks a place where CPython has the named defect (oracle/defects) and the runtime does not. The condition
 * around the call is that defect's predicate, so it must hold only where CPython goes wrong. */
static inline void obj_note_defect(const char *defect) {
    if (obj_host.departure)
        obj_host.departure(defect);
}

/* Raises "NAME expected at most 2 arguments, got 3" and its kin. */
int obj_check_arity(const char *name, ObjSize count, ObjSize minimum, ObjSize maximum);

/* Whether two things that are ordered stand in the relation. */
static inline bool obj_order_holds(bool is_less, bool is_equal, ObjCompareOp op) {
    enum {
        IF_LESS = 1 << OBJ_LT | 1 << OBJ_LE | 1 << OBJ_NE,
        IF_EQUAL = 1 << OBJ_LE | 1 << OBJ_EQ | 1 << OBJ_GE,
        IF_GREATER = 1 << OBJ_NE | 1 << OBJ_GT | 1 << OBJ_GE
    };
    return (is_less ? IF_LESS : is_equal ? IF_EQUAL : IF_GREATER) >> op & 1;
}

/* The result of a comparison slot, from the sign of a three-way comparison. */
static inline ObjRef obj_compare_by_sign(int sign, ObjCompareOp op) {
    return obj_bool(obj_order_holds(sign < 0, sign == 0, op));
}

#endif
