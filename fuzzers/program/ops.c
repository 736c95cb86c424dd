#include "fuzzers/program/ops.h"

const OpInfo op_table[OP_COUNT] = {
#define OP(number, op_name, op_role, op_family, op_payload, op_operands, op_spelling)                        \
    [number] = {.name = #op_name,                                                                            \
                .role = ROLE_##op_role,                                                                      \
                .family = FAMILY_##op_family,                                                                \
                .payload = PAYLOAD_##op_payload,                                                             \
                .operands = (op_operands),                                                                   \
                .spelling = (op_spelling)},
#include "fuzzers/program/ops.def"
#undef OP
};

const char *const family_names[FAMILY_COUNT] = {
    [FAMILY_NONE] = "none",       [FAMILY_CREATE] = "create",   [FAMILY_ATTRIBUTE] = "attribute",
    [FAMILY_ITEM] = "item",       [FAMILY_ITERATE] = "iterate", [FAMILY_CALL] = "call",
    [FAMILY_COMPARE] = "compare", [FAMILY_HASH] = "hash",       [FAMILY_TRUTH] = "truth",
    [FAMILY_LENGTH] = "length",   [FAMILY_TEXT] = "text",       [FAMILY_CLASS] = "class",
    [FAMILY_CELL] = "cell",       [FAMILY_WEAKREF] = "weakref", [FAMILY_COLLECT] = "collect",
    [FAMILY_LIFE] = "life",
};

bool op_fits(Op op, char letter) {
    Role role = op_table[op].role;
    switch (letter) {
    case 's':
        return role == ROLE_STATEMENT;
    case 'E':
    case 'e':
        return (role != ROLE_STATEMENT && role != ROLE_PART) || (letter == 'E' && op == OP_ABSENT);
    case 't':
        return role == ROLE_PLACE || role == ROLE_VARIABLE;
    case 'V':
    case 'v':
        return role == ROLE_VARIABLE || (letter == 'V' && op == OP_ABSENT);
    case 'b':
        return op == OP_BLOCK;
    case 'k':
        return op == OP_ENTRY;
    case 'h':
        return op == OP_HANDLER;
    case 'p':
        return op == OP_PARAMETER;
    case 'P':
        return op == OP_PARAMETERS;
    default:
        return op == OP_GROUP;
    }
}
