/* Fuzzes the tooling with libFuzzer's own byte mutators: any bytes must decode to a valid tree that resolves,
 * lifts, mutates, and encodes to bytes that mean the same. */
#include "fuzzers/generate/mutate.h"
#include "fuzzers/lift/lift.h"
#include "fuzzers/program/codec.h"
#include "fuzzers/program/resolve.h"
#include "fuzzers/program/text.h"

#include <assert.h>
#include <string.h>

enum {
    MUTATED_SIZE = 4096
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_tree(const Node *node) {
    const char *operands = op_table[node->op].operands;
    for (const Node *child = node->child; child; child = child->next) {
        char letter = operands_next(&operands);
        assert(letter && op_fits(child->op, letter));
        check_tree(child);
    }
    assert(operands_satisfied(operands));
}

static bool same_bytes(const Buffer *left, const Buffer *right) {
    return left->size == right->size && memcmp(left->data, right->data, left->size) == 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static Program *program;
    static Mutator *mutator;
    static Buffer first, second;
    if (!program) {
        program = program_new();
        mutator = mutator_new((MutatorOptions){.faults = true});
    }
    program_header_fault(data, size);
    program_decode(program, data, size);
    check_tree(program->body);
    program_encode(program, &first);
    program_decode(program, (const uint8_t *)first.data, first.size);
    program_encode(program, &second);
    assert(same_bytes(&first, &second));

    program_resolve(program);
    check_tree(program->body);
    lift_program(program, LIFT_READABLE, &second, NULL);
    lift_program(program, LIFT_TRACED, &second, NULL);

    uint8_t mutated[MUTATED_SIZE];
    size_t kept = first.size < sizeof mutated ? first.size : sizeof mutated;
    memcpy(mutated, first.data, kept);
    size_t mutated_size = mutator_mutate(mutator, mutated, kept, sizeof mutated, hash_bytes(data, size));
    assert(!program_header_fault(mutated, mutated_size));
    return 0;
}
