/* Faults for the self-test, which shows that a finding of each kind would be seen. */
#ifndef OBJFUZZ_PLANT_H
#define OBJFUZZ_PLANT_H

#include "fuzzers/compare/crosscheck.h"

/* Breaks the runtime's output function, if OBJFUZZ_PLANT names a kind of finding. */
void plant_fault_if_asked(void);
/* Makes a new program one that meets that fault, in the mode of OBJFUZZ_THREADS. */
void write_program_for_planted_fault(Program *program);

#endif
