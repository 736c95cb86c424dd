/* Notes each entry into a program's function, and what it did to the operation that called it. */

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

/* An error in these has nowhere to go. The last is what the finalizers of `io` call. */
static bool is_finalizer_name(const char *name) {
    return !strcmp(name, "__del__") || !strcmp(name, "__release_buffer__") || !strcmp(name, "_dealloc_warn");
}

static bool is_finalizer(const Scope *scope) {
    return is_finalizer_name(scope->name->text);
}

/* Whether its class's `__del__` has taken the place of a finalizer in C, which may release something. */
static bool replaces_finalizer(const Obj *object) {
    for (const PyTypeObject *base = Py_TYPE(object)->tp_base; base; base = base->tp_base)
        if (base->tp_finalize && base->tp_finalize != Py_TYPE(object)->tp_finalize)
            return true;
    return false;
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
    Word name = scope->name->id;
    if (name == WORD___del__ && frame->code->parameter_count && frame->locals[0])
        seen.excuses_leaks |= replaces_finalizer(frame->locals[0]);
    bool is_outermost = is_from_subject && this_thread.depth == 1;
    ObjRef result = is_outermost ? run_watching_receiver(frame) : run_function(frame);
    /* CPython refuses such a result before the subject sees it, and may leak it. */
    seen.excuses_leaks |= result && !PyLong_Check(result) &&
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
