/* What the tactics share: running a draft, and learning from it. */
#ifndef OBJFUZZ_ATTEMPT_H
#define OBJFUZZ_ATTEMPT_H

#include "fuzzers/module/breed/draft.h"
#include "fuzzers/module/server/run.h"

/* Ways of attacking an entry. Those below WAY_CALL are the checks that steer for themselves. */
typedef enum Way {
    WAY_CALL = CHECK_COUNT,
    WAY_PROBE,
    WAY_INTERRUPT,
    WAY_HARM,
    WAY_AMPLIFY,
    WAY_UNINITIALIZED,
    WAY_STATE,
    WAY_SOURCE,
    WAY_REPETITION,
    WAY_CYCLE,
    WAY_LAW,
    WAY_CHAIN,
    WAY_ALLOCATION
} Way;

/* ---- attempt.c ---- */

void attempts_begin_round(Channel *channel, Random *random);
void attempts_begin_bout(void);
/* Once a fault has been found, or the bout has had its time, the other attempts do nothing. */
bool is_bout_over(void);
/* Runs the draft with the quick checks. Returns whether it ran to its end with no fault; `seen` then says
 * how. */
bool attempt(Draft *draft, uint64_t way);
/* The same, and keeps it as an example if its last statement did something new. */
bool attempt_and_learn(Draft *draft, uint64_t way);
/* The same as `attempt`, but it gives only the last step, and leaves `seen` as it was. */
bool attempt_aside(Draft *draft, Step *last);
/* These apply the checks that take several runs. */
void attempt_counts(Draft *draft, bool watches);
void attempt_twin(Draft *draft);
void attempt_allocations(Draft *draft);

/* ---- learn.c ---- */

void learning_start(void);
/* After a run of the draft, which took that long. Returns whether the engine should have it too. */
bool learn(Draft *draft, const Buffer *encoded, uint64_t microseconds);
/* For a draft whose hook has freed memory under its last statement in a new way. */
void keep_as_disturbed(Draft *draft, Entry *entry, uint64_t tag);
/* Sets the engine's features for the last attempt. */
void publish_features(Channel *channel);

/* All of a program's plain functions have the same. */
uint64_t hook_name_hash(const Symbol *name);
uint64_t kinds_of_arguments(const Draft *draft, const Node *statement);

/* ---- simplify.c ---- */

/* Replaces one example by a shorter one that does the same, if it finds one. It overwrites the draft. */
void simplify_example(Draft *draft, Shelf *shelf);

/* ---- makers.c ---- */

/* After a run whose last statement succeeded. It may run the draft again. */
void learn_makers(Draft *draft, unsigned operations, uint64_t arguments, bool is_novel);

/* ---- repair.c ---- */

/* After a run of the draft. Returns false if its last statement succeeded, or is past helping. */
bool draft_repair(Draft *draft);

/* ---- sweep.c ---- */

/* Runs the draft, and then again for many harms at each entry of a hook. */
void sweep(Draft *base);
/* Emits calls that would trip over what earlier statements have broken. */
void draft_aftermath(Draft *draft, const Symbol *receiver, const Type *type);
/* Returns a statement that is likely to change the object. */
Node *draft_mutation(Draft *draft, const Symbol *receiver, const Type *type);
/* Runs variants in which what a hook has freed is more likely to be missed. */
void amplify_disturbance(Draft *base);

/* ---- life_cycle.c ---- */

/* Each runs the draft, and then variants in which its objects are ill used. */
void abuse_life_cycle(Draft *base);
void change_sources(Draft *base);
void drop_results(Draft *base);
void close_cycles(Draft *base);
void test_laws(Draft *base);
void build_chain(Draft *base);
void nest_argument(Draft *base);
/* For an entry of a type that nobody has been able to make. */
void use_uninitialized(Draft *draft, const Entry *entry);

/* The globals of a draft, as its last run left them. */
typedef struct Variables {
    struct Variable {
        unsigned position; /* of the statement that binds it */
        const Type *type;  /* NULL unless it is the subject's */
    } items[MOST_STEPS];
    unsigned count;
} Variables;

void note_variables(const Draft *draft, Variables *variables);
/* One that is bound before the position, or NULL. The receiver of the statement there is the likeliest. */
const struct Variable *choose_variable(Draft *draft, const Variables *variables, unsigned position,
                                       bool of_subject);

static inline const Symbol *name_of(Draft *draft, const struct Variable *variable) {
    return name_bound_by(*draft_link(draft, variable->position));
}

#endif
