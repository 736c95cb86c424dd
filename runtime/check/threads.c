/* The heap checker's view of biased counts, queues and locks. */
#include "check/inspect.h"

#if defined(OBJ_DEBUG) && defined(OBJ_FREE_THREADED)

#include "core/memory.h"
#include "types/weakrefs/weakref.h"

static void inspect_queue(const ObjQueue *queue, ObjInspector *inspector) {
    for (size_t i = 0; i < queue->count; i++)
        obj_inspect_reference(inspector, queue->objects[i]);
}

void obj_inspect_queues(ObjInspector *inspector) {
    OBJ_FOR_EACH_THREAD (thread)
        inspect_queue(&thread->queue, inspector);
    inspect_queue(&obj_delayed, inspector);
}

static int times_queued(const Obj *object) {
    int times = 0;
    OBJ_FOR_EACH_THREAD (thread)
        for (size_t i = 0; i < thread->queue.count; i++)
            times += thread->queue.objects[i] == object;
    return times;
}

void obj_inspect_header(const Obj *object, ObjInspector *inspector) {
    obj_inspect_require(inspector, object->lock == 0, "no lock outlasts its operation");
    if (obj_is_immortal(object))
        return;
    if (object->marks & OBJ_MARK_HELD)
        obj_inspect_untraversed(inspector, object);
    ObjCounts counts = obj_counts(object);
    bool is_merged = counts.state == OBJ_COUNT_MERGED, is_queued = counts.state == OBJ_COUNT_QUEUED;
    obj_inspect_require(inspector, is_merged == (counts.owner == 0) && is_merged == (counts.local == 0),
                        "an object has an owner and a local count until it is merged");
    obj_inspect_require(inspector, counts.shared >= 0 || is_queued,
                        "a shared count is negative only while it is queued");
    obj_inspect_require(inspector, is_merged || times_queued(object) == is_queued,
                        "an object is in a queue exactly when its state says so");
    bool is_listed = obj_weakref_first(object) || obj_is_weakref_or_proxy(object);
    obj_inspect_require(inspector, !is_listed || counts.state != OBJ_COUNT_INIT,
                        "a count knows that a weak list leads to it");
}

#endif
