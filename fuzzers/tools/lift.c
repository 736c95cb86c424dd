/* objfuzz-lift: prints a program as a Python script. */
#include "fuzzers/lift/lift.h"
#include "fuzzers/program/file.h"

#include <stdio.h>
#include <string.h>

enum {
    EXIT_BAD_INPUT = 2
};

static bool print_script(Program *program, LiftStyle style) {
    Buffer script = {0};
    lift_program(program, style, &script, NULL);
    bool written = fputs(buffer_string(&script), stdout) != EOF && fflush(stdout) == 0;
    if (!written)
        perror("objfuzz-lift: standard output");
    buffer_free(&script);
    return written;
}

int main(int argc, char **argv) {
    bool traced = argc > 1 && strcmp(argv[1], "--traced") == 0;
    if (argc != 2 + traced) {
        fputs("usage: objfuzz-lift [--traced] PROGRAM\n", stderr);
        return EXIT_BAD_INPUT;
    }
    Program *program = program_new();
    bool done =
        program_load(program, argv[argc - 1]) && print_script(program, traced ? LIFT_TRACED : LIFT_READABLE);
    program_free(program);
    return done ? 0 : EXIT_BAD_INPUT;
}
