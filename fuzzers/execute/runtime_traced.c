/* Traced runs on our runtime. It goes first, so it also enforces the bounds that keep CPython's run short. */
#include "fuzzers/execute/leaks.h"
#include "fuzzers/execute/runtime_backend.h"
#include "fuzzers/program/text.h"

#include "fuzzers/execute/traced.inc"

enum {
    ADDRESS_SLOTS = 1024,
    /* In this setting all objects have one address, as those that live one after another may in CPython. */
    SETTING_ONE_ADDRESS = 1,
    SETTING_LARGE_STACK = 2,
    LARGE_STACK_BUDGET = 1 << 20
};

static struct {
    size_t bytes;
    uint32_t allocations, failing_allocation, polls;
} meter;

static bool allow_allocation(size_t size) {
    if (this_thread.sheltered)
        return true;
    if (SHARED_ADD(meter.allocations, 1) == meter.failing_allocation && !is_muted())
        return false;
    size_t bytes = size > bound(TRACED_MAX_BYTES) ? SIZE_MAX : SHARED_ADD(meter.bytes, size);
    if (bytes > bound(TRACED_MAX_BYTES))
        stop(CUT_LIMIT, "memory");
    /* Twice the bound leaves room for tearing down. */
    return bytes <= 2 * bound(TRACED_MAX_BYTES);
}

static int check_signals(void) {
    uint32_t polls = SHARED_ADD(meter.polls, 1);
    if (polls > bound(TRACED_MAX_STEPS))
        stop(CUT_LIMIT, "steps");
    if (polls <= 2 * bound(TRACED_MAX_STEPS))
        return 0;
    raise_muted();
    return -1;
}

/* How many objects were asked for their address before this one, or ADDRESS_SLOTS. */
static size_t serial_of(const void *object) {
    static const void *asked[ADDRESS_SLOTS];
    static size_t asked_count;
    scheduler_lock(asked, true);
    if (!machine.run->saw_address)
        asked_count = 0;
    machine.run->saw_address = true;
    size_t serial = 0;
    while (serial < asked_count && asked[serial] != object)
        serial++;
    if (serial == asked_count && serial < ADDRESS_SLOTS)
        asked[asked_count++] = object;
    scheduler_unlock(asked);
    return serial;
}

/* Addresses follow from the setting and the order of asking, so a run repeats whatever the allocator does. */
static uintptr_t address_of(const void *object) {
    size_t serial = serial_of(object);
    if (serial == ADDRESS_SLOTS)
        stop(CUT_LIMIT, "addresses");
    uint64_t bits =
        (options.setting == SETTING_ONE_ADDRESS ? 0 : serial + 1) + ((uint64_t)options.setting << 32);
    for (int round = 0; round < 2; round++)
        bits = (bits ^ bits >> 31) * 0x9e3779b97f4a7c15;
    /* CPython's objects lie in static data or on the heap, at addresses of up to 12 digits. */
    uint64_t address = (bits >> 17 | UINT64_C(1) << 46) & ~UINT64_C(15);
    return options.setting % 8 == 7 ? address >> 20 & ~UINT64_C(15) : address;
}

static void note_unsupported(const char *feature) {
    stop(CUT_UNSUPPORTED, feature);
}

static void note_departure(const char *defect) {
    if (list_has(options.known_defects, defect))
        stop(CUT_KNOWN_DEFECT, defect);
}

static void note_failure(Failure failure, const char *report) {
    machine.muted = true;
    machine.run->failure = failure;
    snprintf(machine.run->failure_report, sizeof machine.run->failure_report, "%s", report);
}

static void begin_statements(void) {
    if (!options.inject_faults)
        return;
    meter.allocations = 0;
    meter.failing_allocation = machine.program->failing_allocation;
    obj_gc_enable(machine.program->collect_always);
}

static bool check_between_statements(uint32_t done, bool last) {
    machine.run->allocations = SHARED_GET(meter.allocations);
    const char *fault = obj_error_occurred() ? "an op succeeded with an exception pending" : NULL;
#ifdef OBJ_DEBUG
    bool is_due = last || (options.check_interval && done % options.check_interval == 0);
    if (!fault && is_due && !options.skips_heap_check)
        fault = obj_check_heap(visit_roots);
#endif
    if (fault)
        note_failure(FAILURE_INVARIANT, fault);
    return !fault;
}

void start_runtime(void) {
    if (obj_host.allow_allocation)
        return;
    if (obj_runtime_init() < 0)
        must_have(NULL);
#ifdef OBJ_DEBUG
    if (getenv("OBJFUZZ_WORK")) /* A worker's crash is run again by triage, for a full report. */
        obj_use_region();
#endif
    obj_gc_set_threshold(0, 1);
    obj_host = (ObjHost){.write = record_print,
                         .unraisable = record_unraisable,
                         .unsupported = note_unsupported,
                         .departure = note_departure,
                         .address_of = address_of,
                         .allow_allocation = allow_allocation,
                         .check_signals = check_signals};
}

void execute_on_runtime(const Program *program, const Resolution *resolution, const RunOptions *run_options,
                        Run *run) {
    start_runtime();
#if THREADED
    /* What earlier programs left in this thread's cache would move the switch points. */
    obj_thread_exit();
    obj_thread_enter();
    obj_gc_set_order(run_options->setting);
#endif
    memset(&meter, 0, sizeof meter);
    HeapSize before = heap_size();
    begin_run(program, resolution, run_options, run);
    if (options.setting == SETTING_LARGE_STACK)
        machine.stack_budget = LARGE_STACK_BUDGET;
    obj_set_stack_budget(machine.stack_budget);
    machine.features = options.features;
    machine.line_offset = options.moves_lines ? options.setting : 0;
    obj_xdecref(call_top_level());
    if (!run->failure)
        tear_down();
    const char *leak = run->failure ? NULL : describe_leak(before);
    if (leak)
        note_failure(FAILURE_LEAK, leak);
}
