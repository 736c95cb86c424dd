#include "fuzzers/triage/footprint.h"

#include "fuzzers/execute/counters.h"
#include "fuzzers/program/codec.h"
#include "fuzzers/program/memory.h"
#include "fuzzers/reduce/reduce.h"
#include "fuzzers/triage/isolate.h"

enum {
    MOST_VARIANTS = 200
};

typedef struct Tally {
    bool with_faults;
    unsigned programs;
    unsigned *reached; /* by how many of them, for each edge */
} Tally;

/* As the reducer's predicate it refuses every candidate, so each is one step from the same program. */
static bool add_program(const uint8_t *data, size_t size, void *context) {
    static Run run;
    Tally *tally = context;
    if (tally->programs == MOST_VARIANTS)
        return false;
    const uint8_t *counters = isolate_keep_edges();
    Program *program = program_new();
    program_decode(program, data, size);
    RunOptions options = default_run_options(!tally->with_faults);
    isolated_sides(false).runtime(program, program_resolve(program), &options, &run);
    program_free(program);
    tally->programs++;
    for (size_t edge = 0; run.failure != FAILURE_TIMEOUT && edge < edge_count(); edge++)
        tally->reached[edge] += counters[edge] != 0;
    return false;
}

json_t *footprint_json(const Buffer *encoded, bool with_faults, bool varied) {
    Tally own = {with_faults, 0, must_have(calloc(edge_count() + 1, sizeof *own.reached))};
    Tally variants = {with_faults, 0, must_have(calloc(edge_count() + 1, sizeof *own.reached))};
    isolate_in_a_hurry(true);
    add_program((const uint8_t *)encoded->data, encoded->size, &own);
    if (varied) {
        Buffer unchanged = *encoded;
        program_reduce(&unchanged, add_program, &variants);
    }
    json_t *edges = json_array();
    for (size_t edge = 0; edge < edge_count(); edge++) {
        double share = variants.programs ? (double)variants.reached[edge] / variants.programs : 0;
        if (own.reached[edge])
            json_array_append_new(edges, json_pack("[I, f]", (json_int_t)edge, share));
    }
    free(own.reached);
    free(variants.reached);
    return edges;
}
