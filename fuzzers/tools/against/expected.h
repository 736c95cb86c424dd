/* What another interpreter should print for a program, worked out on our runtime. */
#ifndef OBJFUZZ_AGAINST_EXPECTED_H
#define OBJFUZZ_AGAINST_EXPECTED_H

#include "fuzzers/program/buffer.h"
#include "fuzzers/program/program.h"

#define STATEMENT_START "0 start\n"

/* Start from zeros, and use it again: the buffers are kept. */
typedef struct Expected {
    Buffer trace;      /* as oracle/prelude/portable.py prints it: STATEMENT_START before each statement */
    Buffer ops;        /* a line for each top-level statement, with a letter from `a` for each op's family */
    Buffer operations; /* a line `SITE NAME` for each statement */
    Buffer cut;        /* why statements were removed from the end, if any were */
    size_t last_start; /* where the last statement's events begin in the trace */
    size_t last_operation; /* and its line in the operations */
} Expected;

/* Deletes the statements that ask what only CPython can tell, such as a reference count. */
void make_portable(Program *program);

/* Makes the program portable, and runs it. Statements that did not
 * end are removed, and with `only_stable` those from the first that rests on an address. */
void expect(Program *program, bool only_stable, Expected *expected);

#endif
