/* Inline caches, for instances whose attributes are in values after the object. A miss copies what the
 * attribute cache knows, and takes the usual way. */
#include "classes/class.h"
#include "types/exceptions/exception.h"
#include "types/tables/instance.h"

#ifndef OBJ_FREE_THREADED

/* Shared keys are never removed, so their count tells whether the name can have joined them. */
static bool is_current(const ObjInlineCache *cache, const ObjType *type) {
    return type->version == cache->version && type->shared_keys->count == cache->key_count;
}

/* An inherited instance of a class is left out: it could become a descriptor under the same version. */
static void refill(ObjInlineCache *cache, const ObjType *type) {
    if (!(type->flags & OBJ_TYPE_INLINE_VALUES) || !type->version || is_current(cache, type))
        return;
    const ObjCacheEntry *entry = obj_cache_find(type, cache->name);
    if (!entry || (entry->value && obj_is_class(entry->value->type)))
        return;
    cache->version = entry->version;
    cache->key_count = type->shared_keys->count;
    cache->index = obj_keys_find_str(type->shared_keys, cache->name, obj_str_hash(cache->name));
    cache->is_own = cache->index >= 0 && !(entry->value && entry->value->type->descr_set);
    cache->inherited = cache->index < 0 ? entry->value : NULL;
}

static OBJ_FAST_PATH bool has_own_place(const Obj *object, const ObjInlineCache *cache) {
    return object->type->version == cache->version && cache->is_own && obj_inline_values(object)->in_use;
}

static OBJ_FAST_PATH bool inherits(const Obj *object, const ObjInlineCache *cache) {
    return cache->inherited && is_current(cache, object->type) && obj_inline_values(object)->in_use &&
           object->type->get_attr == obj_generic_get_attr;
}

static OBJ_SLOW_PATH ObjRef bind_or_refill(Obj *object, ObjInlineCache *cache) {
    if (!inherits(object, cache)) {
        refill(cache, object->type);
        return obj_get_attr(object, cache->name);
    }
    ObjRef value = obj_bind(obj_retain(cache->inherited), object, object->type);
    if (!value)
        obj_attribute_error_set_context(object, cache->name);
    return value;
}

Obj *obj_peek_attr(const Obj *object, const ObjInlineCache *cache) {
    if (OBJ_LIKELY(has_own_place(object, cache) && object->type->get_attr == obj_generic_get_attr))
        return obj_inline_values(object)->items[cache->index];
    return inherits(object, cache) && !cache->inherited->type->descr_get ? cache->inherited : NULL;
}

ObjRef obj_get_attr_cached(Obj *object, ObjInlineCache *cache) {
    Obj *value = obj_peek_attr(object, cache);
    return OBJ_LIKELY(value) ? obj_retain(value) : bind_or_refill(object, cache);
}

static OBJ_SLOW_PATH int get_method_and_refill(Obj *object, ObjInlineCache *cache, ObjRef *method) {
    refill(cache, object->type);
    return obj_get_method(object, cache->name, method);
}

int obj_get_method_cached(Obj *object, ObjInlineCache *cache, ObjRef *method) {
    if (!inherits(object, cache) || !obj_has_flag(cache->inherited, OBJ_TYPE_METHOD_DESCRIPTOR))
        return get_method_and_refill(object, cache, method);
    *method = obj_retain(cache->inherited);
    return 1;
}

static OBJ_SLOW_PATH int set_and_refill(Obj *object, ObjInlineCache *cache, Obj *value) {
    refill(cache, object->type);
    return obj_set_attr(object, cache->name, value);
}

/* The usual way holds the class meanwhile, which the finalizer of an old value could tell. */
int obj_set_attr_cached(Obj *object, ObjInlineCache *cache, Obj *value) {
    if (!has_own_place(object, cache) || object->type->set_attr != obj_generic_set_attr)
        return set_and_refill(object, cache, value);
    const Obj *old = obj_inline_values(object)->items[cache->index];
    return old && obj_is_gc(old) ? obj_set_attr(object, cache->name, value)
                                 : obj_instance_set_inline(object, cache->index, cache->name, value);
}

#endif
