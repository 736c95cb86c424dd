/* Each class's list of its direct subclasses.
 *
 * CPython lists a subclass by its shared weak reference, once per base, and that shows in counts. Here the
 * lists hold plain pointers, and the subclass holds those references itself, as `listing`. So an orphan, a
 * class that is still in use after the collector has cleared its weak references, can be reached, while
 * CPython has lost sight of it. Built-ins never change and need no lists.
 *
 * `listed_bases` is the class's `bases`, or the tuple that an unfinished assignment has taken out and holds.
 *
 * CPython's list is a dict. In the free-threaded build, where its release can be queued and a collection then
 * counts it, an empty `subclass_table` stands for it. The lists change only while the world is stopped. */
#include "classes/class.h"
#include "types/sequences/list.h"
#include "types/weakrefs/weakref.h"

/* An `mro` hook lets a class name one base twice. */
static bool is_repeat(const Obj *bases, ObjSize index) {
    for (ObjSize i = 0; i < index; i++)
        if (obj_type_at(bases, i) == obj_type_at(bases, index))
            return true;
    return false;
}

static void free_list_if_empty(ObjType *base) {
    if (base->subclass_count > 0)
        return;
    obj_clear(&obj_as_class(base)->subclass_table);
    obj_memory_free(base->subclasses);
    base->subclasses = NULL;
    base->subclass_capacity = 0;
}

static int append_subclass(ObjType *base, ObjClass *cls) {
    if (!obj_is_class(base))
        return 0;
    if (OBJ_THREADED && base->subclass_count == 0 && !(obj_as_class(base)->subclass_table = obj_dict_new()))
        return -1;
    if (base->subclass_count == base->subclass_capacity) {
        ObjSize capacity = base->subclass_capacity * 2 + 4;
        Obj **grown = obj_memory_realloc(base->subclasses, (size_t)capacity * sizeof(Obj *));
        if (!grown) {
            free_list_if_empty(base);
            return -1;
        }
        base->subclasses = grown;
        base->subclass_capacity = capacity;
    }
    base->subclasses[base->subclass_count++] = &cls->type.head;
    return 0;
}

/* CPython takes a moving class out before it puts it in, so the dict of a base with no other subclass is new.
 */
static void renew_table(ObjClass *base) {
    ObjRef pending = obj_error_take(), table = obj_dict_new();
    obj_error_restore(pending);
    if (table)
        obj_replace(&base->subclass_table, table);
}

/* A class that moves is briefly listed twice in a base that it keeps, the second time at the end. */
static void remove_subclass(ObjType *base, ObjClass *cls, bool keeps_place) {
    if (!obj_is_class(base))
        return;
    ObjSize index = keeps_place ? base->subclass_count - 1 : 0;
    while (base->subclasses[index] != &cls->type.head)
        index++;
    base->subclass_count--;
    memmove(&base->subclasses[index], &base->subclasses[index + 1],
            (size_t)(base->subclass_count - index) * sizeof(Obj *));
    if (OBJ_THREADED && !keeps_place && base->subclass_count == 1 && base->subclasses[0] == &cls->type.head)
        renew_table(obj_as_class(base));
    free_list_if_empty(base);
}

/* It keeps its place in those of its present bases that are not among `replaced`, unless that is NULL. */
static void leave_bases(ObjClass *cls, const Obj *bases, ObjSize count, Obj *listing, const Obj *replaced) {
    for (ObjSize i = 0; i < count; i++) {
        if (is_repeat(bases, i))
            continue;
        ObjType *base = obj_type_at(bases, i);
        remove_subclass(base, cls,
                        replaced && obj_types_include(cls->type.bases, base) &&
                            !obj_types_include(replaced, base));
        obj_decref(listing);
    }
}

static void unlist(ObjClass *cls, const Obj *replaced) {
    if (cls->listed_bases)
        leave_bases(cls, cls->listed_bases, obj_tuple_size(cls->listed_bases), cls->listing, replaced);
    cls->listed_bases = NULL;
    cls->listing = NULL;
}

void obj_class_unlist(ObjClass *cls) {
    unlist(cls, NULL);
}

static int join_bases(ObjClass *cls, const Obj *bases, Obj *listing) {
    for (ObjSize i = 0; i < obj_tuple_size(bases); i++) {
        if (is_repeat(bases, i))
            continue;
        if (append_subclass(obj_type_at(bases, i), cls) < 0) {
            leave_bases(cls, bases, i, listing, OBJ_EMPTY_TUPLE);
            return -1;
        }
        obj_incref(listing);
    }
    return 0;
}

/* CPython takes a moving class out first, so its reference is a new one unless something else holds the old.
 */
static void renew_unshared_listing(const ObjClass *cls) {
    uint32_t listings = 0;
    for (ObjSize i = 0; i < obj_tuple_size(cls->listed_bases); i++)
        listings += !is_repeat(cls->listed_bases, i);
    if (obj_refcount(cls->listing) != listings)
        return;
    ((ObjWeakref *)cls->listing)->hash = -1;
    obj_gc_untrack(cls->listing);
    obj_gc_track(cls->listing);
}

int obj_class_list_in_bases(ObjClass *cls, const Obj *replaced) {
    if (cls->listing)
        obj_queue_as_if_retaken(cls->listing); /* CPython takes a moving class out first */
    ObjRef listing = obj_weakref_new(&cls->type.head, NULL);
    if (!listing)
        return -1;
    bool is_reused = listing == cls->listing;
    int status = join_bases(cls, cls->type.bases, listing);
    if (status == 0) {
        unlist(cls, replaced);
        cls->listed_bases = cls->type.bases;
        cls->listing = listing;
    }
    obj_decref(listing);
    if (status == 0 && is_reused)
        renew_unshared_listing(cls);
    return status;
}

bool obj_class_is_orphan(const ObjClass *cls) {
    return !((const ObjWeakref *)cls->listing)->target || obj_is_dying(&cls->type.head);
}

ObjRef obj_class_subclasses(ObjType *type, bool with_orphans) {
    OBJ_WORLD_STOPPED;
    ObjRef list = obj_list_new();
    for (ObjSize i = 0; list && i < type->subclass_count; i++) {
        ObjClass *subclass = (ObjClass *)type->subclasses[i];
        bool is_in_use = !obj_is_dying(&subclass->type.head) && subclass->type.mro;
        bool is_wanted = !obj_class_is_orphan(subclass) || (with_orphans && is_in_use);
        if (is_wanted && obj_list_append(list, &subclass->type.head) < 0)
            obj_clear(&list);
    }
    return list;
}
