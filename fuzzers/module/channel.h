/* The memory that a host shares with its server.
 *
 * The host is a worker or the checker. It never loads the subject. The server is the subject's own CPython,
 * confined: it imports the subject once, and forks a runner that answers requests until it dies. So a crash
 * costs one fork. A byte on one pipe says that a request is ready, and a byte on another that it is answered.
 */
#ifndef OBJFUZZ_CHANNEL_H
#define OBJFUZZ_CHANNEL_H

#include "fuzzers/execute/execute.h"

/* No generated call is given one of these numbers. */
enum {
    CHANNEL_FILE = 900,
    KNOWLEDGE_FILE,
    REQUEST_PIPE,
    ANSWER_PIPE
};

enum {
    SERVER_STACK_SIZE = 1 << 20, /* small, so that a chain need not be long to overflow it */
    LONGEST_INPUT = 4096,
    LONGEST_LABEL = 160,
    MOST_OFFERS = 64
};

typedef enum Request {
    REQUEST_CHECK,     /* apply `wanted` checks to the input */
    REQUEST_REPLAY,    /* run the input, learn from it and set its features */
    REQUEST_ROUND,     /* the same, then breed and run some hundreds of programs */
    REQUEST_REACH,     /* write what has been reached to the log, as JSON */
    REQUEST_INSTALLED, /* likewise, the files and versions of the subject */
    REQUEST_RETIRE     /* end the runner, so that the next request meets a fresh one */
} Request;

/* The statuses with which a runner ends itself. */
enum {
    RUNNER_RETIRED = 90,
    RUNNER_STALLED,
    RUNNER_ORPHANED
};

/* CHECK(NAME, its name for users, the kind of finding) */
#define CHECKS(CHECK)                                                                                        \
    CHECK(NONE, "", "")                                                                                      \
    CHECK(MEMORY, "memory", "crash")                                                                         \
    CHECK(ERRORS, "errors", "error")                                                                         \
    CHECK(SWALLOWED, "swallowed", "error")                                                                   \
    CHECK(COUNTS, "counts", "leak")                                                                          \
    CHECK(COLLECTION, "collection", "leak")                                                                  \
    CHECK(LAWS, "laws", "invariant")                                                                         \
    CHECK(TWIN, "twin", "mismatch")

typedef enum Check {
#define CHECK(name, text, kind) CHECK_##name,
    CHECKS(CHECK)
#undef CHECK
    CHECK_COUNT
} Check;

/* What a program did to an object before the fault showed. */
typedef enum Cause {
    CAUSE_CALL,
    CAUSE_HOOK,
    CAUSE_STATE, /* it was initialized again, given a state, or had an attribute set or deleted */
    CAUSE_UNINITIALIZED,
    CAUSE_DEPTH,
    CAUSE_ALLOCATION,
    CAUSE_COUNT
} Cause;

typedef struct Fault {
    Check check;
    Cause cause;
    char running[LONGEST_LABEL]; /* the innermost of the subject's operations, or the last, such as `Box.get`
                                  */
    char blamed[LONGEST_LABEL];  /* the one that let the harm be done */
    char hook[LONGEST_LABEL];
    char detail[2 * LONGEST_LABEL];
    char counted[LONGEST_LABEL]; /* the path of the object whose count moves; empty for allocated blocks */
    bool is_in_operation;        /* and not in another statement, or the teardown */
    uint32_t statement;          /* at the top level, from 0; their number during the teardown */
    uint64_t raised;             /* a bit for each top-level statement that raised */
} Fault;

typedef struct Input {
    uint32_t size;
    uint8_t bytes[LONGEST_INPUT];
} Input;

typedef struct Channel {
    Request request;
    Check wanted;  /* CHECK_NONE for all */
    bool is_hasty; /* for a candidate of a reduction, whose result is checked in full */
    uint64_t seed;
    Input input;

    /* The answer. */
    bool has_ended; /* the runner */
    int status;     /* then, as `wait` gives it */
    Input running;
    Fault fault;
    uint32_t ops_of_input;
    bool was_cut; /* A bound stopped the input before its end. */
    uint8_t features[FEATURE_COUNT];
    uint32_t offer_count;
    Input offers[MOST_OFFERS]; /* programs that did something new, for the engine's corpus */

    /* Totals, over all runners. */
    uint64_t programs, wasted_ops, ops[FAMILY_COUNT];
} Channel;

#endif
