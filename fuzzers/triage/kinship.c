/* A reduced program runs little but what its fault needs, so two of one fault share edges that few sound
 * programs reach. Likeness is the Jaccard index of two programs' edges, each weighted by its rarity among the
 * sound ones. The threshold was fitted to the planted faults. */
#include "fuzzers/triage/kinship.h"

#include "fuzzers/execute/counters.h"
#include "fuzzers/program/codec.h"
#include "fuzzers/program/memory.h"
#include "fuzzers/triage/isolate.h"

#include <math.h>

static const double least_likeness = 0.2;

/* The edges that a program has reached, in rising order. */
typedef struct Footprint {
    Buffer edges; /* of uint32_t */
    double weight;
} Footprint;

static const uint32_t *edges_of(const Footprint *footprint) {
    return (const uint32_t *)footprint->edges.data;
}

static size_t count_of(const Footprint *footprint) {
    return footprint->edges.size / sizeof(uint32_t);
}

/* It is empty if the program hangs. */
static void take_footprint(const Buffer *encoded, bool compared, Footprint *footprint) {
    static Run run;
    Program *program = program_new();
    program_decode(program, (const uint8_t *)encoded->data, encoded->size);
    RunOptions options = default_run_options(compared);
    execute_on_isolated_runtime(program, program_resolve(program), &options, &run);
    program_free(program);
    bool has_ended = run.failure != FAILURE_TIMEOUT;
    const uint8_t *counters = isolated_edge_counters();
    footprint->edges.size = 0;
    for (uint32_t edge = 0; has_ended && edge < edge_count(); edge++)
        if (counters[edge])
            buffer_bytes(&footprint->edges, &edge, sizeof edge);
}

/* The caller frees the result. */
static double *edge_weights(const Buffer *sound, size_t count, bool compared) {
    double *weights = must_have(calloc(edge_count() + 1, sizeof *weights));
    Footprint footprint = {0};
    for (size_t sample = 0; sample < count; sample++) {
        take_footprint(&sound[sample], compared, &footprint);
        for (size_t i = 0; i < count_of(&footprint); i++)
            weights[edges_of(&footprint)[i]]++;
    }
    for (size_t edge = 0; edge < edge_count(); edge++)
        weights[edge] = log((double)(count + 1) / (weights[edge] + 1));
    buffer_free(&footprint.edges);
    return weights;
}

static double shared_weight(const Footprint *one, const Footprint *other, const double *weights) {
    double sum = 0;
    for (size_t i = 0, j = 0; i < count_of(one) && j < count_of(other);) {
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

void group_by_kinship(const Buffer *encoded, size_t count, size_t sound_count, bool compared,
                      size_t *firsts) {
    isolate_in_a_hurry(true);
    isolate_keep_edges();
    double *weights = edge_weights(encoded + count, sound_count, compared);
    Footprint *footprints = must_have(calloc(count + 1, sizeof *footprints));
    for (size_t i = 0; i < count; i++) {
        take_footprint(&encoded[i], compared, &footprints[i]);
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
