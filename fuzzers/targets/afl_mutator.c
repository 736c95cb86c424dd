/* The op mutator and an op-wise trimmer, as the library that afl-fuzz loads.
 *
 * It also passes on, unchanged, the programs that appear in $OBJFUZZ_WORK/import. afl-fuzz's own syncing
 * waits for minutes, and takes a foreign corpus only in a mode that does not trim. */
#include "fuzzers/generate/random.h"
#include "fuzzers/program/codec.h"
#include "fuzzers/program/file.h"
#include "fuzzers/program/tree.h"
#include "fuzzers/targets/afl_batch.h"
#include "fuzzers/targets/settings.h"

#include <dirent.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

enum {
    CROSSING_PERCENT = 50, /* as in libFuzzer */
    MUTATIONS_BETWEEN_SCANS = 64,
    MOST_TRIM_STEPS = 8 /* every entry is trimmed, so each step is a run less for fuzzing */
};

typedef struct State {
    Mutator *mutator; /* NULL if the worker breeds for itself, and leaves its programs to be imported */
    Random random;
    RunnerInput mutant;
    AflBatch *batch; /* or NULL */

    Buffer import_folder, import_path, imported;
    DIR *imports; /* NULL if there is no such folder */
    unsigned until_scan;

    Program *program;
    Buffer trimmed, attempt;
    size_t run_length; /* the statements that a step of trimming deletes */
    int32_t step, steps;
} State;

State *afl_custom_init(void *afl, unsigned seed);
void afl_custom_deinit(State *state);
size_t afl_custom_fuzz(State *state, uint8_t *data, size_t size, uint8_t **out, uint8_t *other,
                       size_t other_size, size_t max_size);
int32_t afl_custom_init_trim(State *state, uint8_t *data, size_t size);
size_t afl_custom_trim(State *state, uint8_t **out);
int32_t afl_custom_post_trim(State *state, unsigned char kept_coverage);

State *afl_custom_init(void *afl, unsigned seed) {
    static State state;
    if (!getenv("OBJFUZZ_OFFERS"))
        state.mutator = mutator_from_environment(getenv("OBJFUZZ_FAULTS") != NULL);
    state.random = (Random){seed};
    state.program = program_new();
    state.batch = afl_batch_open();
    const char *work = getenv("OBJFUZZ_WORK");
    if (work) {
        prctl(PR_SET_PDEATHSIG, SIGTERM); /* after SIGKILL, its shared memory would stay */
        buffer_printf(&state.import_folder, "%s/import", work);
        state.imports = opendir(buffer_string(&state.import_folder));
    }
    return &state;
}

void afl_custom_deinit(State *state) {
    if (state->mutator)
        mutator_free(state->mutator);
    program_free(state->program);
}

static bool take_import(State *state) {
    if (!state->imports || (state->until_scan && state->until_scan--))
        return false;
    for (const struct dirent *entry; (entry = readdir(state->imports));) {
        if (entry->d_name[0] == '.')
            continue;
        state->import_path.size = 0;
        buffer_printf(&state->import_path, "%s/%s", buffer_string(&state->import_folder), entry->d_name);
        const char *fault = program_read(&state->imported, buffer_string(&state->import_path));
        unlink(buffer_string(&state->import_path));
        if (!fault)
            return true;
    }
    rewinddir(state->imports);
    state->until_scan = MUTATIONS_BETWEEN_SCANS;
    return false;
}

static size_t at_most(size_t size, size_t limit) {
    return size < limit ? size : limit;
}

static size_t give(RunnerInput *input, uint8_t **out) {
    *out = input->bytes;
    return input->size;
}

/* A size of 0 makes afl-fuzz run nothing. So it still decides how many mutants each entry gets. */
static size_t request_if_full(const AflBatch *batch, uint8_t **out) {
    static uint8_t request[] = AFL_BATCH_REQUEST;
    *out = request;
    return batch->count == RUNNER_BATCH ? sizeof request : 0;
}

size_t afl_custom_fuzz(State *state, uint8_t *data, size_t size, uint8_t **out, uint8_t *other,
                       size_t other_size, size_t max_size) {
    AflBatch *batch = state->batch;
    if (batch)
        batch->is_trimming = false;
    if (batch && batch->last_is_new) {
        batch->last_is_new = false;
        return give(&batch->inputs[batch->done - 1], out);
    }
    max_size = at_most(max_size, RUNNER_LONGEST_INPUT);
    if (take_import(state)) {
        *out = (uint8_t *)state->imported.data;
        return at_most(state->imported.size, max_size);
    }
    if (!state->mutator) {
        *out = data;
        return at_most(size, max_size);
    }
    if (batch && batch->done == RUNNER_BATCH)
        batch->count = batch->done = 0;
    if (batch && batch->count == RUNNER_BATCH)
        return request_if_full(batch, out);
    RunnerInput *mutant = batch ? &batch->inputs[batch->count++] : &state->mutant;
    bool crosses = other && random_percent(&state->random, CROSSING_PERCENT);
    mutant->size = mutator_cross(state->mutator, data, size, crosses ? other : NULL, crosses ? other_size : 0,
                                 mutant->bytes, max_size, random_bits(&state->random));
    return batch ? request_if_full(batch, out) : give(mutant, out);
}

static void replace_bytes(Buffer *buffer, const void *data, size_t size) {
    buffer->size = 0;
    buffer_bytes(buffer, data, size);
}

/* Each step deletes one run of top-level statements, from the end: what is defined early is needed later. */
int32_t afl_custom_init_trim(State *state, uint8_t *data, size_t size) {
    replace_bytes(&state->trimmed, data, size);
    program_decode(state->program, data, size);
    size_t length = node_list_length(state->program->body->child);
    state->run_length = length / MOST_TRIM_STEPS + 1;
    state->step = 0;
    state->steps = state->mutator ? (int32_t)((length + state->run_length - 1) / state->run_length) : 0;
    return state->steps;
}

size_t afl_custom_trim(State *state, uint8_t **out) {
    if (state->batch)
        state->batch->is_trimming = true;
    program_decode(state->program, (const uint8_t *)state->trimmed.data, state->trimmed.size);
    Node **link = &state->program->body->child;
    for (size_t kept = (size_t)(state->steps - 1 - state->step) * state->run_length; kept && *link; kept--)
        link = &(*link)->next;
    for (size_t i = 0; i < state->run_length && *link; i++)
        list_remove(link);
    program_encode(state->program, &state->attempt);
    *out = (uint8_t *)state->attempt.data;
    return state->attempt.size;
}

int32_t afl_custom_post_trim(State *state, unsigned char kept_coverage) {
    if (kept_coverage)
        replace_bytes(&state->trimmed, state->attempt.data, state->attempt.size);
    return ++state->step;
}
