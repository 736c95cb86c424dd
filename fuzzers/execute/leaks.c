#include "fuzzers/execute/leaks.h"

HeapSize heap_size(void) {
    return (HeapSize){.objects = obj_live_count(), .blocks = obj_live_blocks()};
}

#ifdef OBJ_DEBUG
static int take_first(Obj *object, void *context) {
    *(Obj **)context = object;
    return 1;
}
#endif

/* A class's name is the program's choice, and would split one cause into many. */
static const char *oldest_survivor(void) {
    Obj *oldest = NULL;
#ifdef OBJ_DEBUG
    obj_visit_live(take_first, &oldest);
#endif
    return !oldest ? "object" : obj_has_flag(oldest, OBJ_TYPE_HEAP) ? "instance" : oldest->type->name;
}

const char *describe_leak(HeapSize before) {
    static char report[160];
    HeapSize after = heap_size();
    if (after.objects != before.objects)
        snprintf(report, sizeof report, "objects alive after teardown: %td, the oldest of type %s",
                 after.objects - before.objects, oldest_survivor());
    else if (after.blocks != before.blocks)
        snprintf(report, sizeof report, "blocks not freed after teardown: %td", after.blocks - before.blocks);
    else
        return NULL;
    return report;
}
