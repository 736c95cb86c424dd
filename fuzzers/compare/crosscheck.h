/* Runs a program on both sides and judges the result. */
#ifndef OBJFUZZ_CROSSCHECK_H
#define OBJFUZZ_CROSSCHECK_H

#include "fuzzers/compare/stability.h"

typedef enum FindingKind {
    FINDING_NONE,
    FINDING_INVARIANT,
    FINDING_LEAK,
    FINDING_CRASH,
    FINDING_RACE,
    FINDING_TIMEOUT,
    FINDING_MISMATCH,
    FINDING_ORACLE_CRASH,
    FINDING_KIND_COUNT
} FindingKind;

extern const char *const finding_kind_names[FINDING_KIND_COUNT];
extern const char *const cut_reason_names[CUT_REASON_COUNT];

/* Start from zeros, and use it again: the buffers are kept. */
typedef struct Verdict {
    FindingKind kind;
    Cut cut;
    OpCounts compared;
    Difference difference; /* of a mismatch */
    bool other_version;    /* as its Sides had it */
    Run runtime, oracle;
} Verdict;

/* How the two sides are run. Without an oracle, only the runtime's own checks apply. */
typedef struct Sides {
    Executor *runtime, *oracle;
    ExcuseCounter *count_excused;
    unsigned confirmations; /* further runs of the oracle that must repeat a mismatch */
    bool other_version;     /* the oracle is not the CPython that the runtime must match */
} Sides;

void crosscheck(Program *program, const Sides *sides, const RunOptions *options, Verdict *verdict);

/* The whole program, with the defects named in OBJFUZZ_KNOWN if there is an oracle, and else with faults. */
RunOptions default_run_options(bool with_oracle);
/* As far as the runtime got. */
RunOptions oracle_run_options(const RunOptions *options, const Run *ours);

uint64_t total_ops(const OpCounts *counts);

#endif
