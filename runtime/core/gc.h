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

extern ObjGeneration obj_generations[OBJ_GENERATIONS];

#define OBJ_GC_EMPTY_LIST(list)                                                                              \
    { .next = &(list), .previous = &(list) }

static inline Obj *obj_gc_object(const ObjGcHead *node) {
    return (Obj *)(node + 1);
}

static inline bool obj_gc_list_is_empty(const ObjGcHead *list) {
    return list->next == list;
}

static inline void obj_gc_list_append(ObjGcHead *list, ObjGcHead *node) {
    node->next = list;
    node->previous = list->previous;
    list->previous->next = node;
    list->previous = node;
}

static inline void obj_gc_list_remove(ObjGcHead *node) {
    node->previous->next = node->next;
    node->next->previous = node->previous;
}

/* obj_gc_track, for an object that is known to have a head. */
static inline void obj_gc_add(Obj *object) {
    assert(obj_is_gc(object) && !obj_gc_head(object)->next);
    obj_gc_list_append(&obj_generations[0].objects, obj_gc_head(object));
}

/* obj_gc_untrack, likewise. */
static inline void obj_gc_remove(Obj *object) {
    ObjGcHead *node = obj_gc_head(object);
    if (!node->next)
        return;
    obj_gc_list_remove(node);
    node->next = NULL;
    object->marks &= ~(uint32_t)(OBJ_MARK_COLLECTING | OBJ_MARK_SET_ASIDE);
}

static inline void obj_gc_count_allocation(void) {
    obj_generations[0].count++;
}

static inline void obj_gc_count_release(void) {
    obj_generations[0].count -= obj_generations[0].count > 0;
}

/* Untracks every object, and starts the counts afresh. */
void obj_gc_end_start_up(void);

/* Moves the objects of `list` that nothing outside it can reach to `unreachable`, an empty list. They keep
 * OBJ_MARK_COLLECTING. Runs no hook. */
void obj_gc_find_unreachable(ObjGcHead *list, ObjGcHead *unreachable);

#endif
