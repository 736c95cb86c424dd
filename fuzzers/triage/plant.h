/* Proves that the checks can fail. */
#ifndef OBJFUZZ_PLANT_H
#define OBJFUZZ_PLANT_H

#include "fuzzers/compare/crosscheck.h"

/* Lists the kinds that can be planted in this build, in room for FINDING_KIND_COUNT, and returns how many.
 * The invariant is a deadlock. */
size_t plantable_faults(const Sides *sides, FindingKind *kinds);
/* Plants a fault of this kind in a run, and says whether exactly that is
 * found. */
bool planted_fault_is_seen(const Sides *sides, FindingKind kind);

/* Breaks the runtime's output function, if OBJFUZZ_PLANT names a kind of finding. */
void plant_fault_if_asked(void);
/* Makes a new program one that meets that fault, in the mode of OBJFUZZ_THREADS. */
void write_program_for_planted_fault(Program *program);

#endif
