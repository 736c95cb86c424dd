/* Runs a program on this CPython alone, and notes what the subject did.
 *
 * An exception ends only the top-level statement that raised it. Afterwards the globals are released in
 * order, and garbage is collected. */
#ifndef OBJFUZZ_RUN_H
#define OBJFUZZ_RUN_H

#include "fuzzers/module/breed/knowledge.h"
#include "fuzzers/module/channel.h"

enum {
    MOST_STEPS = 48,
    MOST_VISITS = 96
};

/* How a top-level statement went. */
typedef struct Step {
    uint64_t outcome; /* stands for the result's type, or the exception's type and wording */
    Entry *entry;     /* NULL unless it is an operation of the subject */
    Type *result;     /* NULL unless it bound one of the subject's objects */
    Type *item;       /* likewise, an item of the tuple or list that it bound, */
    uint8_t item_index;
    bool has_raised, has_mutated;
    bool is_empty;                /* its result is 0, or a built-in container with nothing in it */
    bool was_changed, lost_block; /* Under a hook, its receiver changed, or an older block was freed. */
    char value[LONGEST_LABEL];    /* with `describes_values`: empty if a twin need not agree */
} Step;

/* One of the program's functions was entered by C code. */
typedef struct Visit {
    const Node *function;
    uint8_t step, arrival;
    char asked[LONGEST_NAME / 2]; /* the name that `__getattribute__` was given */
} Visit;

typedef struct Observation {
    unsigned step_count, visit_count;
    uint32_t ops;
    int64_t blocks_left; /* allocated by the run and not freed */
    bool was_cut;        /* by a bound, or because an entry is avoided */
    bool failed_allocation;
    bool excuses_leaks; /* a hook did something that leaks by no fault of the subject */
    bool is_type_error;
    char message[LONGEST_LABEL]; /* the text of the last statement's exception */
    Fault fault;
    Step steps[MOST_STEPS];
    Visit visits[MOST_VISITS];
} Observation;

typedef struct RunSettings {
    uint32_t statement_limit;    /* 0 for none */
    uint32_t failing_allocation; /* of those that the last statement makes, from 1 */
    uint64_t way;                /* of attacking; see is_avoided */
    Random *random;              /* NULL if nothing is avoided */
    bool describes_values;
    bool omits_last_operation; /* but evaluates its operands, as a control */
} RunSettings;

static inline bool is_disturbed(const Step *step) {
    return step->was_changed || step->lost_block;
}

/* Of the last run. */
extern Observation seen;
/* Changes with each run, and is odd during one. */
extern volatile uint32_t run_phase;

void run_start(Channel *channel);
/* The program must be resolved. */
void run_program(const Program *program, const Resolution *resolution, RunSettings settings);
/* Whether a function of the last program was entered at all. */
bool was_entered(const Node *function);
/* The step of the last run that first bound the global, or NULL. */
const Step *step_binding(const Program *program, const Symbol *global);
/* A bit for each top-level statement of the last run that raised. */
uint64_t raised_steps(void);
/* Fills in `seen.fault` for the operation that is running, or ran last, and steers away from it. Returns
 * false if the subject cannot be blamed. It is safe in a signal handler. */
bool blame_subject(Check check, unsigned weight);

#endif
