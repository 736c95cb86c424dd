#include "oracle/backend.h"

#define TRACED 1
#define WRITES_TRACE 0
#include "fuzzers/execute/executor.inc"

#include "fuzzers/module/breed/statements.h"
#include "fuzzers/module/server/allocator.h"
#include "fuzzers/module/server/catalogue.h"
#include "fuzzers/module/server/exceptions.h"
#include "fuzzers/module/server/messages.h"
#include "fuzzers/module/server/run.h"
#include "fuzzers/program/text.h"

enum {
    MOST_SCOPES = 256,
    DOUBLINGS = 4, /* enough steps for a deep chain */
    MOST_HOOK_DEPTH = 6,
    STACK_BUDGET = 256 << 10,
    MOST_FIELD_BYTES = 512,
    MOST_ITEMS_SEEN = 3
};

Observation seen;
volatile uint32_t run_phase;

static Channel *channel;
static RunSettings settings;
static ObjRef idle_code;

/* What this run has done so far. */
static struct {
    uint16_t arrivals[MOST_SCOPES];
    unsigned step;                 /* the one that is running; `seen.step_count` in the teardown */
    const Node *action, *receiver; /* its call or attribute, and the global that this is applied to */
    bool is_in_last_step, has_unraisable;
    Entry *last_entry;
    Entry *harmed_entry; /* the one whose hook did more than return */
    const Symbol *harmful_hook;
    Entry *changed_state;
    const char *law;    /* that has been applied, */
    const Type *judged; /* and to what */
    unsigned harmed_step;
    bool hook_has_faulty_call, is_changed_by_hook, skipped_init, has_looped;
} so_far;

static void stop(CutReason reason, const char *detail) {
    machine.muted = seen.was_cut = true;
}

/* These read the executor's own state. Each uses those before it. */
#include "fuzzers/module/server/run_blame.inc"
#include "fuzzers/module/server/run_hooks.inc"
#include "fuzzers/module/server/run_steps.inc"

/* The subject may keep a program's function and call it later, when its code would be another program's. */
static int make_idle(Obj *object, void *any_survivor) {
    Obj *globals =
        PyFunction_Check(object) ? PyFunction_GET_GLOBALS(object) : NULL; /* NULL once it is cleared */
    if (globals && PyDict_GetItemString(globals, "drop_traceback_entry"))
        PyObject_SetAttrString(object, "__code__", idle_code);
    PyErr_Clear();
    return *(bool *)any_survivor = true;
}

static void tear_down(int64_t blocks_before) {
    machine.muted = true;
    drop_held_and_globals();
    for (uint32_t i = 0; i < machine.resolution->constant_count; i++)
        obj_clear(&machine.constants[i]);
    release_texts();
    PyErr_Clear();
    allocator_end_run();
    if (allocator.live_blocks != blocks_before)
        oracle_collect(2);
    if (allocator.live_blocks != blocks_before || machine.resolution->scope_count > 1) {
        bool any_survivor = false;
        oracle_visit_tracked(make_idle, &any_survivor);
        if (any_survivor)
            oracle_freeze();
    }
}

static void add_to_totals(const Run *run) {
    channel->programs++;
    for (int family = FAMILY_NONE + 1; family < FAMILY_COUNT; family++) {
        channel->ops[family] += run->ops.by_family[family];
        seen.ops += run->ops.by_family[family];
    }
}

void run_program(const Program *program, const Resolution *resolution, RunSettings new_settings) {
    Run run = {0};
    settings = new_settings;
    memset(&so_far, 0, sizeof so_far);
    seen.step_count = seen.visit_count = seen.ops = 0;
    seen.blocks_left = seen.excuses_leaks = seen.failed_allocation = seen.fault.check = 0;
    seen.was_cut = resolution->scope_count > MOST_SCOPES || program->schedule->size;
    if (seen.was_cut)
        return;
    int64_t blocks_before = allocator.live_blocks;
    load_program(program, resolution, &run);
    machine.any_module = true;
    machine.doublings = DOUBLINGS;
    for (uint32_t i = 1; i < resolution->scope_count; i++)
        if (resolution->scopes[i]->node->op == OP_DEF)
            machine.codes[i].run = run_hook;
    oracle_prepare_codes(machine.codes, resolution->scope_count);
    set_stack_budget(STACK_BUDGET);
    run_phase++;
    allocator_begin_run();
    allocator.until_failure = settings.failing_allocation;
    obj_xdecref(call_top_level());
    tear_down(blocks_before);
    run_phase++;
    seen.was_cut |= allocator.has_refused;
    seen.blocks_left = allocator.live_blocks - blocks_before;
    add_to_totals(&run);
}

void run_start(Channel *shared) {
    channel = shared;
    allocator.may_fail = allocation_may_fail;
    system_errors_watch();
    ObjRef names = oracle_require(PyDict_New());
    idle_code =
        oracle_require(PyRun_String("(lambda *args, **kwargs: None).__code__", Py_eval_input, names, names));
    Py_DECREF(names);
    oracle_start((OracleHost){.write = ignore_text, .unraisable = note_unraisable});
}
