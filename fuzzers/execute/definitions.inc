/* Functions, and the bodies of functions and classes. */

/* Evaluated operands, however many. The first slot is kept free for a method's `self`. */
typedef struct Values {
    ObjRef *items;
    size_t count;
    ObjRef *spilled;
    ObjRef few[8];
} Values;

static inline void values_init(Values *values, size_t capacity) {
    bool fits = capacity < sizeof values->few / sizeof(ObjRef);
    values->spilled = fits ? NULL : must_have(malloc(sizeof(ObjRef) * (capacity + 1)));
    values->items = (fits ? values->few : values->spilled) + 1;
    values->count = 0;
}

static inline bool values_push(Values *values, ObjRef value) {
    values->items[values->count] = value;
    values->count += value != NULL;
    return value != NULL;
}

static inline void values_release(Values *values) {
    release_all(values->items, values->count);
    if (values->spilled)
        free(values->spilled);
}

/* Evaluates a node and its later siblings. The values want releasing, on failure too. */
static ALWAYS_INLINE bool values_evaluate(Values *values, Activation *activation, const Node *first) {
    values_init(values, node_list_length(first));
    for (const Node *node = first; node; node = node->next)
        if (!values_push(values, evaluate(activation, node)))
            return false;
    return true;
}

/* Stores NULL for no values. */
static bool values_to_tuple(const Values *values, ObjRef *tuple) {
    *tuple = values->count ? obj_tuple_from_array(values->items, (ObjSize)values->count) : NULL;
    return *tuple || !values->count;
}

static bool evaluate_defaults(Activation *activation, const Node *parameters, ObjRef *defaults) {
    Values values;
    values_init(&values, node_list_length(parameters->child));
    bool ok = true;
    for (const Node *parameter = parameters->child; ok && parameter; parameter = parameter->next)
        if (parameter->op != OP_KEYWORD_ONLY && default_of(parameter))
            ok = values_push(&values, evaluate(activation, parameter->child));
    ok = ok && values_to_tuple(&values, defaults);
    values_release(&values);
    return ok;
}

static bool evaluate_keyword_defaults(Activation *activation, const Node *parameters, ObjRef *defaults) {
    Values pairs;
    values_init(&pairs, 2 * node_list_length(parameters->child));
    bool ok = true;
    for (const Node *parameter = parameters->child; ok && parameter; parameter = parameter->next)
        if (parameter->op == OP_KEYWORD_ONLY && default_of(parameter))
            ok = values_push(&pairs, obj_retain(text_of(parameter->symbol))) &&
                 values_push(&pairs, evaluate(activation, parameter->child));
    if (ok && pairs.count)
        ok = (*defaults = obj_dict_from_pairs(pairs.items, (ObjSize)pairs.count / 2)) != NULL;
    values_release(&pairs);
    return ok;
}

static bool make_closure(Activation *activation, const Scope *scope, ObjRef *closure) {
    Values cells;
    values_init(&cells, scope->free_count);
    for (uint32_t i = scope->local_count - scope->free_count; i < scope->local_count; i++)
        values_push(&cells, obj_retain(activation->locals[scope->locals[i].outer_slot]));
    bool ok = values_to_tuple(&cells, closure);
    values_release(&cells);
    return ok;
}

/* The activation and the parameters are NULL where the scope has no use for them. */
static ObjRef make_function(Activation *activation, const Scope *scope, const Node *parameters) {
    ObjRef function = NULL, defaults = NULL, keyword_defaults = NULL, closure = NULL;
    if ((!parameters || evaluate_defaults(activation, parameters, &defaults)) &&
        (!scope->keyword_only_count ||
         evaluate_keyword_defaults(activation, parameters, &keyword_defaults)) &&
        (!activation || make_closure(activation, scope, &closure)))
        function = obj_function_new(&(ObjFunctionParts) {
            .code = &machine.codes[scope->index], .name = text_of(scope->name),
            .qualname = text_of(scope->qualname), .doc = scope->doc ? text_of(scope->doc) : NULL,
            .globals = machine.module, .defaults = defaults, .keyword_defaults = keyword_defaults,
#if THREADED
            .top_level = scope->index && !scope->is_inner,
#endif
            .closure = closure
        });
    obj_xdecref(closure);
    obj_xdecref(keyword_defaults);
    obj_xdecref(defaults);
    return function;
}

/* ---- Their bodies ---- */

OUT_OF_LINE static bool make_cells(const Activation *activation) {
    const Scope *scope = activation->scope;
    for (uint32_t i = 0; i < scope->local_count - scope->free_count; i++) {
        if (scope->locals[i].is_cell && !scope->locals[i].is_hidden) {
            ObjRef cell = obj_cell_new(activation->locals[i]);
            if (!cell)
                return false;
            obj_replace(&activation->locals[i], cell);
        }
    }
    return true;
}

static bool put_name(const Activation *activation, Word name, ObjRef value) {
    bool ok = value && obj_set_item(activation->names, word(name), value) == 0;
    obj_xdecref(value);
    return ok;
}

static ObjRef static_attributes(const Scope *scope) {
    Values names;
    values_init(&names, scope->static_attribute_count);
    for (uint32_t i = 0; i < scope->static_attribute_count; i++)
        values_push(&names, obj_retain(text_of(scope->static_attributes[i])));
    ObjRef tuple = obj_tuple_from_array(names.items, (ObjSize)names.count);
    values_release(&names);
    return tuple;
}

static ObjRef module_name(const Activation *activation) {
    ObjRef name;
    if (obj_get_optional_item(activation->names, word(WORD___name__), &name) != 0)
        return name;
    return obj_retain(word(WORD_MAIN));
}

OUT_OF_LINE static ObjRef run_class_body(Activation *activation) {
    const Scope *scope = activation->scope;
    /* A comprehension's variable in that slot is not bound yet. */
    Obj *class_cell = scope->local_count > scope->free_count ? activation->locals[0] : NULL;
    ObjRef names_cell = scope->has_functions ? obj_cell_new(activation->names) : NULL;
    uint32_t line = scope->node->line ? scope->node->line : 1 + machine.line_offset;
    bool ok = (names_cell || !scope->has_functions) &&
              put_name(activation, WORD___module__, module_name(activation)) &&
              put_name(activation, WORD___qualname__, obj_retain(text_of(scope->qualname))) &&
              put_name(activation, WORD___firstlineno__, obj_int_new(line)) &&
              (!scope->doc || put_name(activation, WORD___doc__, obj_retain(text_of(scope->doc)))) &&
              execute_block(activation, scope->body) == FLOW_NEXT &&
              put_name(activation, WORD___static_attributes__, static_attributes(scope)) &&
              (!names_cell || put_name(activation, WORD___classdictcell__, obj_retain(names_cell))) &&
              (!class_cell || put_name(activation, WORD___classcell__, obj_retain(class_cell)));
    obj_xdecref(names_cell);
    return !ok ? NULL : class_cell ? obj_retain(class_cell) : OBJ_NONE;
}

static ObjRef run_body(Activation *activation) {
    const Scope *scope = activation->scope;
    if (scope->has_cells && !make_cells(activation))
        return NULL;
    if (scope->node->op == OP_CLASS)
        return run_class_body(activation);
    if (scope->node->op == OP_LAMBDA)
        return evaluate(activation, scope->body);
    Flow flow = scope->index ? execute_block(activation, scope->body) : drive_top_level(activation);
    return flow == FLOW_RETURN ? activation->result : flow == FLOW_NEXT ? OBJ_NONE : NULL;
}

/* Puts the running frame in the pending exception's traceback, once for each time that it is raised. */
static void add_traceback(Activation *activation) {
    if (!activation->in_traceback)
        obj_traceback_here((int)(activation->failed ? activation->failed : activation->scope->node)->line);
    activation->in_traceback = true;
}

static bool admit(const Scope *scope, Obj *const *args) {
    if (!TRACED && SHARED_ADD(machine.steps, 1) > SCRIPT_MAX_STEPS)
        stop(CUT_LIMIT, "steps");
    if (recording() && scope->index && scope->node->op != OP_CLASS) {
        if (SHARED_ADD(machine.entries, 1) > bound(TRACED_MAX_ENTRIES))
            stop(CUT_LIMIT, "function entries");
        else if (this_thread.depth > bound(TRACED_MAX_DEPTH))
            stop(CUT_LIMIT, "call depth");
        else if (obj_stack_room() < machine.stack_budget / 8) /* what still fits depends on C frames' sizes */
            stop(CUT_LIMIT, "stack depth in a hook");
        if (tracing()) {
            record_entry(scope, args);
            note_hook_entry(scope->name);
        }
    }
    return !is_muted();
}

OUT_OF_LINE static void release_packing(Packing *packing) {
    packing->function = NULL;
    obj_clear(&packing->names);
    obj_clear(&packing->positional);
    obj_clear(&packing->keywords);
}

static ObjRef run_function(ObjFrame *frame) {
    Packing *packing = this_thread.packing;
    if (packing && packing->function == backend_running_function(frame))
        release_packing(packing);
    Activation activation = {.scope = frame->code->data, .locals = frame->locals, .names = frame->names};
    if (!admit(activation.scope, frame->locals))
        return raise_muted();
    Operation *caller = this_thread.operation;
    const Node *statement = this_thread.statement;
    this_thread.operation = NULL;
    this_thread.packing = NULL; /* a hook that runs during the binding may call the same function */
    this_thread.depth++;
    ObjRef result = run_body(&activation);
    if (!result)
        add_traceback(&activation);
    this_thread.depth--;
    set_statement(statement);
    this_thread.operation = caller;
    this_thread.packing = packing;
    return result;
}
