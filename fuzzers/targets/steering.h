/* Steers a worker round the programs that keep ending its processes.
 *
 * A trait is an op with its word or operator, such as a call of `popitem`. For each trait, the worker counts
 * how many programs had it, and how many of those died. That gives the time which such a program can be
 * expected to cost. One that costs k times the usual is run only once in k times, so it keeps its usual share
 * of the time. */
#ifndef OBJFUZZ_STEERING_H
#define OBJFUZZ_STEERING_H

#include "fuzzers/program/program.h"

/* Call it before the first fork, so that what is counted outlasts each process. */
void steering_start(void);
/* Returns NULL if the program is to run, else the name of its costliest trait. A program that runs counts as
 * a death unless `steering_note_survival` follows. */
const char *steering_objection(const Program *program, bool must_run);
void steering_note_survival(void);
bool steering_expects_stored(void);
/* A signal handler may call this and `steering_note_hang`. */
unsigned steering_hang_count(void);

#ifdef WORKER_BREEDS /* It chooses its programs itself. */
static inline void steering_expect_stored(bool is_stored) {}
static inline void steering_note_hang(void) {}
#else
/* Tells whether the next programs come from the corpus. An entry has survived before, and is held aside after
 * its first death, so only the risk of a hang is a reason to pass it over. */
void steering_expect_stored(bool is_stored);
void steering_note_hang(void);
#endif

#endif
