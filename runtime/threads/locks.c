/* Mutexes and critical sections. All blocking ends in obj_wait, which the host can take over. */
#include "core/core.h"

#ifdef OBJ_FREE_THREADED

#include <limits.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    HAS_WAITERS = 1,
    HOLDER_SHIFT = 1
};

/* ---- Blocking ---- */

void obj_wait(uint32_t *word, uint32_t value) {
    if (obj_host.wait)
        obj_host.wait(word, value);
    else
        syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, value, NULL);
}

void obj_wake_all(uint32_t *word) {
    if (!obj_host.wait)
        syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT_MAX);
}

/* ---- Locks ---- */

static bool try_lock(uint32_t *lock) {
    return __atomic_compare_exchange_n(lock, &(uint32_t){0}, obj_current_thread_id << HOLDER_SHIFT, false,
                                       __ATOMIC_ACQUIRE, __ATOMIC_RELAXED);
}

static void unlock(uint32_t *lock) {
    if (__atomic_exchange_n(lock, 0, __ATOMIC_RELEASE) & HAS_WAITERS)
        obj_wake_all(lock);
}

static bool is_mine(const uint32_t *lock) {
    return __atomic_load_n(lock, __ATOMIC_RELAXED) >> HOLDER_SHIFT == obj_current_thread_id;
}

void obj_wait_until_unlocked(uint32_t *lock) {
    for (uint32_t word; (word = __atomic_load_n(lock, __ATOMIC_RELAXED)) != 0;)
        if (__atomic_compare_exchange_n(lock, &word, word | HAS_WAITERS, false, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED))
            obj_wait(lock, word | HAS_WAITERS);
}

/* ---- Mutexes ---- */

void obj_mutex_lock_unseen(ObjMutex *mutex) {
    while (!try_lock(&mutex->word))
        obj_wait_until_unlocked(&mutex->word);
}

void obj_mutex_unlock_unseen(ObjMutex *mutex) {
    unlock(&mutex->word);
}

void obj_mutex_lock(ObjMutex *mutex) {
    obj_switch_point(OBJ_AT_LOCK, mutex);
    obj_mutex_lock_unseen(mutex);
}

void obj_mutex_unlock(ObjMutex *mutex) {
    obj_mutex_unlock_unseen(mutex);
    obj_switch_point(OBJ_AT_UNLOCK, mutex);
}

/* ---- Critical sections ---- */

static void unlock_sections_before(const ObjSection *end) {
    for (ObjSection *section = obj_thread.sections; section != end; section = section->outer)
        unlock(section->lock);
}

void obj_sections_suspend(void) {
    unlock_sections_before(NULL);
}

uint32_t *obj_sections_resume(void) {
    for (ObjSection *section = obj_thread.sections; section; section = section->outer) {
        if (!try_lock(section->lock)) {
            unlock_sections_before(section);
            return section->lock;
        }
    }
    return NULL;
}

static bool never_changes(const Obj *object) {
    return !obj_has_flag(object, OBJ_TYPE_HEAP) &&
           obj_has_flag(object, OBJ_TYPE_IS_INT | OBJ_TYPE_IS_FLOAT | OBJ_TYPE_IS_STR | OBJ_TYPE_IS_BYTES |
                                    OBJ_TYPE_IS_TUPLE);
}

void obj_section_begin(ObjSection *section, const Obj *object) {
    section->lock = NULL;
    if (!object || never_changes(object) || is_mine(&object->lock))
        return;
    obj_switch_point(OBJ_AT_LOCK, object);
    *section = (ObjSection){.lock = (uint32_t *)&object->lock, .outer = obj_thread.sections};
    bool is_busy = !try_lock(section->lock);
    if (is_busy)
        obj_thread_detach();
    obj_thread.sections = section;
    if (is_busy)
        obj_thread_attach();
}

void obj_section_end(ObjSection *section) {
    if (!section->lock)
        return;
    assert(obj_thread.sections == section);
    obj_thread.sections = section->outer;
    unlock(section->lock);
    obj_switch_point(OBJ_AT_UNLOCK, section->lock);
}

void obj_held_section_begin(ObjHeldSection *held, Obj *object) {
    held->object = obj_xretain(object);
    obj_section_begin(&held->section, object);
}

void obj_held_section_end(ObjHeldSection *held) {
    obj_section_end(&held->section);
    obj_xdecref(held->object);
}

#endif
