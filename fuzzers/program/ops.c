#include "fuzzers/program/ops.h"

const OpInfo op_table[OP_COUNT] = {
#define THREADS OP_FLAG_THREADS
#define OP(number, op_name, op_role, op_family, op_payload, op_flags, op_operands, op_spelling)              \
    [number] = {.name = #op_name,                                                                            \
                .role = ROLE_##op_role,                                                                      \
                .family = FAMILY_##op_family,                                                                \
                .payload = PAYLOAD_##op_payload,                                                             \
                .flags = (op_flags),                                                                         \
                .operands = (op_operands),                                                                   \
                .spelling = (op_spelling)},
#include "fuzzers/program/ops.def"
#undef OP
#undef THREADS
};

const OperatorInfo operator_table[OPERATOR_COUNT] = {
#define OPERATOR(name, payload, spelling, method, binding) {spelling, method, PAYLOAD_##payload, binding},
#include "fuzzers/program/operators.def"
#undef OPERATOR
};

const char *const family_names[FAMILY_COUNT] = {
    [FAMILY_NONE] = "none",       [FAMILY_CREATE] = "create",   [FAMILY_ATTRIBUTE] = "attribute",
    [FAMILY_ITEM] = "item",       [FAMILY_ITERATE] = "iterate", [FAMILY_CALL] = "call",
    [FAMILY_COMPARE] = "compare", [FAMILY_HASH] = "hash",       [FAMILY_TRUTH] = "truth",
    [FAMILY_LENGTH] = "length",   [FAMILY_TEXT] = "text",       [FAMILY_CLASS] = "class",
    [FAMILY_CELL] = "cell",       [FAMILY_WEAKREF] = "weakref", [FAMILY_COLLECT] = "collect",
    [FAMILY_LIFE] = "life",       [FAMILY_NUMBER] = "number",   [FAMILY_KEYWORD] = "keyword",
    [FAMILY_WITH] = "with",
};

bool op_fits(Op op, char letter) {
    Role role = op_table[op].role;
    if (op == OP_ABSENT)
        return is_optional_letter(letter);
    switch (letter) {
    case 's':
        return role == ROLE_STATEMENT;
    case 'E':
    case 'e':
        return role != ROLE_STATEMENT && role != ROLE_PART;
    case 'i':
        return op == OP_STAR || op_fits(op, 'e');
    case 'a':
        return op == OP_KEYWORD || op == OP_DOUBLE_STAR || op_fits(op, 'i');
    case 't':
        return role == ROLE_PLACE || role == ROLE_VARIABLE;
    case 'W':
    case 'T':
        return op == OP_UNPACK || op_fits(op, 't');
    case 'u':
        return op == OP_REST || op_fits(op, 'T');
    case 'V':
    case 'v':
        return role == ROLE_VARIABLE;
    case 'b':
        return op == OP_BLOCK;
    case 'k':
        return op == OP_ENTRY || op == OP_DOUBLE_STAR;
    case 'c':
        return op == OP_CLAUSE;
    case 'l':
        return op == OP_LINK;
    case 'f':
        return op == OP_STR || op == OP_FIELD;
    case 'F':
        return op == OP_F_STRING;
    case 'h':
        return op == OP_HANDLER;
    case 'p':
        return op == OP_PARAMETER || (op >= OP_POSITIONAL_ONLY && op <= OP_DOUBLE_STAR_PARAMETER);
    case 'P':
        return op == OP_PARAMETERS;
    default:
        return op == OP_GROUP;
    }
}
