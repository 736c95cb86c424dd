/* The executor's ops on threads. A thread is attached to its backend only while it has the turn or stands at
 * a switch point, and it handles what others have queued for it as soon as it is attached again. That is when
 * CPython's interpreter would, after the call that made it wait.
 *
 * The backend defines BACKEND_AT_ONCE_PACE and backend_prepare_threads. */
#if THREADED

static struct {
    Obj *callables[SCHEDULER_SIZE]; /* NULL where there is nothing to call */
    ObjRef failures[SCHEDULER_SIZE];
    bool dismissing;
    unsigned last_recorded; /* the thread whose events the trace is showing */
} round_state;

static void record_thread(void) {
    if (!tracing() || round_state.last_recorded == scheduler_number())
        return;
    round_state.last_recorded = scheduler_number();
    trace_event(&machine.run->trace, machine.top_site, "thread");
    buffer_number(&machine.run->trace, scheduler_number());
    buffer_byte(&machine.run->trace, '\n');
}

static void record_points(void) {
    trace_event(&machine.run->trace, machine.top_site, "points");
    for (unsigned number = 0; number < SCHEDULER_SIZE; number++) {
        buffer_number(&machine.run->trace, (int64_t)scheduler_points(number));
        buffer_byte(&machine.run->trace, number + 1 < SCHEDULER_SIZE ? ' ' : '\n');
    }
}

static void catch_up(void) {
    record_thread();
    obj_thread_safepoint();
}

static void resume_thread(void) {
    obj_thread_attach();
    catch_up();
}

static bool call_on_this_thread(bool is_new) {
    unsigned number = scheduler_number();
    if (is_new) {
        obj_thread_enter();
        obj_set_stack_budget(machine.stack_budget);
        this_thread = (struct ThreadState){0};
        catch_up();
    } else if (number) {
        resume_thread();
    }
    scheduler_meet();
    if (round_state.callables[number]) {
        ObjRef result = obj_call(round_state.callables[number], NULL, 0);
        round_state.failures[number] = result ? NULL : obj_error_take();
        obj_xdecref(result);
    }
    bool exits = number && (this_thread.exiting || round_state.dismissing);
    exits ? obj_thread_exit() : obj_thread_detach();
    return exits;
}

static void run_round(Pace pace, unsigned members) {
    machine.racing = pace != PACE_IN_TURN;
    if (TRACED) {
        machine.run->raced |= machine.racing;
        machine.run->ran_freely |= pace == PACE_FREE;
    }
    scheduler_run(&(Round){.pace = pace, .members = members, .work = call_on_this_thread});
    machine.racing = false;
    if (pace == PACE_SCHEDULED && tracing())
        record_points();
    memset(round_state.callables, 0, sizeof round_state.callables);
    round_state.dismissing = false;
}

/* Raises the failure of the first thread that had one. */
static ObjRef end_round(void) {
    ObjRef failures[SCHEDULER_SIZE], first = NULL;
    memcpy(failures, round_state.failures, sizeof failures);
    memset(round_state.failures, 0, sizeof failures);
    resume_thread();
    for (unsigned number = 0; number < SCHEDULER_SIZE; number++) {
        if (first)
            obj_xdecref(failures[number]);
        else
            first = failures[number];
    }
    if (first)
        obj_error_restore(first);
    return first ? NULL : OBJ_NONE;
}

static ObjRef call_on_threads(Pace pace, Obj *const *callables, size_t count) {
    if (scheduler_is_in_round())
        return obj_raise(&obj_exc_RuntimeError, "the threads are busy");
    if (TRACED && scheduler_starts() + SCHEDULER_SIZE > SCHEDULER_DISTINCT_THREADS)
        return stop_and_raise(CUT_LIMIT, "threads");
    unsigned members = 0;
    for (unsigned number = 0; number < count; number++) {
        round_state.callables[number] = callables[number] == OBJ_NONE ? NULL : callables[number];
        members |= (unsigned)(callables[number] != OBJ_NONE) << number;
    }
    run_round(pace, members);
    return end_round();
}

static ObjRef evaluate_round(Activation *activation, const Node *node) {
    Values callables;
    values_init(&callables, SCHEDULER_SIZE);
    bool ok = true;
    for (const Node *child = node->child; ok && child; child = child->next)
        ok = child->op == OP_ABSENT || values_push(&callables, evaluate(activation, child));
    Pace pace = node->op == OP_IN_TURN ? PACE_IN_TURN : BACKEND_AT_ONCE_PACE;
    ObjRef result = ok ? call_on_threads(pace, callables.items, callables.count) : NULL;
    values_release(&callables);
    return result;
}

static ObjRef evaluate_thread_op(Activation *activation, const Node *node) {
    switch (node->op) {
    case OP_PASS_TURN:
        obj_thread_detach();
        scheduler_pass_turn();
        resume_thread();
        return OBJ_NONE;
    case OP_PREEMPT:
        scheduler_preempt_after((uint64_t)node->number & UINT32_MAX);
        return OBJ_NONE;
    case OP_EXIT_THREAD:
        this_thread.exiting = true;
        return OBJ_NONE;
    case OP_THREAD_NUMBER:
        return obj_int_new(scheduler_number());
    default:
        return evaluate_round(activation, node);
    }
}

/* Once such a str exists, equal ones are immortal and have no switch points. So no program may be the first.
 */
static void make_lasting_words(void) {
    static bool made;
    for (Word which = 0; !made && which < WORD_COUNT; which++)
        if (is_plain_ascii(&vocabulary[which]))
            word(which);
    made = true;
}

static void forget_threads(void) {
    make_lasting_words();
    backend_prepare_threads();
    scheduler_reset(machine.features, FEATURE_COUNT);
    round_state.last_recorded = 0;
}

/* Every other thread exits, in the order of their numbers. */
static void dismiss_threads(void) {
    if (!scheduler_living())
        return;
    round_state.dismissing = true;
    run_round(PACE_IN_TURN, scheduler_living());
    end_round();
}

#else

static ObjRef evaluate_thread_op(Activation *activation, const Node *node) {
    return stop_and_raise(CUT_UNSUPPORTED, "threads in this build");
}

static void forget_threads(void) {}
static void dismiss_threads(void) {}

#endif
