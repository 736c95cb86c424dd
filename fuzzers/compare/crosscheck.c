/* The runtime goes first. If its run is cut, the oracle runs only the statements before the cut.
 *
 * Nothing tracks addresses through a program. Only when the traces differ does the runtime run again, in
 * other settings; if its own trace then changes at or before the difference, no implementation owes that
 * line. */
#include "fuzzers/compare/crosscheck.h"

#include <stdlib.h>
#include <string.h>

enum {
    SETTINGS_WITHOUT_ADDRESSES = 3,
    SETTINGS_WITH_ADDRESSES = 48
};

const char *const finding_kind_names[FINDING_KIND_COUNT] = {
    [FINDING_INVARIANT] = "invariant", [FINDING_LEAK] = "leak",
    [FINDING_CRASH] = "crash",         [FINDING_TIMEOUT] = "timeout",
    [FINDING_MISMATCH] = "mismatch",   [FINDING_ORACLE_CRASH] = "oracle-crash",
    [FINDING_RACE] = "race",
};

const char *const cut_reason_names[CUT_REASON_COUNT] = {
    [CUT_LIMIT] = "limit",     [CUT_UNSUPPORTED] = "unsupported", [CUT_KNOWN_DEFECT] = "known-defect",
    [CUT_ADDRESS] = "address", [CUT_UNSPECIFIED] = "unspecified",
};

uint64_t total_ops(const OpCounts *counts) {
    uint64_t total = 0;
    for (int family = FAMILY_NONE + 1; family < FAMILY_COUNT; family++)
        total += counts->by_family[family];
    return total;
}

RunOptions default_run_options(bool with_oracle) {
    return (RunOptions){.statement_limit = WHOLE_PROGRAM,
                        .inject_faults = !with_oracle,
                        .known_defects = with_oracle ? getenv("OBJFUZZ_KNOWN") : NULL};
}

RunOptions oracle_run_options(const RunOptions *options, const Run *ours) {
    return (RunOptions){.statement_limit = ours->cut.reason ? run_checkpoint_count(ours) : WHOLE_PROGRAM,
                        .abandon = ours->cut.reason != CUT_NONE,
                        .doublings = options->doublings};
}

/* A teardown from where a run was cut might never end, or meet a defect, so the runtime tries it first. If
 * that does failure, it becomes the verdict's run. */
static bool can_tear_down_at_cut(const Program *program, const Resolution *resolution, const Sides *sides,
                                 RunOptions options, Verdict *verdict) {
    static Run rehearsal;
    if (program->schedule->size)
        return false;
    options.statement_limit = run_checkpoint_count(&verdict->runtime);
    options.features = NULL;
    sides->runtime(program, resolution, &options, &rehearsal);
    if (!rehearsal.failure)
        return !rehearsal.cut.reason;
    Run cut_short = verdict->runtime;
    verdict->runtime = rehearsal;
    rehearsal = cut_short;
    return false;
}

size_t stable_trace_size(const Program *program, const Resolution *resolution, const RunOptions *options,
                         const Run *run, size_t needed) {
    static Run varied;
    size_t stable = NO_DIFFERENCE;
    RunOptions changed = *options;
    changed.features = NULL;
    bool may_vary_widely = run->saw_address || run->unordered || program->schedule->size;
    uint32_t settings = may_vary_widely ? SETTINGS_WITH_ADDRESSES : SETTINGS_WITHOUT_ADDRESSES;
    for (changed.setting = 1; changed.setting < settings && stable >= needed; changed.setting++) {
        execute_on_runtime(program, resolution, &changed, &varied);
        size_t same = first_differing_line(&run->trace, &varied.trace);
        stable = same < stable ? same : stable;
        if (varied.failure)
            abort(); /* this setting found a fault of its own, which must not pass unseen */
    }
    return stable;
}

static OpCounts ops_before(const Run *run, size_t trace_size) {
    OpCounts ops = {0};
    for (uint32_t i = 0; i < run_checkpoint_count(run) && run_checkpoint(run, i)->trace_size <= trace_size;
         i++)
        ops = run_checkpoint(run, i)->ops;
    return ops;
}

static Difference compare(const Program *program, const Resolution *resolution, const Sides *sides,
                          const Run *ours, const Run *theirs) {
    return sides->other_version ? weightiest_difference(program, resolution, ours, theirs)
                                : first_difference(ours, theirs);
}

static bool oracle_repeats(const Program *program, const Resolution *resolution, const Sides *sides,
                           RunOptions options, const Verdict *verdict) {
    static Run again;
    for (options.setting = 1; options.setting <= sides->confirmations; options.setting++) {
        sides->oracle(program, resolution, &options, &again);
        if (!again.failure &&
            compare(program, resolution, sides, &verdict->runtime, &again).at != verdict->difference.at)
            return false;
    }
    return true;
}

void crosscheck(Program *program, const Sides *sides, const RunOptions *options, Verdict *verdict) {
    static const FindingKind kind_of_failure[] = {[FAILURE_INVARIANT] = FINDING_INVARIANT,
                                                  [FAILURE_LEAK] = FINDING_LEAK,
                                                  [FAILURE_CRASH] = FINDING_CRASH,
                                                  [FAILURE_RACE] = FINDING_RACE,
                                                  [FAILURE_TIMEOUT] = FINDING_TIMEOUT};
    const Resolution *resolution = program_resolve(program);
    const Run *ours = &verdict->runtime;
    sides->runtime(program, resolution, options, &verdict->runtime);
    RunOptions limited = oracle_run_options(options, ours);
    if (limited.abandon && sides->oracle && !ours->failure)
        limited.abandon = !can_tear_down_at_cut(program, resolution, sides, *options, verdict);
    verdict->kind = kind_of_failure[ours->failure];
    verdict->cut = ours->cut;
    verdict->other_version = sides->other_version;
    verdict->compared = (OpCounts){0};
    if (verdict->kind || !sides->oracle)
        return;

    sides->oracle(program, resolution, &limited, &verdict->oracle);
    if (verdict->oracle.failure) {
        verdict->kind = FINDING_ORACLE_CRASH;
        return;
    }
    if (ours->raced || strcmp(program->schedule->text, "free") == 0)
        return;
    verdict->difference = compare(program, resolution, sides, ours, &verdict->oracle);
    size_t difference = verdict->difference.at, compared = verdict->difference.compared;
    verdict->compared =
        compared == NO_DIFFERENCE && !ours->cut.reason ? ours->ops : ops_before(ours, compared);
    if (difference == NO_DIFFERENCE)
        return;
    if (sides->stable_size(program, resolution, options, ours, difference + 1) > difference &&
        oracle_repeats(program, resolution, sides, limited, verdict)) {
        verdict->kind = FINDING_MISMATCH;
    } else {
        verdict->cut =
            ours->unordered || program->schedule->size
                ? (Cut){.reason = CUT_UNSPECIFIED, .detail = "what a collection does first, or an address"}
                : (Cut){.reason = CUT_ADDRESS, .detail = "address or stack depth"};
        verdict->compared = ops_before(ours, difference);
    }
}
