/* Runs a program as CPython runs a script: untraced, printing, and shutting down at the end. */
#ifndef OBJFUZZ_SCRIPT_H
#define OBJFUZZ_SCRIPT_H

#include "fuzzers/program/program.h"

#include <stdio.h>

typedef enum ScriptStatus {
    SCRIPT_DONE,
    SCRIPT_RAISED,
    SCRIPT_REFUSED, /* it met a limit or an unsupported feature */
    SCRIPT_DAMAGED  /* the heap check failed, or it leaked */
} ScriptStatus;

/* `name` starts each message. `lines`, if not NULL, is told the line behind each piece of output. Returns the
 * exit status, unless it ends the process with SCRIPT_REFUSED. */
int execute_script(Program *program, const char *name, FILE *lines);

#endif
