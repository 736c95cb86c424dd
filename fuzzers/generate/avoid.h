/* Keeps programs away from what an interpreter is already known to lack, so that they get further on it. */
#ifndef OBJFUZZ_AVOID_H
#define OBJFUZZ_AVOID_H

#include "fuzzers/program/program.h"

/* Deletes each innermost statement whose Python would hold one of the words, which have spaces between them.
 * For the word `metaclass`, a class stays and loses its metaclass. The word `x.__special__` stands for
 * reading any attribute whose name starts with two underscores. */
void program_avoid(Program *program, const char *words);

#endif
