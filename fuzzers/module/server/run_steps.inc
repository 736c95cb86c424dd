/* Runs the top-level statements one by one, and notes how each ended. */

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

/* CPython refuses the flags PyBUF_READ and PyBUF_WRITE with a SystemError, on purpose. */
static bool refuses_buffer_flags(const Entry *entry, const char *message) {
    return (!strcmp(entry->name, "__buffer__") || strstr(entry->name, "_from_flags")) &&
           strstr(message, "abstract.c") && strstr(message, "bad argument");
}

static void note_exception(Step *step, const Node *statement, Obj *exception) {
    const char *message = message_of(exception), *name = Py_TYPE(exception)->tp_name;
    step->has_raised = true;
    step->outcome = mix(hash_bytes(name, strlen(name)), wording_of(message));
    *stpncpy(seen.message, message, sizeof seen.message - 1) = '\0';
    seen.is_type_error = PyErr_GivenExceptionMatches(exception, PyExc_TypeError) ||
                         PyErr_GivenExceptionMatches(exception, PyExc_AttributeError);
    if (Py_IS_TYPE(exception, (PyTypeObject *)PyExc_SystemError) && step->entry &&
        !refuses_buffer_flags(step->entry, message) && report(CHECK_ERRORS, message))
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
        !is_finalizer_name(step->entry->name) && catalogue_owns_code(dropper) && report(CHECK_SWALLOWED, ""))
        log_dropper();
}

static bool skips_init(const Node *node) {
    bool skips = node->op == OP_CALL_METHOD && node->symbol->id == WORD___new__;
    for (const Node *child = node->child; child && !skips && child->op != OP_BLOCK; child = child->next)
        skips = skips_init(child);
    return skips;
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
    so_far.skipped_init |= skips_init(statement);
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
