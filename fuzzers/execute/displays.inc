/* Tuples, lists, sets, dicts and f-strings. */

static int extend_list(Obj *list, Obj *iterable) {
    if (obj_list_extend(list, iterable) == 0)
        return 0;
    if (obj_error_matches(&obj_exc_TypeError) && !obj_is_iterable(iterable)) {
        obj_error_clear();
        obj_raise(&obj_exc_TypeError, "Value after * must be an iterable, not %.200s",
                  backend_type_name(backend_type(iterable)));
    }
    return -1;
}

static int update_dict(Obj *dict, Obj *mapping) {
    if (obj_dict_update(dict, mapping) == 0)
        return 0;
    if (obj_error_matches(&obj_exc_AttributeError)) {
        obj_error_clear();
        obj_raise(&obj_exc_TypeError, "'%.200s' object is not a mapping",
                  backend_type_name(backend_type(mapping)));
    }
    return -1;
}

/* Adds what a STAR or DOUBLE_STAR holds to a list, set or dict. With a callee, the dict is its keywords. */
static bool spread(Activation *activation, const Node *star, Obj *container, Obj *callee) {
    ObjRef source = evaluate(activation, star->child);
    if (!source)
        return false;
    Kind kind = backend_kind(container);
    Operation operation;
    begin_operation(&operation, star, &source, 1);
    int status = kind == KIND_LIST  ? extend_list(container, source)
                 : kind == KIND_SET ? obj_set_update(container, source)
                 : callee           ? obj_keywords_merge(callee, container, source)
                                    : update_dict(container, source);
    end_operation(&operation);
    obj_decref(source);
    return status == 0;
}

/* Adds an expression's value to a list or a set. */
static bool add_item(Activation *activation, const Node *item, Obj *container) {
    ObjRef value = evaluate(activation, item);
    if (value && backend_kind(container) == KIND_SET)
        return obj_set_add_consuming(container, value) == 0;
    bool ok = value && obj_list_append(container, value) == 0;
    obj_xdecref(value);
    return ok;
}

/* Adds items, starred or not, up to the first keyword. Releases the container on failure. */
static ObjRef add_items(Activation *activation, const Node *item, ObjRef container) {
    for (; container && item && !is_keyword_argument(item); item = item->next)
        if (!(item->op == OP_STAR ? spread(activation, item, container, NULL)
                                  : add_item(activation, item, container)))
            obj_clear(&container);
    return container;
}

static ObjRef list_to_tuple(ObjRef list) {
    if (!list)
        return NULL;
    ObjSize count;
    Obj *const *items = obj_list_items(list, &count);
    ObjRef tuple = obj_tuple_from_array(items, count);
    obj_decref(list);
    return tuple;
}

OUT_OF_LINE static ObjRef evaluate_sequence(Activation *activation, const Node *node) {
    if (node->shape == SHAPE_UNPACKED) {
        count_op(node);
        ObjRef list = add_items(activation, node->child, obj_list_from_array(NULL, 0));
        return node->op == OP_TUPLE ? list_to_tuple(list) : list;
    }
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

/* Consumes the keys. After a failure the rest are released, first to last. */
static bool add_to_set(Obj *set, Values *keys) {
    bool ok = set != NULL;
    for (size_t i = 0; i < keys->count; i++) {
        if (ok)
            ok = obj_set_add_consuming(set, keys->items[i]) == 0;
        else
            obj_decref(keys->items[i]);
    }
    keys->count = 0;
    return ok;
}

OUT_OF_LINE static ObjRef evaluate_set(Activation *activation, const Node *node) {
    const Node *item = node->child;
    bool stacks = node_list_length(item) <= MOST_STACKED_VALUES, ok = true;
    Values keys;
    values_init(&keys, stacks ? node_list_length(item) : 0);
    count_op(node);
    for (; ok && stacks && item && item->op != OP_STAR; item = item->next)
        ok = values_push(&keys, evaluate(activation, item));
    ObjRef set = ok ? obj_set_new(NULL) : NULL;
    if (ok && !add_to_set(set, &keys))
        obj_clear(&set);
    values_release(&keys);
    return add_items(activation, item, set);
}

static bool push_pair(Activation *activation, const Node *pair, Values *values) {
    if (pair->op == OP_ENTRY)
        return values_push(values, evaluate(activation, pair->child)) &&
               values_push(values, evaluate(activation, pair->child->next));
    count_op(pair);
    return values_push(values, obj_retain(text_of(pair->symbol))) &&
           values_push(values, evaluate(activation, pair->child));
}

/* A dict of the entries or keywords from `first` up to `end`. */
static ObjRef evaluate_pairs(Activation *activation, const Node *first, const Node *end) {
    size_t size = 2 * (node_list_length(first) - node_list_length(end));
    bool piecewise = size > MOST_STACKED_VALUES;
    Values pairs;
    values_init(&pairs, size);
    ObjRef dict = piecewise ? obj_dict_new() : NULL;
    bool ok = dict || !piecewise;
    for (const Node *pair = first; ok && pair != end; pair = pair->next) {
        ok = push_pair(activation, pair, &pairs);
        if (ok && piecewise) {
            ok = obj_dict_set_consuming(dict, pairs.items[0], pairs.items[1]) == 0;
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

static const Node *next_double_star(const Node *node) {
    while (node && node->op != OP_DOUBLE_STAR)
        node = node->next;
    return node;
}

/* A dict display, or with a callee its keywords. Each run of pairs after a `**` is a dict of its own first.
 */
static ObjRef evaluate_mapping(Activation *activation, const Node *first, Obj *callee) {
    const Node *star = next_double_star(first);
    ObjRef dict = evaluate_pairs(activation, first, star);
    for (; dict && star; star = next_double_star(star->next)) {
        const Node *end = next_double_star(star->next);
        bool ok = spread(activation, star, dict, callee);
        if (ok && star->next != end) {
            ObjRef more = evaluate_pairs(activation, star->next, end);
            ok = more && (callee ? obj_keywords_merge(callee, dict, more) : update_dict(dict, more)) == 0;
            obj_xdecref(more);
        }
        if (!ok)
            obj_clear(&dict);
    }
    return dict;
}

OUT_OF_LINE static ObjRef evaluate_dict(Activation *activation, const Node *node) {
    count_op(node);
    return evaluate_mapping(activation, node->child, NULL);
}

/* ---- F-strings ---- */

OUT_OF_LINE static ObjRef evaluate_field(Activation *activation, const Node *field) {
    ObjRef value = evaluate(activation, field->child), specification = NULL;
    if (value && field->number != OPERATOR_AS_IS) {
        Op conversion = field->number == OPERATOR_STR    ? OP_STR_OF
                        : field->number == OPERATOR_REPR ? OP_REPR
                                                         : OP_ASCII;
        obj_replace(&value, perform(conversion, field, value, NULL));
    }
    if (value && field->child->next->op != OP_ABSENT &&
        !(specification = evaluate(activation, field->child->next)))
        obj_clear(&value);
    if (!value)
        return NULL;
    Operation operation;
    begin_operation(&operation, field, &value, 1);
    ObjRef text = obj_format(value, specification);
    end_operation(&operation);
    obj_xdecref(specification);
    obj_decref(value);
    return text;
}

/* A lone piece is the result, even if it is of a subclass of str. */
OUT_OF_LINE static ObjRef evaluate_f_string(Activation *activation, const Node *node) {
    if (node->child && !node->child->next)
        return evaluate(activation, node->child);
    Values pieces;
    bool ok = values_evaluate(&pieces, activation, node->child);
    ObjRef text = ok ? obj_str_join(word(WORD_EMPTY), pieces.items, (ObjSize)pieces.count) : NULL;
    values_release(&pieces);
    return text;
}
