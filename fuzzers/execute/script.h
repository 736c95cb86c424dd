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

/* The limits that docs/scripts.md states. */
enum {
    SCRIPT_SECONDS = 10,
    SCRIPT_MEMORY_MB = 2048,
    SCRIPT_OUTPUT_MB = 256
};

typedef struct ScriptOptions {
    const char *name; /* starts each message */
    /* If not NULL, gets `output OFFSET LINE` where the output passes to another line of the script (0 for one
     * unknown), and `departure DEFECT OFFSET` when a defect of CPython is first met. */
    FILE *lines;
    double seconds; /* of CPU time */
    size_t memory_mb;
    unsigned order; /* unless it is 0, varies what no script may depend on */
} ScriptOptions;

/* Returns the exit status, unless it ends the process with SCRIPT_REFUSED. */
int execute_script(Program *program, const ScriptOptions *options);

#endif
