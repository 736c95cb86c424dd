/* Runs a program on a backend. One executor source (executor.inc) is compiled for each of these entry points.
 */
#ifndef OBJFUZZ_EXECUTE_H
#define OBJFUZZ_EXECUTE_H

#include "fuzzers/program/buffer.h"
#include "fuzzers/program/resolve.h"

/* The bounds of a traced run. They are the same on every backend. */
enum {
    TRACED_MAX_STEPS = 4096,
    TRACED_MAX_ENTRIES = 256,
    TRACED_MAX_DEPTH = 12,
    TRACED_MAX_BYTES = 1 << 20, /* allocated in all, freed or not */
    TRACED_MAX_TRACE = 1 << 20,
    TRACED_STACK_BUDGET = 192 << 10,
    TEARDOWN_ROUNDS = 3,
    SCRIPT_DOUBLINGS = 5 /* of each TRACED_ bound, for a script that a user traces or reduces */
};

/* Why a run stopped before its end. */
typedef enum CutReason {
    CUT_NONE,
    CUT_LIMIT,
    CUT_UNSUPPORTED,
    CUT_KNOWN_DEFECT,
    /* The rest are set by the comparison, never by a run. */
    CUT_ADDRESS,
    CUT_UNSPECIFIED,
    CUT_UNREPEATABLE,
    CUT_REASON_COUNT
} CutReason;

typedef struct Cut {
    CutReason reason;
    char detail[96];
} Cut;

/* How a run went wrong by itself. Only one in a process of its own comes back from the last three. */
typedef enum Failure {
    FAILURE_NONE,
    FAILURE_INVARIANT,
    FAILURE_LEAK,
    FAILURE_CRASH,
    FAILURE_RACE,
    FAILURE_TIMEOUT
} Failure;

typedef struct OpCounts {
    uint32_t by_family[FAMILY_COUNT];
} OpCounts;

/* The state when a top-level statement had ended. */
typedef struct Checkpoint {
    size_t trace_size;
    OpCounts ops;
    uint64_t bound_classes; /* the global_bit of each global that it bound to a class */
} Checkpoint;

static inline uint64_t global_bit(uint32_t slot) {
    return UINT64_C(1) << slot % 64;
}

#define WHOLE_PROGRAM UINT32_MAX

typedef struct RunOptions {
    /* Top-level statements to run. After anything but WHOLE_PROGRAM the teardown is muted throughout. */
    uint32_t statement_limit;
    bool abandon; /* the oracle leaves out the teardown, and keeps the objects for good */
    /* If not NULL, always holds the site of the running statement, or 0: it outlasts a crash in shared
     * memory. */
    uint32_t *running_site;
    uint32_t doublings; /* of each bound */
    /* On CPython, in a confined process only: a BUILTIN may name anything, and its module is imported. */
    bool any_module;
    /* The rest are for the runtime alone. */
    uint32_t setting;          /* varies what no program may depend on: addresses, stack, order */
    bool moves_lines;          /* the setting also shifts the line numbers of a program that has none */
    uint32_t check_interval;   /* top-level statements between heap checks; 0 for one at the end */
    bool skips_heap_check;     /* so that the edges of the run are all the program's */
    bool inject_faults;        /* obey the program's failing allocation and forced collection */
    const char *known_defects; /* comma-separated; meeting one cuts the run */
    uint8_t *features;         /* FEATURE_COUNT flags for what hooks did to their callers, or NULL */
} RunOptions;

enum {
    FEATURE_COUNT = 1 << 14
};

/* Start from zeros, and use it again: the buffers are kept. */
typedef struct Run {
    Buffer trace;       /* ends at the last checkpoint if the run was cut */
    Buffer checkpoints; /* of Checkpoint */
    OpCounts ops;
    uint32_t wasted_ops; /* raised TypeError, AttributeError or NameError without entering a hook */
    /* Counted only where there are features. */
    uint32_t hook_ops;       /* entered a hook */
    uint32_t disturbing_ops; /* and it resized, retyped or orphaned an operand */
    uint32_t
        allocations; /* on the runtime, as a failing one is counted, up to the last statement that ended */
    Cut cut;
    uint32_t unordered; /* collections whose events were recorded as a set */
    bool saw_address;
    bool raced;      /* threads ran at once, so another run may give another trace */
    bool ran_freely; /* and not by a schedule, so the next run may go another way */
    bool ended_by_exception;
    Failure failure; /* after any, the process is fit only to report it */
    char failure_report[256];
    uint32_t failure_site; /* if an isolated run knows it, else 0 */
} Run;

static inline uint32_t run_checkpoint_count(const Run *run) {
    return (uint32_t)(run->checkpoints.size / sizeof(Checkpoint));
}

static inline const Checkpoint *run_checkpoint(const Run *run, uint32_t index) {
    return (const Checkpoint *)(const void *)run->checkpoints.data + index;
}

typedef void Executor(const Program *program, const Resolution *resolution, const RunOptions *options,
                      Run *run);
/* Each starts its backend on first use. */
Executor execute_on_runtime, execute_on_oracle;
void start_runtime(void);
void start_oracle(void);
/* Moves the oracle's next objects to other addresses. */
void shuffle_oracle_heap(unsigned seed);

#endif
