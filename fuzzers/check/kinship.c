/* A reduced program runs little but what its fault needs, so two of one fault share edges that few other
 * programs reach. Likeness is the Jaccard index of two programs' edges, each weighted by its rarity among
 * generated programs. The exponent and the threshold come from the tuning half of the planted faults. */
#include "fuzzers/check/kinship.h"

#include "fuzzers/check/isolate.h"
#include "fuzzers/generate/mutate.h"
#include "fuzzers/program/codec.h"
#include "fuzzers/program/memory.h"
#include "fuzzers/targets/counters.h"

#include <math.h>

enum {
    SAMPLES = 400,
    MOST_HANGING_SAMPLES = 3,
    SAMPLE_SIZE = 4096,
    RARITY_EXPONENT = 3
};

static const double least_likeness = 0.2;

/* The edges that a program has reached, in rising order. */
typedef struct Footprint {
    Buffer edges; /* of uint32_t */
    size_t count;
    double weight;
} Footprint;

static const uint32_t *edges_of(const Footprint *footprint) {
    return (const uint32_t *)footprint->edges.data;
}

/* Returns false, and leaves it empty, if the program hangs. */
static bool take_footprint(const void *encoded, size_t size, bool compared, Footprint *footprint) {
    static Run run;
    Program *program = program_new();
    program_decode(program, encoded, size);
    RunOptions options = default_run_options(compared);
    execute_on_isolated_runtime(program, program_resolve(program), &options, &run);
    program_free(program);
    bool has_ended = run.damage != DAMAGE_TIMEOUT;
    const uint8_t *counters = isolated_edge_counters();
    footprint->edges.size = 0;
    for (uint32_t edge = 0; has_ended && edge < edge_count(); edge++)
        if (counters[edge])
            buffer_bytes(&footprint->edges, &edge, sizeof edge);
    footprint->count = footprint->edges.size / sizeof(uint32_t);
    return has_ended;
}

/* The caller frees the result. */
static double *edge_weights(void) {
    double *weights = must_have(calloc(edge_count() + 1, sizeof *weights));
    Mutator *mutator = mutator_new((MutatorOptions){0});
    Footprint footprint = {0};
    unsigned samples = 0;
    for (unsigned hangs = 0; samples < SAMPLES && hangs < MOST_HANGING_SAMPLES; samples++) {
        uint8_t sample[SAMPLE_SIZE];
        size_t size = mutator_generate(mutator, sample, sizeof sample, samples);
        hangs += !take_footprint(sample, size, true, &footprint);
        for (size_t i = 0; i < footprint.count; i++)
            weights[edges_of(&footprint)[i]]++;
    }
    for (size_t edge = 0; edge < edge_count(); edge++)
        weights[edge] = pow(log((samples + 1) / (weights[edge] + 1)), RARITY_EXPONENT);
    buffer_free(&footprint.edges);
    mutator_free(mutator);
    return weights;
}

static double shared_weight(const Footprint *one, const Footprint *other, const double *weights) {
    double sum = 0;
    for (size_t i = 0, j = 0; i < one->count && j < other->count;) {
        uint32_t left = edges_of(one)[i], right = edges_of(other)[j];
        sum += left == right ? weights[left] : 0;
        i += left <= right;
        j += right <= left;
    }
    return sum;
}

static double likeness(const Footprint *one, const Footprint *other, const double *weights) {
    double shared = shared_weight(one, other, weights);
    return shared > 0 ? shared / (one->weight + other->weight - shared) : 0;
}

void group_by_kinship(const Buffer *encoded, size_t count, bool compared, size_t *firsts) {
    isolate_in_a_hurry(true);
    isolate_keep_edges();
    double *weights = edge_weights();
    Footprint *footprints = must_have(calloc(count + 1, sizeof *footprints));
    for (size_t i = 0; i < count; i++) {
        take_footprint(encoded[i].data, encoded[i].size, compared, &footprints[i]);
        footprints[i].weight = shared_weight(&footprints[i], &footprints[i], weights);
        firsts[i] = i;
        double best = least_likeness;
        for (size_t earlier = 0; earlier < i; earlier++) {
            double score = likeness(&footprints[i], &footprints[earlier], weights);
            if (score > best) {
                best = score;
                firsts[i] = firsts[earlier];
            }
        }
    }
    for (size_t i = 0; i < count; i++)
        buffer_free(&footprints[i].edges);
    free(footprints);
    free(weights);
}
