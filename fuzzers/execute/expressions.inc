/* Evaluation. */

/* CPython's compiler builds a display in one step up to this many values, and piece by piece beyond. */
enum {
    MOST_STACKED_VALUES = 30
};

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

static ALWAYS_INLINE ObjRef evaluate_as(Op op, int most, Activation *activation, const Node *node) {
    ObjRef operands[3] = {NULL, NULL, NULL};
    int count = evaluate_operands(activation, node, operands, most);
    if (count < 0)
        return NULL;
    Operation operation;
    begin_operation(&operation, node, operands, (size_t)count);
    ObjRef result = apply(op, node, operands);
    end_operation(&operation);
    if (op == OP_ITEM && !is_two_part_slice(node->child->next)) { /* the container goes first */
        obj_decref(operands[0]);
        obj_decref(operands[1]);
        return result;
    }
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

OUT_OF_LINE static ObjRef evaluate_sum(Activation *activation, const Node *node) {
    return evaluate_as(node->op == OP_ADD ? OP_ADD : OP_SUBTRACT, 2, activation, node);
}

OUT_OF_LINE static ObjRef evaluate_builtin(const Node *node) {
    Obj *builtin = builtin_of(node->symbol);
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

/* ---- Displays ---- */

OUT_OF_LINE static ObjRef evaluate_sequence(Activation *activation, const Node *node) {
    Values values;
    ObjRef sequence = NULL;
    if (values_evaluate(&values, activation, node->child)) {
        count_op(node);
        sequence = node->op == OP_TUPLE ? obj_tuple_from_array(values.items, (ObjSize)values.count)
                                        : obj_list_from_array(values.items, (ObjSize)values.count);
    }
    values_release(&values);
    return sequence;
}

/* Releases each key as soon as it is in, and the rest after a failure, first to last. */
static bool add_to_set(Obj *set, Values *keys) {
    bool ok = set != NULL;
    for (size_t i = 0; i < keys->count; i++) {
        ok = ok && obj_set_add(set, keys->items[i]) == 0;
        obj_decref(keys->items[i]);
    }
    keys->count = 0;
    return ok;
}

OUT_OF_LINE static ObjRef evaluate_set(Activation *activation, const Node *node) {
    size_t size = node_list_length(node->child);
    Values keys;
    values_init(&keys, size);
    ObjRef set = NULL;
    bool ok = true;
    count_op(node);
    for (const Node *key = node->child; ok && key; key = key->next) {
        ok = values_push(&keys, evaluate(activation, key));
        if (ok && (size > MOST_STACKED_VALUES || !key->next)) {
            set = set ? set : obj_set_new(NULL);
            ok = add_to_set(set, &keys);
        }
    }
    values_release(&keys);
    if (!ok)
        obj_clear(&set);
    return size ? set : obj_set_new(NULL);
}

OUT_OF_LINE static ObjRef evaluate_dict(Activation *activation, const Node *node) {
    size_t size = 2 * node_list_length(node->child);
    bool piecewise = size > MOST_STACKED_VALUES;
    Values pairs;
    values_init(&pairs, size);
    ObjRef dict = piecewise ? obj_dict_new() : NULL;
    bool ok = dict || !piecewise;
    count_op(node);
    for (const Node *entry = node->child; ok && entry; entry = entry->next) {
        ok = values_push(&pairs, evaluate(activation, entry->child)) &&
             values_push(&pairs, evaluate(activation, entry->child->next));
        if (ok && piecewise) {
            ok = obj_dict_set(dict, pairs.items[0], pairs.items[1]) == 0;
            release_all(pairs.items, pairs.count);
            pairs.count = 0;
        }
    }
    if (ok && !piecewise)
        dict = obj_dict_from_pairs(pairs.items, (ObjSize)size / 2);
    values_release(&pairs);
    if (!ok)
        obj_clear(&dict);
    return dict;
}

/* ---- Calls ---- */

/* Consumes the callee and the arguments. A function's frame takes them over, so it can drop them early. */
static inline ObjRef call_consuming(const Node *node, ObjRef callee, ObjRef *args, size_t count) {
    if (backend_type(callee) == &obj_function_type) {
        count_op(node);
        return obj_function_call_consuming(callee, args, (ObjSize)count);
    }
    Operation operation;
    begin_operation(&operation, node, args, count);
    ObjRef result = obj_call(callee, args, (ObjSize)count);
    end_operation(&operation);
    release_all(args, count);
    obj_decref(callee);
    return result;
}

/* Evaluates the node's arguments, which follow its first child. `self` may be NULL. */
static ALWAYS_INLINE ObjRef finish_call(Activation *activation, const Node *node, ObjRef callee,
                                        ObjRef self) {
    Values args;
    if (!values_evaluate(&args, activation, node->child->next)) {
        values_release(&args);
        obj_xdecref(self);
        obj_decref(callee);
        return NULL;
    }
    if (!self && backend_type(callee) == &obj_method_type) {
        self = obj_retain(obj_method_self(callee));
        obj_replace(&callee, obj_retain(obj_method_function(callee)));
    }
    size_t extra = self != NULL;
    args.items[-1] = self;
    ObjRef result = call_consuming(node, callee, args.items - extra, args.count + extra);
    args.count = 0;
    values_release(&args);
    return result;
}

OUT_OF_LINE static ObjRef evaluate_call(Activation *activation, const Node *node) {
    ObjRef callee = evaluate(activation, node->child);
    if (!callee)
        return NULL;
    if (node->op != OP_DEREF || backend_type(callee) != &obj_weakref_type)
        return finish_call(activation, node, callee, NULL);
    ObjRef target;
    count_op(node);
    obj_weakref_get(callee, &target);
    obj_decref(callee);
    return target ? target : OBJ_NONE;
}

OUT_OF_LINE static ObjRef evaluate_method_call(Activation *activation, const Node *node) {
    ObjRef self = evaluate(activation, node->child), method = NULL;
    if (!self)
        return NULL;
    if (!obj_get_method(self, text_of(node->symbol), &method))
        obj_clear(&self);
    if (method)
        return finish_call(activation, node, method, self);
    count_op(node);
    return NULL;
}

/* ---- Truth ---- */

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
    case OP_ADD:
    case OP_SUBTRACT:
        return evaluate_sum(activation, node);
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
    case OP_THREAD_NUMBER:
        return evaluate_thread_op(activation, node);
    default:
        return evaluate_operation(activation, node);
    }
}

/* ---- Targets ---- */

OUT_OF_LINE static int store_in_place(Activation *activation, const Node *place, ObjRef value) {
    ObjRef operands[3] = {NULL, NULL, value};
    int count = evaluate_operands(activation, place, operands, 2), status = -1;
    if (count >= 0) {
        Operation operation;
        begin_operation(&operation, place, operands, 3);
        status = apply_store(place, operands[0], operands[1], value);
        end_operation(&operation);
        release_all(operands, (size_t)count);
    }
    obj_xdecref(value);
    return status;
}

/* Consumes the value; NULL deletes. */
static ALWAYS_INLINE bool assign(Activation *activation, const Node *target, ObjRef value) {
    int status = target->op < OP_GLOBAL || target->op > OP_FREE ? store_in_place(activation, target, value)
                 : value                                        ? store_variable(activation, target, value)
                                                                : delete_variable(activation, target);
    if (status < 0)
        blame(activation, target, NULL);
    return status == 0;
}
