/* Comprehensions, which run in the enclosing frame, and the turns of any loop. */

/* Returns false if the run has to stop. */
static inline bool begin_turn(void) {
    if (SHARED_ADD(machine.steps, 1) > (TRACED ? bound(TRACED_MAX_STEPS) : SCRIPT_MAX_STEPS))
        stop(CUT_LIMIT, "steps");
    if (is_muted()) {
        raise_muted();
        return false;
    }
    obj_thread_safepoint();
    obj_gc_run_if_due();
    return true;
}

/* The iterator of a FOR or a CLAUSE. */
static ObjRef start_iterating(Activation *activation, const Node *loop) {
    ObjRef iterable = evaluate(activation, loop->child);
    if (!iterable)
        return NULL;
    count_op(loop);
    ObjRef iterator = obj_iter(iterable);
    obj_decref(iterable);
    return iterator;
}

/* Assigns the next item to the loop's target: 1 if there is one, 0 at the end, -1 on failure. */
static inline int assign_next(Activation *activation, const Node *loop, Obj *iterator) {
    ObjRef item = obj_next(iterator);
    if (!item)
        return obj_error_occurred() ? -1 : 0;
    return assign(activation, loop->child->next, item) ? 1 : -1;
}

static bool add_element(Activation *activation, const Node *comprehension, Obj *container) {
    if (comprehension->op != OP_DICT_COMP)
        return add_item(activation, comprehension->child, container);
    ObjRef pair[3] = {NULL, NULL, NULL};
    if (evaluate_operands(activation, comprehension, pair, 2) < 0)
        return false;
    return obj_dict_set_consuming(container, pair[0], pair[1]) == 0;
}

/* Consumes the iterator, which is NULL after a failure. */
static bool run_clause(Activation *activation, const Node *comprehension, const Node *clause, ObjRef iterator,
                       Obj *container) {
    uint32_t repeating = this_thread.repeating;
    int status = iterator ? 1 : -1;
    while (status > 0 && (status = begin_turn() ? assign_next(activation, clause, iterator) : -1) > 0) {
        int wanted = 1;
        for (const Node *condition = node_child(clause, 2); condition && wanted > 0;
             condition = condition->next)
            wanted = test(activation, condition);
        const Node *inner = clause->next;
        if (wanted < 0 || (wanted && !(inner ? run_clause(activation, comprehension, inner,
                                                          start_iterating(activation, inner), container)
                                             : add_element(activation, comprehension, container))))
            status = -1;
        this_thread.repeating = 1;
    }
    this_thread.repeating = repeating;
    obj_xdecref(iterator);
    return status == 0;
}

/* Leaves its variables bound. */
static ObjRef run_comprehension(Activation *activation, const Node *node) {
    const Node *clause = first_clause(node);
    ObjRef iterator = start_iterating(activation, clause);
    bool ok = iterator != NULL;
    for (uint32_t slot = node->slot; ok && slot < node->slot + node->variable_count; slot++)
        if (activation->scope->locals[slot].is_cell)
            ok = (activation->locals[slot] = obj_cell_new(NULL)) != NULL;
    count_op(node);
    ObjRef container = !ok                        ? NULL
                       : node->op == OP_LIST_COMP ? obj_list_from_array(NULL, 0)
                       : node->op == OP_SET_COMP  ? obj_set_new(NULL)
                                                  : obj_dict_new();
    if (!container)
        obj_xdecref(iterator);
    else if (!run_clause(activation, node, clause, iterator, container))
        obj_clear(&container);
    return container;
}

OUT_OF_LINE static ObjRef evaluate_comprehension(Activation *activation, const Node *node) {
    ObjRef container = run_comprehension(activation, node);
    for (uint32_t i = node->variable_count; i--;)
        obj_clear(&activation->locals[node->slot + i]);
    return container;
}
