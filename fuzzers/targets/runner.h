/* Runs a worker's inputs in another process, so that the engine and its corpus outlive a crash.
 *
 * A server sets the target up once and never runs a program. It forks the runner, and another whenever an
 * input ends one. That input and its log go to the worker's folder, as `KIND-HEX` and `KIND-HEX.log`. */
#ifndef OBJFUZZ_RUNNER_H
#define OBJFUZZ_RUNNER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <time.h>

enum {
    RUNNER_BATCH = 64, /* Waking a process costs too much to do it for each input. */
    RUNNER_LONGEST_INPUT = 4096,
    RUNNER_SECONDS_A_TURN = 2 /* at most; then no input starts before the engine has had a chance to stop */
};

typedef enum Outcome {
    OUTCOME_REFUSED, /* it may not join the corpus */
    OUTCOME_REDUNDANT,
    OUTCOME_NEW
} Outcome;

typedef struct RunnerInput {
    size_t size;
    uint8_t bytes[RUNNER_LONGEST_INPUT];
} RunnerInput;

/* All the processes share it. */
typedef struct RunnerBatch {
    RunnerInput *next, *end; /* those that have not run yet */
    Outcome outcome;         /* of the one before `next` */
    bool is_stored;          /* they are entries of the corpus, and no mutants */
    RunnerInput inputs[RUNNER_BATCH];
} RunnerBatch;

static inline bool runner_turn_is_over(time_t start) {
    time_t now = time(NULL);
    return now < start || now - start >= RUNNER_SECONDS_A_TURN;
}

/* Call it before the engine has threads or handlers. The server calls `start`, and the runners `run`. */
RunnerBatch *runner_start(const char *folder, void (*start)(void),
                          Outcome (*run)(const uint8_t *data, size_t size));
/* Runs at least one input, and goes on until one is new, none is left or the turn is over. */
void runner_advance(void);
/* Waits until the statistics are saved. */
void runner_stop(void);

#endif
