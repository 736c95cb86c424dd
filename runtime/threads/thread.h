/* What the runtime keeps for each thread. The default build has one. */
#ifndef OBJ_THREADS_THREAD_H
#define OBJ_THREADS_THREAD_H

#include "threads/sync.h"

/* References whose release has been left to the owner of their objects. The memory is libc's. */
typedef struct ObjQueue {
    ObjRef *objects;
    size_t count, capacity;
    OBJ_ATOMIC(bool) has_news; /* since a merge of it last began */
} ObjQueue;

/* The objects whose reprs are being made, outermost first. A block exists only while they do not fit `few`.
 */
typedef struct ObjShown {
    ObjRef *objects;
    ObjSize count, capacity;
    ObjRef few[8];
} ObjShown;

/* What makes an AttributeError that is pending but has not been made yet. */
typedef struct ObjAbsence {
    ObjRef object, name;
} ObjAbsence;

/* All that the collector or the heap checker must see of a thread. */
typedef struct ObjThread {
    ObjRef pending;     /* the exception being raised */
    ObjAbsence absence; /* while `pending` is a stand-in; see core/error.c */
    ObjRef handled;
    ObjFrame *frame; /* the innermost call in progress */
    struct ObjPin *pins;
    struct ObjPacked *packed;
    ObjShown shown;
#ifdef OBJ_FREE_THREADED
    uint32_t id;
    uint32_t home;        /* of the objects that it makes */
    int stops;            /* how many of its stops of the world have not ended */
    ObjSection *sections; /* innermost first */
    ObjQueue queue;
    ObjRef *loan; /* see obj_loan_end */
    struct ObjThread *next;
#endif
} ObjThread;

extern OBJ_THREAD_LOCAL ObjThread obj_thread;

#ifdef OBJ_FREE_THREADED

/* Each object belongs for life to one of a few homes, which has the lists and mutexes that it needs. Threads
 * that share no object then share no lock. */
enum {
    OBJ_HOMES = 8
};

/* Guards the list of threads and their queues, unless the world is stopped. */
extern ObjMutex obj_threads_mutex;
extern ObjThread *obj_threads;

/* See obj_gc_set_order. */
extern uint64_t obj_order_seed;

/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares the name. */
#define OBJ_FOR_EACH_THREAD(thread) for (ObjThread *thread = obj_threads; thread; thread = thread->next)

/* NULL if it has exited. */
static inline ObjThread *obj_thread_with_id(uint32_t id) {
    ObjThread *thread = obj_threads;
    while (thread && thread->id != id)
        thread = thread->next;
    return thread;
}

/* A loan is a reference that only keeps other threads from freeing an operand. It lasts until the first hook
 * has its arguments: that could free the operand in either build, so nothing borrows it for longer. */
static inline void obj_loan_end(void) {
    ObjRef *loan = obj_thread.loan;
    obj_thread.loan = NULL;
    if (loan)
        obj_clear(loan);
}

static inline void obj_loan_begin(ObjRef *loan, Obj *operand) {
    *loan = obj_retain(operand);
    obj_loan_end();
    obj_thread.loan = loan;
}

/* ---- locks.c. A lock is a word: 0, or its holder's id and whether anyone waits for it. ---- */

/* Blocks while the word has that value, or less long. */
void obj_wait(uint32_t *word, uint32_t value);
void obj_wake_all(uint32_t *word);

void obj_sections_suspend(void);
/* Takes the locks of all the thread's sections, or else none, and returns one that is busy. */
uint32_t *obj_sections_resume(void);
void obj_wait_until_unlocked(uint32_t *lock);

#else

/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares the name. */
#define OBJ_FOR_EACH_THREAD(thread) for (ObjThread *thread = &obj_thread; thread; thread = NULL)

static inline void obj_loan_begin(ObjRef *loan, Obj *operand) {}
static inline void obj_loan_end(void) {}

#endif
#endif
