/* The heap check. Every reference to a live object comes from a root or from another live object, so walking
 * those must account for each count exactly.
 *
 * The built-ins are never walked as a whole. One matters only while a live weak reference refers to it, and
 * that reference leads the check there. The same goes for a static type of the embedding program. */
#include "check/inspector.h"

#ifdef OBJ_DEBUG

#include "core/gc.h"
#include "types/weakrefs/weakref.h"

static int report_reference(Obj *referent, void *inspector) {
    obj_inspect_reference(inspector, referent);
    return 0;
}

/* ---- Weak lists ---- */

static void check_weak_list(const Obj *target, ObjInspector *inspector) {
    const ObjWeakref *previous = NULL;
    for (const ObjWeakref *reference = obj_weakref_first(target); reference; reference = reference->next) {
        bool is_linked = !obj_is_freed(&reference->head) && obj_is_weakref_or_proxy(&reference->head) &&
                         reference->target == target && reference->previous == previous;
        if (!obj_inspect_require(inspector, is_linked, "its weak list links references to it, both ways"))
            return;
        if (obj_weakref_is_shared_ref(reference))
            obj_inspect_require(inspector, !previous, "the shared ref heads the weak list");
        if (obj_weakref_is_shared_proxy(reference))
            obj_inspect_require(inspector, !previous || obj_weakref_is_shared_ref(previous),
                                "only the shared ref comes before the shared proxy");
        previous = reference;
    }
}

/* ---- Objects that are not live ---- */

/* obj_type_ready gives it these, and a shared weak reference that is never released. */
static void inspect_static_type(const ObjType *type, ObjInspector *inspector) {
    obj_inspect_reference(inspector, type->dict);
    obj_inspect_reference(inspector, type->bases);
    obj_inspect_reference(inspector, type->mro);
    obj_inspect_reference(inspector, type->weaklist);
}

static void inspect_weak_target(const Obj *target, ObjInspector *inspector) {
    if (!target || obj_is_live(target) || !obj_inspect_first_visit(inspector, target))
        return;
    inspector->object = target;
    check_weak_list(target, inspector);
    const ObjType *type = (const ObjType *)target;
    if (obj_has_flag(target, OBJ_TYPE_IS_TYPE) && obj_is_live(type->dict))
        inspect_static_type(type, inspector);
}

/* ---- Live objects ---- */

static void inspect_own_fields(Obj *object, const ObjType *builtin, ObjInspector *inspector) {
    bool is_known =
        obj_inspect_scalars(object, builtin, inspector) ||
        obj_inspect_sequences(object, builtin, inspector) || obj_inspect_core(object, builtin, inspector) ||
        obj_inspect_tables(object, builtin, inspector) || obj_inspect_classes(object, builtin, inspector);
    /* A type of the embedding program has only its own word for what it holds. The counts still test it. */
    if (!is_known && builtin->traverse)
        builtin->traverse(object, report_reference, inspector);
}

static void inspect_live(Obj *object, ObjInspector *inspector) {
    inspector->object = object;
    inspector->edges = (ObjEdges){0};
    const ObjType *builtin = object->type;
    while (builtin->flags & OBJ_TYPE_HEAP)
        builtin = builtin->base;
    if (builtin != object->type) {
        obj_inspect_reference(inspector, &object->type->head);
        obj_inspect_slots(object, inspector);
    }
    if (obj_has_flag(object, OBJ_TYPE_MANAGED_DICT))
        obj_inspect_managed_dict(object, inspector);
    inspect_own_fields(object, builtin, inspector);
    check_weak_list(object, inspector);
    obj_inspect_header(object, inspector);
    obj_inspect_require(inspector, !(object->marks & (OBJ_MARK_COLLECTING | OBJ_MARK_SET_ASIDE)),
                        "a collection leaves no marks behind");
    if (!inspector->fault && obj_is_gc(object))
        obj_inspect_traversal(inspector);
    if (!inspector->fault && obj_is_weakref_or_proxy(object))
        inspect_weak_target(((ObjWeakref *)object)->target, inspector);
}

/* ---- Threads ---- */

static void inspect_thread(const ObjThread *thread, ObjInspector *inspector) {
    obj_inspect_reference(inspector, thread->pending);
    obj_inspect_reference(inspector, thread->absence.object);
    obj_inspect_reference(inspector, thread->absence.name);
    obj_inspect_reference(inspector, thread->handled);
    obj_inspect_frames(thread->frame, inspector);
    for (ObjSize i = 0; i < thread->shown.count; i++)
        obj_inspect_reference(inspector, thread->shown.objects[i]);
}

/* ---- Totals ---- */

typedef struct Totals {
    ObjSize objects, tracked, references;
} Totals;

/* Also resets each tally, so it runs to the end even after a fault. */
static Totals check_counts(ObjInspector *inspector) {
    Totals totals = {0};
    for (ObjLink *link = obj_live_table.next; link != &obj_live_table; link = link->next) {
        const Obj *object = inspector->object = link->object;
        if (!obj_is_immortal(object) &&
            (obj_refcount(object) != link->references_found || obj_refcount(object) == 0))
            obj_inspect_fail(inspector, "its count is %u, but %zu references to it exist",
                             (unsigned)obj_refcount(object), link->references_found);
        link->references_found = 0;
        totals.objects++;
        totals.tracked += obj_gc_is_tracked(object);
        if (!(object->marks & OBJ_MARK_MADE_IMMORTAL))
            totals.references += obj_is_immortal(object) ? OBJ_IMMORTAL_MINIMUM : obj_refcount(object);
    }
    inspector->object = NULL;
    return totals;
}

static ObjSize count_generation(const ObjGcHead *list, ObjInspector *inspector) {
    ObjSize count = 0;
    const ObjGcHead *node = list;
    while (obj_inspect_require(inspector, node->next && node->next->previous == node,
                               "a generation is linked both ways") &&
           (node = node->next) != list)
        count++;
    return count;
}

static void check_totals(Totals totals, ObjInspector *inspector) {
    ObjSize listed = 0;
    for (int generation = 0; generation < OBJ_GC_LISTS; generation++)
        listed += count_generation(&obj_generations[generation].objects, inspector);
    obj_inspect_require(inspector, listed == totals.tracked, "the generations hold just the tracked objects");
    obj_inspect_require(inspector, totals.objects == obj_live_count(), "the table holds every live object");
    obj_inspect_require(inspector, totals.references == obj_total_refcount,
                        "the counts add up to their total");
}

const char *obj_check_heap(ObjRootWalker roots) {
    OBJ_WORLD_STOPPED;
    ObjInspector inspector = obj_inspector_start();
    if (roots)
        roots(report_reference, &inspector);
    OBJ_FOR_EACH_THREAD (thread)
        inspect_thread(thread, &inspector);
    obj_inspect_queues(&inspector);
    for (ObjLink *link = obj_live_table.next; link != &obj_live_table && !inspector.fault; link = link->next)
        inspect_live(link->object, &inspector);
    check_totals(check_counts(&inspector), &inspector);
    return inspector.fault;
}

#endif
