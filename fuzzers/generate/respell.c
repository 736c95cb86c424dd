/* One protocol has many ways in: an operator, a built-in function, a special method, bound or not. Each has
 * its own checks of its arguments, so each must be tried; rewriting spares the tables a row for every one. */
#include "fuzzers/generate/builder.h"

/* WORD_EMPTY where there is no such way. */
static const struct {
    Word method, function;
} spellings[OP_COUNT] = {
    [OP_LT] = {.method = WORD___lt__},
    [OP_LE] = {.method = WORD___le__},
    [OP_EQ] = {.method = WORD___eq__},
    [OP_NE] = {.method = WORD___ne__},
    [OP_GT] = {.method = WORD___gt__},
    [OP_GE] = {.method = WORD___ge__},
    [OP_IN] = {.method = WORD___contains__},
    [OP_ITEM] = {.method = WORD___getitem__},
    [OP_CALL] = {.method = WORD___call__},
    [OP_DEREF] = {.method = WORD___call__},
    [OP_HASH] = {.method = WORD___hash__, .function = WORD_hash},
    [OP_BOOL] = {.method = WORD___bool__, .function = WORD_bool},
    [OP_LEN] = {.method = WORD___len__, .function = WORD_len},
    [OP_LENGTH_HINT] = {.method = WORD___length_hint__, .function = WORD_operator_length_hint},
    [OP_ITER] = {.method = WORD___iter__, .function = WORD_iter},
    [OP_NEXT] = {.method = WORD___next__, .function = WORD_next},
    [OP_REPR] = {.method = WORD___repr__, .function = WORD_repr},
    [OP_STR_OF] = {.method = WORD___str__, .function = WORD_str},
    [OP_FORMAT] = {.method = WORD___format__, .function = WORD_format},
    [OP_DIR] = {.method = WORD___dir__, .function = WORD_dir},
    [OP_GETATTR] = {.method = WORD___getattribute__, .function = WORD_getattr},
    [OP_SETATTR] = {.method = WORD___setattr__, .function = WORD_setattr},
    [OP_DELATTR] = {.method = WORD___delattr__, .function = WORD_delattr},
    [OP_HASATTR] = {.function = WORD_hasattr},
    [OP_ASCII] = {.function = WORD_ascii},
    [OP_CALLABLE] = {.function = WORD_callable},
    [OP_TYPE_OF] = {.function = WORD_type},
    [OP_ISINSTANCE] = {.function = WORD_isinstance},
    [OP_ISSUBCLASS] = {.function = WORD_issubclass},
    [OP_CELL] = {.function = WORD_types_CellType},
    [OP_WEAKREF] = {.function = WORD_weakref_ref},
    [OP_PROXY] = {.function = WORD_weakref_proxy},
    [OP_IS_TRACKED] = {.function = WORD_gc_is_tracked},
    [OP_IS_FINALIZED] = {.function = WORD_gc_is_finalized},
};

Word respell_method(Op op) {
    return spellings[op].method;
}

static void become_method_call(Node *node, Word method) {
    node->op = OP_CALL_METHOD;
    node->symbol = &vocabulary[method];
}

static void become_call(Node *node, Node *callee) {
    node->op = OP_CALL;
    list_insert(&node->child, callee);
}

static void respell_op(Builder *builder, Node *node) {
    Word method = spellings[node->op].method, function = spellings[node->op].function;
    if (!method && !function)
        return;
    if (node->op == OP_IN)
        list_insert(&node->child, list_remove(&node->child->next));
    for (Node **link = &node->child; *link;) {
        if ((*link)->op == OP_ABSENT)
            list_remove(link);
        else
            link = &(*link)->next;
    }
    if (method && (!function || builder_chance(builder, 45)))
        become_method_call(node, method);
    else
        become_call(node, node_named(builder->program, OP_BUILTIN, &vocabulary[function], NULL));
}

/* `a[b] = c` and `del a[b]` become calls. */
static void respell_store(Node *statement, Node *place) {
    bool assigns = statement->op == OP_ASSIGN;
    if (assigns)
        place->child->next->next = list_remove(&statement->child);
    become_method_call(place, assigns ? WORD___setitem__ : WORD___delitem__);
    statement->op = OP_SHOW;
}

/* Not so a program's own attributes, whose names are one letter, nor methods. */
static bool is_usually_described(const Builder *builder, const Symbol *name) {
    Hooks hooks = model_hooks_named(&builder->model, name);
    return name->size > 1 && name->id != WORD___doc__ &&
           !(hooks && hook_can_be_armed(builder, first_hook(hooks)));
}

/* `type(a).name`, unless the lookup would run the descriptor, as it does those of `object` and `type`. */
static Node *descriptor_of(Builder *builder, const Node *place) {
    Program *program = builder->program;
    bool is_class = model_infer(&builder->model, place->child).kinds & BIT(KIND_CLASS);
    Node *type = node_over(program, OP_TYPE_OF, node_copy(program, place->child));
    if (place->symbol->id == WORD___class__ || is_class)
        type = node_named(program, OP_BUILTIN,
                          &vocabulary[place->symbol->id == WORD___class__ ? WORD_object : WORD_type], NULL);
    else if (place->symbol->id != WORD___dict__)
        return node_named(program, OP_ATTR, place->symbol, type);
    return node_pair(program, OP_ITEM, node_named(program, OP_ATTR, &vocabulary[WORD___dict__], type),
                     node_named(program, OP_STR, place->symbol, NULL));
}

/* Reading, assigning or deleting `a.name` becomes a call of its descriptor or of the slot's wrapper. Neither
 * holds the references that the usual way does. */
static void respell_attribute(Builder *builder, Node *statement, Node *place) {
    static const struct {
        Word of_descriptor, of_owner;
    } methods[OP_COUNT] = {
        [OP_SHOW] = {.of_descriptor = WORD___get__, .of_owner = WORD___getattribute__},
        [OP_ASSIGN] = {.of_descriptor = WORD___set__, .of_owner = WORD___setattr__},
        [OP_DELETE] = {.of_descriptor = WORD___delete__, .of_owner = WORD___delattr__},
    };
    Node *value = statement->op == OP_ASSIGN ? list_remove(&statement->child) : NULL;
    bool is_described = is_usually_described(builder, place->symbol);
    if (builder_chance(builder, is_described ? 75 : place->symbol->size == 1 ? 15 : 0)) {
        Node *descriptor = descriptor_of(builder, place);
        place->child->next = value;
        list_insert(&place->child, descriptor);
        become_method_call(place, methods[statement->op].of_descriptor);
    } else {
        place->child->next = node_named(builder->program, OP_STR, place->symbol, NULL);
        place->child->next->next = value;
        become_method_call(place, methods[statement->op].of_owner);
    }
    statement->op = OP_SHOW;
}

static Node *type_of(Builder *builder, const Node *receiver) {
    Kinds kinds = model_infer(&builder->model, receiver).kinds & TYPE_KINDS;
    const Pattern *base = kinds ? builder->grammar->kinds[__builtin_ctzll(kinds)].base : NULL;
    if (base && !(kinds & BIT(KIND_OBJECT)) && builder_chance(builder, 60))
        return expand_pattern(builder, base);
    return node_over(builder->program, OP_TYPE_OF, node_copy(builder->program, receiver));
}

/* Fetches the method first: from the receiver, or unbound from its type. */
static void detach_method(Builder *builder, Node *call) {
    Node *owner = builder_chance(builder, 30) ? list_remove(&call->child) : type_of(builder, call->child);
    become_call(call, node_named(builder->program, OP_ATTR, call->symbol, owner));
}

static void spoil_arguments(Builder *builder, Node *call) {
    assert(call->child);
    Node **link = &call->child->next;
    while (*link && builder_chance(builder, 50))
        link = &(*link)->next;
    bool removes = *link && builder_chance(builder, 70);
    if (removes)
        list_remove(link);
    for (unsigned percent = removes ? 40 : 100; builder_chance(builder, percent); percent = 40)
        list_insert(link, expand_sort(builder, SORT_value));
}

void respell_arguments(Builder *builder, Node *statement) {
    if (statement->op == OP_SHOW &&
        (statement->child->op == OP_CALL || statement->child->op == OP_CALL_METHOD))
        spoil_arguments(builder, statement->child);
}

void respell_statement(Builder *builder, Node *statement) {
    if (statement->op != OP_SHOW && statement->op != OP_ASSIGN && statement->op != OP_DELETE)
        return;
    Node *place = statement->op == OP_ASSIGN ? statement->child->next : statement->child;
    bool was_method_call = statement->child->op == OP_CALL_METHOD;
    if (place->op == OP_ATTR && !place->next)
        respell_attribute(builder, statement, place);
    else if (place->op == OP_ITEM && !place->next && statement->op != OP_SHOW)
        respell_store(statement, place);
    if (statement->op == OP_DELETE)
        return;
    Node *node = statement->child;
    respell_op(builder, node);
    if (node->op == OP_CALL_METHOD && builder_chance(builder, was_method_call ? 80 : 40))
        detach_method(builder, node);
    if ((node->op == OP_CALL || node->op == OP_CALL_METHOD) && builder_chance(builder, 15))
        spoil_arguments(builder, node);
}
