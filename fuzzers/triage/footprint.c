#include "fuzzers/triage/footprint.h"

#include "fuzzers/execute/counters.h"
#include "fuzzers/program/codec.h"
#include "fuzzers/program/memory.h"
#include "fuzzers/reduce/reduce.h"
#include "fuzzers/triage/isolate.h"

#include <math.h>

enum {
    MOST_VARIANTS = 200,
    PROGRAMS_A_PROCESS = 24
};

typedef struct Tally {
    bool with_faults, checks_heap;
    unsigned programs;
    unsigned *reached; /* by how many of them, for each edge */
} Tally;

static Tally tally_new(bool with_faults) {
    return (Tally){with_faults, false, 0, must_have(calloc(edge_count() + 1, sizeof(unsigned)))};
}

static void add_program(Tally *tally, const void *data, size_t size) {
    static Run run;
    const uint8_t *counters = isolate_keep_edges();
    Program *program = program_new();
    program_decode(program, data, size);
    RunOptions options = default_run_options(!tally->with_faults);
    options.skips_heap_check = !tally->checks_heap;
    isolated_sides(false).runtime(program, program_resolve(program), &options, &run);
    program_free(program);
    tally->programs++;
    for (size_t edge = 0; run.failure != FAILURE_TIMEOUT && edge < edge_count(); edge++)
        tally->reached[edge] += counters[edge] != 0;
}

/* As the reducer's predicate it refuses every candidate, so each is one step from the same program. */
static bool add_variant(const uint8_t *data, size_t size, void *variants) {
    isolate_afresh();
    if (((Tally *)variants)->programs < MOST_VARIANTS)
        add_program(variants, data, size);
    return false;
}

static void append_edge(json_t *edges, size_t edge, double share) {
    json_array_append_new(edges, json_pack("[I, f]", (json_int_t)edge, share));
}

/* The edges of the heap checker's complaint would make all leaks alike, and so would those of a teardown that
 * meets a leak. A run has only the one or the other, so the program runs both ways. */
json_t *footprint_json(const Buffer *encoded, bool with_faults) {
    Tally own = tally_new(with_faults), variants = tally_new(with_faults);
    isolate_in_a_hurry(true);
    add_program(&own, encoded->data, encoded->size);
    isolate_afresh();
    own.checks_heap = true;
    add_program(&own, encoded->data, encoded->size);
    Buffer unchanged = *encoded;
    program_reduce(&unchanged, add_variant, &variants);
    isolate_in_a_hurry(false);
    json_t *edges = json_array();
    for (size_t edge = 0; edge < edge_count(); edge++)
        if (own.reached[edge] == own.programs)
            append_edge(edges, edge, variants.reached[edge] / fmax(variants.programs, 1));
    free(own.reached);
    free(variants.reached);
    return edges;
}

/* A process for each program would take ten times as long. But the runtime sets much up on first use, and
 * only the first program of a process shows how common those edges are. One of these may be chance. */
json_t *edge_shares_json(const Buffer *encoded, size_t count) {
    Tally firsts = tally_new(false), others = tally_new(false);
    isolate_in_a_hurry(true);
    for (size_t i = 0; i < count; i++) {
        bool is_first = i % PROGRAMS_A_PROCESS == 0;
        if (is_first)
            isolate_afresh();
        add_program(is_first ? &firsts : &others, encoded[i].data, encoded[i].size);
    }
    isolate_in_a_hurry(false);
    json_t *edges = json_array();
    for (size_t edge = 0; edge < edge_count(); edge++) {
        double of_firsts = firsts.reached[edge], of_all = of_firsts + others.reached[edge];
        if (of_all)
            append_edge(edges, edge, fmax(of_all / (double)count, (of_firsts - 1) / firsts.programs));
    }
    free(firsts.reached);
    free(others.reached);
    return edges;
}
