/* Calls, of which the class statement is one. */

static size_t count_names(const Obj *names) {
    ObjSize count = 0;
    if (names)
        obj_tuple_items(names, &count);
    return (size_t)count;
}

/* Consumes the callee and all `count` arguments, of which the last have these names, if any. A function's
 * frame takes them over, so it can drop them early. */
static ALWAYS_INLINE ObjRef call_consuming(const Node *node, ObjRef callee, ObjRef *args, size_t count,
                                           Obj *names) {
    ObjSize positional = (ObjSize)(count - count_names(names));
    if (backend_type(callee) == &obj_function_type) {
        count_op(node);
        return names ? obj_function_call_keywords_consuming(callee, args, positional, names)
                     : obj_function_call_consuming(callee, args, positional);
    }
    Operation operation;
    begin_operation(&operation, node, args, count);
    ObjRef result =
        names ? obj_call_keywords(callee, args, positional, names) : obj_call(callee, args, positional);
    end_operation(&operation);
    release_all(args, count);
    obj_decref(callee);
    return result;
}

/* The tuple of a call's keywords, which the program keeps as a constant. */
static ObjRef keyword_names(const Node *call, const Node *first) {
    ObjRef names = load_shared(&machine.constants[call->slot]);
    if (names)
        return names;
    Values texts;
    values_init(&texts, node_list_length(first));
    for (const Node *argument = first; argument; argument = argument->next)
        if (argument->op == OP_KEYWORD)
            values_push(&texts, obj_retain(text_of(argument->symbol)));
    if (values_to_tuple(&texts, &names))
        obj_xdecref(swap_shared(&machine.constants[call->slot], obj_retain(names)));
    values_release(&texts);
    return names;
}

/* Adds the values of plain arguments and keywords. Gives the keywords' names, or NULL on failure. */
static ObjRef push_with_keywords(Activation *activation, const Node *call, const Node *first, Values *args) {
    for (const Node *argument = first; argument; argument = argument->next) {
        if (argument->op == OP_KEYWORD)
            count_op(argument);
        if (!values_push(args, evaluate(activation, argument->op == OP_KEYWORD ? argument->child : argument)))
            return NULL;
    }
    return keyword_names(call, first);
}

/* Consumes the callee, `self`, which may be NULL, and the arguments if `ok`; else it only releases them. */
static ALWAYS_INLINE ObjRef call_with_values(const Node *node, ObjRef callee, ObjRef self, Values *args,
                                             Obj *names, bool ok) {
    if (!ok) {
        values_release(args);
        obj_xdecref(self);
        obj_decref(callee);
        return NULL;
    }
    if (!self && backend_type(callee) == &obj_method_type) {
        self = obj_retain(obj_method_self(callee));
        obj_replace(&callee, obj_retain(obj_method_function(callee)));
    }
    size_t extra = self != NULL;
    args->items[-1] = self;
    ObjRef result = call_consuming(node, callee, args->items - extra, args->count + extra, names);
    args->count = 0;
    values_release(args);
    return result;
}

OUT_OF_LINE static ObjRef finish_keyword_call(Activation *activation, const Node *node, ObjRef callee,
                                              ObjRef self) {
    Values args;
    values_init(&args, node_list_length(node->child->next));
    ObjRef names = push_with_keywords(activation, node, node->child->next, &args);
    ObjRef result = call_with_values(node, callee, self, &args, names, names != NULL);
    obj_xdecref(names);
    return result;
}

/* ---- `*` and `**` ---- */

/* Evaluates the keywords among these arguments into a dict, which stays NULL if there are none. */
static bool evaluate_keywords(Activation *activation, const Node *argument, Obj *callee, ObjRef *keywords) {
    while (argument && !is_keyword_argument(argument))
        argument = argument->next;
    *keywords = argument ? evaluate_mapping(activation, argument, callee) : NULL;
    return *keywords || !argument;
}

/* What a lone `*` passes is made a tuple only after the keywords have been evaluated. */
static ObjRef arguments_as_tuple(const Node *star, Obj *callee, Obj *iterable) {
    if (!obj_is_iterable(iterable)) {
        ObjRef description = obj_callable_description(callee);
        if (description)
            obj_raise(&obj_exc_TypeError, "%U argument after * must be an iterable, not %.200s", description,
                      backend_type_name(backend_type(iterable)));
        obj_xdecref(description);
        return NULL;
    }
    Operation operation;
    begin_operation(&operation, star, &iterable, 1);
    ObjRef tuple = obj_tuple_from_iterable(iterable);
    end_operation(&operation);
    return tuple;
}

/* The tuple and the dict go before a function starts, so that its frame alone holds the arguments. */
static ObjRef call_function_unpacked(const Node *node, ObjRef function, ObjRef tuple, ObjRef keywords) {
    ObjSize count, keyword_count = keywords ? obj_dict_size(keywords) : 0;
    Obj *const *items = obj_tuple_items(tuple, &count);
    Values args, keys;
    values_init(&args, (size_t)(count + keyword_count));
    values_init(&keys, (size_t)keyword_count);
    for (ObjSize i = 0; i < count; i++)
        values_push(&args, obj_retain(items[i]));
    Obj *key, *value;
    bool ok = true;
    for (ObjSize position = 0; keywords && obj_dict_next(keywords, &position, &key, &value);) {
        ok &= backend_kind(key) == KIND_STR;
        values_push(&keys, obj_retain(key));
        values_push(&args, obj_retain(value));
    }
    Packing packing = {.function = function, .positional = tuple, .keywords = keywords},
            *outer = this_thread.packing;
    if (ok)
        ok = values_to_tuple(&keys, &packing.names);
    else
        obj_raise(&obj_exc_TypeError, "keywords must be strings");
    values_release(&keys);
    this_thread.packing = &packing;
    ObjRef result = call_with_values(node, function, NULL, &args, packing.names, ok);
    this_thread.packing = outer;
    release_packing(&packing);
    return result;
}

/* Consumes the callee and the positional arguments, which are NULL after a failure. */
static ObjRef call_unpacked(Activation *activation, const Node *node, const Node *first, ObjRef callee,
                            ObjRef positional) {
    ObjRef keywords = NULL, result = NULL;
    bool ok = positional && evaluate_keywords(activation, first, callee, &keywords);
    if (ok && backend_type(positional) != &obj_tuple_type) {
        ObjRef tuple = arguments_as_tuple(first, callee, positional);
        if ((ok = tuple != NULL))
            obj_replace(&positional, tuple);
    }
    if (ok && backend_type(callee) == &obj_function_type)
        return call_function_unpacked(node, callee, positional, keywords);
    if (ok) {
        ObjSize count;
        Obj *const *items = obj_tuple_items(positional, &count);
        Operation operation;
        begin_operation(&operation, node, items, (size_t)count);
        result = obj_call_dict(callee, positional, keywords);
        end_operation(&operation);
    }
    obj_xdecref(keywords);
    obj_xdecref(positional);
    obj_decref(callee);
    return result;
}

OUT_OF_LINE static ObjRef finish_unpacked_call(Activation *activation, const Node *node, ObjRef callee) {
    const Node *first = node->child->next;
    bool is_lone_star = first->op == OP_STAR && (!first->next || is_keyword_argument(first->next));
    ObjRef positional = is_lone_star
                            ? evaluate(activation, first->child)
                            : list_to_tuple(add_items(activation, first, obj_list_from_array(NULL, 0)));
    return call_unpacked(activation, node, first, callee, positional);
}

/* ---- The ops ---- */

/* Evaluates the node's arguments, which follow its first child. `self` may be NULL. */
static ALWAYS_INLINE ObjRef finish_call(Activation *activation, const Node *node, ObjRef callee,
                                        ObjRef self) {
    if (node->shape != SHAPE_PLAIN)
        return node->shape == SHAPE_KEYWORDS ? finish_keyword_call(activation, node, callee, self)
                                             : finish_unpacked_call(activation, node, callee);
    Values args;
    bool ok = values_evaluate(&args, activation, node->child->next);
    return call_with_values(node, callee, self, &args, NULL, ok);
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
    if (node->shape == SHAPE_UNPACKED) {
        method = obj_get_attr(self, text_of(node->symbol));
        obj_clear(&self);
    } else if (!NAMED_BY(node, obj_get_method, self, &method)) {
        obj_clear(&self);
    }
    if (method)
        return finish_call(activation, node, method, self);
    count_op(node);
    return NULL;
}

/* ---- The class statement ---- */

/* With keywords, `*` or `**`, the statement calls `__build_class__` as any other function. Consumes the body.
 */
static ObjRef call_build_class(Activation *activation, const Node *node, ObjRef body) {
    const Node *group = node->child->next, *first = group->child;
    ObjRef callee = obj_retain(BUILTIN_NAMED(vocabulary[WORD___build_class__].text));
    if (group->shape == SHAPE_UNPACKED) {
        ObjRef list = obj_list_from_array((Obj *[]){body, text_of(node->symbol)}, 2);
        obj_decref(body);
        return call_unpacked(activation, node, first, callee,
                             list_to_tuple(add_items(activation, first, list)));
    }
    Values args;
    values_init(&args, 2 + node_list_length(first));
    values_push(&args, body);
    values_push(&args, obj_retain(text_of(node->symbol)));
    ObjRef names = push_with_keywords(activation, group, first, &args);
    ObjRef made = call_with_values(node, callee, NULL, &args, names, names != NULL);
    obj_xdecref(names);
    return made;
}

static ObjRef make_class(Activation *activation, const Node *node) {
    const Node *bases_node = node->child->next, *metaclass_node = bases_node->next;
    ObjRef body = make_function(activation, node->scope, NULL), metaclass = NULL, made = NULL;
    if (!body || bases_node->shape != SHAPE_PLAIN)
        return body ? call_build_class(activation, node, body) : NULL;
    Values bases;
    if (values_evaluate(&bases, activation, bases_node->child) &&
        (metaclass_node->op == OP_ABSENT || (metaclass = evaluate(activation, metaclass_node)))) {
        Operation operation;
        begin_operation(&operation, node, bases.items, bases.count);
        made = obj_build_class(body, text_of(node->symbol), bases.items, (ObjSize)bases.count, metaclass);
        end_operation(&operation);
    }
    obj_xdecref(metaclass);
    values_release(&bases);
    obj_decref(body);
    return made;
}
