/* The threads of the running program, and whose turn it is. It knows no backend.
 *
 * A program's threads have numbers, and the one that runs the top level is 0. They work in rounds. Unless a
 * round runs freely, its members stand in a line and only the first that is not blocked runs, so the same
 * program always interleaves in the same way. */
#ifndef OBJFUZZ_SCHEDULER_H
#define OBJFUZZ_SCHEDULER_H

#include "fuzzers/program/program.h"

enum {
    SCHEDULER_SIZE = PROGRAM_MAX_THREADS,
    /* CPython knows a thread by its pthread, so one that has exited must not lend that to a successor. The
     * pthreads are kept for the next program, and are used again only after this many starts. */
    SCHEDULER_DISTINCT_THREADS = 32
};

/* What a deadlock's report starts with. */
#define SCHEDULER_DEADLOCK "objfuzz: deadlock"

typedef enum Pace {
    PACE_IN_TURN,   /* switches only at scheduler_pass_turn */
    PACE_SCHEDULED, /* also at the switch points that scheduler_preempt_after picks */
    PACE_FREE       /* as the system pleases */
} Pace;

typedef struct Round {
    Pace pace;
    unsigned members; /* a bit for each number; thread 0 always takes part */
    /* Each member's part. `is_new` if its thread starts here. Returns whether the thread exits. */
    bool (*work)(bool is_new);
} Round;

/* Forgets the last program's threads, which must have exited. Runs will set flags among the features, of
 * which there are a power of two; NULL for none. */
void scheduler_reset(uint8_t *features, unsigned feature_count);
/* From thread 0, outside any round. Returns when every member has done its part. */
void scheduler_run(const Round *round);

/* Each member calls this once, when it is ready. In a free round it tries to return to all of them together.
 */
void scheduler_meet(void);

bool scheduler_is_in_round(void);
unsigned scheduler_number(void);
/* A bit for each thread besides 0 that has started and not exited. */
unsigned scheduler_living(void);
unsigned scheduler_starts(void);
/* How many switch points that thread passed in the last round. */
uint64_t scheduler_points(unsigned number);

/* Sends the caller to the end of the line. */
void scheduler_pass_turn(void);
/* Does that after this many more of the caller's switch points. In a free round it only dawdles. */
void scheduler_preempt_after(uint64_t points);

/* For the runtime: a switch point at this place in its code, and its way to block. */
void scheduler_switch_point(const void *code, const void *address);
void scheduler_wait(const uint32_t *word, uint32_t value);

/* Guards the executor's own data. The holder must not block, nor take a second one. */
void scheduler_lock(const void *address, bool writing);
void scheduler_unlock(const void *address);

#endif
