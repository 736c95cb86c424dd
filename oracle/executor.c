/* Traced runs on CPython. */
#include "oracle/backend.h"

#include "fuzzers/execute/traced.inc"

static void begin_statements(void) {}

static bool check_between_statements(uint32_t done, bool last) {
    if (!obj_error_occurred())
        return true;
    ObjRef exception = obj_error_take();
    record(machine.top_site, "pending", exception);
    obj_decref(exception);
    return true;
}

/* As the runtime's `print` does, which has to encode it. */
static bool write_text(Obj *text) {
    ObjRef encoded = PyUnicode_AsUTF8String(text);
    if (encoded)
        record_print(PyBytes_AS_STRING(encoded), (size_t)PyBytes_GET_SIZE(encoded));
    obj_xdecref(encoded);
    return encoded != NULL;
}

void start_oracle(void) {
    oracle_start((OracleHost){.write = write_text, .unraisable = record_unraisable});
}

void shuffle_oracle_heap(unsigned seed) {
    enum {
        BLOCKS = 2048,
        LARGEST_POOLED_SIZE = 512
    };
    void *blocks[BLOCKS];
    start_oracle();
    for (size_t i = 0; i < BLOCKS; i++)
        blocks[i] = PyObject_Malloc((size_t)rand_r(&seed) % LARGEST_POOLED_SIZE);
    for (size_t i = 0; i < BLOCKS; i++) {
        void **block = &blocks[rand_r(&seed) % BLOCKS];
        PyObject_Free(*block);
        *block = NULL;
    }
}

static void abandon_program(void) {
    dismiss_threads();
    machine.held.size = machine.immortals.size = 0;
    release_texts();
    oracle_freeze();
    /* Releases that CPython has put off must not come in a later program, whose code the hooks would run. */
    if (THREADED)
        oracle_collect(2);
}

void execute_on_oracle(const Program *program, const Resolution *resolution, const RunOptions *run_options,
                       Run *run) {
    start_oracle();
    oracle_largest_block = (size_t)TRACED_MAX_BYTES * 4 << run_options->doublings;
    set_stack_budget((size_t)TRACED_STACK_BUDGET << run_options->doublings);
    /* CPython makes some objects on first use and keeps them. Only what a second run leaves is a leak. */
    for (int attempt = 0; attempt < 2; attempt++) {
        begin_run(program, resolution, run_options, run);
        oracle_prepare_codes(machine.codes, resolution->scope_count);
        obj_xdecref(call_top_level());
        if (options.abandon) {
            abandon_program();
            return;
        }
        if (!tear_down())
            return;
        oracle_freeze();
        if (options.statement_limit != WHOLE_PROGRAM)
            return;
    }
}
