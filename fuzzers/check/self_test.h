/* Proves that the checks can fail. */
#ifndef OBJFUZZ_SELF_TEST_H
#define OBJFUZZ_SELF_TEST_H

#include "fuzzers/check/crosscheck.h"

/* Plants a fault of this kind (a crash, a leak or a mismatch) in a run, and says whether exactly that is
 * found. */
bool planted_fault_is_seen(const Sides *sides, FindingKind kind);

#endif
