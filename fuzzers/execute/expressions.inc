/* Evaluation of operations and constants. */

/* Returns how many there are, or -1 with none held. A constant `most` unrolls the loop. */
static ALWAYS_INLINE int evaluate_operands(Activation *activation, const Node *node, ObjRef *operands,
                                           int most) {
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

static bool is_two_part_slice(const Node *key) {
    return key->op == OP_SLICE && node_child(key, 2)->op == OP_NONE;
}

/* CPython's BINARY_OP releases the left one first. After a failure it leaves both to the unwinding. */
static inline void release_binary_operands(ObjRef left, ObjRef right, bool succeeded) {
    obj_xdecref(succeeded ? left : right);
    obj_xdecref(succeeded ? right : left);
}

static ALWAYS_INLINE ObjRef evaluate_as(Op op, int most, Activation *activation, const Node *node) {
    ObjRef operands[3] = {NULL, NULL, NULL};
    int count = evaluate_operands(activation, node, operands, most);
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
    return evaluate_as(node->op, 3, activation, node);
}

/* The commonest ops, without the generality. */
OUT_OF_LINE static ObjRef evaluate_attribute(Activation *activation, const Node *node) {
    return evaluate_as(OP_ATTR, 1, activation, node);
}

OUT_OF_LINE static ObjRef evaluate_item(Activation *activation, const Node *node) {
    return evaluate_as(OP_ITEM, 2, activation, node);
}

OUT_OF_LINE static ObjRef evaluate_binary(Activation *activation, const Node *node) {
    return evaluate_as(OP_BINARY, 2, activation, node);
}

OUT_OF_LINE static ObjRef evaluate_builtin(const Node *node) {
    Obj *builtin = machine.any_module ? backend_import(node->symbol->text) : builtin_of(node->symbol);
    return builtin ? obj_retain(builtin) : stop_and_raise(CUT_UNSUPPORTED, node->symbol->text);
}

OUT_OF_LINE static ObjRef evaluate_text(const Node *node) {
    return obj_retain(text_of(node->symbol));
}

OUT_OF_LINE static ObjRef evaluate_lambda(Activation *activation, const Node *node) {
    count_op(node);
    return make_function(activation, node->scope, node->child);
}

OUT_OF_LINE static ObjRef evaluate_constant(Activation *activation, const Node *node) {
    ObjRef known = load_shared(&machine.constants[node->slot]);
    if (known)
        return known;
    ObjRef value = node->op == OP_INT       ? obj_int_new(node->number)
                   : node->op == OP_FLOAT   ? obj_float_new(node->real)
                   : node->op == OP_BIG_INT ? obj_int_from_hex(node->symbol->text, node->symbol->size)
                   : node->op == OP_BYTES   ? obj_bytes_new(node->symbol->text, node->symbol->size)
                                            : evaluate(activation, node->child);
    if (value)
        obj_xdecref(swap_shared(&machine.constants[node->slot], obj_retain(value)));
    return value;
}
