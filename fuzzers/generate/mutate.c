/* Decodes, stacks a few mutations and encodes within the size limit. */
#include "fuzzers/generate/mutate.h"

#include "fuzzers/generate/mutations.h"
#include "fuzzers/program/codec.h"

#include <string.h>

enum {
    /* A fresh program costs no more to run than a mutant, and all of it is new. */
    FRESH_PERCENT = 50,
    MAX_STACKED = 5,
    /* About as many as a program of ordinary length makes. */
    MAX_FAILING_ALLOCATION = 600
};

typedef struct Bytes {
    const uint8_t *data;
    size_t size;
} Bytes;

struct Mutator {
    MutatorOptions options;
    Grammar *grammar;
    Program *program, *donor;
    Buffer encoded;
    Builder builder;
};

static const struct {
    bool (*apply)(Builder *builder);
    unsigned weight;
} mutations[] = {
    {.apply = mutate_insert_scenario, .weight = 18}, {.apply = mutate_insert_action, .weight = 12},
    {.apply = mutate_insert_use, .weight = 10},      {.apply = mutate_close_cycle, .weight = 2},
    {.apply = mutate_drop_reference, .weight = 3},   {.apply = mutate_delete, .weight = 4},
    {.apply = mutate_duplicate, .weight = 2},        {.apply = mutate_swap, .weight = 2},
    {.apply = mutate_regenerate_tail, .weight = 4},  {.apply = mutate_retarget, .weight = 7},
    {.apply = mutate_change_op, .weight = 6},        {.apply = mutate_change_literal, .weight = 5},
    {.apply = mutate_change_turn, .weight = 4},      {.apply = mutate_add_hook, .weight = 7},
    {.apply = mutate_change_hook, .weight = 10},     {.apply = mutate_move_into_hook, .weight = 4},
};

static void generate_usual(Builder *builder, const void *context);
static void mutate_usual(Builder *builder, const Program *donor, const void *context);
static const Breeder usual_breeder = {.generate = generate_usual, .mutate = mutate_usual};

/* The grammar's memory holds the mutator too. */
Mutator *mutator_new(MutatorOptions options) {
    Grammar *grammar = grammar_new(options.focus);
    Mutator *mutator = program_alloc(grammar->store, sizeof *mutator);
    mutator->options = options;
    mutator->options.breeder = options.breeder ? options.breeder : &usual_breeder;
    mutator->grammar = grammar;
    mutator->program = program_new();
    mutator->donor = program_new();
    return mutator;
}

void mutator_free(Mutator *mutator) {
    program_free(mutator->program);
    program_free(mutator->donor);
    buffer_free(&mutator->encoded);
    sites_free(&mutator->builder.sites);
    grammar_free(mutator->grammar);
}

bool mutate_anyhow(Builder *builder) {
    unsigned total = 0;
    for (size_t i = 0; i < COUNT_OF(mutations); i++)
        total += mutations[i].weight;
    size_t chosen = 0;
    for (unsigned ticket = random_below(&builder->random, total); ticket >= mutations[chosen].weight;
         chosen++)
        ticket -= mutations[chosen].weight;
    builder->action.operands = 0;
    return mutations[chosen].apply(builder);
}

static void set_faults(Builder *builder) {
    Program *program = builder->program;
    program->collect_always = builder_chance(builder, 25);
    program->failing_allocation =
        builder_chance(builder, 60) ? random_between(&builder->random, 1, MAX_FAILING_ALLOCATION) : 0;
}

static void keep_length(Builder *builder) {
    for (unsigned tries = 0; builder->length > MAX_STATEMENTS && tries < 4; tries++)
        mutate_delete(builder);
    if (builder->length < MIN_STATEMENTS) {
        builder_seek(builder, builder->length);
        scenario_fill(builder, MIN_STATEMENTS);
    }
}

static void generate_usual(Builder *builder, const void *context) {
    scenario_fill(builder,
                  random_between(&builder->random, MIN_STATEMENTS, (MIN_STATEMENTS + MAX_STATEMENTS) / 2));
}

static void mutate_usual(Builder *builder, const Program *donor, const void *context) {
    if (donor)
        mutate_splice(builder, donor);
    for (unsigned count = random_between(&builder->random, 1, MAX_STACKED); count;)
        count -= mutate_anyhow(builder);
    keep_length(builder);
}

/* What does not fit is cut from the end, on which nothing depends. */
static size_t finish(Mutator *mutator, uint8_t *out, size_t max_size) {
    Program *program = mutator->program;
    if (mutator->options.faults)
        set_faults(&mutator->builder);
    program->from_script = false;
    tree_prevent_folding(program, program->body);
    for (size_t length = mutator->builder.length;;) {
        program_encode(program, &mutator->encoded);
        if (mutator->encoded.size <= max_size)
            break;
        if (!length)
            return 0;
        length = length * max_size / mutator->encoded.size;
        *(length ? &node_child(program->body, (unsigned)length - 1)->next : &program->body->child) = NULL;
    }
    memcpy(out, mutator->encoded.data, mutator->encoded.size);
    return mutator->encoded.size;
}

static bool load(Program *program, Bytes bytes) {
    if (program_header_fault(bytes.data, bytes.size))
        return false;
    program_decode(program, bytes.data, bytes.size);
    return program->body->child != NULL;
}

size_t mutator_generate(Mutator *mutator, uint8_t *out, size_t max_size, uint64_t seed) {
    Builder *builder = &mutator->builder;
    program_reset(mutator->program);
    builder_start(builder, mutator->grammar, mutator->program, seed);
    mutator->options.breeder->generate(builder, mutator->options.breeder->context);
    return finish(mutator, out, max_size);
}

/* The donor's bytes are NULL for a plain mutation. */
static size_t breed(Mutator *mutator, Bytes parent, Bytes donor, uint8_t *out, size_t max_size,
                    uint64_t seed) {
    Builder *builder = &mutator->builder;
    Random random = {seed};
    if (random_percent(&random, FRESH_PERCENT) || !load(mutator->program, parent))
        return mutator_generate(mutator, out, max_size, random.state);
    builder_start(builder, mutator->grammar, mutator->program, random.state);
    const Breeder *breeder = mutator->options.breeder;
    breeder->mutate(builder, donor.data && load(mutator->donor, donor) ? mutator->donor : NULL,
                    breeder->context);
    return finish(mutator, out, max_size);
}

size_t mutator_mutate(Mutator *mutator, uint8_t *data, size_t size, size_t max_size, uint64_t seed) {
    return breed(mutator, (Bytes){data, size}, (Bytes){0}, data, max_size, seed);
}

size_t mutator_cross(Mutator *mutator, const uint8_t *a, size_t a_size, const uint8_t *b, size_t b_size,
                     uint8_t *out, size_t max_size, uint64_t seed) {
    return breed(mutator, (Bytes){a, a_size}, (Bytes){b, b_size}, out, max_size, seed);
}
