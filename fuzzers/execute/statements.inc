/* Statements. */

static Flow flow_if(bool ok) {
    return ok ? FLOW_NEXT : FLOW_RAISE;
}

static bool is_docstring(const Activation *activation, const Node *node) {
    return activation->scope->doc && node == activation->scope->body->child;
}

/* The text that `show` prints for a value (docs/scripts.md). */
static ObjRef shown_text(Obj *value) {
    Kind kind = backend_kind(value);
    const char *name = short_type_name(backend_type(value));
    bool plain = is_scalar(kind) && !backend_is_class(backend_type(value));
    if (plain || value == OBJ_NONE)
        return obj_ascii(value);
    if (kind != KIND_EXCEPTION)
        return obj_str_format("<%s>", name);
    ObjSize count = 0;
    Obj *const *args = obj_exception_args(value) ? obj_tuple_items(obj_exception_args(value), &count) : NULL;
    bool has_message = count == 1 && backend_type(args[0]) == &obj_str_type;
    return has_message ? obj_str_format("%s: %U", name, args[0]) : obj_str_format("%s", name);
}

static bool show(Obj *value) {
    ObjRef text = shown_text(value);
    ObjRef printed = text ? CALL_BUILTIN("print", &text, 1) : NULL;
    obj_xdecref(text);
    return printed != NULL;
}

static ALWAYS_INLINE ObjRef evaluate_recorded(Activation *activation, const Node *statement) {
    ObjRef value = evaluate(activation, statement->child);
    if (TRACED && value)
        record(statement->site, "value", value);
    return value;
}

/* ---- Stores that CPython's compiler reorders ----
 * It saves a swap by exchanging stores to plain locals, which changes the order in which their old values
 * die. A traced script passes each value through the tracer first, so only an untraced run does the same. */

/* `a, b = x, y`, with two or three targets. */
static bool stores_backwards(const Node *tuple, const Node *targets) {
    if (tuple->op != OP_TUPLE || tuple->shape != SHAPE_PLAIN || targets->op != OP_UNPACK || targets->next)
        return false;
    size_t count = node_list_length(targets->child);
    if (count > 3 || count != node_list_length(tuple->child))
        return false;
    for (const Node *target = targets->child; target; target = target->next) {
        if (!is_plain_local(target) || target->line != targets->child->line)
            return false;
    }
    return count < 3 || is_overwritten(targets->child, targets->child->next) ||
           targets->child->slot != node_child(targets, 2)->slot;
}

/* Whether a comprehension's result goes to the target before the comprehension's variables are released.
 * The compiler keeps the order if one of them has the target's name. */
static bool stores_early(const Activation *activation, const Node *node, const Node *target) {
    if (!is_comprehension(node) || !is_plain_local(target) || target->line != node->line)
        return false;
    for (uint32_t slot = node->slot; slot < node->slot + node->variable_count; slot++)
        if (activation->scope->locals[slot].name == target->symbol)
            return false;
    return true;
}

/* The result is stored, or with no target dropped, in exchange for the comprehension's last variable. */
OUT_OF_LINE static Flow finish_comprehension_early(Activation *activation, const Node *node,
                                                   const Node *target) {
    ObjRef value = blame(activation, node, run_comprehension(activation, node));
    if (value && target)
        store_variable(activation, target, value);
    else
        obj_xdecref(value);
    for (uint32_t i = node->variable_count; i > 1; i--)
        obj_clear(&activation->locals[node->slot + i - 1 - (value != NULL)]);
    if (node->variable_count)
        obj_clear(&activation->locals[node->slot + (value ? node->variable_count - 1 : 0)]);
    return flow_if(value != NULL);
}

OUT_OF_LINE static Flow assign_backwards(Activation *activation, const Node *tuple, const Node *targets) {
    ObjRef values[3];
    int length = (int)node_list_length(tuple->child);
    const Node *last = last_child(tuple), *last_target = last_child(targets);
    bool early = stores_early(activation, last, last_target);
    int count = evaluate_operands(activation, tuple, values, length - early);
    if (count >= 0 && early && finish_comprehension_early(activation, last, last_target) == FLOW_RAISE) {
        release_all(values, (size_t)count);
        return FLOW_RAISE;
    }
    for (int i = count - 1; i >= 0; i--) {
        const Node *target = node_child(targets, (unsigned)i);
        if (is_overwritten(target, target->next))
            obj_decref(values[i]);
        else
            store_variable(activation, target, values[i]);
    }
    return flow_if(count >= 0);
}

/* ---- Simple statements ---- */

OUT_OF_LINE static Flow execute_expression(Activation *activation, const Node *node) {
    if (is_docstring(activation, node))
        return FLOW_NEXT;
    if (!TRACED && node->op == OP_EXPRESSION && is_comprehension(node->child))
        return finish_comprehension_early(activation, node->child, NULL);
    ObjRef value = evaluate_recorded(activation, node);
    bool ok = value && (TRACED || node->op != OP_SHOW || show(value));
    obj_xdecref(value);
    return flow_if(ok);
}

OUT_OF_LINE static Flow execute_assign(Activation *activation, const Node *node) {
    const Node *target = node->child->next;
    if (!TRACED && stores_backwards(node->child, target))
        return assign_backwards(activation, node->child, target);
    if (!TRACED && !target->next && stores_early(activation, node->child, target))
        return finish_comprehension_early(activation, node->child, target);
    ObjRef value = evaluate_recorded(activation, node);
    if (!value)
        return FLOW_RAISE;
    for (; target->next; target = target->next) {
        if (!assign(activation, target, obj_retain(value))) {
            obj_decref(value);
            return FLOW_RAISE;
        }
    }
    return flow_if(assign(activation, target, value));
}

OUT_OF_LINE static Flow execute_delete(Activation *activation, const Node *node) {
    return flow_if(assign(activation, node->child, NULL));
}

OUT_OF_LINE static Flow execute_return(Activation *activation, const Node *node) {
    activation->result = evaluate_recorded(activation, node);
    return activation->result ? FLOW_RETURN : FLOW_RAISE;
}

OUT_OF_LINE static Flow execute_if(Activation *activation, const Node *node) {
    int truth = test(activation, node->child);
    count_op(node);
    return truth < 0 ? FLOW_RAISE : execute_block(activation, node_child(node, truth ? 1 : 2));
}

/* The owner, and then any key or the two bounds of a slice. Returns how many, or -1 with none held. */
static ALWAYS_INLINE int evaluate_place(Op op, Activation *activation, const Node *place,
                                        ObjRef operands[3]) {
    if (op != OP_ITEM || !is_two_part_slice(place->child->next))
        return evaluate_exactly(activation, place, operands, op == OP_ITEM ? 2 : 1);
    if (evaluate_operands(activation, place, operands, 1) < 0)
        return -1;
    if (evaluate_operands(activation, place->child->next, operands + 1, 2) < 0) {
        obj_decref(operands[0]);
        return -1;
    }
    count_op(place->child->next);
    return 3;
}

/* CPython loads through copies of the operands, whose references a hook can count. */
static ALWAYS_INLINE ObjRef load_place(Op op, const Node *place, Obj *const *operands) {
    ObjRef key = operands[2] ? obj_slice_new(operands[1], operands[2], OBJ_NONE) : obj_xretain(operands[1]);
    if (operands[2] && !key)
        return NULL;
    ObjRef copies[3] = {obj_retain(operands[0]), key, NULL};
    ObjRef value = apply(op, place, copies);
    release_all(copies, 2);
    return value;
}

/* Two bounds become a slice of their own again, which takes their place. */
static ALWAYS_INLINE bool store_place(Op op, const Node *place, ObjRef operands[3], Obj *value) {
    if (operands[2]) {
        ObjRef slice = obj_slice_new(operands[1], operands[2], OBJ_NONE);
        if (!slice)
            return false;
        obj_replace(&operands[1], slice);
        obj_clear(&operands[2]);
    }
    return apply_store(op, place, operands[0], operands[1], value) == 0;
}

/* Consumes the old value, which is NULL after a failure. */
static ALWAYS_INLINE ObjRef updated(Activation *activation, const Node *node, ObjRef old) {
    ObjRef change = old ? evaluate(activation, node->child->next) : NULL;
    ObjRef result = change ? perform(OP_UPDATE, node, old, change) : NULL;
    release_binary_operands(old, change, result != NULL);
    return result;
}

/* `+=` and its kin evaluate the target's operands once. */
static ALWAYS_INLINE Flow update_place(Op op, Activation *activation, const Node *node) {
    const Node *target = node->child;
    ObjRef operands[3] = {NULL, NULL, NULL};
    int count = evaluate_place(op, activation, target, operands);
    if (count < 0)
        return FLOW_RAISE;
    ObjRef result = updated(activation, node, load_place(op, target, operands));
    count_op(target);
    bool ok = result && store_place(op, target, operands, result);
    release_all(operands, (size_t)count);
    obj_xdecref(result);
    return flow_if(ok);
}

OUT_OF_LINE static Flow update_any_place(Activation *activation, const Node *node) {
    return update_place(node->child->op, activation, node);
}

static Flow execute_update(Activation *activation, const Node *node) {
    const Node *target = node->child;
    if (!is_variable(target))
        return target->op == OP_ATTR ? update_place(OP_ATTR, activation, node)
                                     : update_any_place(activation, node);
    ObjRef result = updated(activation, node, evaluate(activation, target));
    return flow_if(result && store_variable(activation, target, result) == 0);
}

OUT_OF_LINE static Flow execute_definition(Activation *activation, const Node *node) {
    Values decorators;
    ObjRef value = NULL;
    if (values_evaluate(&decorators, activation, node->child->child)) {
        if (node->op == OP_DEF)
            count_op(node);
        value = node->op == OP_DEF ? make_function(activation, node->scope, node->child->next)
                                   : make_class(activation, node);
    }
    while (value && decorators.count)
        value = call_consuming(node, decorators.items[--decorators.count], (ObjRef[]){value}, 1, NULL);
    values_release(&decorators);
    return flow_if(value && assign(activation, node->scope->body->next, value));
}

/* ---- Loops ---- */

/* Starts a loop's next turn: 1 if there is one, 0 at the end, -1 on failure. A `while` has no iterator. */
static inline int advance(Activation *activation, const Node *loop, Obj *iterator) {
    if (!begin_turn())
        return -1;
    set_statement(loop);
    return iterator ? assign_next(activation, loop, iterator) : test(activation, loop->child);
}

OUT_OF_LINE static Flow execute_loop(Activation *activation, const Node *loop, ObjRef iterator) {
    const Node *body = node_child(loop, iterator ? 2 : 1);
    uint32_t repeating = this_thread.repeating;
    Flow flow = FLOW_NEXT;
    int more = 0;
    while ((flow == FLOW_NEXT || flow == FLOW_CONTINUE) && (more = advance(activation, loop, iterator)) > 0) {
        flow = execute_block(activation, body);
        this_thread.repeating = 1;
    }
    this_thread.repeating = repeating;
    obj_xdecref(iterator);
    if (more > 0)
        return flow == FLOW_BREAK ? FLOW_NEXT : flow;
    return more < 0 ? FLOW_RAISE : execute_block(activation, body->next);
}

OUT_OF_LINE static Flow execute_for(Activation *activation, const Node *node) {
    ObjRef iterator = start_iterating(activation, node);
    return iterator ? execute_loop(activation, node, iterator) : FLOW_RAISE;
}

/* ---- The fuzzer's own ---- */

static bool is_trivial_error(const Obj *exception) {
    const ObjType *type = backend_type(exception);
    return type == &obj_exc_TypeError || type == &obj_exc_AttributeError || type == &obj_exc_NameError;
}

/* Takes the pending exception as a handler would, and records it. */
static ObjRef absorb_exception(Activation *activation, uint32_t site) {
    if (!obj_error_occurred())
        obj_raise(&obj_exc_SystemError, "an op failed without raising an exception");
    ObjRef exception = obj_error_take();
    /* A built-in exception that nobody else holds takes its traceback with it, unseen. */
    if (obj_refcount(exception) > 1 || backend_is_class(backend_type(exception))) {
        obj_error_restore(exception);
        add_traceback(activation);
        exception = obj_error_take();
    }
    forget_failure(activation);
    record(site, "raise", exception);
    return exception;
}

OUT_OF_LINE static Flow execute_guard(Activation *activation, const Node *node) {
    uint32_t entries = SHARED_GET(machine.entries);
    Flow flow = execute(activation, node->child);
    if (flow != FLOW_RAISE)
        return flow;
    ObjRef exception = absorb_exception(activation, node->site);
    if (recording() && !this_thread.repeating && entries == SHARED_GET(machine.entries) &&
        is_trivial_error(exception))
        SHARED_ADD(machine.run->wasted_ops, 1);
    bool ok = TRACED || is_muted() || show(exception);
    obj_decref(exception);
    return flow_if(ok);
}

OUT_OF_LINE static Flow execute_turn(Activation *activation, const Node *node) {
    uint8_t *arrivals = &machine.arrivals[node->slot];
    unsigned arrival = SHARED_GET(*arrivals) < 32 ? SHARED_ADD(*arrivals, 1) - 1u : 32;
    bool taken = arrival < 32 && (uint64_t)node->number >> arrival & 1;
    return taken ? execute_block(activation, node->child) : FLOW_NEXT;
}

static Flow execute_jump(Activation *activation, const Node *node) {
    return node->op == OP_BREAK ? FLOW_BREAK : node->op == OP_CONTINUE ? FLOW_CONTINUE : FLOW_NEXT;
}

static Flow execute_thread_op(Activation *activation, const Node *node) {
    return flow_if(evaluate_thread_op(activation, node) != NULL);
}

/* The result is None. */
static Flow execute_operation(Activation *activation, const Node *node) {
    return flow_if(evaluate_operation(activation, node) != NULL);
}

static Flow execute_while(Activation *activation, const Node *node) {
    return execute_loop(activation, node, NULL);
}

static ALWAYS_INLINE Flow execute(Activation *activation, const Node *node) {
    obj_thread_safepoint();
    if (recording() && SHARED_ADD(machine.steps, 1) > bound(TRACED_MAX_STEPS))
        stop(CUT_LIMIT, "steps");
    else if (recording() && machine.run->trace.size > bound(TRACED_MAX_TRACE))
        stop(CUT_LIMIT, "trace size");
    if (is_muted()) {
        raise_muted();
        return FLOW_RAISE;
    }
    set_statement(node);
    Flow flow = statement_runners[node->op](activation, node);
    /* A traced run reports this as a finding. */
    assert(TRACED || (flow != FLOW_RAISE) == !obj_error_occurred());
    if (flow == FLOW_RAISE)
        blame(activation, node, NULL);
    return flow;
}

static inline Flow execute_block(Activation *activation, const Node *block) {
    Flow flow = FLOW_NEXT;
    for (const Node *node = block->child; node && flow == FLOW_NEXT; node = node->next)
        flow = execute(activation, node);
    return flow;
}
