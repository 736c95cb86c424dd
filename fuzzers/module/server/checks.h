/* The checks that take more than one run. Each leaves what it finds in `seen.fault`, and returns whether it
 * found anything. Otherwise `seen` is of one of its runs. */
#ifndef OBJFUZZ_CHECKS_H
#define OBJFUZZ_CHECKS_H

#include "fuzzers/module/server/run.h"

void checks_start(void);
/* Whether repeating the program moves the allocated blocks or, if it `watches`, the count of a lasting
 * object. */
bool check_counts(Program *program, RunSettings settings, bool watches);
bool has_twin(void);
bool check_twin(Program *program, RunSettings settings);
/* Fails each allocation of the last statement in turn. */
bool check_allocations(Program *program, RunSettings settings);
/* All that apply, or only the wanted one. Done `hastily`, a growing cache may pass for a leak. */
bool check_program(Program *program, Check wanted, bool hastily);

#endif
