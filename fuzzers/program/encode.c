#include "fuzzers/program/codec.h"

#include <endian.h>
#include <string.h>

static void put_varint(Buffer *out, uint64_t value) {
    for (; value >= 0x80; value >>= 7)
        buffer_byte(out, (char)(value | 0x80));
    buffer_byte(out, (char)value);
}

static void put_symbol(Buffer *out, const Symbol *symbol) {
    if (symbol->id < WORD_COUNT) {
        put_varint(out, 2 * (uint64_t)symbol->id);
    } else {
        put_varint(out, 2 * (uint64_t)symbol->size + 1);
        buffer_bytes(out, symbol->text, symbol->size);
    }
}

static void put_payload(Buffer *out, const Node *node) {
    Payload payload = op_table[node->op].payload;
    uint64_t bits = (uint64_t)node->number;
    if (payload == PAYLOAD_NUMBER) {
        put_varint(out, node->number < 0 ? ~(bits << 1) : bits << 1);
    } else if (payload == PAYLOAD_REAL) {
        bits = htole64(bits);
        buffer_bytes(out, &bits, sizeof bits);
    } else if (is_operator_payload(payload)) {
        put_varint(out, bits);
    } else if (payload != PAYLOAD_NONE) {
        put_symbol(out, node->symbol);
    }
}

static void put_node(Buffer *out, const Node *node, bool with_lines) {
    put_varint(out, node->op);
    if (with_lines)
        put_varint(out, node->line);
    put_payload(out, node);
    const char *operands = op_table[node->op].operands;
    const Node *child = node->child;
    for (; !operands_satisfied(operands); operands++, child = child->next)
        put_node(out, child, with_lines);
    if (*operands)
        put_varint(out, node_list_length(child));
    for (; child; child = child->next)
        put_node(out, child, with_lines);
}

void program_encode(const Program *program, Buffer *out) {
    out->size = 0;
    buffer_text(out, PROGRAM_MAGIC);
    buffer_byte(out, PROGRAM_FORMAT);
    put_varint(out, (program->from_script ? PROGRAM_FLAG_SCRIPT : 0) |
                        (program->collect_always ? PROGRAM_FLAG_COLLECT : 0) |
                        (program->names_any_module ? PROGRAM_FLAG_ANY_MODULE : 0));
    put_varint(out, program->failing_allocation);
    put_symbol(out, program->schedule);
    for (const Node *statement = program->body->child; statement; statement = statement->next)
        put_node(out, statement, program->from_script);
}
