/* The decoder is total: whatever it cannot use, it replaces with something valid. */
#include "fuzzers/program/codec.h"

#include "fuzzers/program/utf8.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

/* What format 1 had. It read any larger number modulo these, so nothing in it is unknown. */
enum {
    FORMAT_1_UNTHREADED_OPS = OP_IN_TURN,
    FORMAT_1_OPS = OP_THREAD_NUMBER + 1,
    FORMAT_1_WORDS = WORD_gc_collect + 1
};

typedef struct Decoder {
    Program *program;
    const uint8_t *at, *end;
    bool is_format_1;
    unsigned op_count, word_count;
    const char *fault;
} Decoder;

const char *program_header_fault(const uint8_t *data, size_t size) {
    if (size < PROGRAM_HEADER_SIZE || memcmp(data, PROGRAM_MAGIC, PROGRAM_HEADER_SIZE - 1) != 0)
        return "not an objfuzz program";
    uint8_t format = data[PROGRAM_HEADER_SIZE - 1];
    if (format > PROGRAM_FORMAT)
        return "written in a newer format version than this objfuzz reads; upgrade objfuzz";
    return format ? NULL : "format version 0 does not exist; the file is corrupt";
}

#define UNKNOWN(what) "has " what " that this objfuzz does not know; it is corrupt, or from a newer objfuzz"

/* Gives a number below the count. */
static inline uint64_t known_number(Decoder *decoder, uint64_t number, unsigned count, const char *fault) {
    if (number < count)
        return number;
    if (!decoder->fault && !decoder->is_format_1)
        decoder->fault = fault;
    return number % count;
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
        return &vocabulary[known_number(decoder, value, decoder->word_count, UNKNOWN("a word"))];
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
    static uint16_t known_forms[WORD_COUNT]; /* a bit for each payload that the word has passed */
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

static Operator take_operator(Decoder *decoder, Payload payload) {
    uint64_t number = known_number(decoder, take_varint(decoder), OPERATOR_COUNT, UNKNOWN("an operator"));
    while (operator_table[number].payload != payload)
        number = (number + 1) % OPERATOR_COUNT;
    return (Operator)number;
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
    } else if (is_operator_payload(payload)) {
        node->number = take_operator(decoder, payload);
    } else if (payload != PAYLOAD_NONE) {
        node->symbol = take_formed_symbol(decoder, payload);
    }
}

/* Zero gives the first op that fits, which has no child that could recur: so a tree ends with its bytes. */
static Op choose_op(Decoder *decoder, uint64_t number, char letter) {
    static uint64_t known_fits[OP_COUNT]; /* a bit for each letter that the op has passed in any program */
    Op op = (Op)known_number(decoder, number, decoder->op_count, UNKNOWN("an op"));
    if (known_fits[op] >> (letter - 'A') & 1)
        return op;
    while (!op_fits(op, letter) || (op_needs_threads(op) && !decoder->program->schedule->size))
        op = (Op)((op + 1) % decoder->op_count);
    if (!op_needs_threads(op))
        known_fits[op] |= UINT64_C(1) << (letter - 'A');
    return op;
}

/* These four numbers stood for `+`, `-`, `+=` and `-=`, with no payload. */
static bool migrate_arithmetic(Node *node) {
    bool adds = node->op == OP_BINARY || node->op == OP_UPDATE;
    if (!adds && node->op != OP_UNARY && node->op != OP_WITH)
        return false;
    node->op = op_table[node->op].role == ROLE_STATEMENT ? OP_UPDATE : OP_BINARY;
    node->number = adds ? OPERATOR_ADD : OPERATOR_SUBTRACT;
    return true;
}

static Node *take_node(Decoder *decoder, char letter, unsigned depth) {
    bool too_deep = depth >= PROGRAM_MAX_DEPTH;
    uint64_t number = take_varint(decoder);
    Node *node = node_new(decoder->program, choose_op(decoder, too_deep ? 0 : number, letter));
    if (decoder->program->from_script)
        node->line = (uint32_t)take_varint(decoder) & INT32_MAX;
    if (!decoder->is_format_1 || !migrate_arithmetic(node))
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

const char *program_decode(Program *program, const uint8_t *data, size_t size) {
    program_reset(program);
    if (size <= PROGRAM_HEADER_SIZE)
        return NULL;
    bool is_format_1 = data[PROGRAM_HEADER_SIZE - 1] == 1;
    Decoder decoder = {.program = program,
                       .at = data + PROGRAM_HEADER_SIZE,
                       .end = data + size,
                       .is_format_1 = is_format_1,
                       .op_count = OP_COUNT,
                       .word_count = is_format_1 ? FORMAT_1_WORDS : WORD_COUNT};
    uint64_t flags = known_number(&decoder, take_varint(&decoder), PROGRAM_FLAGS + 1, UNKNOWN("a flag"));
    program->from_script = flags & PROGRAM_FLAG_SCRIPT;
    program->collect_always = flags & PROGRAM_FLAG_COLLECT;
    program->names_any_module = !is_format_1 && flags & PROGRAM_FLAG_ANY_MODULE;
    program->failing_allocation = (uint32_t)take_varint(&decoder);
    program->schedule = take_symbol(&decoder);
    if (is_format_1)
        decoder.op_count = program->schedule->size ? FORMAT_1_OPS : FORMAT_1_UNTHREADED_OPS;
    for (Node **link = &program->body->child; decoder.at < decoder.end; link = &(*link)->next)
        *link = take_node(&decoder, 's', 1);
    return decoder.fault;
}
