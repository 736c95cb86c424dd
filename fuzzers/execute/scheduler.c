/* Outside free rounds exactly one thread runs, and it hands over by ringing the next one's bell. So all the
 * state here is plain data that travels with the turn. */
#include "fuzzers/execute/scheduler.h"

#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    STACK_SIZE = 8 << 20,
    PENDING_PREEMPTIONS = 4,
    LOCK_STRIPES = 61,
    MICROSECONDS_TO_WAKE = 150,
    LONGEST_DAWDLE = 1024
};

/* A pthread. */
typedef struct Worker {
    sem_t bell;
    unsigned number;
    bool exists;
    bool is_new;
} Worker;

/* A member of a round that has a line. */
typedef struct Member {
    const uint32_t *awaited; /* or NULL: it is blocked while this word has that value */
    uint32_t value;
    uint64_t points;
    uint64_t preempt_at[PENDING_PREEMPTIONS];
    unsigned preemptions;
    const void *held_code, *held_address; /* the switch point at which it is pre-empted, or NULL */
} Member;

static Worker main_worker, pool[SCHEDULER_DISTINCT_THREADS];

static struct {
    Worker *seats[SCHEDULER_SIZE]; /* by number; NULL where no thread lives */
    unsigned starts;
    const Round *round; /* or NULL */
    Member members[SCHEDULER_SIZE];
    unsigned line[SCHEDULER_SIZE], length;
    unsigned unstarted; /* of a free round */
    bool deadlocked;
    uint8_t *features;
    unsigned feature_count;
} scheduler = {.seats = {&main_worker}, .length = 1};

static pthread_rwlock_t locks[LOCK_STRIPES] = {[0 ... LOCK_STRIPES - 1] = PTHREAD_RWLOCK_INITIALIZER};

static _Thread_local unsigned own_number;
static _Thread_local bool holds_lock;

/* NOLINTNEXTLINE(bugprone-reserved-identifier): the sanitizers choose this name. */
void __sanitizer_print_stack_trace(void) __attribute__((weak));

static bool has_pace(Pace pace) {
    return scheduler.round && scheduler.round->pace == pace;
}

static void ring(unsigned number) {
    sem_post(&scheduler.seats[number]->bell);
}

static void sleep_until_rung(Worker *worker) {
    while (sem_wait(&worker->bell) != 0) {
    }
}

/* ---- The line ---- */

static void leave_line(void) {
    unsigned kept = 0;
    for (unsigned i = 0; i < scheduler.length; i++)
        if (scheduler.line[i] != own_number)
            scheduler.line[kept++] = scheduler.line[i];
    scheduler.length = kept;
}

/* Each member prints its stack and rings the next. The last one ends the process. */
static _Noreturn void report_deadlock(void) {
    if (!scheduler.deadlocked)
        fputs(SCHEDULER_DEADLOCK ": every thread waits for another\n", stderr);
    scheduler.deadlocked = true;
    if (scheduler.members[own_number].awaited && __sanitizer_print_stack_trace) {
        fprintf(stderr, "thread %u waits here:\n", own_number);
        __sanitizer_print_stack_trace();
    }
    leave_line();
    if (!scheduler.length)
        abort();
    ring(scheduler.line[0]);
    for (;;)
        sleep_until_rung(scheduler.seats[own_number]);
}

static unsigned first_unblocked(void) {
    for (unsigned i = 0; i < scheduler.length; i++) {
        const Member *member = &scheduler.members[scheduler.line[i]];
        if (!member->awaited || __atomic_load_n(member->awaited, __ATOMIC_RELAXED) != member->value)
            return scheduler.line[i];
    }
    report_deadlock();
}

/* Returns when it is the caller's turn. */
static void yield_to_first(void) {
    unsigned next = first_unblocked();
    if (next == own_number)
        return;
    Worker *self = scheduler.seats[own_number];
    ring(next);
    sleep_until_rung(self);
    if (scheduler.deadlocked)
        report_deadlock();
}

static void go_to_end_of_line(void) {
    leave_line();
    scheduler.line[scheduler.length++] = own_number;
}

void scheduler_pass_turn(void) {
    if (has_pace(PACE_FREE)) {
        sched_yield();
        return;
    }
    go_to_end_of_line();
    yield_to_first();
}

void scheduler_wait(const uint32_t *word, uint32_t value) {
    Member *member = &scheduler.members[own_number];
    member->awaited = word;
    member->value = value;
    yield_to_first();
    member->awaited = NULL;
}

/* ---- Switch points ---- */

void scheduler_preempt_after(uint64_t points) {
    Member *member = &scheduler.members[own_number];
    if (has_pace(PACE_SCHEDULED)) {
        member->preempt_at[member->preemptions++ % PENDING_PREEMPTIONS] = member->points + points + 1;
    } else if (has_pace(PACE_FREE)) {
        for (volatile uint64_t spins = points % LONGEST_DAWDLE * 16; spins; spins--) {
        }
    }
}

/* Edges cannot tell interleavings apart. These features can: where a thread was held while another touched
 * the very word that it was about to. */
static void note_interleaving(const void *held_code) {
    uint64_t key = (uintptr_t)held_code - (uintptr_t)&scheduler; /* wherever the program was loaded */
    if (scheduler.features)
        scheduler.features[key * 0x9e3779b97f4a7c15 >> 40 & (scheduler.feature_count - 1)] = 1;
}

static bool is_preempted_now(Member *member) {
    member->points++;
    for (unsigned i = 0; i < PENDING_PREEMPTIONS; i++)
        if (member->preempt_at[i] == member->points)
            return true;
    return false;
}

void scheduler_switch_point(const void *code, const void *address) {
    if (!has_pace(PACE_SCHEDULED) || holds_lock)
        return;
    for (Member *other = scheduler.members; other < scheduler.members + SCHEDULER_SIZE; other++) {
        if (other->held_code && other->held_address == address) {
            note_interleaving(other->held_code);
            other->held_code = NULL;
        }
    }
    Member *member = &scheduler.members[own_number];
    if (is_preempted_now(member))
        go_to_end_of_line();
    if (scheduler.line[0] == own_number)
        return;
    member->held_code = code;
    member->held_address = address;
    yield_to_first();
    member->held_code = NULL;
}

static pthread_rwlock_t *lock_of(const void *address) {
    return &locks[(uintptr_t)address / sizeof(void *) % LOCK_STRIPES];
}

void scheduler_lock(const void *address, bool writing) {
    holds_lock = true;
    if (has_pace(PACE_FREE))
        (writing ? pthread_rwlock_wrlock : pthread_rwlock_rdlock)(lock_of(address));
}

void scheduler_unlock(const void *address) {
    if (has_pace(PACE_FREE))
        pthread_rwlock_unlock(lock_of(address));
    holds_lock = false;
}

/* ---- Rounds ---- */

static uint64_t microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
}

/* A part is shorter than a wake-up, so the members would never overlap if they slept here. One that is later
 * than a wake-up has no core, and would not overlap anyway. */
void scheduler_meet(void) {
    if (!has_pace(PACE_FREE))
        return;
    __atomic_sub_fetch(&scheduler.unstarted, 1, __ATOMIC_RELAXED);
    uint64_t deadline = microseconds() + MICROSECONDS_TO_WAKE;
    while (__atomic_load_n(&scheduler.unstarted, __ATOMIC_RELAXED) && microseconds() < deadline) {
    }
}

/* Thread 0 is rung for by the last member to finish, or by each if they ran freely. */
static void do_part(Worker *self) {
    bool is_free = has_pace(PACE_FREE), is_new = self->is_new;
    self->is_new = false;
    if (scheduler.deadlocked)
        report_deadlock();
    if (scheduler.round->work(is_new))
        scheduler.seats[own_number] = NULL;
    if (!is_free)
        leave_line();
    ring(!is_free && scheduler.length ? first_unblocked() : 0);
}

static void *serve(void *argument) {
    for (Worker *self = argument;;) {
        sleep_until_rung(self);
        own_number = self->number;
        do_part(self);
    }
}

/* An engine's timers and requests to stop are for the thread that it knows. */
static void create_pthread(Worker *worker) {
    sigset_t blocked, before;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGALRM);
    sigaddset(&blocked, SIGINT);
    sigaddset(&blocked, SIGTERM);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    sem_init(&worker->bell, 0, 0);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    int error = pthread_create(&(pthread_t){0}, &attributes, serve, worker);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    if (error) {
        fprintf(stderr, "objfuzz: cannot start a thread: %s\n", strerror(error));
        _Exit(2);
    }
    worker->exists = true;
}

static void start_thread(unsigned number) {
    Worker *worker;
    do
        worker = &pool[scheduler.starts++ % SCHEDULER_DISTINCT_THREADS];
    while (scheduler.seats[worker->number] == worker);
    if (!worker->exists)
        create_pthread(worker);
    worker->number = number;
    worker->is_new = true;
    scheduler.seats[number] = worker;
}

void scheduler_run(const Round *round) {
    scheduler.round = round;
    memset(scheduler.members, 0, sizeof scheduler.members);
    for (unsigned number = 1; number < SCHEDULER_SIZE; number++) {
        if (!(round->members >> number & 1))
            continue;
        if (!scheduler.seats[number])
            start_thread(number);
        scheduler.line[scheduler.length++] = number;
    }
    scheduler.unstarted = scheduler.length;
    for (unsigned i = 1; round->pace == PACE_FREE && i < scheduler.length; i++)
        ring(scheduler.line[i]);
    unsigned rings = round->pace == PACE_FREE ? scheduler.length : 1;
    do_part(&main_worker);
    while (rings--)
        sleep_until_rung(&main_worker);
    scheduler.round = NULL;
    scheduler.line[0] = 0;
    scheduler.length = 1;
}

void scheduler_reset(uint8_t *features, unsigned feature_count) {
    if (!main_worker.exists)
        main_worker.exists = sem_init(&main_worker.bell, 0, 0) == 0;
    scheduler.starts = 0;
    scheduler.features = features;
    scheduler.feature_count = feature_count;
}

bool scheduler_is_in_round(void) {
    return scheduler.round != NULL;
}

unsigned scheduler_number(void) {
    return own_number;
}

unsigned scheduler_living(void) {
    unsigned living = 0;
    for (unsigned number = 1; number < SCHEDULER_SIZE; number++)
        living |= (unsigned)(scheduler.seats[number] != NULL) << number;
    return living;
}

unsigned scheduler_starts(void) {
    return scheduler.starts;
}

uint64_t scheduler_points(unsigned number) {
    return scheduler.members[number].points;
}
