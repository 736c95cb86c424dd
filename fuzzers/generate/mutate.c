/* Decodes, stacks a few mutations and encodes within the size limit. */
#include "fuzzers/generate/mutate.h"

#include "fuzzers/generate/mutations.h"
#include "fuzzers/program/codec.h"

#include <string.h>

enum {
    /* A fresh program costs no more to run than a mutant, and all of it is new. */
    FRESH_PERCENT = 75,
    MAX_STACKED = 12,
    BATCH_SIZE = 64,
    BATCH_PARENTS = 8,
    /* About as many as a program of ordinary length makes. */
    MAX_FAILING_ALLOCATION = 900
};

typedef struct Bytes {
    const uint8_t *data;
    size_t size;
} Bytes;

/* Programs made ahead of the requests for them. */
typedef struct Batch {
    Buffer programs[BATCH_SIZE];
    size_t max_size;
    unsigned taken;
    Buffer parents[BATCH_PARENTS]; /* the engine's latest choices */
    uint64_t parents_seen;
} Batch;

struct Mutator {
    MutatorOptions options;
    Grammar *grammar;
    Program *program, *donor;
    Buffer encoded;
    Builder builder;
    Batch batch;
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
    for (unsigned i = 0; i < BATCH_SIZE; i++)
        buffer_free(&mutator->batch.programs[i]);
    for (unsigned i = 0; i < BATCH_PARENTS; i++)
        buffer_free(&mutator->batch.parents[i]);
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

/* Leaves the program in `encoded`, which is empty if nothing fits. What does not fit is cut from the end, on
 * which nothing depends. */
static void finish(Mutator *mutator, size_t max_size) {
    Program *program = mutator->program;
    if (mutator->options.faults)
        set_faults(&mutator->builder);
    program->from_script = false;
    for (size_t length = mutator->builder.length;;) {
        program_encode(program, &mutator->encoded);
        if (mutator->encoded.size <= max_size)
            return;
        if (!length)
            break;
        length = length * max_size / mutator->encoded.size;
        *(length ? &node_child(program->body, (unsigned)length - 1)->next : &program->body->child) = NULL;
    }
    mutator->encoded.size = 0;
}

static bool load(Program *program, Bytes bytes) {
    if (!bytes.data || program_header_fault(bytes.data, bytes.size))
        return false;
    program_decode(program, bytes.data, bytes.size);
    return program->body->child != NULL;
}

static void generate(Mutator *mutator, size_t max_size, uint64_t seed) {
    const Breeder *breeder = mutator->options.breeder;
    program_reset(mutator->program);
    builder_start(&mutator->builder, mutator->grammar, mutator->program, seed);
    breeder->generate(&mutator->builder, breeder->context);
    finish(mutator, max_size);
}

static void breed(Mutator *mutator, Bytes parent, const Program *donor, size_t max_size, uint64_t seed) {
    const Breeder *breeder = mutator->options.breeder;
    Random random = {seed};
    if (random_percent(&random, FRESH_PERCENT) || !load(mutator->program, parent)) {
        generate(mutator, max_size, random.state);
        return;
    }
    builder_start(&mutator->builder, mutator->grammar, mutator->program, random.state);
    breeder->mutate(&mutator->builder, donor, breeder->context);
    finish(mutator, max_size);
}

static Bytes bytes_of(const Buffer *buffer) {
    return (Bytes){(const uint8_t *)buffer->data, buffer->size};
}

static size_t hand_over(Bytes program, uint8_t *out) {
    if (program.size)
        memcpy(out, program.data, program.size);
    return program.size;
}

/* A parent that comes again takes no second place. libFuzzer also hands a dull result straight back to be
 * mutated again, and a fresh program would be better. Their sizes tell them well enough. */
static void note_parent(Batch *batch, Bytes parent) {
    if (!parent.size || parent.size == batch->parents[(batch->parents_seen - 1) % BATCH_PARENTS].size ||
        (batch->taken && parent.size == batch->programs[batch->taken - 1].size))
        return;
    Buffer *oldest = &batch->parents[batch->parents_seen++ % BATCH_PARENTS];
    oldest->size = 0;
    buffer_bytes(oldest, parent.data, parent.size);
}

static void refill(Mutator *mutator, Bytes donor, size_t max_size, uint64_t seed) {
    Batch *batch = &mutator->batch;
    Random random = {seed};
    bool has_donor = load(mutator->donor, donor);
    batch->taken = 0;
    batch->max_size = max_size;
    for (unsigned i = 0; i < BATCH_SIZE; i++) {
        unsigned known = batch->parents_seen < BATCH_PARENTS ? (unsigned)batch->parents_seen : BATCH_PARENTS;
        Bytes parent = bytes_of(&batch->parents[random_below(&random, known)]);
        breed(mutator, parent, has_donor && random_percent(&random, 50) ? mutator->donor : NULL, max_size,
              random_bits(&random));
        Buffer spent = batch->programs[i];
        batch->programs[i] = mutator->encoded;
        mutator->encoded = spent;
    }
}

size_t mutator_generate(Mutator *mutator, uint8_t *out, size_t max_size, uint64_t seed) {
    generate(mutator, max_size, seed);
    return hand_over(bytes_of(&mutator->encoded), out);
}

size_t mutator_cross(Mutator *mutator, const uint8_t *a, size_t a_size, const uint8_t *b, size_t b_size,
                     uint8_t *out, size_t max_size, uint64_t seed) {
    Bytes parent = {a, a_size}, donor = {b, b_size};
    if (!mutator->options.in_batches) {
        breed(mutator, parent, load(mutator->donor, donor) ? mutator->donor : NULL, max_size, seed);
        return hand_over(bytes_of(&mutator->encoded), out);
    }
    Batch *batch = &mutator->batch;
    note_parent(batch, parent);
    if (!batch->taken || batch->taken == BATCH_SIZE || batch->max_size > max_size)
        refill(mutator, donor, max_size, seed);
    return hand_over(bytes_of(&batch->programs[batch->taken++]), out);
}

size_t mutator_mutate(Mutator *mutator, uint8_t *data, size_t size, size_t max_size, uint64_t seed) {
    return mutator_cross(mutator, data, size, NULL, 0, data, max_size, seed);
}
