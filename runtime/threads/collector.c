/* What the collector does only in the free-threaded build.
 *
 * Between collections a tracked object is in the list of its home. A collection stops the world and gathers
 * those lists into one. It takes a reference to each object of the garbage before other threads run again, so
 * none of them can free one and so change a list that has no lock. */
#include "core/gc.h"

#ifdef OBJ_FREE_THREADED

ObjHome obj_homes[OBJ_HOMES];
uint64_t obj_order_seed;

void obj_gc_set_order(uint64_t seed) {
    obj_order_seed = seed;
}

void obj_gc_open_homes(void) {
    for (int home = 0; home < OBJ_HOMES; home++)
        obj_gc_list_init(&obj_generations[OBJ_GENERATIONS + home].objects);
}

void obj_gc_send_home(ObjGcHead *list) {
    while (!obj_gc_list_is_empty(list))
        obj_gc_list_move(list->next, obj_gc_nursery(obj_gc_object(list->next)));
}

/* A radix sort on random keys, which are long enough that few are equal. So any order is about as likely. */
static void shuffle(ObjGcHead *list, uint64_t state) {
    size_t count = 0;
    for (const ObjGcHead *node = list->next; node != list; node = node->next)
        count++;
    for (size_t keys = 1; keys < 4 * count * count; keys *= 2) {
        ObjGcHead later = OBJ_GC_EMPTY_LIST(later);
        for (ObjGcHead *node = list->next, *next; node != list; node = next) {
            next = node->next;
            state = (state + UINT64_C(0x9E3779B97F4A7C15)) * UINT64_C(0xD1342543DE82EF95);
            if (state >> 63)
                obj_gc_list_move(node, &later);
        }
        obj_gc_list_move_all(&later, list);
    }
}

/* 0 without a seed. */
static uint32_t choose_heir(void) {
    if (!obj_order_seed)
        return 0;
    uint64_t count = 1;
    for (const ObjThread *thread = obj_threads->next; thread; thread = thread->next)
        count++;
    const ObjThread *heir = obj_threads;
    for (uint64_t skipped = (obj_order_seed - 1) % count; skipped > 0 && heir->next; skipped--)
        heir = heir->next;
    return heir->id;
}

/* 0 if there is none. */
static uint32_t thread_at_home_of(const Obj *object) {
    OBJ_FOR_EACH_THREAD (thread)
        if (&obj_homes[thread->home] == obj_home(object))
            return thread->id;
    return 0;
}

/* CPython's collector gives each object to the thread whose memory it is in. So it takes back what another
 * thread is finalizing, and merges what an exited one owns. But its allocator may have passed that memory on,
 * and it may skip a reachable object, so the outcome in both cases is unspecified. */
static void settle_owners(const ObjGcHead *list) {
    uint32_t heir = choose_heir();
    for (ObjGcHead *node = list->next; node != list; node = node->next) {
        Obj *object = obj_gc_object(node);
        if (object->owner == 0 || obj_is_immortal(object))
            continue;
        const ObjThread *owner = obj_thread_with_id(object->owner);
        if (owner && &obj_homes[owner->home] == obj_home(object))
            continue;
        uint32_t next_owner = owner && !heir ? thread_at_home_of(object) : heir;
        if (next_owner)
            object->owner = next_owner;
        else
            obj_merge_count(object, 0);
    }
}

void obj_gc_gather_homes(ObjGcHead *list) {
    obj_merge_all_queues();
    for (int home = 0; home < OBJ_HOMES; home++)
        obj_gc_list_move_all(&obj_generations[OBJ_GENERATIONS + home].objects, list);
    settle_owners(list);
    if (obj_order_seed)
        shuffle(list, obj_order_seed);
}

void obj_gc_hold_garbage(ObjGcHead *garbage) {
    for (ObjGcHead *node = garbage->next; node != garbage; node = node->next) {
        Obj *object = obj_gc_object(node);
        obj_merge_count(object, !(object->marks & OBJ_MARK_HELD));
        object->marks |= OBJ_MARK_HELD;
    }
}

void obj_gc_let_go(Obj *object) {
    if (object->marks & OBJ_MARK_HELD) {
        object->marks &= ~(uint32_t)OBJ_MARK_HELD;
        obj_decref(object);
    }
}

#endif
