/* What the rest of the runtime may know of types: their names, the attribute cache and metaclasses. */
#ifndef OBJ_TYPE_H
#define OBJ_TYPE_H

#include "core/core.h"
#include "types/numbers/hash.h"
#include "types/text/str.h"

extern ObjType *const obj_classes_types[];

static inline bool obj_is_type(const Obj *object) {
    return obj_has_flag(object, OBJ_TYPE_IS_TYPE);
}

/* `__name__`, `__qualname__`, and the latter with its module in front unless that is builtins or __main__. */
ObjRef obj_type_name(ObjType *type);
ObjRef obj_type_qualname(ObjType *type);
ObjRef obj_type_full_name(ObjType *type);
/* What follows the last dot of `type->name`. Like that, it is valid until a hook runs. */
const char *obj_type_short_name(const ObjType *type);

/* The most derived of `metaclass` and the types of the bases. NULL, with TypeError, if there is none. */
ObjType *obj_calculate_metaclass(ObjType *metaclass, Obj *const *bases, ObjSize count);

/* For the collector to call on each dead class before it clears any garbage. It may clear the class's dict
 * before the class, and a finalizer can still run in between. */
void obj_class_stop_caching(ObjType *type);

/* The attribute cache owns nothing. Versions and intern ids are never reused and never 0, and a type loses
 * its version before anything that it can find changes. */
typedef struct ObjCacheEntry {
    uint64_t version;
    uint64_t name_id;
    Obj *value;           /* NULL records that the name is absent */
    ObjSize shared_index; /* of the name among the class's shared keys, or negative if it was not yet there */
} ObjCacheEntry;

enum {
    OBJ_CACHE_SIZE = OBJ_THREADED ? 512 : 4096
};
extern OBJ_THREAD_LOCAL ObjCacheEntry obj_attribute_cache[OBJ_CACHE_SIZE];

void obj_attribute_cache_clear(void);

/* A hit and a miss pass different switch points. So where there are any, what collides must not depend on
 * versions and ids, which reflect all that the process has done. */
static inline ObjCacheEntry *obj_cache_entry(const ObjType *type, uint64_t version, Obj *name,
                                             uint64_t name_id) {
#ifdef OBJ_FREE_THREADED
    uint64_t key = type->cache_key + (uint64_t)(name_id ? obj_str_hash(name) : 0);
#else
    uint64_t key = version * 97 + name_id;
#endif
    return &obj_attribute_cache[key % OBJ_CACHE_SIZE];
}

#ifdef OBJ_FREE_THREADED
ObjMutex *obj_class_version_mutex(ObjType *type);
#endif

static inline void obj_type_choose_cache_key(ObjType *type, const char *name) {
#ifdef OBJ_FREE_THREADED
    type->cache_key = (uint64_t)obj_hash_bytes(name, strlen(name)) >> 8;
#endif
}

/* A `__getattribute__` that is called directly passes on any object as the name. */
static inline uint64_t obj_name_id(const Obj *name) {
    return name->type == &obj_str_type ? obj_str_intern_id(name) : 0;
}

static OBJ_FAST_PATH ObjCacheEntry *obj_cache_find(const ObjType *type, Obj *name) {
    uint64_t name_id = obj_name_id(name), version = type->version;
    ObjCacheEntry *entry = obj_cache_entry(type, version, name, name_id);
    return OBJ_LIKELY(entry->version == version && entry->name_id == name_id && name_id != 0) ? entry : NULL;
}

/* The value is retained before another thread can take it out of the class. */
static inline bool obj_cache_hit(ObjType *type, Obj *name, ObjRef *value) {
    OBJ_GUARDED(type->flags & OBJ_TYPE_HEAP ? obj_class_version_mutex(type) : NULL);
    const ObjCacheEntry *entry = obj_cache_find(type, name);
    if (entry)
        *value = obj_xretain(entry->value);
    return entry != NULL;
}

ObjRef obj_type_lookup_and_cache(ObjType *type, Obj *name);

/* obj_type_lookup, inlined. */
static inline ObjRef obj_type_find(ObjType *type, Obj *name) {
    ObjRef value;
    return obj_cache_hit(type, name, &value) ? value : obj_type_lookup_and_cache(type, name);
}

/* The same, for a result that is only compared, or that a built-in holds. */
static inline Obj *obj_type_lookup_borrowed(ObjType *type, Obj *name) {
    Obj *value = obj_type_find(type, name);
    /* A key's `__eq__` can detach the base that held the value. */
    bool is_held = value && obj_refcount(value) > 1;
    obj_xdecref(value);
    return is_held ? value : NULL;
}

#endif
