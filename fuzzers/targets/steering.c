#include "fuzzers/targets/steering.h"

#include "fuzzers/generate/random.h"
#include "fuzzers/triage/child.h"

#include <math.h>

enum {
    TRAIT_BITS = 14,
    MOST_TRAITS = 2048, /* of one program */
    /* In runs of a program that survives. */
    COST_OF_A_DEATH = 16,
    COST_OF_A_HANG = 1000
};

#define TOLERATED_RATIO 1.5 /* of a trait's cost to the usual */

typedef struct Tally {
    uint64_t runs, deaths, hangs;
    uint64_t last_program; /* that had the trait */
} Tally;

static struct {
    Tally all, traits[1 << TRAIT_BITS];
    uint64_t programs;
    Random random;
    /* Of the last program. Nothing is listed before the first death, so a sound subject pays nothing. */
    Tally *listed[MOST_TRAITS];
    unsigned listed_count;
    bool is_running, has_hung;
} * shared;

static bool expects_stored;

typedef struct Costliest {
    const Node *node;
    double cost;
} Costliest;

void steering_start(void) {
    shared = map_shared(sizeof *shared);
}

void steering_expect_stored(bool is_stored) {
    expects_stored = is_stored;
}

bool steering_expects_stored(void) {
    return expects_stored;
}

/* A program has hundreds of traits, and a few of them will have met some deaths by chance. */
static double beyond_chance(uint64_t count) {
    return count > 3 ? (double)count - 2 - sqrt((double)count) : 0;
}

static double expected_cost(const Tally *tally) {
    double lost = COST_OF_A_HANG * beyond_chance(tally->hangs);
    if (!expects_stored)
        lost += COST_OF_A_DEATH * beyond_chance(tally->deaths);
    return 1 + lost / (double)(tally->runs + 1);
}

static bool has_word(const Node *node) {
    return op_table[node->op].payload >= PAYLOAD_BYTES && node->symbol->id < WORD_COUNT;
}

static Tally *trait_of(const Node *node) {
    bool has_operator = is_operator_payload(op_table[node->op].payload);
    uint64_t detail = has_word(node) ? node->symbol->id + 1 : has_operator ? (uint64_t)node->number : 0;
    return &shared->traits[(detail * OP_COUNT + node->op) * 0x9e3779b97f4a7c15 >> (64 - TRAIT_BITS)];
}

static void list_traits(const Node *node, Costliest *costliest) {
    for (; node && shared->listed_count < MOST_TRAITS; node = node->next) {
        Tally *trait = trait_of(node);
        if (trait->last_program != shared->programs) {
            trait->last_program = shared->programs;
            shared->listed[shared->listed_count++] = trait;
            double cost = expected_cost(trait);
            if (cost >= costliest->cost)
                *costliest = (Costliest){node, cost};
        }
        list_traits(node->child, costliest);
    }
}

static void add_run(Tally *tally, bool died) {
    tally->runs++;
    tally->deaths += died;
    tally->hangs += shared->has_hung;
}

static void count_last_program(bool died) {
    add_run(&shared->all, died);
    for (unsigned i = 0; i < shared->listed_count; i++)
        add_run(shared->listed[i], died);
    shared->is_running = shared->has_hung = false;
}

const char *steering_objection(const Program *program, bool must_run) {
    if (shared->is_running)
        count_last_program(true);
    shared->programs++;
    shared->listed_count = 0;
    Costliest costliest = {0};
    if (shared->all.deaths)
        list_traits(program->body, &costliest);
    double ratio = costliest.cost / expected_cost(&shared->all);
    shared->is_running =
        must_run || ratio < TOLERATED_RATIO || random_bits(&shared->random) < (uint64_t)(0x1p64 / ratio);
    if (shared->is_running || !costliest.node)
        return NULL;
    return has_word(costliest.node) ? costliest.node->symbol->text : op_table[costliest.node->op].name;
}

void steering_note_survival(void) {
    count_last_program(false);
}

void steering_note_hang(void) {
    shared->has_hung = true;
}

unsigned steering_hang_count(void) {
    return (unsigned)shared->all.hangs;
}
