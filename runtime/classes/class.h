/* The layout of a class, and what the files of this folder share. */
#ifndef OBJ_CLASS_H
#define OBJ_CLASS_H

#include "classes/type.h"
#include "types/sequences/tuple.h"

/* A type with OBJ_TYPE_HEAP. Its `__slots__` are the ObjRef fields from its base's size up to its own. */
typedef struct ObjClass {
    ObjType type;
    ObjRef name; /* `type.name` points into it */
    ObjRef qualname;
    ObjRef slot_names; /* a sorted tuple; NULL without `__slots__` */

    /* See subclasses.c. */
    Obj *listed_bases;
    ObjRef listing;
    ObjRef subclass_table;

    /* See cache.c. */
    OBJ_MUTEX(version_mutex);
    OBJ_ATOMIC(uint64_t) missed_version;
    int stores_in_progress;
    bool dict_is_exposed;
    bool is_doomed;
    bool had_mro_hook; /* then CPython caches nothing for it, ever */

    bool has_odd_keys; /* its dict was made with keys that are not exact strs, so look-ups can run hooks */
    bool has_hooks;    /* false for good if its creation failed, even if a retry has made it ready */
    bool is_readying;
    bool was_refused;        /* for its name or docstring; a finalizer can still make it ready */
    bool extends_unfinished; /* one of its bases had no hooks when it was made */
    uint64_t last_search;    /* the latest search for an inheritance cycle that came by */
} ObjClass;

static inline bool obj_is_class(const ObjType *type) {
    return (type->flags & OBJ_TYPE_HEAP) != 0;
}

static inline ObjClass *obj_as_class(const ObjType *type) {
    assert(obj_is_class(type));
    return (ObjClass *)type;
}

/* An item of an MRO or of a tuple of bases. */
static inline ObjType *obj_type_at(const Obj *types, ObjSize index) {
    return (ObjType *)obj_tuple_item(types, index);
}

static inline bool obj_types_include(const Obj *types, const ObjType *type) {
    for (ObjSize i = 0; i < obj_tuple_size(types); i++)
        if (obj_type_at(types, i) == type)
            return true;
    return false;
}

/* The nearest base that is not a class. */
static inline ObjType *obj_builtin_base(ObjType *type) {
    while (obj_is_class(type))
        type = type->base;
    return type;
}

static inline bool obj_type_has_weaklist(const ObjType *type) {
    return (type->flags & OBJ_TYPE_MANAGED_WEAKLIST) || type->weaklist_offset != 0;
}

/* Applies the descriptor protocol to an attribute found on a type. */
static inline ObjRef obj_bind(ObjRef attribute, Obj *instance, ObjType *owner) {
    if (!attribute->type->descr_get)
        return attribute;
    ObjRef bound = attribute->type->descr_get(attribute, instance, &owner->head);
    obj_decref(attribute);
    return bound;
}

/* Turns the result of a call into a status. */
static inline int obj_discard(ObjRef result) {
    if (!result)
        return -1;
    obj_decref(result);
    return 0;
}

/* ---- hooks.c ---- */

/* Calls a method of the object's type. A missing one raises AttributeError with just the name. */
ObjRef obj_call_special(Obj *self, Obj *name, Obj *const *args, ObjSize count);
/* The same for an object that the caller only borrows, and does not use afterwards. */
ObjRef obj_call_special_on_lent(Obj *self, Obj *name, Obj *const *args, ObjSize count);

/* ---- keyword_slots.c. Each runs the owner's slot, or its keyword form if `keywords` is not NULL. ---- */

ObjRef obj_slot_create(const ObjType *owner, ObjType *type, Obj *const *args, ObjSize count,
                       const ObjKeywords *keywords);
int obj_slot_init(const ObjType *owner, Obj *self, Obj *const *args, ObjSize count,
                  const ObjKeywords *keywords);
ObjRef obj_slot_call(const ObjType *owner, Obj *self, Obj *const *args, ObjSize count,
                     const ObjKeywords *keywords);

/* ---- cache.c ---- */

/* Unless it has one, or may not. */
void obj_type_give_version(ObjType *type);
/* obj_type_lookup without the cache. */
ObjRef obj_type_search_mro(ObjType *type, Obj *name);
/* Sets or deletes an entry of a class's dict, and leaves the slots alone. Deletion may raise KeyError. */
int obj_class_store(ObjType *type, Obj *name, Obj *value);

/* ---- subclasses.c ---- */

/* Lists the class as a subclass of its present bases and of no others. Where it is listed already it keeps
 * its place, unless that base is in the tuple `replaced`. Failure changes nothing. */
int obj_class_list_in_bases(ObjClass *cls, const Obj *replaced);
void obj_class_unlist(ObjClass *cls);
bool obj_class_is_orphan(const ObjClass *cls);
/* A new list. */
ObjRef obj_class_subclasses(ObjType *type, bool with_orphans);

/* Marks a place where CPython overlooks an orphan. */
static inline void obj_note_defect_for_orphan(void) {
    obj_note_defect("class_attr_rebound_in_dying_class");
}

/* ---- mro.c ---- */

/* A `__classdictcell__` receives the dict itself, and whoever keeps the cell can change it unnoticed. This
 * notes when nothing but the class holds the dict any more, so call it before taking a reference. */
void obj_class_review_exposure(ObjClass *cls);

/* What `type.mro` computes, as a tuple. */
ObjRef obj_type_linearize(ObjType *type);
/* Returns the old MRO. Either may be NULL. */
ObjRef obj_class_swap_mro(ObjType *type, ObjRef mro);
/* 1: the MRO is replaced, and the old one, perhaps NULL, handed back. 0: a hook has replaced it meanwhile. */
int obj_type_update_mro(ObjType *type, ObjRef *old_mro);
bool obj_type_is_in_base_chain(const ObjType *type, const ObjType *base);
/* Whether the MRO is the type followed by the MRO of `base`. */
bool obj_mro_extends(const ObjType *type, const ObjType *base);

/* ---- layout.c ---- */

/* The nearest base, or the type itself, that adds fields. */
ObjType *obj_solid_base(ObjType *type);
/* The base whose layout extends those of all the others. */
ObjType *obj_best_base(Obj *bases);
/* Call once a class has its first MRO. CPython asks the base's MRO, not its layout, whether the class is a
 * str, a list and so on. So the class may lose that flag, and its instances then pass for plain objects. */
int obj_inherit_kind(ObjType *type);
/* Refuses an MRO that would apply a built-in's methods to instances that do not pass for its own. */
int obj_check_mro_fits_kind(ObjType *type, const Obj *mro);
void obj_inherit_layout(ObjType *type);
/* Whether an instance of `from` can become one of `to`. `attribute` is for the message. */
int obj_check_same_layout(ObjType *from, ObjType *to, const char *attribute);

/* ---- declared_slots.c ---- */

/* What a new class adds to its base's layout. */
typedef struct ObjLayoutPlan {
    ObjRef slot_names;
    bool adds_dict;
    bool adds_weaklist;
} ObjLayoutPlan;

int obj_plan_layout(ObjLayoutPlan *plan, Obj *class_name, ObjType *base, Obj *bases, Obj *dict);

/* ---- class_instance.c ---- */

void obj_class_instance_dealloc(Obj *self);
int obj_class_instance_traverse(Obj *self, ObjVisitor visit, void *context);
void obj_class_instance_clear(Obj *self);
extern const ObjGetSetDef obj_dict_getset, obj_weakref_getset;

/* ---- class_new.c, ready.c, bases.c ---- */

/* `type.__new__` */
ObjRef obj_class_new(ObjType *metaclass, Obj *const *args, ObjSize count);
ObjRef obj_class_new_with_keywords(ObjType *metaclass, Obj *const *args, ObjSize count,
                                   const ObjKeywords *keywords);
/* Computes the MRO, completes the dict and inherits the slots. A failure may be retried. */
int obj_class_ready(ObjClass *cls);
/* The setter of `__bases__`. */
int obj_class_set_bases(Obj *self, Obj *bases);

/* ---- type.c, type_attributes.c ---- */

/* A name that is an instance of a subclass of str can lead back to its class. CPython's collector does not
 * follow names, so a collection hides them too, unless it finds such a cycle. */
typedef struct ObjClassNames {
    bool are_hidden;
    bool were_passed_over; /* one that is collectable has been hidden */
} ObjClassNames;

extern ObjClassNames obj_class_names;
/* False for anything but a class. */
bool obj_has_collectable_name(const Obj *object);

int obj_type_set_attr(Obj *self, Obj *name, Obj *value);
/* Calls a type, without the shortcut of its `construct` slot. */
ObjRef obj_create_and_init(ObjType *type, Obj *const *args, ObjSize count, const ObjKeywords *keywords);
ObjRef obj_raise_cannot_create(const ObjType *type);
/* The name that reprs show: with the module, unless that is builtins or no str. */
ObjRef obj_type_display_name(ObjType *type);
ObjRef obj_type_abstract_methods(Obj *self);
/* Raises unless a special attribute of the type may be set to `value`. */
int obj_check_special_store(const ObjType *type, const Obj *value, const char *attribute);
/* The UTF-8 of a class's name, which must hold no NUL. */
const char *obj_class_name_text(Obj *name);
extern const ObjGetSetDef obj_type_getsets[];

#endif
