/* Look-ups along the MRO, and the versions that make them cacheable.
 *
 * A class has a version only while every class of its MRO has one and can reach it through lists of
 * subclasses. So a change takes the version from all who can see it, and stops at a class that has none.
 *
 * Each thread has its own cache. A class loses its version under its own mutex, which a hit holds too. */
#include "classes/class.h"
#include "core/pin.h"
#include "types/tables/dict.h"

OBJ_THREAD_LOCAL ObjCacheEntry obj_attribute_cache[OBJ_CACHE_SIZE];

/* Held to give or take versions, and for the fields that decide whether a class may have one. */
OBJ_STATIC_MUTEX(versions_mutex);
static uint64_t last_version;

#ifdef OBJ_FREE_THREADED
ObjMutex *obj_class_version_mutex(ObjType *type) {
    return &obj_as_class(type)->version_mutex;
}
#endif

void obj_attribute_cache_clear(void) {
    memset(obj_attribute_cache, 0, sizeof obj_attribute_cache);
}

static void drop_own_version(ObjClass *cls) {
    OBJ_GUARDED(&cls->version_mutex);
    cls->type.version = 0;
}

/* CPython does not reach orphans, nor their subclasses. They remember the version that it leaves them, which
 * shows when its cache would give a stale answer. */
static void drop_versions(ObjType *type, bool reached_by_cpython) {
    ObjClass *cls = obj_as_class(type);
    if (!type->version && !(reached_by_cpython && cls->missed_version))
        return;
    cls->missed_version = reached_by_cpython ? 0 : type->version;
    drop_own_version(cls);
    for (ObjSize i = 0; i < type->subclass_count; i++) {
        ObjClass *subclass = (ObjClass *)type->subclasses[i];
        drop_versions(&subclass->type, reached_by_cpython && !obj_class_is_orphan(subclass));
    }
}

void obj_type_modified(ObjType *type) {
    OBJ_GUARDED(&versions_mutex);
    if (obj_is_class(type))
        drop_versions(type, true);
    else /* built-ins keep no lists of subclasses */
        obj_attribute_cache_clear();
}

static void begin_store(ObjClass *cls) {
    OBJ_GUARDED(&versions_mutex);
    drop_versions(&cls->type, true);
    cls->stores_in_progress++;
}

static void end_store(ObjClass *cls) {
    OBJ_GUARDED(&versions_mutex);
    cls->stores_in_progress--;
}

/* The innermost store of this thread into a class whose keys can have hooks. */
static OBJ_THREAD_LOCAL struct Store {
    const ObjType *type; /* or NULL */
    const Obj *name;
} hooked_store;

int obj_class_store(ObjType *type, Obj *name, Obj *value) {
    struct Store outer = hooked_store;
    if (obj_as_class(type)->has_odd_keys)
        hooked_store = (struct Store){type, name};
    begin_store(obj_as_class(type));
    int status = value ? obj_dict_set(type->dict, name, value) : obj_dict_delete(type->dict, name);
    end_store(obj_as_class(type));
    hooked_store = outer;
    return status;
}

void obj_class_stop_caching(ObjType *type) {
    OBJ_GUARDED(&versions_mutex);
    drop_versions(type, false);
    obj_as_class(type)->is_doomed = true;
}

static bool is_ancestor_of_a_base(const ObjType *type, const ObjType *ancestor) {
    for (ObjSize i = 0; i < obj_tuple_size(type->bases); i++)
        if (obj_type_is_subtype(obj_type_at(type->bases, i), ancestor))
            return true;
    return false;
}

/* False for what an `mro` hook or an unfinished change of bases has put in. */
static bool mro_comes_from_bases(const ObjType *type) {
    if (obj_mro_extends(type, type->base))
        return true;
    for (ObjSize i = 0; i < obj_tuple_size(type->mro); i++) {
        const ObjType *ancestor = obj_type_at(type->mro, i);
        if (ancestor != type && !is_ancestor_of_a_base(type, ancestor))
            return false;
    }
    return true;
}

static void review_exposure(ObjClass *cls) {
    cls->dict_is_exposed &= obj_refcount(cls->type.dict) > 1;
}

void obj_class_review_exposure(ObjClass *cls) {
    OBJ_GUARDED(&versions_mutex);
    review_exposure(cls);
}

static bool class_is_at_rest(ObjClass *cls) {
    review_exposure(cls);
    return !cls->is_doomed && !cls->had_mro_hook && !cls->dict_is_exposed && cls->type.mro &&
           cls->listed_bases == cls->type.bases && !cls->stores_in_progress && !cls->missed_version;
}

static bool assign_version(ObjType *type) {
    if (type->version)
        return true;
    if (!(type->flags & OBJ_TYPE_READY) || (obj_is_class(type) && !class_is_at_rest(obj_as_class(type))))
        return false;
    for (ObjSize i = 0; i < obj_tuple_size(type->bases); i++)
        if (!assign_version(obj_type_at(type->bases, i)))
            return false;
    if (obj_is_class(type) && !mro_comes_from_bases(type))
        return false;
    type->version = ++last_version;
    return true;
}

void obj_type_give_version(ObjType *type) {
    if (type->version)
        return;
    OBJ_GUARDED(&versions_mutex);
    assign_version(type);
}

/* A class whose `mro` hook failed gets another try whenever it is searched. */
static int ready_if_abandoned(ObjType *type) {
    if (!obj_is_class(type) || (type->flags & OBJ_TYPE_READY) || obj_as_class(type)->is_readying)
        return 0;
    return obj_class_ready(obj_as_class(type));
}

static int search_mro(ObjType *type, Obj *name, ObjRef *value) {
    *value = NULL;
    ObjHash hash = name->type == &obj_str_type ? obj_str_hash(name) : obj_hash(name);
    if (hash == -1 || (!type->mro && ready_if_abandoned(type) < 0))
        return -1;
    if (!type->mro)
        return 0;
    ObjRef mro = obj_retain(type->mro);
    int found = 0;
    for (ObjSize i = 0; i < obj_tuple_size(mro) && found == 0; i++)
        found = obj_dict_get_hashed(obj_type_at(mro, i)->dict, name, hash, value);
    obj_decref(mro);
    return found;
}

/* An exception from a hook of the name or of a key makes the name absent, this once. */
static bool search_mro_quietly(ObjType *type, Obj *name, ObjRef *value) {
    ObjPin pin;
    obj_pin(&pin, &type->head, NULL);
    bool succeeded = search_mro(type, name, value) >= 0;
    if (!succeeded)
        obj_error_clear();
    obj_unpin(&pin);
    return succeeded;
}

ObjRef obj_type_search_mro(ObjType *type, Obj *name) {
    ObjRef value;
    search_mro_quietly(type, name, &value);
    return value;
}

ObjRef obj_type_lookup_and_cache(ObjType *type, Obj *name) {
    /* The version is read first: if a hook changes the class, the entry goes under a key that nobody has. As
     * in CPython, the look-up that gives a type its version leaves no entry. */
    uint64_t name_id = obj_name_id(name);
    uint64_t missed_version = obj_is_class(type) ? obj_as_class(type)->missed_version : 0;
    uint64_t version = type->version;
    if (!version)
        version = missed_version;
    if (hooked_store.name == name && obj_type_is_subtype(type, hooked_store.type))
        obj_note_defect("class_cached_during_store");
    if (name->type == &obj_str_type)
        obj_type_give_version(type);
    ObjRef value;
    if (!search_mro_quietly(type, name, &value) || !name_id || !version)
        return value;
    ObjCacheEntry *entry = obj_cache_entry(type, version, name, name_id);
    bool is_stale =
        missed_version && entry->version == version && entry->name_id == name_id && entry->value != value;
    if (is_stale && obj_as_class(type)->is_doomed)
        obj_note_defect("cleared_class_serves_freed_attribute");
    else if (is_stale)
        obj_note_defect_for_orphan();
    else
        *entry = (ObjCacheEntry){.version = version, .name_id = name_id, .value = value, .shared_index = -1};
    return value;
}

ObjRef obj_type_lookup(ObjType *type, Obj *name) {
    return obj_type_find(type, name);
}
