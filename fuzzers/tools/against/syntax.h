/* The forms of syntax that a program uses. They come from the op table, so a new op needs nothing here. */
#ifndef OBJFUZZ_AGAINST_SYNTAX_H
#define OBJFUZZ_AGAINST_SYNTAX_H

#include "fuzzers/program/program.h"

/* A form is an op in one of its aspects, such as `for` with an `else`, or a string with a `\u` escape. */
enum {
    ASPECT_COUNT = 128 + OP_COUNT,
    FORM_COUNT = OP_COUNT * ASPECT_COUNT
};

typedef struct Forms {
    bool has[FORM_COUNT];
} Forms;

/* Each resolves the program first. */
void forms_of(Program *program, Forms *forms);
/* Deletes each innermost statement that has one of the forms. */
void forms_avoid(Program *program, const Forms *avoided);

#endif
