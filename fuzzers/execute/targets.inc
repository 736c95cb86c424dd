/* Assignment to a target, and its deletion. */

static ALWAYS_INLINE int store_as(Op op, Activation *activation, const Node *place, ObjRef value) {
    ObjRef operands[3] = {NULL, NULL, value};
    int count = evaluate_exactly(activation, place, operands, op == OP_ITEM ? 2 : 1), status = -1;
    if (count >= 0) {
        Operation operation;
        begin_operation(&operation, place, operands, 3);
        status = apply_store(op, place, operands[0], operands[1], value);
        end_operation(&operation);
        release_all(operands, (size_t)count);
    }
    obj_xdecref(value);
    return status;
}

OUT_OF_LINE static int store_in_place(Activation *activation, const Node *place, ObjRef value) {
    return place->op == OP_ATTR ? store_as(OP_ATTR, activation, place, value)
                                : store_as(place->op, activation, place, value);
}

static int unpack(Activation *activation, const Node *targets, ObjRef value, const Node *after);

/* Consumes the value; NULL deletes. */
static ALWAYS_INLINE bool assign(Activation *activation, const Node *target, ObjRef value) {
    int status = target->op == OP_UNPACK ? unpack(activation, target, value, NULL)
                 : !is_variable(target)  ? store_in_place(activation, target, value)
                 : value                 ? store_variable(activation, target, value)
                                         : delete_variable(activation, target);
    if (status < 0)
        blame(activation, target, NULL);
    return status == 0;
}

static const Node *without_star(const Node *target) {
    return target->op == OP_REST ? target->child : target;
}

/* In `_, _ = pair`, CPython's compiler drops the first value and does not store it. */
static bool is_overwritten(const Node *target, const Node *next) {
    const Node *first = without_star(target), *second = next ? without_star(next) : NULL;
    return second && is_plain_local(first) && is_plain_local(second) && first->slot == second->slot &&
           first->line == second->line;
}

/* Consumes a value for each target. After a failure the rest are released, first to last.
 * `after` is the target that follows these in an enclosing list of targets, or NULL. */
static bool assign_each(Activation *activation, const Node *target, ObjRef *values, const Node *after) {
    bool ok = true;
    for (; target; target = target->next, values++) {
        const Node *next = target->next ? target->next : after, *place = without_star(target);
        if (!ok || is_overwritten(target, next))
            obj_decref(*values);
        else if (place->op != OP_UNPACK)
            ok = assign(activation, place, *values);
        else if (!(ok = unpack(activation, place, *values, next) == 0))
            blame(activation, place, NULL);
    }
    return ok;
}

OUT_OF_LINE static int unpack(Activation *activation, const Node *targets, ObjRef value, const Node *after) {
    int before = 0;
    const Node *rest = targets->child;
    for (; rest && rest->op != OP_REST; rest = rest->next)
        before++;
    Values items;
    values_init(&items, node_list_length(targets->child));
    Operation operation;
    begin_operation(&operation, targets, &value, 1);
    int status = obj_unpack(value, before, (int)node_list_length(rest) - 1, items.items);
    end_operation(&operation);
    obj_decref(value);
    if (status == 0 && !assign_each(activation, targets->child, items.items, after))
        status = -1;
    values_release(&items);
    return status;
}
