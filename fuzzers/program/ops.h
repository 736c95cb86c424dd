/* The op table, as C. */
#ifndef OBJFUZZ_OPS_H
#define OBJFUZZ_OPS_H

#include <stdbool.h>
#include <stdint.h>

typedef enum Op {
#define OP(number, name, role, family, payload, flags, operands, spelling) OP_##name = (number),
#include "fuzzers/program/ops.def"
#undef OP
    OP_COUNT
} Op;

typedef enum Operator {
#define OPERATOR(name, payload, spelling, method, binding) OPERATOR_##name,
#include "fuzzers/program/operators.def"
#undef OPERATOR
    OPERATOR_COUNT
} Operator;

typedef enum OpFlag {
    OP_FLAG_THREADS = 1
} OpFlag;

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
    FAMILY_NUMBER,
    FAMILY_KEYWORD,
    FAMILY_WITH,
    FAMILY_COUNT
} Family;

/* From PAYLOAD_BYTES on, the payload is a symbol, and the decoder replaces one of the wrong form. */
typedef enum Payload {
    PAYLOAD_NONE,
    PAYLOAD_NUMBER,
    PAYLOAD_REAL, /* never NaN, which has no literal */
    /* These four are the number of an Operator of that kind. */
    PAYLOAD_BINARY,
    PAYLOAD_UNARY,
    PAYLOAD_COMPARISON,
    PAYLOAD_CONVERSION,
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
    unsigned flags;
    const char *operands;
    const char *spelling;
} OpInfo;

typedef struct OperatorInfo {
    const char *spelling;
    const char *method;
    Payload payload;
    unsigned binding;
} OperatorInfo;

extern const OpInfo op_table[OP_COUNT];
extern const OperatorInfo operator_table[OPERATOR_COUNT];
/* In lower case, as users see them. */
extern const char *const family_names[FAMILY_COUNT];

static inline bool is_operator_payload(Payload payload) {
    return payload >= PAYLOAD_BINARY && payload <= PAYLOAD_CONVERSION;
}

static inline bool op_needs_threads(Op op) {
    return op_table[op].flags & OP_FLAG_THREADS;
}

static inline bool is_target_letter(char letter) {
    return letter == 't' || letter == 'T' || letter == 'u' || letter == 'W' || letter == 'v' || letter == 'V';
}

/* Whether any expression may stand there. */
static inline bool is_value_letter(char letter) {
    return letter == 'e' || letter == 'E' || letter == 'i' || letter == 'a';
}

static inline bool is_optional_letter(char letter) {
    return letter == 'E' || letter == 'V' || letter == 'W' || letter == 'F';
}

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
