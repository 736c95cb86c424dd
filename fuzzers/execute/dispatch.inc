/* Chooses the code for an expression. */

/* A variable comes here only if `evaluate` did not find it bound in its slot. */
static ObjRef dispatch(Activation *activation, const Node *node) {
    switch (node->op) {
    case OP_NONE:
        return OBJ_NONE;
    case OP_TRUE:
    case OP_FALSE:
        return obj_bool(node->op == OP_TRUE);
    case OP_INT:
    case OP_BIG_INT:
    case OP_FLOAT:
    case OP_BYTES:
    case OP_CONSTANT:
        return evaluate_constant(activation, node);
    case OP_STR:
        return evaluate_text(node);
    case OP_BUILTIN:
        return evaluate_builtin(node);
    case OP_GLOBAL:
    case OP_LOCAL:
    case OP_FREE:
        return load_slowly(activation, node);
    case OP_ITEM:
        return evaluate_item(activation, node);
    case OP_BINARY:
        return evaluate_binary(activation, node);
    case OP_ATTR:
        return evaluate_attribute(activation, node);
    case OP_TUPLE:
    case OP_LIST:
        return evaluate_sequence(activation, node);
    case OP_SET:
        return evaluate_set(activation, node);
    case OP_DICT:
        return evaluate_dict(activation, node);
    case OP_LAMBDA:
        return evaluate_lambda(activation, node);
    case OP_CALL:
    case OP_DEREF:
        return evaluate_call(activation, node);
    case OP_CALL_METHOD:
        return evaluate_method_call(activation, node);
    case OP_AND:
    case OP_OR:
    case OP_CHOOSE:
        return evaluate_choice(activation, node);
    case OP_CHAIN:
        return evaluate_chain(activation, node);
    case OP_F_STRING:
        return evaluate_f_string(activation, node);
    case OP_FIELD:
        return evaluate_field(activation, node);
    case OP_LIST_COMP:
    case OP_SET_COMP:
    case OP_DICT_COMP:
        return evaluate_comprehension(activation, node);
    case OP_THREAD_NUMBER:
        return evaluate_thread_op(activation, node);
    default:
        return evaluate_operation(activation, node);
    }
}
