/* The cycle collector: three generations, and the phases of a collection in CPython's order. Weak references
 * to the garbage die, callbacks run, finalizers run, what they resurrected is spared, and the rest is
 * cleared.
 *
 * A hook may free or untrack any object in a list, so a phase that runs hooks always takes the list's first
 * object anew. A collection allocates nothing.
 *
 * In the free-threaded build every collection is a full one, and other threads run only during the callbacks
 * and finalizers. */
#include "core/gc.h"

#include "classes/class.h"
#include "types/sequences/tuple.h"
#include "types/weakrefs/weakref.h"

enum {
    OLDEST = OBJ_GENERATIONS - 1
};

ObjGeneration obj_generations[OBJ_GC_LISTS] = {
    {.objects = OBJ_GC_EMPTY_LIST(obj_generations[0].objects), .threshold = 2000},
    {.objects = OBJ_GC_EMPTY_LIST(obj_generations[1].objects), .threshold = 10},
    {.objects = OBJ_GC_EMPTY_LIST(obj_generations[2].objects), .threshold = 10},
};

static struct {
    OBJ_ATOMIC(bool) enabled;
    ObjSize collecting; /* how many threads are collecting, or about to find that another is */
    /* A full collection waits until the oldest generation has grown by a quarter, or building a large heap
     * would take quadratic time. */
    ObjSize old_survivors;
    ObjSize old_newcomers;
} collector = {.enabled = true};

/* ---- Tracking ---- */

void obj_gc_track(Obj *object) {
    obj_gc_add(object);
}

void obj_gc_untrack(Obj *object) {
    if (obj_is_gc(object))
        obj_gc_remove(object);
}

bool obj_gc_is_tracked(const Obj *object) {
    return obj_is_gc(object) && obj_gc_is_listed(object);
}

bool obj_gc_is_finalized(const Obj *object) {
    return (object->marks & OBJ_MARK_FINALIZED) != 0;
}

int obj_gc_visit_tracked(ObjVisitor visit, void *context) {
    OBJ_WORLD_STOPPED;
    for (int generation = OBJ_GC_LISTS - 1; generation >= 0; generation--) {
        ObjGcHead *list = &obj_generations[generation].objects;
        for (ObjGcHead *node = list->next; node != list; node = node->next)
            OBJ_VISIT(obj_gc_object(node));
    }
    return 0;
}

void obj_gc_end_start_up(void) {
    for (ObjGeneration *generation = obj_generations; generation < obj_generations + OBJ_GC_LISTS;
         generation++) {
        while (!obj_gc_list_is_empty(&generation->objects))
            obj_gc_remove(obj_gc_object(generation->objects.next));
        generation->count = 0;
    }
}

/* ---- Lists ---- */

void obj_gc_list_move_all(ObjGcHead *from, ObjGcHead *to) {
    if (from == to || obj_gc_list_is_empty(from))
        return;
    to->previous->next = from->next;
    from->next->previous = to->previous;
    from->previous->next = to;
    to->previous = from->previous;
    obj_gc_list_init(from);
}

static ObjSize list_size(const ObjGcHead *list) {
    ObjSize size = 0;
    for (const ObjGcHead *node = list->next; node != list; node = node->next)
        size++;
    return size;
}

/* ---- Phases ---- */

/* Returns how many objects are left. */
static ObjSize untrack_atomic_tuples(ObjGcHead *survivors) {
    ObjSize left = 0;
    for (ObjGcHead *node = survivors->next, *next; node != survivors; node = next) {
        next = node->next;
        assert(next);
        if (obj_gc_object(node)->type == &obj_tuple_type && !obj_gc_holds(obj_gc_object(node)))
            obj_tuple_maybe_untrack(obj_gc_object(node));
        left += node->next != NULL;
    }
    return left;
}

/* Kills the weak references that are garbage or refer to it. Those that are owed a callback are retained
 * and chained from `*queue` through `next`, which a dead reference has no other use for. A NULL queue waives
 * the callbacks. Returns whether any of the garbage has a finalizer, which spares a pass to find that out. */
static bool kill_weakrefs(ObjGcHead *garbage, ObjWeakref **queue) {
    bool has_finalizer = false;
    for (ObjGcHead *node = garbage->next; node != garbage; node = node->next) {
        Obj *object = obj_gc_object(node);
        has_finalizer |= object->type->finalize != NULL;
        if (obj_is_weakref_or_proxy(object))
            obj_weakref_unlink((ObjWeakref *)object);
        for (ObjWeakref *reference; (reference = obj_weakref_first(object));) {
            obj_weakref_unlink(reference);
            bool is_doomed = reference->head.marks & OBJ_MARK_COLLECTING || obj_is_dying(&reference->head);
            if (queue && reference->callback && obj_is_dying(&reference->head))
                obj_note_defect("dying_weakref_queued_by_collector");
            if (queue && reference->callback && !is_doomed) {
                obj_incref_merging(&reference->head);
                reference->next = *queue;
                *queue = reference;
                if (!OBJ_THREADED) /* which calls back in the reverse order */
                    queue = &reference->next;
            }
        }
    }
    return has_finalizer;
}

/* Returns how many of the references died, which count as garbage unless the build is free-threaded. */
static ObjSize run_callbacks(ObjWeakref *queue, ObjGcHead *older) {
    ObjSize freed = 0;
    while (queue) {
        ObjWeakref *reference = queue;
        ObjRef object = &reference->head;
        queue = reference->next;
        reference->next = NULL;
        obj_weakref_notify(object, reference->callback, "on");
        if (!OBJ_THREADED && obj_is_unique(object))
            freed++;
        else if (!OBJ_THREADED && obj_gc_is_tracked(object))
            obj_gc_list_move(obj_gc_head(object), older);
        obj_decref(object);
    }
    return freed;
}

/* Returns whether any ran. */
static bool run_finalizers(ObjGcHead *garbage) {
    bool any_ran = false;
    ObjGcHead done = OBJ_GC_EMPTY_LIST(done);
    while (!obj_gc_list_is_empty(garbage)) {
        Obj *object = obj_gc_object(garbage->next);
        obj_gc_list_move(garbage->next, &done);
        if (!object->type->finalize || obj_gc_is_finalized(object))
            continue;
        any_ran = true;
        object->marks |= OBJ_MARK_FINALIZED;
        obj_incref(object);
        object->type->finalize(object);
        obj_decref(object);
    }
    obj_gc_list_move_all(&done, garbage);
    return any_ran;
}

static void spare_resurrected(ObjGcHead *garbage, ObjGcHead *older) {
    ObjGcHead still_unreachable = OBJ_GC_EMPTY_LIST(still_unreachable);
    obj_gc_find_unreachable(garbage, &still_unreachable);
    if (OBJ_THREADED)
        for (ObjGcHead *node = garbage->next; node != garbage; node = node->next)
            obj_gc_let_go(obj_gc_object(node));
    obj_gc_list_move_all(garbage, older);
    obj_gc_send_home(older);
    obj_gc_list_move_all(&still_unreachable, garbage);
}

/* Calls each object's `clear` or `sever`, and moves those that outlive it to `survivors`. */
static void break_cycles(ObjGcHead *garbage, ObjGcHead *survivors, bool severing) {
    while (!obj_gc_list_is_empty(garbage)) {
        ObjGcHead *node = garbage->next;
        Obj *object = obj_gc_object(node);
        void (*drop_references)(Obj *) =
            severing ? obj_builtin_base(object->type)->sever : object->type->clear;
        if (drop_references) {
            obj_incref(object);
            drop_references(object);
            obj_decref(object);
        }
        if (garbage->next == node)
            obj_gc_let_go(object);
        /* Still held by other garbage, whose turn will free it. */
        if (garbage->next == node) {
            obj_change_marks(object, OBJ_MARK_COLLECTING | OBJ_MARK_SET_ASIDE, 0);
            obj_gc_list_move(node, survivors);
        }
    }
}

static bool any_severable(const ObjGcHead *list) {
    for (const ObjGcHead *node = list->next; node != list; node = node->next)
        if (obj_builtin_base(obj_gc_object(node)->type)->sever)
            return true;
    return false;
}

/* Returns how much there was. */
static ObjSize clear_garbage(ObjGcHead *garbage, ObjGcHead *older) {
    ObjSize size = 0;
    ObjGcHead survivors = OBJ_GC_EMPTY_LIST(survivors);
    /* A class's dict may be cleared before the class is, and the cache must not outlive its values. */
    for (ObjGcHead *node = garbage->next; node != garbage; node = node->next, size++)
        if (obj_is_type(obj_gc_object(node)))
            obj_class_stop_caching((ObjType *)obj_gc_object(node));
    break_cycles(garbage, &survivors, false);
    if (any_severable(&survivors)) {
        spare_resurrected(&survivors, older);
        break_cycles(&survivors, older, true);
    }
    obj_gc_list_move_all(&survivors, older);
    obj_gc_send_home(older);
    return size;
}

static ObjSize dispose(ObjGcHead *garbage, ObjGcHead *older) {
    ObjRef pending = obj_error_take();
    ObjWeakref *queue = NULL;
    obj_gc_send_home(older);
    obj_gc_hold_garbage(garbage);
    bool may_finalize = kill_weakrefs(garbage, &queue) || queue || OBJ_THREADED;
    obj_world_start();
    obj_merge_queue();
    ObjSize size = run_callbacks(queue, older);
    bool any_finalized = may_finalize && run_finalizers(garbage);
    obj_world_stop();
    if (any_finalized || queue || OBJ_THREADED) {
        spare_resurrected(garbage, older);
        kill_weakrefs(garbage, NULL);
    }
    size += clear_garbage(garbage, older);
    obj_error_restore(pending);
    return size;
}

/* ---- Generations ---- */

/* Merges the younger generations into this one, and returns its list. */
static ObjGcHead *gather(int generation) {
    ObjGcHead *list = &obj_generations[generation].objects;
    obj_gc_gather_homes(list);
    for (int younger = 0; younger <= generation; younger++) {
        obj_generations[younger].count = 0;
        obj_gc_list_move_all(&obj_generations[younger].objects, list);
    }
    if (OBJ_THREADED) /* which does so first, and so never counts them as garbage */
        untrack_atomic_tuples(list);
    return list;
}

/* Moves a generation's survivors up, and returns the list that they join. */
static ObjGcHead *promote(int generation) {
    ObjGcHead *survivors = &obj_generations[generation].objects;
    ObjSize count = OBJ_THREADED ? list_size(survivors) : untrack_atomic_tuples(survivors);
    if (generation == OLDEST) {
        collector.old_survivors = count;
        collector.old_newcomers = 0;
        return survivors;
    }
    if (generation + 1 == OLDEST)
        collector.old_newcomers += count;
    ObjGeneration *older = &obj_generations[generation + 1];
    older->count++;
    obj_gc_list_move_all(survivors, &older->objects);
    return &older->objects;
}

/* A class among the garbage is about to release its name, and then there may be no cycle through that. */
static void add_cycles_through_names(ObjGcHead *survivors, ObjGcHead *garbage) {
    for (const ObjGcHead *node = garbage->next; node != garbage; node = node->next)
        if (obj_has_collectable_name(obj_gc_object(node)))
            return;
    obj_class_names.are_hidden = false;
    obj_class_names.are_hidden = !obj_gc_would_find(survivors, obj_has_collectable_name);
    if (obj_class_names.are_hidden)
        return;
    obj_note_defect("class_name_cycle_leaks");
    obj_gc_list_move_all(garbage, survivors);
    obj_gc_find_unreachable(survivors, garbage);
}

static ObjSize collect(int generation) {
    OBJ_WORLD_STOPPED;
    ObjGcHead garbage = OBJ_GC_EMPTY_LIST(garbage), *list = gather(generation);
    obj_class_names = (ObjClassNames){.are_hidden = true};
    obj_gc_find_unreachable(list, &garbage);
    if (obj_class_names.were_passed_over)
        add_cycles_through_names(list, &garbage);
    ObjSize size = dispose(&garbage, promote(generation));
    obj_class_names.are_hidden = false;
    return size;
}

ObjSize obj_gc_collect(int generation) {
    assert(generation >= 0 && generation <= OLDEST);
    bool is_first = OBJ_TALLY(collector.collecting, 1) == 1;
    ObjSize size = is_first ? collect(OBJ_THREADED ? OLDEST : generation) : 0;
    OBJ_TALLY(collector.collecting, -1);
    return size;
}

static bool is_due(int generation) {
    if (generation == OLDEST && collector.old_newcomers < collector.old_survivors / 4)
        return false;
    ObjSize count = OBJ_READ_TALLY(obj_generations[generation].count);
    return count > obj_generations[generation].threshold &&
           (!OBJ_THREADED || count >= collector.old_survivors / 4);
}

void obj_gc_run_if_due(void) {
    if (OBJ_LIKELY(!is_due(0)) || !collector.enabled || obj_generations[0].threshold == 0)
        return;
    int generation = OLDEST;
    while (generation > 0 && !is_due(generation))
        generation--;
    obj_gc_collect(generation);
}

void obj_gc_enable(bool enabled) {
    collector.enabled = enabled;
}

bool obj_gc_is_enabled(void) {
    return collector.enabled;
}

void obj_gc_set_threshold(int generation, int threshold) {
    OBJ_WORLD_STOPPED;
    assert(generation >= 0 && generation <= OLDEST);
    obj_generations[generation].threshold = threshold;
}
