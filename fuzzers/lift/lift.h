/* Writes a program as a standalone Python script with the same meaning; docs/scripts.md shows both styles. */
#ifndef OBJFUZZ_LIFT_H
#define OBJFUZZ_LIFT_H

#include "fuzzers/program/buffer.h"
#include "fuzzers/program/program.h"

typedef enum LiftStyle {
    LIFT_READABLE, /* prints what objfuzz-run prints, and lowers to the program again */
    LIFT_TRACED    /* prints the program's trace */
} LiftStyle;

/* Resolves the program, and replaces the buffer's contents. `line_of_site` is NULL or has room for
 * site_count + 1 entries; each gets the line, from 1, on which that site starts. Entry 0 gets 0. */
void lift_program(Program *program, LiftStyle style, Buffer *out, uint32_t *line_of_site);

#endif
