/* What the first difference between two traces says about its cause. */
#ifndef OBJFUZZ_MISMATCH_H
#define OBJFUZZ_MISMATCH_H

#include "fuzzers/compare/diagnosis.h"

/* Fills in all but the signature. Returns whether the symptom names the cause, whichever op led to it. */
bool diagnose_mismatch(const Program *program, const Verdict *verdict, Diagnosis *diagnosis);

#endif
