/* Truth tests, and the expressions that stop early. */

static Op comparison_of(const Node *link) {
    return link->number >= OPERATOR_IN ? (Op)(OP_IN + link->number - OPERATOR_IN)
                                       : (Op)(OP_LT + link->number - OPERATOR_LT);
}

/* Compares with the link's operand, which then takes the place of the left one. */
static ObjRef compare_link(Activation *activation, const Node *link, ObjRef *left) {
    ObjRef right = evaluate(activation, link->child);
    ObjRef kept = link->next ? obj_xretain(right) : NULL;
    ObjRef result = right ? perform(comparison_of(link), link, *left, right) : NULL;
    obj_xdecref(right);
    obj_replace(left, kept);
    if (!result)
        obj_clear(left);
    return result;
}

OUT_OF_LINE static ObjRef evaluate_chain(Activation *activation, const Node *node) {
    ObjRef left = evaluate(activation, node->child), result = NULL;
    for (const Node *link = node->child->next; left; link = link->next) {
        result = compare_link(activation, link, &left);
        int truth = left ? obj_is_true(result) : 0;
        if (truth)
            obj_clear(&result);
        if (truth <= 0)
            obj_clear(&left);
    }
    return result;
}

OUT_OF_LINE static int test_chain(Activation *activation, const Node *node) {
    ObjRef left = evaluate(activation, node->child);
    int truth = -1;
    for (const Node *link = node->child->next; left; link = link->next) {
        ObjRef result = compare_link(activation, link, &left);
        truth = result ? obj_is_true(result) : -1;
        obj_xdecref(result);
        if (truth <= 0)
            obj_clear(&left);
    }
    if (truth < 0)
        blame(activation, node, NULL);
    return truth;
}

/* As a condition: each operand of `and`, `or` and `not` is asked once. Returns -1 on failure. */
static int test(Activation *activation, const Node *node) {
    if (node->op >= OP_NOT && node->op <= OP_CHOOSE) {
        int first = test(activation, node->child);
        count_op(node);
        if (first < 0 || node->op == OP_NOT)
            return first < 0 ? -1 : !first;
        if (node->op == OP_CHOOSE)
            return test(activation, node_child(node, first ? 1 : 2));
        return first == (node->op == OP_OR) ? first : test(activation, node->child->next);
    }
    if (node->op == OP_CHAIN)
        return test_chain(activation, node);
    ObjRef value = evaluate(activation, node);
    if (value == OBJ_TRUE || value == OBJ_FALSE)
        return value == OBJ_TRUE;
    int truth = value ? obj_is_true(value) : -1;
    obj_xdecref(value);
    if (truth < 0)
        blame(activation, node, NULL);
    return truth;
}

enum {
    NOT_ASKED = -1
};

/* As a value. An operand that has decided an inner `and` or `or` is not asked again by the outer one,
 * if that comes straight after it in CPython's bytecode. */
static ObjRef evaluate_short_circuit(Activation *activation, const Node *node, int *truth) {
    *truth = NOT_ASKED;
    if (node->op == OP_CHOOSE) {
        int chosen = test(activation, node->child);
        count_op(node);
        return chosen < 0 ? NULL
               : chosen   ? evaluate(activation, node->child->next)
                          : evaluate_short_circuit(activation, node_child(node, 2), truth);
    }
    if (node->op != OP_AND && node->op != OP_OR)
        return evaluate(activation, node);
    ObjRef left = evaluate_short_circuit(activation, node->child, truth);
    if (!left)
        return NULL;
    count_op(node);
    if (*truth == NOT_ASKED)
        *truth = obj_is_true(left);
    if (*truth == (node->op == OP_OR))
        return left;
    obj_decref(left);
    return *truth < 0 ? NULL : evaluate_short_circuit(activation, node->child->next, truth);
}

OUT_OF_LINE static ObjRef evaluate_choice(Activation *activation, const Node *node) {
    return evaluate_short_circuit(activation, node, &(int){0});
}
