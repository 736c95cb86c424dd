/* Evaluation of operations and constants. */

/* Returns how many there are, or -1 with none held. */
static inline int evaluate_operands(Activation *activation, const Node *node, ObjRef *operands, int most) {
    int count = 0;
    for (const Node *child = node->child; count < most && child && child->op != OP_ABSENT;
         child = child->next) {
        operands[count] = evaluate(activation, child);
        if (!operands[count]) {
            release_all(operands, (size_t)count);
            return -1;
        }
        count++;
    }
    return count;
}

/* The same for an op that always has so many, one or two, which then stay in registers. */
static ALWAYS_INLINE int evaluate_exactly(Activation *activation, const Node *node, ObjRef *operands,
                                          int count) {
    if (!(operands[0] = evaluate(activation, node->child)))
        return -1;
    if (count == 1 || (operands[1] = evaluate(activation, node->child->next)))
        return count;
    obj_decref(operands[0]);
    return -1;
}

static bool is_two_part_slice(const Node *key) {
    return key->op == OP_SLICE && node_child(key, 2)->op == OP_NONE;
}

/* CPython's BINARY_OP releases the left one first. After a failure it leaves both to the unwinding. */
static inline void release_binary_operands(ObjRef left, ObjRef right, bool succeeded) {
    obj_xdecref(succeeded ? left : right);
    obj_xdecref(succeeded ? right : left);
}

/* With an `arity` of 0, the node has as many operands as it likes. */
static ALWAYS_INLINE ObjRef evaluate_as(Op op, int arity, Activation *activation, const Node *node) {
    ObjRef operands[3] = {NULL, NULL, NULL};
    int count = arity ? evaluate_exactly(activation, node, operands, arity)
                      : evaluate_operands(activation, node, operands, 3);
    if (count < 0)
        return NULL;
    Operation operation;
    begin_operation(&operation, node, operands, (size_t)count);
    ObjRef result = apply(op, node, operands);
    end_operation(&operation);
    if (op == OP_BINARY || (op == OP_ITEM && !is_two_part_slice(node->child->next)))
        release_binary_operands(operands[0], operands[1], result != NULL);
    else
        release_all(operands, (size_t)count);
    return result;
}

OUT_OF_LINE static ObjRef evaluate_operation(Activation *activation, const Node *node) {
    return evaluate_as(node->op, 0, activation, node);
}

/* The commonest ops, without the generality. */
OUT_OF_LINE static ObjRef evaluate_any_attribute(Activation *activation, const Node *node) {
    return evaluate_as(OP_ATTR, 1, activation, node);
}

/* Where no hook can run, a local variable holds the owner well enough. */
static ObjRef evaluate_attribute(Activation *activation, const Node *node) {
#ifdef BACKEND_HAS_INLINE_CACHES
    Obj *owner = is_plain_local(node->child) ? activation->locals[node->child->slot] : NULL;
    Obj *value = owner ? obj_peek_attr(owner, &machine.caches[node->cache]) : NULL;
    if (value) {
        count_op(node);
        return obj_retain(value);
    }
#endif
    return evaluate_any_attribute(activation, node);
}

OUT_OF_LINE static ObjRef evaluate_item(Activation *activation, const Node *node) {
    return evaluate_as(OP_ITEM, 2, activation, node);
}

OUT_OF_LINE static ObjRef evaluate_binary(Activation *activation, const Node *node) {
    return evaluate_as(OP_BINARY, 2, activation, node);
}

static ObjRef evaluate_comparison(Activation *activation, const Node *node) {
    __builtin_assume(node->op >= OP_LT && node->op <= OP_GE);
    return evaluate_as(node->op, 2, activation, node);
}

OUT_OF_LINE static ObjRef evaluate_builtin(Activation *activation, const Node *node) {
    Obj *builtin = machine.any_module ? backend_import(node->symbol->text) : builtin_of(node->symbol);
    return builtin ? obj_retain(builtin) : stop_and_raise(CUT_UNSUPPORTED, node->symbol->text);
}

static ObjRef evaluate_singleton(Activation *activation, const Node *node) {
    return node->op == OP_NONE ? OBJ_NONE : obj_bool(node->op == OP_TRUE);
}

OUT_OF_LINE static ObjRef evaluate_text(Activation *activation, const Node *node) {
    return obj_retain(text_of(node->symbol));
}

OUT_OF_LINE static ObjRef evaluate_lambda(Activation *activation, const Node *node) {
    count_op(node);
    return make_function(activation, node->scope, node->child);
}

OUT_OF_LINE static ObjRef make_constant(Activation *activation, const Node *node) {
    ObjRef value = node->op == OP_INT       ? obj_int_new(node->number)
                   : node->op == OP_FLOAT   ? obj_float_new(node->real)
                   : node->op == OP_BIG_INT ? obj_int_from_hex(node->symbol->text, node->symbol->size)
                   : node->op == OP_BYTES   ? obj_bytes_new(node->symbol->text, node->symbol->size)
                                            : evaluate(activation, node->child);
    if (value)
        obj_xdecref(swap_shared(&machine.constants[node->slot], obj_retain(value)));
    return value;
}

static ObjRef evaluate_constant(Activation *activation, const Node *node) {
    ObjRef known = load_shared(&machine.constants[node->slot]);
    return known ? known : make_constant(activation, node);
}
