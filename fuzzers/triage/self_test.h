/* Proves that the checks can fail. */
#ifndef OBJFUZZ_SELF_TEST_H
#define OBJFUZZ_SELF_TEST_H

#include "fuzzers/compare/crosscheck.h"

/* Lists the kinds that can be planted in this build, in room for FINDING_KIND_COUNT, and returns how many.
 * The invariant is a deadlock. */
size_t plantable_faults(const Sides *sides, FindingKind *kinds);
/* Plants a fault of this kind in a run, and says whether exactly that is
 * found. */
bool planted_fault_is_seen(const Sides *sides, FindingKind kind);

#endif
