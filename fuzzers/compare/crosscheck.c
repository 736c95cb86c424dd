/* The runtime goes first. If its run is cut, the oracle runs only the statements before the cut. A difference
 * is a mismatch if the runtime's line is the same in every setting, and the oracle repeats it. */
#include "fuzzers/compare/crosscheck.h"

#include <stdlib.h>
#include <string.h>

const char *const finding_kind_names[FINDING_KIND_COUNT] = {
    [FINDING_INVARIANT] = "invariant", [FINDING_LEAK] = "leak",
    [FINDING_CRASH] = "crash",         [FINDING_TIMEOUT] = "timeout",
    [FINDING_MISMATCH] = "mismatch",   [FINDING_ORACLE_CRASH] = "oracle-crash",
    [FINDING_RACE] = "race",
};

const char *const cut_reason_names[CUT_REASON_COUNT] = {
    [CUT_LIMIT] = "limit",     [CUT_UNSUPPORTED] = "unsupported", [CUT_KNOWN_DEFECT] = "known-defect",
    [CUT_ADDRESS] = "address", [CUT_UNSPECIFIED] = "unspecified", [CUT_UNREPEATABLE] = "unrepeatable",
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
 * that fails, it becomes the verdict's run. */
static bool can_tear_down_at_cut(const Program *program, const Resolution *resolution, const Sides *sides,
                                 RunOptions options, Verdict *verdict) {
    static Run trial;
    if (program->schedule->size)
        return false;
    options.statement_limit = run_checkpoint_count(&verdict->runtime);
    options.features = NULL;
    sides->runtime(program, resolution, &options, &trial);
    if (!trial.failure)
        return !trial.cut.reason;
    Run cut_short = verdict->runtime;
    verdict->runtime = trial;
    trial = cut_short;
    return false;
}

static OpCounts ops_before(const Run *run, uint32_t statement) {
    if (statement > run_checkpoint_count(run) && !run->cut.reason)
        return run->ops;
    statement = statement < run_checkpoint_count(run) ? statement : run_checkpoint_count(run);
    return statement ? run_checkpoint(run, statement - 1)->ops : (OpCounts){0};
}

/* Those before the statement `end`, but for the statements of the excused differences. */
static OpCounts compared_ops(const Run *run, uint32_t end, const Differences *differences, size_t excused) {
    OpCounts ops = ops_before(run, end);
    for (size_t i = 0; i < excused; i++) {
        uint32_t statement = differences->items[i].statement;
        if (statement >= end || (i && statement == differences->items[i - 1].statement))
            continue;
        OpCounts before = ops_before(run, statement), after = ops_before(run, statement + 1);
        for (int family = 0; family < FAMILY_COUNT; family++)
            ops.by_family[family] -= after.by_family[family] - before.by_family[family];
    }
    return ops;
}

static void compare(const Program *program, const Resolution *resolution, const Sides *sides, const Run *ours,
                    const Run *theirs, Differences *differences) {
    if (sides->other_version)
        find_severest_difference(program, resolution, ours, theirs, differences);
    else
        list_differences(ours, theirs, differences);
}

static bool has_difference_at(const Differences *differences, size_t at) {
    for (size_t i = 0; i < differences->count; i++)
        if (differences->items[i].at == at)
            return true;
    return false;
}

static bool oracle_repeats(const Program *program, const Resolution *resolution, const Sides *sides,
                           RunOptions options, const Verdict *verdict) {
    static Run again;
    static Differences differences;
    for (options.setting = 1; options.setting <= sides->confirmations; options.setting++) {
        sides->oracle(program, resolution, &options, &again);
        if (again.failure)
            continue;
        compare(program, resolution, sides, &verdict->runtime, &again, &differences);
        if (!has_difference_at(&differences, verdict->difference.at))
            return false;
    }
    return true;
}

static void judge_traces(const Program *program, const Resolution *resolution, const Sides *sides,
                         const RunOptions *options, const RunOptions *limited, Verdict *verdict) {
    static Differences differences;
    const Run *ours = &verdict->runtime;
    compare(program, resolution, sides, ours, &verdict->oracle, &differences);
    size_t excused = 0;
    if (differences.count) {
        verdict->difference = differences.items[0];
        excused = sides->count_excused(program, resolution, options, ours, &differences);
    }
    uint32_t end =
        differences.has_diverged ? differences.items[differences.count - 1].statement : WHOLE_PROGRAM;
    if (excused < differences.count) {
        verdict->difference = differences.items[excused];
        end = sides->other_version ? end : verdict->difference.statement;
        if (oracle_repeats(program, resolution, sides, *limited, verdict))
            verdict->kind = FINDING_MISMATCH;
        else
            verdict->cut = (Cut){CUT_UNREPEATABLE, "CPython does not repeat itself"};
    } else if (excused && (ours->unordered || program->schedule->size)) {
        verdict->cut = (Cut){CUT_UNSPECIFIED, "what a collection does first, or an address"};
    } else if (excused) {
        verdict->cut = (Cut){CUT_ADDRESS, "address or stack depth"};
    }
    verdict->compared = compared_ops(ours, end, &differences, excused);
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
    if (!ours->raced && strcmp(program->schedule->text, "free") != 0)
        judge_traces(program, resolution, sides, options, &limited, verdict);
}
