/* The op table, as C. */
#ifndef OBJFUZZ_OPS_H
#define OBJFUZZ_OPS_H

#include <stdbool.h>
#include <stdint.h>

typedef enum Op {
#define OP(number, name, role, family, payload, operands, spelling) OP_##name = (number),
#include "fuzzers/program/ops.def"
#undef OP
    OP_COUNT
} Op;

/* The ops below this number are those of a program with one thread. */
enum {
    OP_UNTHREADED_COUNT = OP_IN_TURN
};

/* A variable is also a place, and a place is both an expression and a target. */
typedef enum Role {
    ROLE_STATEMENT,
    ROLE_EXPRESSION,
    ROLE_PLACE,
    ROLE_VARIABLE,
    ROLE_PART
} Role;

typedef enum Family {
    FAMILY_NONE,
    FAMILY_CREATE,
    FAMILY_ATTRIBUTE,
    FAMILY_ITEM,
    FAMILY_ITERATE,
    FAMILY_CALL,
    FAMILY_COMPARE,
    FAMILY_HASH,
    FAMILY_TRUTH,
    FAMILY_LENGTH,
    FAMILY_TEXT,
    FAMILY_CLASS,
    FAMILY_CELL,
    FAMILY_WEAKREF,
    FAMILY_COLLECT,
    FAMILY_LIFE,
    FAMILY_COUNT
} Family;

/* From PAYLOAD_BYTES on, the payload is a symbol, and the decoder replaces one of the wrong form. */
typedef enum Payload {
    PAYLOAD_NONE,
    PAYLOAD_NUMBER,
    PAYLOAD_REAL, /* never NaN, which has no literal */
    PAYLOAD_BYTES,
    PAYLOAD_TEXT, /* UTF-8, surrogates allowed */
    PAYLOAD_NAME, /* an identifier */
    PAYLOAD_PATH, /* identifiers joined by dots */
    PAYLOAD_HEX   /* hexadecimal digits, after an optional minus sign */
} Payload;

typedef struct OpInfo {
    const char *name;
    Role role;
    Family family;
    Payload payload;
    const char *operands;
    const char *spelling;
} OpInfo;

extern const OpInfo op_table[OP_COUNT];
/* In lower case, as users see them. */
extern const char *const family_names[FAMILY_COUNT];

/* Whether the op may stand where the operand letter asks. */
bool op_fits(Op op, char letter);

/* Steps through an op's operand letters: gives the next child's, or 0 if no more may follow. */
static inline char operands_next(const char **operands) {
    char letter = **operands;
    if (letter && (*operands)[1] != '*')
        ++*operands;
    return letter;
}

/* Whether the children may end here. */
static inline bool operands_satisfied(const char *operands) {
    return !operands[0] || operands[1] == '*';
}

#endif
