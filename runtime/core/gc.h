/* The collector's lists, which are circular and run from oldest to newest. */
#ifndef OBJ_CORE_GC_H
#define OBJ_CORE_GC_H

#include "core/memory.h"

typedef struct ObjGeneration {
    ObjGcHead objects;
    int threshold;
    /* The youngest counts allocations less releases; the others, collections of the next younger. */
    ObjSize count;
} ObjGeneration;

/* In the free-threaded build the generations are empty between collections, and a list for each home follows
 * them. */
#ifdef OBJ_FREE_THREADED
#define OBJ_GC_LISTS (OBJ_GENERATIONS + OBJ_HOMES)
#else
#define OBJ_GC_LISTS OBJ_GENERATIONS
#endif

extern ObjGeneration obj_generations[OBJ_GC_LISTS];

#define OBJ_GC_EMPTY_LIST(list)                                                                              \
    { .next = &(list), .previous = &(list) }

static inline Obj *obj_gc_object(const ObjGcHead *node) {
    return (Obj *)(node + 1);
}

static inline void obj_gc_list_init(ObjGcHead *list) {
    list->next = list->previous = list;
}

static inline bool obj_gc_list_is_empty(const ObjGcHead *list) {
    return list->next == list;
}

static inline void obj_gc_list_append(ObjGcHead *list, ObjGcHead *node) {
    ObjGcHead *last = list->previous;
    node->next = list;
    node->previous = last;
    last->next = node;
    list->previous = node;
}

static inline void obj_gc_list_remove(ObjGcHead *node) {
    ObjGcHead *previous = node->previous, *next = node->next;
    previous->next = next;
    next->previous = previous;
}

static inline void obj_gc_list_move(ObjGcHead *node, ObjGcHead *list) {
    obj_gc_list_remove(node);
    obj_gc_list_append(list, node);
}

void obj_gc_list_move_all(ObjGcHead *from, ObjGcHead *to);

#ifdef OBJ_FREE_THREADED

enum {
    OBJ_TRACKING_MARK = OBJ_MARK_TRACKED
};

/* The links will not do, since the object's neighbours change them. */
static inline bool obj_gc_is_listed(const Obj *object) {
    return object->marks & OBJ_MARK_TRACKED;
}

static inline ObjGcHead *obj_gc_nursery(const Obj *object) {
    return &obj_generations[OBJ_GENERATIONS + (obj_home(object) - obj_homes)].objects;
}

static inline bool obj_gc_holds(const Obj *object) {
    return object->marks & OBJ_MARK_HELD;
}

/* These are in threads/collector.c. All but the first need the world stopped. */
void obj_gc_open_homes(void);
void obj_gc_gather_homes(ObjGcHead *list);
void obj_gc_send_home(ObjGcHead *list);
void obj_gc_hold_garbage(ObjGcHead *garbage);
/* Releases the collector's reference, if it has one. */
void obj_gc_let_go(Obj *object);

#else

enum {
    OBJ_TRACKING_MARK = 0
};

static inline bool obj_gc_is_listed(const Obj *object) {
    return obj_gc_head(object)->next != NULL;
}

static inline ObjGcHead *obj_gc_nursery(const Obj *object) {
    return &obj_generations[0].objects;
}

static inline bool obj_gc_holds(const Obj *object) {
    return false;
}

static inline void obj_gc_open_homes(void) {}
static inline void obj_gc_gather_homes(ObjGcHead *list) {}
static inline void obj_gc_send_home(ObjGcHead *list) {}
static inline void obj_gc_hold_garbage(ObjGcHead *garbage) {}
static inline void obj_gc_let_go(Obj *object) {}

#endif

/* obj_gc_track, for an object that is known to have a head. */
static inline void obj_gc_add(Obj *object) {
    assert(obj_is_gc(object) && !obj_gc_is_listed(object));
    OBJ_GUARDED(&obj_home(object)->tracking);
    obj_gc_list_append(obj_gc_nursery(object), obj_gc_head(object));
    object->marks |= OBJ_TRACKING_MARK;
}

/* obj_gc_untrack, likewise. */
static inline void obj_gc_remove(Obj *object) {
    if (!obj_gc_is_listed(object))
        return;
    OBJ_GUARDED(&obj_home(object)->tracking);
    ObjGcHead *node = obj_gc_head(object);
    obj_gc_list_remove(node);
    node->next = NULL;
    obj_change_marks(object, OBJ_MARK_COLLECTING | OBJ_MARK_SET_ASIDE | OBJ_TRACKING_MARK, 0);
}

static inline void obj_gc_count_allocation(void) {
    OBJ_TALLY(obj_generations[0].count, 1);
}

static inline void obj_gc_count_release(void) {
    if (OBJ_LIKELY(OBJ_READ_TALLY(obj_generations[0].count) > 0))
        OBJ_TALLY(obj_generations[0].count, -1);
}

/* Untracks every object, and starts the counts afresh. */
void obj_gc_end_start_up(void);

/* Moves the objects of `list` that nothing outside it can reach to `unreachable`, an empty list. They keep
 * OBJ_MARK_COLLECTING. Runs no hook. */
void obj_gc_find_unreachable(ObjGcHead *list, ObjGcHead *unreachable);
/* Whether that would find an object that passes the test. The list stays as it is. */
bool obj_gc_would_find(ObjGcHead *list, bool (*test)(const Obj *object));

#endif
