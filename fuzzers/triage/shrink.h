/* Tells the reducer what a finding must keep. */
#ifndef OBJFUZZ_SHRINK_H
#define OBJFUZZ_SHRINK_H

#include "fuzzers/triage/judge.h"

/* Told of each smaller program that still fails, while the judge has its verdict. */
typedef void ShrinkProgress(const Judge *judge, const void *data, size_t size, void *context);

/* Reduces the program in which the judge has just found something, and leaves the verdict on the result.
 * Unless it keeps the symptom, it then goes on to any smaller finding that is no less severe, since a program
 * has the cause of the smallest failure in it. */
void shrink_finding(Judge *judge, Buffer *encoded, bool keeps_symptom, ShrinkProgress *progress,
                    void *context);

#endif
