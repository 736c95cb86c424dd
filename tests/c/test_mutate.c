/* Properties of generation, mutation and reduction, on fixed seeds. */
#include "fuzzers/generate/grammar.h"
#include "fuzzers/generate/mutate.h"
#include "fuzzers/generate/random.h"
#include "fuzzers/program/codec.h"
#include "fuzzers/program/tree.h"
#include "fuzzers/reduce/reduce.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

enum {
    MAX_SIZE = 4096
};

typedef struct Input {
    uint8_t data[MAX_SIZE];
    size_t size;
} Input;

typedef struct Fixture {
    Mutator *mutator;
    Program *program;
    Sites sites;
    Buffer buffer;
    unsigned calls;
} Fixture;

static int set_up(void **state) {
    static Fixture fixture;
    fixture = (Fixture){.mutator = mutator_new((MutatorOptions){0}), .program = program_new()};
    *state = &fixture;
    return 0;
}

static int tear_down(void **state) {
    Fixture *fixture = *state;
    mutator_free(fixture->mutator);
    program_free(fixture->program);
    sites_free(&fixture->sites);
    buffer_free(&fixture->buffer);
    return 0;
}

static void use_options(Fixture *fixture, MutatorOptions options) {
    mutator_free(fixture->mutator);
    fixture->mutator = mutator_new(options);
}

static Input generate(Fixture *fixture, uint64_t seed) {
    Input input;
    input.size = mutator_generate(fixture->mutator, input.data, MAX_SIZE, seed);
    return input;
}

static void decode(Fixture *fixture, const void *data, size_t size) {
    assert_null(program_header_fault(data, size));
    program_decode(fixture->program, data, size);
    sites_collect(&fixture->sites, fixture->program->body);
}

static size_t count_op(const Fixture *fixture, Op op) {
    size_t count = 0;
    for (size_t i = 0; i < fixture->sites.count; i++)
        count += (*fixture->sites.items[i].link)->op == op;
    return count;
}

/* The decoder repairs a tree that breaks the op table, so only a valid one comes back unchanged. */
static void assert_round_trip(Fixture *fixture, const Input *input) {
    decode(fixture, input->data, input->size);
    program_encode(fixture->program, &fixture->buffer);
    assert_int_equal(fixture->buffer.size, input->size);
    assert_memory_equal(fixture->buffer.data, input->data, input->size);
}

static void long_lines_of_descent_stay_valid_and_of_ordinary_length(void **state) {
    Fixture *fixture = *state;
    Input input = generate(fixture, 0);
    size_t statements = 0;
    const unsigned rounds = 5000;
    for (uint64_t seed = 1; seed <= rounds; seed++) {
        Input parent = input, donor = generate(fixture, seed);
        assert_round_trip(fixture, &donor);
        input.size = seed % 8 ? mutator_mutate(fixture->mutator, input.data, input.size, MAX_SIZE, seed)
                              : mutator_cross(fixture->mutator, parent.data, parent.size, donor.data,
                                              donor.size, input.data, MAX_SIZE, seed);
        assert_round_trip(fixture, &input);
        assert_false(tree_prevent_folding(fixture->program, fixture->program->body));
        statements += node_list_length(fixture->program->body->child);
    }
    assert_in_range(statements / rounds, 70, 115);
}

static void the_seed_decides_the_result(void **state) {
    Fixture *fixture = *state;
    Input first = generate(fixture, 1), other = generate(fixture, 2), again = generate(fixture, 1);
    assert_memory_not_equal(first.data, other.data, 200);
    for (uint64_t seed = 0; seed < 200; seed++) {
        first.size = mutator_mutate(fixture->mutator, first.data, first.size, MAX_SIZE, seed);
        generate(fixture, seed + 1000);
        again.size = mutator_mutate(fixture->mutator, again.data, again.size, MAX_SIZE, seed);
        assert_int_equal(first.size, again.size);
        assert_memory_equal(first.data, again.data, first.size);
    }
}

static void batches_are_valid_repeatable_and_partly_bred_from_the_input(void **state) {
    Fixture *fixture = *state;
    Input parent = generate(fixture, 0);
    Mutator *twin = mutator_new((MutatorOptions){.in_batches = true});
    use_options(fixture, (MutatorOptions){.in_batches = true});
    unsigned bred = 0;
    for (uint64_t seed = 0; seed < 1000; seed++) {
        size_t limit = seed < 900 ? MAX_SIZE : MAX_SIZE - 4 * seed;
        Input first = parent, again = parent;
        first.size = mutator_mutate(fixture->mutator, first.data, first.size, limit, seed);
        again.size = mutator_mutate(twin, again.data, again.size, limit, seed);
        assert_in_range(first.size, 1, limit);
        assert_int_equal(first.size, again.size);
        assert_memory_equal(first.data, again.data, first.size);
        assert_round_trip(fixture, &first);
        bred += memcmp(first.data, parent.data, 100) == 0;
    }
    assert_in_range(bred, 100, 400);
    mutator_free(twin);
}

static void the_size_limit_is_kept(void **state) {
    Fixture *fixture = *state;
    for (size_t limit = 0; limit < 1500; limit++) {
        Input input = generate(fixture, limit);
        input.size = mutator_mutate(fixture->mutator, input.data, input.size, limit, limit);
        assert_in_range(input.size, 0, limit);
        if (limit >= 16)
            assert_round_trip(fixture, &input);
    }
}

static void any_bytes_can_be_mutated(void **state) {
    Fixture *fixture = *state;
    Random random = {1};
    for (uint64_t seed = 0; seed < 3000; seed++) {
        Input input = generate(fixture, seed);
        for (unsigned i = 0; i < 20; i++)
            input.data[random_below(&random, (unsigned)input.size)] = (uint8_t)random_below(&random, 130);
        input.size = mutator_mutate(fixture->mutator, input.data, seed % 50 ? input.size : 0, MAX_SIZE, seed);
        assert_round_trip(fixture, &input);
    }
}

static void every_op_is_generated(void **state) {
    Fixture *fixture = *state;
    /* Only scripts have constants and statements that show nothing. */
    bool seen[OP_COUNT] = {[OP_CONSTANT] = true, [OP_EXPRESSION] = true};
    for (uint64_t seed = 0; seed < 2000; seed++) {
        Input input = generate(fixture, seed);
        decode(fixture, input.data, input.size);
        for (size_t i = 0; i < fixture->sites.count; i++)
            seen[(*fixture->sites.items[i].link)->op] = true;
    }
    for (Op op = 0; op < OP_COUNT; op++)
        if (!seen[op] && !op_needs_threads(op))
            fail_msg("%s was never generated", op_table[op].name);
}

static size_t count_family(Fixture *fixture, Family family) {
    size_t count = 0;
    for (uint64_t seed = 0; seed < 100; seed++) {
        Input input = generate(fixture, seed);
        decode(fixture, input.data, input.size);
        for (size_t i = 0; i < fixture->sites.count; i++)
            count += op_table[(*fixture->sites.items[i].link)->op].family == family;
    }
    return count;
}

static void focus_raises_each_family(void **state) {
    Fixture *fixture = *state;
    for (Family family = FAMILY_NONE + 1; family < FAMILY_COUNT; family++) {
        use_options(fixture, (MutatorOptions){0});
        size_t unfocused = count_family(fixture, family);
        use_options(fixture, (MutatorOptions){.focus = 1u << family});
        size_t focused = count_family(fixture, family);
        if (focused <= unfocused)
            fail_msg("%s: %zu ops in focus, %zu out of it", family_names[family], focused, unfocused);
    }
}

static size_t count_word(Fixture *fixture, const char *focus, Word word) {
    use_options(fixture, (MutatorOptions){.focus = focus_named(focus)});
    size_t count = 0;
    for (uint64_t seed = 0; seed < 100; seed++) {
        Input input = generate(fixture, seed);
        assert_round_trip(fixture, &input);
        for (size_t i = 0; i < fixture->sites.count; i++) {
            const Node *node = *fixture->sites.items[i].link;
            count += op_table[node->op].payload >= PAYLOAD_BYTES && node->symbol->id == word;
        }
    }
    return count;
}

static void focus_favours_each_type(void **state) {
    static const struct {
        const char *type;
        Word word;
    } signs[] = {{"dict", WORD_popitem},
                 {"list", WORD_insert},
                 {"set", WORD_discard},
                 {"exception", WORD___suppress_context__},
                 {"property", WORD_property}};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        assert_true(count_word(*state, signs[i].type, signs[i].word) >
                    2 * count_word(*state, NULL, signs[i].word));
    for (Kind kind = FIRST_TYPE_KIND; kind < KIND_COUNT; kind++) {
        use_options(*state, (MutatorOptions){.focus = BIT(FAMILY_COUNT + kind)});
        Input input = generate(*state, kind);
        assert_round_trip(*state, &input);
    }
}

static unsigned count_faulty(Fixture *fixture) {
    unsigned count = 0;
    for (uint64_t seed = 0; seed < 100; seed++) {
        Input input = generate(fixture, seed);
        decode(fixture, input.data, input.size);
        count += fixture->program->collect_always || fixture->program->failing_allocation;
    }
    return count;
}

static void faults_are_set_only_on_request(void **state) {
    Fixture *fixture = *state;
    assert_int_equal(count_faulty(fixture), 0);
    use_options(fixture, (MutatorOptions){.faults = true});
    assert_in_range(count_faulty(fixture), 50, 90);
}

static bool has_turn_and_dict(const uint8_t *data, size_t size, void *context) {
    Fixture *fixture = context;
    fixture->calls++;
    decode(fixture, data, size);
    return count_op(fixture, OP_TURN) && count_op(fixture, OP_DICT);
}

static void reduction_keeps_the_predicate_and_little_else(void **state) {
    Fixture *fixture = *state;
    use_options(fixture, (MutatorOptions){.faults = true});
    unsigned reduced = 0;
    for (uint64_t seed = 0; seed < 100; seed++) {
        Input input = generate(fixture, seed);
        if (!has_turn_and_dict(input.data, input.size, fixture))
            continue;
        fixture->buffer.size = 0;
        buffer_bytes(&fixture->buffer, input.data, input.size);
        program_reduce(&fixture->buffer, has_turn_and_dict, fixture);
        assert_true(has_turn_and_dict((uint8_t *)fixture->buffer.data, fixture->buffer.size, fixture));
        assert_in_range(fixture->sites.count, 4, 24);
        assert_false(fixture->program->collect_always || fixture->program->failing_allocation);
        reduced++;
    }
    assert_in_range(reduced, 30, 100);
    assert_in_range(fixture->calls / reduced, 1, 100);
}

static bool never_fails(const uint8_t *data, size_t size, void *context) {
    Fixture *fixture = context;
    Input candidate = {.size = size};
    memcpy(candidate.data, data, size);
    assert_round_trip(fixture, &candidate);
    return false;
}

static void every_candidate_is_valid_and_a_refused_one_is_dropped(void **state) {
    Fixture *fixture = *state;
    for (uint64_t seed = 0; seed < 5; seed++) {
        Input input = generate(fixture, seed);
        Buffer encoded = {0};
        buffer_bytes(&encoded, input.data, input.size);
        program_reduce(&encoded, never_fails, fixture);
        assert_int_equal(encoded.size, input.size);
        assert_memory_equal(encoded.data, input.data, input.size);
        buffer_free(&encoded);
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(long_lines_of_descent_stay_valid_and_of_ordinary_length),
        TEST(the_seed_decides_the_result),
        TEST(batches_are_valid_repeatable_and_partly_bred_from_the_input),
        TEST(the_size_limit_is_kept),
        TEST(any_bytes_can_be_mutated),
        TEST(every_op_is_generated),
        TEST(focus_raises_each_family),
        TEST(focus_favours_each_type),
        TEST(faults_are_set_only_on_request),
        TEST(reduction_keeps_the_predicate_and_little_else),
        TEST(every_candidate_is_valid_and_a_refused_one_is_dropped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
