/* Threads: entering and leaving, attaching and detaching, and stopping the world. */
#include "classes/type.h"
#include "core/stack.h"

OBJ_THREAD_LOCAL ObjThread obj_thread;

#ifdef OBJ_FREE_THREADED

_Thread_local uint32_t obj_current_thread_id;
ObjMutex obj_threads_mutex;
ObjThread *obj_threads;

/* ---- The world ---- */

#define STOPPING (UINT32_C(1) << 31)

/* The number of attached threads, plus STOPPING from the time that one of them asks for a stop. */
static uint32_t world;

static uint32_t read_world(void) {
    return __atomic_load_n(&world, __ATOMIC_ACQUIRE);
}

static void join_world(void) {
    for (;;) {
        uint32_t seen = read_world();
        if (seen & STOPPING)
            obj_wait(&world, seen);
        else if (__atomic_compare_exchange_n(&world, &seen, seen + 1, false, __ATOMIC_ACQUIRE,
                                             __ATOMIC_RELAXED))
            return;
    }
}

static void leave_world(void) {
    if (__atomic_fetch_sub(&world, 1, __ATOMIC_RELEASE) & STOPPING)
        obj_wake_all(&world);
}

/* False if another thread has asked first. */
static bool try_to_stop_others(void) {
    if (__atomic_fetch_or(&world, STOPPING, __ATOMIC_ACQUIRE) & STOPPING)
        return false;
    for (uint32_t seen; (seen = read_world()) != (STOPPING | 1);)
        obj_wait(&world, seen);
    return true;
}

static void release_others(void) {
    __atomic_fetch_and(&world, ~STOPPING, __ATOMIC_RELEASE);
    obj_wake_all(&world);
}

/* ---- Attaching ---- */

/* A stop is suspended just as the sections are, so a hook that runs during one may wait for other threads. */
void obj_thread_detach(void) {
    obj_sections_suspend();
    if (obj_thread.stops > 0)
        release_others();
    leave_world();
}

void obj_thread_attach(void) {
    for (;;) {
        obj_switch_point(OBJ_AT_LOCK, &world);
        join_world();
        bool may_run = obj_thread.stops == 0 || try_to_stop_others();
        uint32_t *busy = may_run ? obj_sections_resume() : NULL;
        if (may_run && !busy)
            return;
        leave_world();
        if (busy)
            obj_wait_until_unlocked(busy);
    }
}

void obj_yield_to_stop(void) {
    if (OBJ_UNLIKELY(__atomic_load_n(&world, __ATOMIC_RELAXED) & STOPPING) && obj_thread.stops == 0) {
        obj_thread_detach();
        obj_thread_attach();
    }
}

void obj_thread_safepoint(void) {
    obj_yield_to_stop();
    obj_merge_queue();
}

void obj_world_stop(void) {
    if (obj_thread.stops == 0) {
        obj_switch_point(OBJ_AT_LOCK, &world);
        while (!try_to_stop_others())
            obj_yield_to_stop();
    }
    obj_thread.stops++;
}

void obj_world_start(void) {
    assert(obj_thread.stops > 0);
    if (--obj_thread.stops > 0)
        return;
    release_others();
    obj_switch_point(OBJ_AT_UNLOCK, &world);
}

/* ---- Entering and leaving ---- */

/* A lock has 31 bits for its holder. */
static uint32_t new_id(void) {
    static uint64_t entries;
    return (uint32_t)(OBJ_TALLY(entries, 1) % INT32_MAX) + 1;
}

/* The lowest that no other thread has, or the last. */
static uint32_t free_home(void) {
    uint32_t taken = 0;
    OBJ_FOR_EACH_THREAD (thread)
        taken |= UINT32_C(1) << thread->home;
    return (uint32_t)__builtin_ctz(~taken | UINT32_C(1) << (OBJ_HOMES - 1));
}

void obj_thread_enter(void) {
    assert(obj_current_thread_id == 0);
    obj_current_thread_id = obj_thread.id = new_id();
    obj_set_default_stack_budget();
    obj_attribute_cache_clear();
    obj_thread_attach();
    OBJ_GUARDED(&obj_threads_mutex);
    obj_thread.home = free_home();
    obj_thread.next = obj_threads;
    obj_threads = &obj_thread;
}

/* Once the thread is out of the list, others merge its objects, so it must not count any of them again. */
static bool leave_list_if_idle(void) {
    OBJ_GUARDED(&obj_threads_mutex);
    if (obj_thread.queue.count > 0)
        return false;
    ObjThread **link = &obj_threads;
    while (*link != &obj_thread)
        link = &(*link)->next;
    *link = obj_thread.next;
    return true;
}

void obj_thread_exit(void) {
    assert(!obj_thread.frame && !obj_thread.sections && obj_thread.stops == 0);
    obj_clear(&obj_thread.handled);
    obj_error_clear();
    if (obj_order_seed) /* CPython does if its other threads happen to have moved on far enough */
        obj_release_delayed();
    do
        obj_merge_queue();
    while (!leave_list_if_idle());
    obj_queue_free(&obj_thread.queue);
    obj_current_thread_id = 0;
    leave_world();
}

#endif
