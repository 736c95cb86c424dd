/* The driver of a bounded, recorded run. Afterwards the including file defines the two functions below. */
#define TRACED 1
#include "fuzzers/execute/executor.inc"

/* Called once the top level's own frame is there. */
static void begin_statements(void);
/* Called between top-level statements, and with `last` set after them. Returns false on failure. */
static bool check_between_statements(uint32_t done, bool last);

enum {
    GLOBALS_PER_STEP = 512 /* Each top-level statement looks at them all, so many of them cost steps. */
};

static RunOptions options;

static void stop(CutReason reason, const char *detail) {
    Cut *cut = &machine.run->cut;
    scheduler_lock(cut, true);
    if (!cut->reason && !machine.run->failure) {
        SHARED_SET(machine.muted, true);
        cut->reason = reason;
        snprintf(cut->detail, sizeof cut->detail, "%s", detail);
    }
    scheduler_unlock(cut);
}

static void record_print(const char *text, size_t size) {
    if (!tracing())
        return;
    this_thread.sheltered = true;
    ObjRef piece = must_have(obj_str_from_utf8(text, size));
    this_thread.sheltered = false;
    record(machine.top_site, "print", piece);
    obj_decref(piece);
}

static void record_unraisable(Obj *exception, Obj *where) {
    /* Whether a finalizer still fits on a nearly full stack depends on the sizes of C frames. */
    if (backend_type(exception) == &obj_exc_RecursionError)
        stop(CUT_LIMIT, "stack depth in a finalizer");
    record(machine.top_site, "unraisable", exception);
}

static void record_number(const char *event, int64_t number) {
    trace_event(&machine.run->trace, 0, event);
    buffer_number(&machine.run->trace, number);
    buffer_byte(&machine.run->trace, '\n');
}

static void record_global(const char *event, uint32_t slot) {
    trace_event(&machine.run->trace, machine.top_site, event);
    trace_name(&machine.run->trace, machine.resolution->globals[slot]->text);
    buffer_byte(&machine.run->trace, ' ');
}

/* A count in the high half, and a length in the low. */
static inline uint64_t counts_of(Obj *value, Kind kind) {
    uint64_t refcount = is_programs_own(value, kind) ? obj_refcount(value) : 0;
    return refcount << 32 | (uint32_t)length_of(value, kind);
}

static void record_counts(void) {
    Obj *const *globals = machine.globals;
    const uint8_t *kinds = machine.global_kinds;
    uint64_t *last_counts = machine.last_counts;
    for (uint32_t slot = 0, count = machine.resolution->global_count; slot < count; slot++) {
        uint64_t counts = globals[slot] ? counts_of(globals[slot], kinds[slot]) : 0;
        if (counts != last_counts[slot]) {
            last_counts[slot] = counts;
            record_global("count", slot);
            trace_counts(&machine.run->trace, (uint32_t)(counts >> 32), (uint32_t)counts);
        }
    }
}

static bool any_global_bound(void) {
    for (uint32_t slot = 0; slot < machine.resolution->global_count; slot++)
        if (machine.globals[slot])
            return true;
    return false;
}

static void record_teardown(void) {
    machine.top_site = 0;
    dismiss_threads();
    for (uint32_t slot = 0; slot < machine.resolution->global_count; slot++) {
        if (machine.globals[slot]) {
            record_global("final", slot);
            describe(&machine.run->trace, machine.globals[slot], 0);
            buffer_byte(&machine.run->trace, '\n');
        }
    }
    for (int round = 0; round < TEARDOWN_ROUNDS && !machine.muted; round++) {
        drop_held_and_globals();
        ObjSize collected = collect(2);
        record_number("collected", collected);
        if (!collected && !any_global_bound())
            break;
    }
}

/* Returns false if the statement ends the program. */
static bool run_top_level_statement(Activation *activation, const Node *statement) {
    machine.top_site = statement->site;
    bool goes_on = execute(activation, statement) != FLOW_RAISE;
    machine.run->ended_by_exception = !goes_on;
    if (!goes_on)
        obj_decref(absorb_exception(activation, statement->site));
    obj_gc_run_if_due();
    if (machine.muted)
        return false;
    record_counts();
    machine.steps += machine.resolution->global_count / GLOBALS_PER_STEP;
    trace_checkpoint(machine.run, machine.bound_classes);
    machine.bound_classes = 0;
    return goes_on;
}

static Flow drive_top_level(Activation *activation) {
    begin_statements();
    const Node *statement = machine.program->body->child;
    for (uint32_t done = 0; statement && done < options.statement_limit; statement = statement->next)
        if (!run_top_level_statement(activation, statement) || !check_between_statements(++done, false))
            break;
    if (machine.run->failure || !check_between_statements(0, true))
        return FLOW_NEXT;
    set_statement(NULL);
    machine.muted |= options.statement_limit != WHOLE_PROGRAM;
    if (!machine.muted)
        record_teardown();
    return FLOW_NEXT;
}

static void begin_run(const Program *program, const Resolution *resolution, const RunOptions *run_options,
                      Run *run) {
    *run = (Run){.trace = run->trace, .checkpoints = run->checkpoints};
    run->trace.size = run->checkpoints.size = 0;
    options = *run_options;
    load_program(program, resolution, run);
    machine.running_site = options.running_site;
    machine.any_module = options.any_module;
    machine.doublings = options.doublings;
    machine.stack_budget = bound(TRACED_STACK_BUDGET);
    obj_gc_enable(false);
}

/* Returns how many tracked objects are left. */
static uint32_t tear_down(void) {
    Run *run = machine.run;
    /* Making objects mortal again is no part of Python, so what it leaves is not compared. */
    bool compare_alive = !machine.muted && !machine.immortals.size;
    uint32_t alive = unload_program(), checkpoints = run_checkpoint_count(run);
    if (compare_alive)
        record_number("alive", alive);
    if (run->cut.reason)
        run->trace.size = checkpoints ? run_checkpoint(run, checkpoints - 1)->trace_size : 0;
    return alive;
}
