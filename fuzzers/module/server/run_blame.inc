/* Which of the subject's operations a statement is, and which one to blame for a fault. */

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
