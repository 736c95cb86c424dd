/* Says what a finding is, in a form that is equal for the same cause. */
#ifndef OBJFUZZ_DIAGNOSIS_H
#define OBJFUZZ_DIAGNOSIS_H

#include "fuzzers/compare/crosscheck.h"

/* Start from zeros, and use it again: the buffers are kept. Each holds a string. */
typedef struct Diagnosis {
    const char *category; /* of a mismatch, else NULL */
    uint32_t site;        /* 0 if no statement is to blame */
    bool shows_exception; /* in one of the lines that differ */
    bool is_hang;
    bool names_cause; /* the symptom says all, so the signature has no op */
    Buffer symptom;   /* what reduction must keep */
    Buffer signature; /* the symptom, and the op that shows it */
    Buffer place;     /* that op, such as `at LEN` */
    Buffer runtime_line, oracle_line;
} Diagnosis;

/* Of a crash it gives only the kind and the place. The harness reads the rest from the sanitizer's report. */
void diagnose(const Program *program, const Verdict *verdict, Diagnosis *diagnosis);

#endif
