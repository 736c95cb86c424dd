#include "fuzzers/triage/shrink.h"

#include "fuzzers/program/codec.h"
#include "fuzzers/program/text.h"
#include "fuzzers/reduce/reduce.h"
#include "fuzzers/reduce/restate.h"

#include <string.h>

enum {
    MOST_UNRELATED = 3 /* restatements that fail for a reason of their own */
};

typedef struct Goal {
    Judge *judge;
    const char *symptom, *category;
    bool keeps_symptom;
    FindingKind kind;
    bool shows_exception;
    /* If the original runs to its end on CPython, so must the reduced program, or its script would look
     * broken. */
    bool may_fail;
    ShrinkProgress *progress; /* or NULL */
    void *progress_context;
    /* Of the best program so far: the allocation that must fail, or 0, and how many it makes if none does. */
    uint32_t failing_allocation, allocations;
} Goal;

static bool fails_on_cpython(const Verdict *verdict) {
    return verdict->kind == FINDING_MISMATCH && verdict->oracle.ended_by_exception;
}

/* Of the last verdict. The goal borrows `symptom`. */
static Goal goal_of(Judge *judge, Buffer *symptom, bool keeps_symptom) {
    symptom->size = 0;
    buffer_printf(symptom, "%s", judge->diagnosis.symptom.data);
    return (Goal){.judge = judge,
                  .symptom = symptom->data,
                  .category = judge->diagnosis.category,
                  .keeps_symptom = keeps_symptom,
                  .kind = judge->verdict.kind,
                  .shows_exception = judge->diagnosis.shows_exception,
                  .may_fail = fails_on_cpython(&judge->verdict)};
}

static bool is_unsafety(FindingKind kind) {
    return kind == FINDING_CRASH || kind == FINDING_INVARIANT || kind == FINDING_LEAK;
}

/* The hashes of the programs that had no finding. A second reduction would try most of them again. */
static Buffer sound_programs;

static bool has_finding(Judge *judge, const void *data, size_t size) {
    uint64_t hash = hash_bytes(data, size);
    for (size_t at = 0; at < sound_programs.size; at += sizeof hash)
        if (memcmp(sound_programs.data + at, &hash, sizeof hash) == 0)
            return false;
    judge_program(judge, data, size);
    if (!judge->verdict.kind)
        buffer_bytes(&sound_programs, &hash, sizeof hash);
    return judge->verdict.kind != FINDING_NONE;
}

static bool meets(const void *data, size_t size, const Goal *goal) {
    if (!has_finding(goal->judge, data, size))
        return false;
    const Diagnosis *diagnosis = &goal->judge->diagnosis;
    FindingKind kind = goal->judge->verdict.kind;
    if (!goal->may_fail && fails_on_cpython(&goal->judge->verdict))
        return false;
    if (strcmp(diagnosis->symptom.data, goal->symptom) == 0)
        return true;
    if (goal->keeps_symptom)
        return false;
    /* A call that has lost an argument is smaller, but its new TypeError is no part of this failure. It would
     * hide the call that matters, or show another bug. */
    if (diagnosis->shows_exception &&
        (!goal->shows_exception || strcmp(diagnosis->category, goal->category) != 0 ||
         strcmp(diagnosis->category, "message") == 0))
        return false;
    return kind == goal->kind ||
           (is_unsafety(kind) && (is_unsafety(goal->kind) || goal->kind == FINDING_MISMATCH));
}

static bool is_kept(const void *data, size_t size, const Goal *goal) {
    bool kept = meets(data, size, goal);
    /* An earlier candidate may have damaged the process. A hang is too slow to be tried twice. */
    if (kept && !goal->judge->diagnosis.is_hang && goal->judge->renew && goal->judge->renew())
        kept = meets(data, size, goal);
    if (kept && goal->progress)
        goal->progress(goal->judge, data, size, goal->progress_context);
    return kept;
}

/* The result lasts until the next call. */
static const Buffer *failing_at(Judge *judge, const void *data, size_t size, uint32_t allocation) {
    static Buffer encoded;
    program_decode(judge->program, data, size);
    judge->program->failing_allocation = allocation;
    program_encode(judge->program, &encoded);
    return &encoded;
}

static uint32_t count_allocations(Judge *judge, const void *data, size_t size) {
    const Buffer *unfailing = failing_at(judge, data, size, 0);
    judge_program(judge, unfailing->data, unfailing->size);
    return judge->verdict.runtime.allocations;
}

/* What is taken out before the failing allocation lowers its number, so that is tried too. */
static bool is_kept_when_aimed(const uint8_t *data, size_t size, Goal *goal) {
    uint32_t allocations = count_allocations(goal->judge, data, size);
    uint32_t saved = goal->allocations > allocations ? goal->allocations - allocations : 0;
    for (uint32_t shift = saved < goal->failing_allocation ? saved : 0;; shift = 0) {
        const Buffer *aimed = failing_at(goal->judge, data, size, goal->failing_allocation - shift);
        if (is_kept(aimed->data, aimed->size, goal)) {
            goal->failing_allocation -= shift;
            goal->allocations = allocations;
            return true;
        }
        if (!shift)
            return false;
    }
}

static bool is_progress(const uint8_t *data, size_t size, void *context) {
    Goal *goal = context;
    if (!goal->failing_allocation)
        return is_kept(data, size, goal);
    program_decode(goal->judge->program, data, size);
    if (goal->judge->program->failing_allocation)
        return is_kept_when_aimed(data, size, goal);
    bool kept = is_kept(data, size, goal);
    goal->failing_allocation = kept ? 0 : goal->failing_allocation;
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
    for (unsigned number = 0, unrelated = 0;
         unrelated < MOST_UNRELATED && program_restate(reduced, number, &restated); number++) {
        judge_program(judge, restated.data, restated.size);
        if (judge->verdict.kind != FINDING_MISMATCH)
            continue;
        Goal its_own = goal_of(judge, &symptom, true);
        copy_bytes(&smallest, &restated);
        program_reduce(&smallest, is_progress, &its_own);
        if (program_keeps_substance(&restated, &smallest)) {
            copy_bytes(reduced, &smallest);
            its_own.progress = goal->progress;
            its_own.progress_context = goal->progress_context;
            *goal = its_own;
            return;
        }
        unrelated++;
    }
}

static void shrink(Judge *judge, Buffer *encoded, bool keeps_symptom, ShrinkProgress *progress,
                   void *context) {
    static Buffer reduced, symptom;
    Goal goal = goal_of(judge, &symptom, keeps_symptom);
    goal.progress = progress;
    goal.progress_context = context;
    Sides careful = judge->sides;
    judge->sides.confirmations = 1;
    if (judge->set_hurry)
        judge->set_hurry(true);
    copy_bytes(&reduced, encoded);
    goal.failing_allocation = judge->sides.oracle ? 0 : judge->program->failing_allocation;
    if (goal.failing_allocation)
        goal.allocations = count_allocations(judge, reduced.data, reduced.size);
    program_reduce(&reduced, is_progress, &goal);
    if (goal.failing_allocation)
        copy_bytes(&reduced, failing_at(judge, reduced.data, reduced.size, goal.failing_allocation));
    if (!keeps_symptom)
        restate(&reduced, &goal);
    judge->sides = careful;
    if (judge->set_hurry)
        judge->set_hurry(false);
    if (is_kept(reduced.data, reduced.size, &goal))
        copy_bytes(encoded, &reduced);
    else
        judge_program(judge, encoded->data, encoded->size);
}

/* Hangs and races are too slow for it, and with another version nearly every program differs in some way. */
static bool has_root_to_find(const Judge *judge) {
    return judge->verdict.kind && !judge->diagnosis.is_hang &&
           strcmp(judge->program->schedule->text, "free") != 0 &&
           !(judge->sides.other_version && judge->verdict.kind == FINDING_MISMATCH);
}

/* Checking the heap after each statement can show another bug first, which may be in most programs and would
 * then hide the one that the worker saw. So if the program also fails as a worker runs it, that is reduced.
 */
static void shrink_as_a_worker_saw_it(Judge *judge, Buffer *encoded, ShrinkProgress *progress,
                                      void *context) {
    judge->checks_heap_once = true;
    judge->set_hurry(true);
    judge_program(judge, encoded->data, encoded->size);
    judge->set_hurry(false);
    if (judge->verdict.kind && !judge->diagnosis.is_hang)
        shrink(judge, encoded, true, progress, context);
    judge->checks_heap_once = false;
    sound_programs.size = 0;
    judge_program(judge, encoded->data, encoded->size);
}

void shrink_finding(Judge *judge, Buffer *encoded, bool keeps_symptom, ShrinkProgress *progress,
                    void *context) {
    if (!keeps_symptom && judge->set_hurry && judge->verdict.kind == FINDING_INVARIANT &&
        !judge->program->schedule->size)
        shrink_as_a_worker_saw_it(judge, encoded, progress, context);
    shrink(judge, encoded, true, progress, context);
    if (!keeps_symptom && has_root_to_find(judge))
        shrink(judge, encoded, false, progress, context);
}
