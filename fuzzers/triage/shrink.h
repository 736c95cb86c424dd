/* Tells the reducer what a finding must keep. */
#ifndef OBJFUZZ_SHRINK_H
#define OBJFUZZ_SHRINK_H

#include "fuzzers/triage/judge.h"

/* Reduces the program in which the judge has just found something, and leaves the verdict on the result.
 * Unless it keeps the symptom, any finding on the same side that is no less grave will do. Each step is
 * stored at the path, in case the caller's time runs out. */
void shrink_finding(Judge *judge, Buffer *encoded, bool keeps_symptom, const char *progress_path);

#endif
