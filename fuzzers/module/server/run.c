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

/* ---- Which of the subject's operations a statement is ---- */

static Obj *value_of(const Node *variable) {
    return variable && variable->op == OP_GLOBAL ? machine.globals[variable->slot] : NULL;
}

static Entry *constructor_of(Obj *class, bool may_ask) {
    const Type *type = class && PyType_Check(class) ? catalogue_type((PyTypeObject *)class, may_ask) : NULL;
    return type ? member_named(type, ENTRY_METHOD, "__init__") : NULL;
}

static Entry *entry_of(const Node *statement, bool may_ask) {
    Action action = action_of(statement);
    if (!action.name)
        return action.node && action.node->op == OP_CALL
                   ? constructor_of(value_of(action.node->child), may_ask)
                   : NULL;
    Obj *receiver = value_of(action.receiver);
    const Type *type = receiver ? catalogue_type(Py_TYPE(receiver), may_ask) : NULL;
    Entry *entry = type ? member_named(type, action.kind, action.name->text) : NULL;
    return entry || action.kind != ENTRY_USE ? entry : entry_named(NULL, ENTRY_FUNCTION, action.name->text);
}

static Cause cause_so_far(void) {
    /* A state that a hook has spoiled, and that trips a later call, would do so without the hook. */
    bool is_late = so_far.changed_state && so_far.is_changed_by_hook && so_far.harmed_step != so_far.step;
    return settings.failing_allocation       ? CAUSE_ALLOCATION
           : so_far.has_looped               ? CAUSE_DEPTH
           : so_far.harmed_entry && !is_late ? CAUSE_HOOK
           : so_far.changed_state            ? CAUSE_STATE
           : so_far.skipped_init             ? CAUSE_UNINITIALIZED
                                             : CAUSE_CALL;
}

static void name_entries(Fault *fault, const Entry *running) {
    const Entry *blamed = fault->cause == CAUSE_HOOK    ? so_far.harmed_entry
                          : fault->cause == CAUSE_STATE ? so_far.changed_state
                                                        : running;
    if (so_far.law) {
        snprintf(fault->running, sizeof fault->running, "%s(%s)", so_far.law + strlen(LAWS),
                 so_far.judged->name);
        memcpy(fault->blamed, fault->running, sizeof fault->blamed);
        return;
    }
    entry_label(running, fault->running, sizeof fault->running);
    entry_label(blamed, fault->blamed, sizeof fault->blamed);
}

const Step *step_binding(const Program *program, const Symbol *global) {
    const Node *statement = program->body->child;
    for (const Step *step = seen.steps; statement && step < seen.steps + seen.step_count;
         step++, statement = statement->next)
        if (name_bound_by(statement) == global)
            return step;
    return NULL;
}

uint64_t raised_steps(void) {
    uint64_t raised = 0;
    for (unsigned i = 0; i < seen.step_count; i++)
        raised |= (uint64_t)seen.steps[i].has_raised << i;
    return raised;
}

bool blame_subject(Check check, unsigned weight) {
    if (!so_far.last_entry)
        return false;
    note_fault(so_far.last_entry, settings.way, weight);
    if (so_far.harmed_entry && so_far.harmed_entry != so_far.last_entry)
        note_fault(so_far.harmed_entry, settings.way, weight);
    bool is_seen_again =
        check != CHECK_MEMORY && so_far.hook_has_faulty_call && channel->request != REQUEST_CHECK;
    if (allocator.has_refused || seen.was_cut || !check || is_seen_again)
        return false;
    Fault *fault = &seen.fault;
    *fault = (Fault){.check = check, .cause = cause_so_far(), .statement = so_far.step};
    fault->is_in_operation = so_far.step < seen.step_count && seen.steps[so_far.step].entry;
    /* A leak or a wrong result is not the late sign of earlier harm that a crash or a SystemError can be. */
    if (check != CHECK_MEMORY && (fault->cause == CAUSE_HOOK || fault->cause == CAUSE_STATE))
        fault->cause = check == CHECK_ERRORS && so_far.changed_state ? CAUSE_STATE : CAUSE_CALL;
    Entry *culprit = fault->cause == CAUSE_STATE ? so_far.changed_state : so_far.last_entry;
    if (fault->cause <= CAUSE_STATE && !so_far.harmful_hook && !so_far.law &&
        culprit->plain_faults < UINT8_MAX)
        culprit->plain_faults++;
    fault->raised = raised_steps() & ((UINT64_C(1) << so_far.step) - 1);
    if (so_far.harmful_hook)
        snprintf(fault->hook, sizeof fault->hook, "%s", so_far.harmful_hook->text);
    name_entries(fault, so_far.last_entry);
    channel->fault = *fault; /* What follows reads objects, which may crash again. */
    const Entry *inner =
        run_phase % 2 && this_thread.depth > 1 && this_thread.statement && this_thread.operation
            ? entry_of(this_thread.statement, false)
            : NULL;
    if (inner)
        name_entries(fault, inner);
    channel->fault = *fault;
    return true;
}

/* ---- Hooks ---- */

static bool does_more_than_return(const Node *function) {
    const Node *first = node_child(function, 2)->child;
    return first && (first->next || (first->op != OP_RETURN && first->op != OP_PASS));
}

static void note_calls_in_hook(const Node *block) {
    for (const Node *statement = block->child; statement; statement = statement->next) {
        if (statement->op == OP_TURN)
            note_calls_in_hook(statement->child);
        Entry *entry = entry_of(statement, false);
        if (!entry)
            continue;
        so_far.hook_has_faulty_call |= entry->plain_faults > 0;
        if (!so_far.changed_state && (entry->kind == ENTRY_DELETE || !strcmp(entry->name, "__setstate__"))) {
            so_far.changed_state = entry;
            so_far.is_changed_by_hook = true;
        }
    }
}

static void note_visit(const Scope *scope, const ObjFrame *frame, unsigned arrival) {
    if (does_more_than_return(scope->node) && so_far.last_entry) {
        so_far.harmed_entry = so_far.last_entry;
        so_far.harmful_hook = scope->name;
        so_far.harmed_step = so_far.step;
        note_calls_in_hook(node_child(scope->node, 2));
    }
    if (seen.visit_count == MOST_VISITS || arrival >= 32 || so_far.step >= seen.step_count)
        return;
    Visit *visit = &seen.visits[seen.visit_count++];
    *visit = (Visit){.function = scope->node, .step = (uint8_t)so_far.step, .arrival = (uint8_t)arrival};
    Obj *arguments =
        scope->name->id == WORD___getattribute__ && scope->local_count > 1 ? frame->locals[1] : NULL;
    Obj *name = arguments && PyTuple_CheckExact(arguments) && Py_SIZE(arguments)
                    ? PyTuple_GET_ITEM(arguments, 0)
                    : NULL;
    if (name && PyUnicode_CheckExact(name) && PyUnicode_IS_ASCII(name) && PyUnicode_IsIdentifier(name))
        snprintf(visit->asked, sizeof visit->asked, "%s", (const char *)PyUnicode_DATA(name));
}

/* Stands for the object's own fields, which is all that can be read without knowing its type. */
static uint64_t fields_of(const Obj *object) {
    size_t size = (size_t)Py_TYPE(object)->tp_basicsize - sizeof *object;
    uint64_t sum = 0, word;
    for (size_t at = 0; at + sizeof word <= size && at < MOST_FIELD_BYTES && !PyUnicode_Check(object);
         at += sizeof word) {
        memcpy(&word, (const char *)(object + 1) + at, sizeof word);
        sum = sum * 31 + word;
    }
    return sum;
}

/* An error in these has nowhere to go. */
static bool is_finalizer(const Scope *scope) {
    return scope->name->id == WORD___del__ || strcmp(scope->name->text, "__release_buffer__") == 0;
}

static ObjRef run_watching_receiver(ObjFrame *frame) {
    Obj *receiver = value_of(so_far.receiver);
    uint64_t fields = receiver ? fields_of(receiver) : 0;
    allocator_begin_hook();
    ObjRef result = run_function(frame);
    Step *step = &seen.steps[so_far.step];
    step->lost_block |= allocator_end_hook();
    step->was_changed |= receiver && (receiver != value_of(so_far.receiver) || fields_of(receiver) != fields);
    return result;
}

static ObjRef run_hook(ObjFrame *frame) {
    const Scope *scope = frame->code->data;
    const Operation *caller = this_thread.operation;
    const Entry *entry = so_far.step < seen.step_count ? seen.steps[so_far.step].entry : NULL;
    /* The call of a Python function is no operation to the executor. */
    bool is_from_subject =
        entry && (caller ? this_thread.depth > 1 || caller->node == so_far.action
                         : !entry->is_native && this_thread.depth == 1 && !is_finalizer(scope));
    if (this_thread.depth > MOST_HOOK_DEPTH)
        stop(CUT_LIMIT, "call depth");
    unsigned arrival = so_far.arrivals[scope->index]++;
    if (is_from_subject)
        note_visit(scope, frame, arrival);
    bool is_outermost = is_from_subject && this_thread.depth == 1;
    ObjRef result = is_outermost ? run_watching_receiver(frame) : run_function(frame);
    Word name = scope->name->id;
    seen.has_rejected_result |= result && !PyLong_Check(result) &&
                                (name == WORD___hash__ || name == WORD___len__ || name == WORD___bool__);
    if (!result && is_outermost && !is_finalizer(scope) && PyErr_ExceptionMatches(PyExc_KeyboardInterrupt))
        interrupt_follow();
    return result;
}

bool was_entered(const Node *function) {
    return so_far.arrivals[function->scope->index];
}

static bool ignore_text(Obj *text) {
    return true;
}

static void note_unraisable(Obj *exception, Obj *where) {
    so_far.has_unraisable = true;
}

/* ---- Top-level statements ---- */

static const char *message_of(Obj *exception) {
    Obj *args = obj_exception_args(exception);
    Obj *first = args && PyTuple_CheckExact(args) && Py_SIZE(args) ? PyTuple_GET_ITEM(args, 0) : NULL;
    return first && PyUnicode_CheckExact(first) && PyUnicode_IS_ASCII(first) ? PyUnicode_DATA(first) : "";
}

static bool report(Check check, const char *detail) {
    if (seen.fault.check || !blame_subject(check, 1))
        return false;
    snprintf(seen.fault.detail, sizeof seen.fault.detail, "%s", detail);
    return true;
}

static bool is_law(const Node *statement) {
    Action action = action_of(statement);
    return action.kind == ENTRY_USE && action.name && strncmp(action.name->text, LAWS, strlen(LAWS)) == 0;
}

static void note_exception(Step *step, const Node *statement, Obj *exception) {
    const char *message = message_of(exception), *name = Py_TYPE(exception)->tp_name;
    step->has_raised = true;
    step->outcome = mix(hash_bytes(name, strlen(name)), wording_of(message));
    *stpncpy(seen.message, message, sizeof seen.message - 1) = '\0';
    seen.is_type_error = PyErr_GivenExceptionMatches(exception, PyExc_TypeError) ||
                         PyErr_GivenExceptionMatches(exception, PyExc_AttributeError);
    if (Py_IS_TYPE(exception, (PyTypeObject *)PyExc_SystemError) && step->entry &&
        report(CHECK_ERRORS, message))
        log_last_system_error();
    if (Py_IS_TYPE(exception, (PyTypeObject *)PyExc_AssertionError) && is_law(statement) && so_far.law)
        report(CHECK_LAWS, message);
}

static void describe_value(Step *step, Obj *value, bool has_raised) {
    bool has_refused = allocator.has_refused;
    allocator_end_run();
    ObjRef text = PyObject_CallFunction(oracle_import("objfuzz_laws.outcome"), "OO", value,
                                        has_raised ? Py_True : Py_False);
    snprintf(step->value, sizeof step->value, "%s", text && text != Py_None ? PyUnicode_AsUTF8(text) : "");
    Py_XDECREF(text);
    PyErr_Clear();
    allocator_begin_run();
    allocator.has_refused = has_refused;
}

/* It runs none of the subject's code. */
static bool is_empty(Obj *value) {
    return (PyLong_CheckExact(value) || PyBool_Check(value) || PyUnicode_CheckExact(value) ||
            PyBytes_CheckExact(value) || PyTuple_CheckExact(value) || PyList_CheckExact(value) ||
            PyDict_CheckExact(value)) &&
           !PyObject_IsTrue(value);
}

static void note_items(Step *step, Obj *sequence) {
    for (uint8_t i = 0; i < Py_SIZE(sequence) && i < MOST_ITEMS_SEEN; i++) {
        Obj *item = PySequence_Fast_GET_ITEM(sequence, i); /* A faulty call may have left it unset. */
        Type *type = item ? catalogue_type(Py_TYPE(item), true) : NULL;
        if (type && !type->is_constructed) {
            step->item = type;
            step->item_index = i;
        }
    }
}

static void note_result(Step *step, Obj *result) {
    step->result = catalogue_type(Py_TYPE(result), true);
    step->is_empty = is_empty(result);
    step->outcome = 2 * (step->result ? type_number(step->result) : backend_kind(result)) + step->is_empty;
    if (step->entry && settings.random && (PyTuple_CheckExact(result) || PyList_CheckExact(result)) &&
        !is_disturbed(step))
        note_items(step, result);
    if (step->entry && !step->is_empty && (PyBytes_CheckExact(result) || PyUnicode_CheckExact(result)) &&
        !step->entry->gives_data)
        step->entry->gives_data = true;
    if (settings.describes_values)
        describe_value(step, result, false);
}

static bool changes_state(const Entry *entry, const Action *action) {
    return action->receiver && (entry->kind == ENTRY_SET || entry->kind == ENTRY_DELETE ||
                                !strcmp(entry->name, "__init__") || !strcmp(entry->name, "__setstate__"));
}

/* One that was reported, or that something still holds, is not lost. */
static void check_interrupt(const Step *step) {
    const void *dropper = interrupt_dropper();
    if (dropper && !step->has_raised && !so_far.has_unraisable && step->entry->is_native &&
        catalogue_owns_code(dropper) && report(CHECK_SWALLOWED, ""))
        log_dropper();
}

static void note_start(Step *step, const Node *statement, const Action *action) {
    step->entry = entry_of(statement, true);
    if (statement->op == OP_FOR) {
        so_far.has_looped = true;
        const Node *first = node_child(statement, 2)->child;
        so_far.last_entry = first && entry_of(first, true) ? entry_of(first, true) : so_far.last_entry;
    }
    Obj *judged = is_law(statement) ? value_of(action->receiver) : NULL;
    judged = judged && PyList_CheckExact(judged) && Py_SIZE(judged) ? PyList_GET_ITEM(judged, 0) : judged;
    if (judged && (so_far.judged = catalogue_type(Py_TYPE(judged), true)))
        so_far.law = action->name->text;
    so_far.skipped_init |= action->name && action->name->id == WORD___new__;
    if (!step->entry)
        return;
    so_far.last_entry = step->entry;
    if ((!so_far.changed_state || step->entry->kind == ENTRY_DELETE) && changes_state(step->entry, action))
        so_far.changed_state = step->entry;
    if (settings.random && is_avoided(step->entry, settings.way, settings.random))
        stop(CUT_KNOWN_DEFECT, "");
}

static void run_step(Activation *activation, const Node *statement, Step *step) {
    Action action = action_of(statement);
    step->result = step->item = NULL;
    step->outcome = step->has_raised = step->has_mutated = step->is_empty = false;
    step->was_changed = step->lost_block = false;
    step->value[0] = '\0';
    so_far.has_unraisable = false;
    so_far.action = action.node;
    so_far.receiver = action.receiver;
    Entry *changed_before = so_far.changed_state;
    note_start(step, statement, &action);
    Obj *receiver = step->entry ? value_of(action.receiver) : NULL;
    uint64_t fields = receiver ? fields_of(receiver) : 0;
    int64_t blocks = allocator.live_blocks;
    uint32_t resizes = allocator.resizes;
    unsigned visits = seen.visit_count;
    Flow flow = execute(activation, statement);
    bool has_released =
        allocator.live_blocks < blocks || (allocator.resizes != resizes && step->entry && !step->entry->most);
    bool fails_allocations = allocator.until_failure;
    so_far.is_in_last_step = false;
    if (flow != FLOW_RAISE && PyErr_Occurred()) {
        PyErr_Clear();
        report(CHECK_ERRORS, "it succeeded with an exception set");
    } else if (flow == FLOW_RAISE) {
        ObjRef exception = absorb_exception(activation, statement->site);
        note_exception(step, statement, exception);
        if (settings.describes_values)
            describe_value(step, exception, true);
        channel->wasted_ops += is_trivial_error(exception) && !seen.visit_count;
        Py_DECREF(exception);
    } else if (statement->op == OP_ASSIGN && value_of(last_child(statement))) {
        note_result(step, value_of(last_child(statement)));
    }
    /* An attribute that refused the change is as it was. */
    if (step->has_raised && so_far.changed_state == step->entry && step->entry &&
        step->entry->kind != ENTRY_METHOD)
        so_far.changed_state = changed_before;
    seen.failed_allocation = settings.failing_allocation && !fails_allocations;
    step->has_mutated = receiver && !step->has_raised && receiver == value_of(action.receiver) &&
                        fields_of(receiver) != fields;
    /* A method that takes something and returns None has most likely stored it, if not in the fields
     * themselves. */
    step->has_mutated |= receiver && !step->has_raised && step->entry->kind == ENTRY_METHOD &&
                         action.receiver->next && statement->op == OP_ASSIGN &&
                         value_of(last_child(statement)) == Py_None;
    if (step->has_mutated && seen.visit_count == visits && !settings.describes_values) {
        step->entry->mutates = true;
        step->entry->releases |= has_released;
        if (has_released && step->entry->type)
            type_at(step->entry->type)->is_mutable = true;
    }
    check_interrupt(step);
}

static void evaluate_operands_of(Activation *activation, const Node *statement) {
    Action action = action_of(statement);
    const Node *operand = action.kind == ENTRY_SET ? statement->child
                          : action.node            ? action.node->child
                                                   : NULL;
    for (; operand && operand != action.node && !PyErr_Occurred(); operand = operand->next)
        obj_xdecref(evaluate(activation, op_fits(operand->op, 'e') ? operand : operand->child));
    if (PyErr_Occurred())
        Py_DECREF(absorb_exception(activation, statement->site));
}

static void release_globals(void) {
    so_far.step = seen.step_count;
    set_statement(NULL);
    for (int round = 0; round < TEARDOWN_ROUNDS; round++) {
        drop_held_and_globals();
        if (machine.resolution->scope_count == 1 || !oracle_collect(2))
            break;
    }
}

static Flow drive_top_level(Activation *activation) {
    unsigned limit = settings.statement_limit ? settings.statement_limit : MOST_STEPS;
    for (const Node *statement = machine.program->body->child;
         statement && seen.step_count < limit && !machine.muted && !seen.fault.check;
         statement = statement->next) {
        so_far.step = seen.step_count++;
        so_far.is_in_last_step = !statement->next;
        if (settings.omits_last_operation && (!statement->next || seen.step_count == limit))
            evaluate_operands_of(activation, statement);
        else
            run_step(activation, statement, &seen.steps[so_far.step]);
    }
    release_globals();
    return FLOW_NEXT;
}

static bool allocation_may_fail(void) {
    return so_far.is_in_last_step && this_thread.operation && this_thread.depth == 1 &&
           !this_thread.sheltered && this_thread.operation->node == so_far.action;
}

/* ---- Whole runs ---- */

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
    seen.blocks_left = seen.has_rejected_result = seen.failed_allocation = seen.fault.check = 0;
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
