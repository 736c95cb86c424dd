/* Takes down what the inspector functions report. */
#include "check/inspector.h"

#ifdef OBJ_DEBUG

#include "core/memory.h"

#include <stdlib.h>

static uint64_t scramble(const void *address) {
    uint64_t product = (uintptr_t)address * UINT64_C(0x9E3779B97F4A7C15);
    return product ^ product >> 32;
}

/* ---- Faults. Their text has no address in it, so that a fault reads the same in every run. ---- */

void obj_inspect_fail(ObjInspector *inspector, const char *format, ...) {
    static char text[320];
    if (inspector->fault)
        return;
    int used = inspector->object
                   ? snprintf(text, sizeof text, "'%.100s' object: ", inspector->object->type->name)
                   : 0;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + used, sizeof text - (size_t)used, format, arguments);
    va_end(arguments);
    inspector->fault = text;
}

void obj_inspect_broken(ObjInspector *inspector, const char *invariant) {
    obj_inspect_fail(inspector, "broken invariant: %s", invariant);
}

/* ---- References ---- */

/* Returns false if there is no referent to look at. */
static bool count_reference(ObjInspector *inspector, const Obj *referent) {
    if (!referent || !obj_inspect_require(inspector, !obj_is_freed(referent), "a referent is not freed"))
        return false;
    if (!obj_is_live(referent))
        return obj_inspect_require(inspector, obj_is_immortal(referent), "a built-in referent is immortal");
    obj_link(referent)->references_found++;
    return true;
}

static int add_edge(Obj *referent, void *context) {
    ObjEdges *edges = context;
    if (obj_is_gc(referent) && obj_is_live(referent)) {
        edges->count++;
        edges->digest += scramble(referent);
    }
    return 0;
}

void obj_inspect_reference(ObjInspector *inspector, const Obj *referent) {
    if (count_reference(inspector, referent))
        add_edge((Obj *)referent, &inspector->edges);
}

void obj_inspect_untraversed(ObjInspector *inspector, const Obj *referent) {
    count_reference(inspector, referent);
}

void obj_inspect_traversal(ObjInspector *inspector) {
    Obj *object = (Obj *)inspector->object;
    ObjEdges visited = {0};
    object->type->traverse(object, add_edge, &visited);
    if (visited.count != inspector->edges.count)
        obj_inspect_fail(inspector, "traverse visits %zu collected referents, but it holds %zu",
                         visited.count, inspector->edges.count);
    else if (visited.digest != inspector->edges.digest)
        obj_inspect_fail(inspector, "traverse visits other referents than it holds");
}

/* ---- Visited blocks ---- */

typedef struct Visit {
    const void *block;
    uint64_t check; /* a slot from an earlier check is free, so starting one clears nothing */
} Visit;

/* An open-addressed set. Its memory is not the runtime's, which the check must leave as it found it. */
static struct {
    Visit *slots;
    size_t capacity, count;
    uint64_t check;
} visits;

ObjInspector obj_inspector_start(void) {
    visits.check++;
    visits.count = 0;
    return (ObjInspector){0};
}

static Visit *find_slot(const void *block) {
    size_t mask = visits.capacity - 1, index = scramble(block) & mask;
    while (visits.slots[index].check == visits.check && visits.slots[index].block != block)
        index = (index + 1) & mask;
    return &visits.slots[index];
}

static void grow_visits(void) {
    Visit *old = visits.slots;
    size_t old_capacity = visits.capacity;
    visits.capacity = old_capacity ? 2 * old_capacity : 8;
    visits.slots = calloc(visits.capacity, sizeof(Visit));
    if (!visits.slots)
        abort();
    for (size_t i = 0; i < old_capacity; i++)
        if (old[i].check == visits.check)
            *find_slot(old[i].block) = old[i];
    free(old);
}

bool obj_inspect_first_visit(ObjInspector *inspector, const void *block) {
    if (2 * visits.count >= visits.capacity)
        grow_visits();
    Visit *slot = find_slot(block);
    if (slot->check == visits.check)
        return false;
    *slot = (Visit){.block = block, .check = visits.check};
    visits.count++;
    return true;
}

#endif
