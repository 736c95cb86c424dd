/* The decoder is total: whatever it cannot use, it replaces with something valid. */
#include "fuzzers/program/codec.h"

#include "fuzzers/program/utf8.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

typedef struct Decoder {
    Program *program;
    const uint8_t *at, *end;
    unsigned op_count;
} Decoder;

const char *program_header_fault(const uint8_t *data, size_t size) {
    if (size < PROGRAM_HEADER_SIZE || memcmp(data, PROGRAM_MAGIC, PROGRAM_HEADER_SIZE - 1) != 0)
        return "not an objfuzz program";
    uint8_t format = data[PROGRAM_HEADER_SIZE - 1];
    if (format > PROGRAM_FORMAT)
        return "written in a newer format version than this objfuzz reads; upgrade objfuzz";
    return format ? NULL : "format version 0 does not exist; the file is corrupt";
}

static uint8_t take_byte(Decoder *decoder) {
    return decoder->at < decoder->end ? *decoder->at++ : 0;
}

static inline uint64_t take_varint(Decoder *decoder) {
    if (decoder->at < decoder->end && *decoder->at < 0x80)
        return *decoder->at++;
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        uint8_t byte = take_byte(decoder);
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            break;
    }
    return value;
}

static const Symbol *take_symbol(Decoder *decoder) {
    uint64_t tag = take_varint(decoder), value = tag / 2;
    if (tag % 2 == 0)
        return &vocabulary[value % WORD_COUNT];
    size_t left = (size_t)(decoder->end - decoder->at), size = value < left ? value : left;
    decoder->at += size;
    return program_symbol(decoder->program, (const char *)decoder->at - size, size);
}

static bool fits_name(uint32_t code_point, bool first) {
    if (code_point >= 0x80)
        return code_point < 0xd800 || code_point > 0xdfff;
    return code_point == '_' || (first ? isalpha((int)code_point) : isalnum((int)code_point));
}

static bool has_form(const Symbol *symbol, Payload payload) {
    const uint8_t *at = (const uint8_t *)symbol->text, *end = at + symbol->size;
    if (payload == PAYLOAD_BYTES)
        return true;
    if (payload == PAYLOAD_HEX && *at == '-')
        at++;
    bool first = true;
    for (uint32_t code_point; at < end; first = code_point == '.') {
        if (!utf8_take(&at, &code_point))
            return false;
        bool fits = payload == PAYLOAD_TEXT ||
                    (payload == PAYLOAD_HEX ? code_point < 0x80 && isxdigit((int)code_point)
                                            : fits_name(code_point, first)) ||
                    (payload == PAYLOAD_PATH && code_point == '.' && !first);
        if (!fits)
            return false;
    }
    return payload == PAYLOAD_TEXT || !first;
}

static const Symbol *take_formed_symbol(Decoder *decoder, Payload payload) {
    static uint8_t known_forms[WORD_COUNT]; /* a bit for each payload that the word has passed */
    const Symbol *symbol = take_symbol(decoder);
    bool is_word = symbol->id < WORD_COUNT;
    if (is_word && known_forms[symbol->id] >> payload & 1)
        return symbol;
    if (!has_form(symbol, payload))
        return &vocabulary[payload == PAYLOAD_HEX ? WORD_ZERO : WORD_x];
    if (is_word)
        known_forms[symbol->id] |= 1 << payload;
    return symbol;
}

static void take_payload(Decoder *decoder, Node *node) {
    Payload payload = op_table[node->op].payload;
    if (payload == PAYLOAD_NUMBER) {
        uint64_t zigzag = take_varint(decoder);
        node->number = (int64_t)(zigzag & 1 ? ~(zigzag >> 1) : zigzag >> 1);
    } else if (payload == PAYLOAD_REAL) {
        uint64_t bits = 0;
        for (unsigned shift = 0; shift < 64; shift += 8)
            bits |= (uint64_t)take_byte(decoder) << shift;
        node->number = (int64_t)bits;
        if (isnan(node->real))
            node->real = 0;
    } else if (payload != PAYLOAD_NONE) {
        node->symbol = take_formed_symbol(decoder, payload);
    }
}

/* Zero gives the first op that fits, which has no child that could recur: so a tree ends with its bytes. */
static Op choose_op(uint64_t number, char letter, unsigned op_count) {
    static uint64_t known_fits[OP_COUNT]; /* a bit for each letter that the op has passed */
    if (number < op_count && known_fits[number] >> (letter - 'A') & 1)
        return (Op)number;
    Op op = (Op)(number % op_count);
    while (!op_fits(op, letter))
        op = (Op)((op + 1) % op_count);
    known_fits[op] |= UINT64_C(1) << (letter - 'A');
    return op;
}

static Node *take_node(Decoder *decoder, char letter, unsigned depth) {
    bool too_deep = depth >= PROGRAM_MAX_DEPTH;
    uint64_t number = take_varint(decoder);
    Node *node = node_new(decoder->program, choose_op(too_deep ? 0 : number, letter, decoder->op_count));
    if (decoder->program->from_script)
        node->line = (uint32_t)take_varint(decoder) & INT32_MAX;
    take_payload(decoder, node);

    const char *operands = op_table[node->op].operands;
    Node **link = &node->child;
    for (; !operands_satisfied(operands); operands++, link = &(*link)->next)
        *link = take_node(decoder, *operands, depth + 1);
    uint64_t repeats = *operands ? take_varint(decoder) : 0;
    for (; repeats && decoder->at < decoder->end; repeats--, link = &(*link)->next)
        *link = take_node(decoder, *operands, depth + 1);
    return node;
}

void program_decode(Program *program, const uint8_t *data, size_t size) {
    program_reset(program);
    if (size <= PROGRAM_HEADER_SIZE)
        return;
    Decoder decoder = {.program = program, .at = data + PROGRAM_HEADER_SIZE, .end = data + size};
    uint64_t flags = take_varint(&decoder);
    program->from_script = flags & PROGRAM_FLAG_SCRIPT;
    program->collect_always = flags & PROGRAM_FLAG_COLLECT;
    program->failing_allocation = (uint32_t)take_varint(&decoder);
    program->schedule = take_symbol(&decoder);
    decoder.op_count = program->schedule->size ? OP_COUNT : OP_UNTHREADED_COUNT;
    for (Node **link = &program->body->child; decoder.at < decoder.end; link = &(*link)->next)
        *link = take_node(&decoder, 's', 1);
}
