/* Which mismatches a worker hands to triage. */
#ifndef OBJFUZZ_FAMILIAR_H
#define OBJFUZZ_FAMILIAR_H

#include "fuzzers/program/program.h"

/* Reads the explanations that have appeared in the folder, which may be NULL, since the last call. */
void familiar_read_explanations(const char *folder);
/* Whether an explanation of this key fits the program, or another waits for one already. */
bool familiar_has(const char *key, const Program *program);
/* Notes that a program waits for an explanation. */
void familiar_await(const char *key);

#endif
