/* Judges encoded programs. */
#ifndef OBJFUZZ_JUDGE_H
#define OBJFUZZ_JUDGE_H

#include "fuzzers/compare/diagnosis.h"

typedef struct Judge {
    Sides sides;
    bool shares_process;           /* with its sides, so that a run which damages the runtime ends it */
    bool checks_heap_once;         /* at the end, as a worker does */
    void (*set_hurry)(bool hurry); /* told when a reduction starts and ends, or NULL */
    bool (*renew)(void);           /* as `isolate_afresh`, or NULL */
    /* The last that was judged. The diagnosis is valid only if the verdict has a finding. */
    Program *program;
    Verdict verdict;
    Diagnosis diagnosis;
} Judge;

void judge_program(Judge *judge, const void *encoded, size_t size);

/* What people write needs more room than what is generated. */
uint32_t doublings_for(const Program *program);
/* Only the usual bounds promise that a sound run ends in time. If this says so, it has restored them. */
bool needs_usual_bounds(RunOptions *options, const Run *run);

#endif
