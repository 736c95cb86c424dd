/* Keeps programs away from what an interpreter is already known to lack, so that they get further on it. */
#ifndef OBJFUZZ_AVOID_H
#define OBJFUZZ_AVOID_H

#include "fuzzers/program/program.h"

/* It may also change the node. */
typedef bool Unwanted(Node *node, const Node *parent, const void *context);

/* Deletes each innermost statement that has an unwanted node. */
void program_prune(Program *program, Unwanted *is_unwanted, const void *context);

/* Whether the node's own Python would hold one of the words, which have spaces between them. The word
 * `x.__special__` stands for reading any attribute whose name starts with two underscores. */
bool spells_any(const Node *node, const Node *parent, const char *words);

/* Prunes what spells one of the words. One such as `class(list)` stands for a class with that base. For the
 * word `metaclass`, a class stays and loses its metaclass. */
void program_avoid(Program *program, const char *words);

#endif
