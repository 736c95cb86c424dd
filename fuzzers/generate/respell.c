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
    if (method && (!function || builder_chance(builder, 70)))
        become_method_call(node, method);
    else
        become_call(node, node_named(builder->program, OP_BUILTIN, &vocabulary[function], NULL));
}

/* `a[b] = c` and `del a[b]` become calls. */
static void respell_store(Node *statement) {
    bool assigns = statement->op == OP_ASSIGN;
    Node *place = assigns ? statement->child->next : statement->child;
    if (place->op != OP_ITEM || place->next)
        return;
    if (assigns)
        place->child->next->next = list_remove(&statement->child);
    become_method_call(place, assigns ? WORD___setitem__ : WORD___delitem__);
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

void respell_statement(Builder *builder, Node *statement) {
    if (statement->op == OP_ASSIGN || statement->op == OP_DELETE)
        respell_store(statement);
    if (statement->op != OP_SHOW && statement->op != OP_ASSIGN)
        return;
    Node *node = statement->child;
    bool was_method_call = node->op == OP_CALL_METHOD;
    respell_op(builder, node);
    if (node->op == OP_CALL_METHOD && builder_chance(builder, was_method_call ? 80 : 40))
        detach_method(builder, node);
    if ((node->op == OP_CALL || node->op == OP_CALL_METHOD) && builder_chance(builder, 15))
        spoil_arguments(builder, node);
}
