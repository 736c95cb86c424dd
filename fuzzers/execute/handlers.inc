/* Raising and catching. */

/* An exception taken out of flight. While its handler runs, it is the context of any other. */
typedef struct Caught {
    ObjRef exception;
    ObjRef outer;
} Caught;

/* The next exception will be a new one, raised in this frame. */
static void forget_failure(Activation *activation) {
    activation->failed = NULL;
    activation->in_traceback = false;
}

static Caught begin_handling(Activation *activation) {
    add_traceback(activation);
    forget_failure(activation);
    ObjRef exception = obj_error_take();
    return (Caught){.exception = exception, .outer = obj_error_swap_handled(obj_retain(exception))};
}

static void end_handling(Caught *caught) {
    obj_clear(&caught->exception);
    obj_xdecref(obj_error_swap_handled(caught->outer));
}

/* Sends it on with its traceback as it is. */
static Flow raise_again(Activation *activation, ObjRef exception) {
    obj_error_restore(exception);
    activation->in_traceback = true;
    return FLOW_RAISE;
}

static bool is_exception_class(Obj *object) {
    return backend_kind(object) == KIND_TYPE &&
           obj_type_is_subtype((ObjType *)object, &obj_exc_BaseException);
}

/* An exception as it is, or an instance of a class of them. */
static ObjRef instantiate(Obj *object, const char *complaint) {
    if (backend_kind(object) == KIND_EXCEPTION)
        return obj_retain(object);
    if (!is_exception_class(object))
        return obj_raise(&obj_exc_TypeError, "%s must derive from BaseException", complaint);
    ObjRef instance = obj_call(object, NULL, 0);
    if (instance && backend_kind(instance) != KIND_EXCEPTION) {
        obj_raise(&obj_exc_TypeError, "calling %R should have returned an instance of BaseException, not %R",
                  object, backend_type(instance));
        obj_clear(&instance);
    }
    return instance;
}

OUT_OF_LINE static Flow execute_raise(Activation *activation, const Node *node) {
    if (node->child->op == OP_ABSENT) {
        if (obj_error_handled())
            return raise_again(activation, obj_retain(obj_error_handled()));
        obj_raise(&obj_exc_RuntimeError, "No active exception to reraise");
        return FLOW_RAISE;
    }
    ObjRef operands[3] = {NULL, NULL, NULL};
    int count = evaluate_operands(activation, node, operands, 2);
    if (count < 0)
        return FLOW_RAISE;
    ObjRef exception = instantiate(operands[0], "exceptions");
    if (exception && operands[1]) {
        ObjRef cause = operands[1] == OBJ_NONE ? NULL : instantiate(operands[1], "exception causes");
        if (cause || operands[1] == OBJ_NONE)
            obj_exception_set_cause(exception, cause);
        else
            obj_clear(&exception);
    }
    if (exception) {
        ObjRef type = obj_retain(exception == operands[0] ? (Obj *)backend_type(exception) : operands[0]);
        obj_raise_as((ObjType *)type, exception);
        obj_decref(type);
    }
    release_all(operands, (size_t)count);
    return FLOW_RAISE;
}

OUT_OF_LINE static Flow execute_assert(Activation *activation, const Node *node) {
    int truth = test(activation, node->child);
    if (truth)
        return truth < 0 ? FLOW_RAISE : FLOW_NEXT;
    const Node *message_node = node->child->next;
    ObjRef message = message_node->op == OP_ABSENT ? NULL : evaluate(activation, message_node);
    if (message || message_node->op == OP_ABSENT)
        obj_raise_with(&obj_exc_AssertionError, message);
    obj_xdecref(message);
    return FLOW_RAISE;
}

static int catches(Activation *activation, const Node *handler, const Obj *exception) {
    if (handler->child->op == OP_ABSENT)
        return 1;
    ObjRef wanted = evaluate(activation, handler->child);
    if (!wanted)
        return -1;
    ObjSize count = 1;
    Obj *const *classes = backend_kind(wanted) == KIND_TUPLE ? obj_tuple_items(wanted, &count) : &wanted;
    int matches = 0;
    for (ObjSize i = 0; i < count && matches >= 0; i++)
        matches = !is_exception_class(classes[i])
                      ? -1
                      : matches || obj_type_check(exception, (ObjType *)classes[i]);
    if (matches < 0)
        obj_raise(&obj_exc_TypeError,
                  "catching classes that do not inherit from BaseException is not allowed");
    obj_decref(wanted);
    return matches;
}

/* The way out of a block is put aside while clean-up code runs, and gives way if that takes another. */
typedef struct Exit {
    Flow flow;
    ObjRef carried; /* the result, or the exception */
} Exit;

static Exit suspend_exit(Activation *activation, Flow flow) {
    if (flow != FLOW_RAISE)
        return (Exit){.flow = flow, .carried = flow == FLOW_RETURN ? activation->result : NULL};
    add_traceback(activation);
    forget_failure(activation);
    return (Exit){.flow = flow, .carried = obj_error_take()};
}

static Flow resume_exit(Activation *activation, Exit exit, Flow cleanup) {
    if (cleanup != FLOW_NEXT) {
        obj_xdecref(exit.carried);
        return cleanup;
    }
    activation->result = exit.carried;
    return exit.flow == FLOW_RAISE ? raise_again(activation, exit.carried) : exit.flow;
}

static Flow run_handler(Activation *activation, const Node *handler, Caught *caught) {
    const Node *variable = handler->child->next;
    bool named = variable->op != OP_ABSENT;
    bool bound = named && assign(activation, variable, obj_retain(caught->exception));
    Flow flow = bound == named ? execute_block(activation, variable->next) : FLOW_RAISE;
    if (!bound) {
        end_handling(caught);
        return flow;
    }
    Exit exit = suspend_exit(activation, flow);
    if (flow != FLOW_RAISE)
        end_handling(caught);
    bool unbound = assign(activation, variable, OBJ_NONE) && assign(activation, variable, NULL);
    if (flow == FLOW_RAISE)
        end_handling(caught);
    return resume_exit(activation, exit, unbound ? FLOW_NEXT : FLOW_RAISE);
}

OUT_OF_LINE static Flow execute_try_except(Activation *activation, const Node *node) {
    const Node *otherwise = node->child->next;
    Flow flow = execute_block(activation, node->child);
    if (flow != FLOW_RAISE)
        return flow == FLOW_NEXT ? execute_block(activation, otherwise) : flow;
    Caught caught = begin_handling(activation);
    int matches = 0;
    for (const Node *handler = otherwise->next; handler && !matches; handler = handler->next) {
        matches = catches(activation, handler, caught.exception);
        if (matches > 0)
            return run_handler(activation, handler, &caught);
    }
    if (!matches)
        raise_again(activation, obj_retain(caught.exception));
    end_handling(&caught);
    return FLOW_RAISE;
}

OUT_OF_LINE static Flow execute_try_finally(Activation *activation, const Node *node) {
    Exit exit = suspend_exit(activation, execute_block(activation, node->child));
    ObjRef outer = exit.flow == FLOW_RAISE ? obj_error_swap_handled(obj_retain(exit.carried)) : NULL;
    Flow flow = resume_exit(activation, exit, execute_block(activation, node->child->next));
    if (exit.flow == FLOW_RAISE)
        obj_xdecref(obj_error_swap_handled(outer));
    return flow;
}

/* ---- `with` ---- */

/* A method of a context manager, with the manager as `self` if the method is still to be bound. */
typedef struct SpecialMethod {
    ObjRef callable;
    ObjRef self;
} SpecialMethod;

static bool has_descriptor(const Obj *object, Word name) {
    ObjRef found = obj_type_lookup(backend_type(object), word(name));
    bool is_descriptor = found && type_has(found, WORD___get__);
    obj_xdecref(found);
    return is_descriptor;
}

static SpecialMethod find_special_method(Obj *manager, Word name) {
    SpecialMethod method = {0};
    method.callable = obj_lookup_special_method(manager, word(name), &method.self);
    if (!method.callable && !obj_error_occurred()) {
        bool is_asynchronous =
            has_descriptor(manager, WORD___aenter__) && has_descriptor(manager, WORD___aexit__);
        obj_raise(&obj_exc_TypeError,
                  "'%T' object does not support the context manager protocol (missed %s method)%s", manager,
                  vocabulary[name].text,
                  is_asynchronous ? " but it supports the asynchronous context manager protocol. Did you "
                                    "mean to use 'async with'?"
                                  : "");
    }
    return method;
}

static void release_special_method(SpecialMethod method) {
    obj_xdecref(method.self);
    obj_xdecref(method.callable);
}

/* Consumes the method. Every argument is None. */
static ObjRef call_special_method(const Node *node, SpecialMethod method, size_t count) {
    Values args;
    values_init(&args, count);
    while (args.count < count)
        values_push(&args, OBJ_NONE);
    return call_with_values(node, method.callable, method.self, &args, NULL, true);
}

/* Consumes the method. */
static Flow exit_with_exception(Activation *activation, const Node *node, SpecialMethod exit) {
    Caught caught = begin_handling(activation);
    /* CPython lends the traceback and the type, which `__exit__` may replace; these references keep them. */
    ObjRef traceback = obj_exception_traceback(caught.exception),
           type = obj_retain((Obj *)backend_type(caught.exception));
    Obj *args[] = {exit.self, type, caught.exception, traceback ? traceback : OBJ_NONE};
    size_t skipped = exit.self == NULL;
    Operation operation;
    begin_operation(&operation, node, args + skipped, COUNT_OF(args) - skipped);
    ObjRef result = obj_call(exit.callable, args + skipped, (ObjSize)(COUNT_OF(args) - skipped));
    end_operation(&operation);
    obj_decref(type);
    obj_xdecref(traceback);
    int suppresses = result ? obj_is_true(result) : -1;
    obj_xdecref(result);
    if (!suppresses)
        raise_again(activation, obj_retain(caught.exception));
    end_handling(&caught);
    release_special_method(exit);
    return suppresses > 0 ? FLOW_NEXT : FLOW_RAISE;
}

OUT_OF_LINE static Flow execute_with(Activation *activation, const Node *node) {
    ObjRef manager = evaluate(activation, node->child);
    if (!manager)
        return FLOW_RAISE;
    SpecialMethod exit = find_special_method(manager, WORD___exit__), enter = {0};
    if (exit.callable)
        enter = find_special_method(manager, WORD___enter__);
    obj_decref(manager);
    ObjRef entered = enter.callable ? call_special_method(node, enter, 0) : NULL;
    if (!entered) {
        release_special_method(exit);
        return FLOW_RAISE;
    }
    const Node *target = node->child->next;
    if (target->op == OP_ABSENT)
        obj_decref(entered);
    bool bound = target->op == OP_ABSENT || assign(activation, target, entered);
    Flow flow = bound ? execute_block(activation, target->next) : FLOW_RAISE;
    set_statement(node);
    if (flow == FLOW_RAISE)
        return exit_with_exception(activation, node, exit);
    Exit way_out = suspend_exit(activation, flow);
    ObjRef result = call_special_method(node, exit, 3);
    obj_xdecref(result);
    return resume_exit(activation, way_out, result ? FLOW_NEXT : FLOW_RAISE);
}
