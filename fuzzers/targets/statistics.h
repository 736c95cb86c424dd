/* A worker's totals, kept in the file that OBJFUZZ_STATS names. */
#ifndef OBJFUZZ_STATISTICS_H
#define OBJFUZZ_STATISTICS_H

#include "fuzzers/compare/crosscheck.h"

void statistics_start(void);
/* Goes on from the totals that an earlier process of this worker saved. */
void statistics_resume(void);
/* Also saves them now and then, and says whether it did. */
bool statistics_add(const Verdict *verdict);
/* The CPU time of a program that is not from the corpus. */
void statistics_time_new_program(long microseconds);
/* Counts a mismatch by its quick key. */
void statistics_hit(const char *key);
/* Counts a program that was not run, by the trait that was held against it. */
void statistics_skip(const char *trait);
void statistics_save(void);

#endif
