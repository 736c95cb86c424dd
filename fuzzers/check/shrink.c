#include "fuzzers/check/shrink.h"

#include "fuzzers/check/isolate.h"
#include "fuzzers/program/file.h"
#include "fuzzers/reduce/reduce.h"
#include "fuzzers/reduce/restate.h"

#include <string.h>

enum {
    MOST_STRANGERS = 3 /* restatements that fail for a reason of their own */
};

typedef struct Goal {
    Judge *judge;
    const char *symptom; /* or NULL for any */
    FindingKind kind;
    bool shows_exception;
    /* If the original runs to its end on CPython, so must the reduced program, or its script would look
     * broken. */
    bool may_fail;
    const char *progress_path; /* or NULL */
} Goal;

static bool fails_on_cpython(const Verdict *verdict) {
    return verdict->kind == FINDING_MISMATCH && verdict->oracle.ended_by_exception;
}

/* Of the last verdict. The goal borrows `symptom`, and has none if that is NULL. */
static Goal goal_of(Judge *judge, Buffer *symptom) {
    if (symptom) {
        symptom->size = 0;
        buffer_printf(symptom, "%s", judge->diagnosis.symptom.data);
    }
    return (Goal){.judge = judge,
                  .symptom = symptom ? symptom->data : NULL,
                  .kind = judge->verdict.kind,
                  .shows_exception = judge->diagnosis.shows_exception,
                  .may_fail = fails_on_cpython(&judge->verdict)};
}

static bool is_unsafety(FindingKind kind) {
    return kind == FINDING_CRASH || kind == FINDING_INVARIANT || kind == FINDING_LEAK;
}

static bool meets(const void *data, size_t size, const Goal *goal) {
    judge_program(goal->judge, data, size);
    const Diagnosis *diagnosis = &goal->judge->diagnosis;
    FindingKind kind = goal->judge->verdict.kind;
    if (!kind || (!goal->may_fail && fails_on_cpython(&goal->judge->verdict)))
        return false;
    if (goal->symptom)
        return strcmp(diagnosis->symptom.data, goal->symptom) == 0;
    /* A hook that has lost its parameters is smaller, but its TypeError only hides the call that matters. */
    if (diagnosis->shows_exception && !goal->shows_exception)
        return false;
    return kind == goal->kind ||
           (is_unsafety(kind) && (is_unsafety(goal->kind) || goal->kind == FINDING_MISMATCH));
}

static bool is_progress(const uint8_t *data, size_t size, void *context) {
    const Goal *goal = context;
    bool kept = meets(data, size, goal);
    if (kept && goal->progress_path)
        file_write_whole(goal->progress_path, data, size);
    return kept;
}

static void copy_bytes(Buffer *to, const Buffer *from) {
    to->size = 0;
    buffer_bytes(to, from->data, from->size);
}

/* Replaces a reduced mismatch by its first restatement that fails for the same reason, and the goal by that
 * one's. */
static void restate(Buffer *reduced, Goal *goal) {
    static Buffer restated, smallest, symptom;
    Judge *judge = goal->judge;
    judge_program(judge, reduced->data, reduced->size);
    if (judge->verdict.kind != FINDING_MISMATCH || judge->diagnosis.names_cause)
        return;
    for (unsigned number = 0, strangers = 0;
         strangers < MOST_STRANGERS && program_restate(reduced, number, &restated); number++) {
        judge_program(judge, restated.data, restated.size);
        if (judge->verdict.kind != FINDING_MISMATCH)
            continue;
        Goal its_own = goal_of(judge, &symptom);
        copy_bytes(&smallest, &restated);
        program_reduce(&smallest, is_progress, &its_own);
        if (program_keeps_substance(&restated, &smallest)) {
            copy_bytes(reduced, &smallest);
            *goal = its_own;
            return;
        }
        strangers++;
    }
}

void shrink_finding(Judge *judge, Buffer *encoded, bool keeps_symptom, const char *progress_path) {
    static Buffer reduced, symptom;
    Goal goal = goal_of(judge, keeps_symptom ? &symptom : NULL);
    goal.progress_path = progress_path;
    Sides careful = judge->sides;
    judge->sides.confirmations = 1;
    isolate_in_a_hurry(true);
    copy_bytes(&reduced, encoded);
    program_reduce(&reduced, is_progress, &goal);
    if (!keeps_symptom)
        restate(&reduced, &goal);
    judge->sides = careful;
    isolate_in_a_hurry(false);
    if (meets(reduced.data, reduced.size, &goal))
        copy_bytes(encoded, &reduced);
    else
        judge_program(judge, encoded->data, encoded->size);
}
