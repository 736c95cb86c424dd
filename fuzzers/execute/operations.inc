/* What each op does once it has its operands, which it borrows. An absent operand is NULL. */

static ObjRef bool_result(int truth) {
    return truth < 0 ? NULL : obj_bool(truth);
}

static ObjRef size_result(int64_t size) {
    return size == -1 && obj_error_occurred() ? NULL : obj_int_new(size);
}

static ObjRef none_result(int status) {
    return status < 0 ? NULL : OBJ_NONE;
}

/* Looks it up once. */
#define BUILTIN_NAMED(name)                                                                                  \
    __extension__({                                                                                          \
        static PER_THREAD Obj *builtin_;                                                                     \
        builtin_ ? builtin_ : (builtin_ = obj_builtin(name));                                                \
    })

/* For the rare operands whose handling belongs to the built-in function, not to the C API under it. */
#define CALL_BUILTIN(name, args, count) obj_call(BUILTIN_NAMED(name), args, count)

/* The attribute that an ATTR or a CALL_METHOD names. */
#ifdef BACKEND_HAS_INLINE_CACHES
static ALWAYS_INLINE ObjInlineCache *cache_of(const Node *node) {
    ObjInlineCache *cache = &machine.caches[node->cache];
    if (__builtin_expect(!cache->name, 0))
        cache->name = text_of(node->symbol);
    return cache;
}
#define NAMED_BY(node, function, owner, ...) function##_cached(owner, cache_of(node), ##__VA_ARGS__)
#else
#define NAMED_BY(node, function, owner, ...) function(owner, text_of((node)->symbol), ##__VA_ARGS__)
#endif

static ObjRef get_attr_or(Obj *object, Obj *name, Obj *fallback) {
    if (!fallback)
        return obj_get_attr(object, name);
    ObjRef value;
    return obj_get_optional_attr(object, name, &value) ? value : obj_retain(fallback);
}

static ObjRef next_or(Obj *const *operands) {
    if (!operands[1] || !obj_is_iterator(operands[0]))
        return CALL_BUILTIN("next", operands, operands[1] ? 2 : 1);
    ObjRef item = obj_next(operands[0]);
    return item || obj_error_occurred() ? item : obj_retain(operands[1]);
}

static ObjRef cell_contents(Obj *object) {
    ObjRef content = backend_kind(object) == KIND_CELL ? obj_cell_get(object) : NULL;
    return content ? content : obj_get_attr(object, word(WORD_cell_contents));
}

/* The backend's number for a binary or unary operator. */
static int backend_operator(const Node *node) {
    static const uint8_t numbers[OPERATOR_COUNT] = {
#define OF_BINARY(name) [OPERATOR_##name] = OBJ_##name,
#define OF_UNARY OF_BINARY
#define OF_COMPARISON(name)
#define OF_CONVERSION(name)
#define OPERATOR(name, payload, spelling, method, binding) OF_##payload(name)
#include "fuzzers/program/operators.def"
#undef OPERATOR
    };
    return numbers[node->number];
}

/* The count of an object that the executor holds once itself. */
static ObjRef visible_refcount(Obj *object) {
    bool is_compared = is_programs_own(object, backend_kind(object));
    return obj_int_new(is_compared ? obj_refcount(object) - obj_pin_count(object) - 1 : 0);
}

/* Teardown must be able to count the references to it, so it cannot be what an untraversed field may hold. */
static void immortalize(Obj *object) {
    Kind kind = backend_kind(object);
    if (scheduler_starts())
        return; /* only an object that no other thread has seen may be made immortal */
    if (getenv("OBJFUZZ_OTHER_VERSION"))
        return; /* this takes a private function of CPython, so what it breaks is no bug of a user's build */
    if (kind == KIND_TUPLE || kind == KIND_STR || kind == KIND_WEAKREF || !is_programs_own(object, kind) ||
        !obj_gc_is_tracked(object))
        return;
    obj_make_immortal(object);
    buffer_bytes(&machine.immortals, &object, sizeof(Obj *));
}

/* With threads, a collection's events have no order that an implementation owes. */
static ObjSize collect(int generation) {
    size_t start = THREADED && tracing() ? machine.run->trace.size : 0;
    ObjSize collected = obj_gc_collect(generation);
    if (THREADED && tracing())
        machine.run->unordered += trace_sort_lines(&machine.run->trace, start);
    return collected;
}

static void kill_weakrefs(Obj *object) {
    Kind kind = backend_kind(object);
    if (kind != KIND_TYPE && (kind != KIND_OTHER || backend_is_class(backend_type(object))))
        obj_clear_weakrefs_no_callbacks(object);
}

static void hold(Obj *object) {
    push_shared(&machine.held, obj_retain(object));
}

static void release_newest_held(void) {
    ObjRef object = NULL;
    scheduler_lock(&machine.held, true);
    if (machine.held.size) {
        machine.held.size -= sizeof(ObjRef);
        memcpy(&object, machine.held.data + machine.held.size, sizeof(ObjRef));
    }
    scheduler_unlock(&machine.held);
    obj_xdecref(object);
}

/* `op` is the node's. Where it is a constant, only its own case is left. */
static ALWAYS_INLINE ObjRef apply(Op op, const Node *node, Obj *const *operands) {
    Obj *first = operands[0], *second = operands[1], *third = operands[2];
    switch (op) {
    case OP_SLICE:
        return obj_slice_new(first, second, third);
    case OP_ATTR:
        return NAMED_BY(node, obj_get_attr, first);
    case OP_GETATTR:
        return get_attr_or(first, second, third);
    case OP_HASATTR:
        return bool_result(obj_has_attr(first, second));
    case OP_SETATTR:
    case OP_DELATTR:
        return none_result(obj_set_attr(first, second, third));
    case OP_DIR:
        return obj_dir(first);
    case OP_ITEM:
        return obj_get_item(first, second);
    case OP_ITEM_STRING:
        return obj_get_item_string(first, node->symbol->text);
    case OP_IN:
    case OP_NOT_IN: {
        int found = obj_contains(second, first);
        return found < 0 ? NULL : obj_bool(found == (op == OP_IN));
    }
    case OP_ITER:
        return obj_iter(first);
    case OP_NEXT:
        return next_or(operands);
    case OP_CALLABLE:
        return obj_bool(obj_is_callable(first));
    case OP_LT:
    case OP_LE:
    case OP_EQ:
    case OP_NE:
    case OP_GT:
    case OP_GE:
        return obj_compare(first, second, (ObjCompareOp)(op - OP_LT));
    case OP_IS:
    case OP_IS_NOT:
        return obj_bool((first == second) == (op == OP_IS));
    case OP_HASH:
        return size_result(obj_hash(first));
    case OP_BOOL:
        return bool_result(obj_is_true(first));
    case OP_NOT:
        return bool_result(obj_not(first));
    case OP_LEN:
        return size_result(obj_length(first));
    case OP_LENGTH_HINT:
        return size_result(obj_length_hint(first, node->number));
    case OP_REPR:
        return obj_repr(first);
    case OP_STR_OF:
        return obj_str(first);
    case OP_ASCII:
        return obj_ascii(first);
    case OP_FORMAT:
        return backend_kind(second) == KIND_STR ? obj_format(first, second)
                                                : CALL_BUILTIN("format", operands, 2);
    case OP_TYPE_OF:
        return obj_retain((Obj *)backend_type(first));
    case OP_ISINSTANCE:
        return bool_result(obj_is_instance(first, second));
    case OP_ISSUBCLASS:
        return bool_result(obj_is_subclass(first, second));
    case OP_BINARY:
        return obj_binary(first, second, (ObjBinaryOp)backend_operator(node));
    case OP_UPDATE:
        return obj_in_place(first, second, (ObjBinaryOp)backend_operator(node));
    case OP_UNARY:
        return obj_unary(first, (ObjUnaryOp)backend_operator(node));
    case OP_CELL:
        return obj_cell_new(first);
    case OP_CELL_CONTENTS:
        return cell_contents(first);
    case OP_WEAKREF:
        return obj_weakref_new(first, second);
    case OP_PROXY:
        return obj_proxy_new(first, second);
    case OP_COLLECT:
        return size_result(collect(node->number >= 0 && node->number < 2 ? (int)node->number : 2));
    case OP_IS_TRACKED:
        return CALL_BUILTIN("gc.is_tracked", operands, 1);
    case OP_IS_FINALIZED:
        return obj_bool(obj_gc_is_finalized(first));
    case OP_REFCOUNT:
        return visible_refcount(first);
    case OP_KILL_WEAKREFS:
        kill_weakrefs(first);
        return OBJ_NONE;
    case OP_IMMORTALIZE:
        immortalize(first);
        return OBJ_NONE;
    case OP_INCREF:
        hold(first);
        return OBJ_NONE;
    case OP_DECREF:
        release_newest_held();
        return OBJ_NONE;
    default:
        __builtin_unreachable();
    }
}

/* The same, counted and watched. */
static ALWAYS_INLINE ObjRef perform(Op op, const Node *node, Obj *first, Obj *second) {
    Obj *const operands[3] = {first, second, NULL};
    Operation operation;
    begin_operation(&operation, node, operands, 2);
    ObjRef result = apply(op, node, operands);
    end_operation(&operation);
    return result;
}

static bool type_has(const Obj *object, Word name) {
    ObjRef found = obj_type_lookup(backend_type(object), word(name));
    obj_xdecref(found);
    return found != NULL;
}

/* Stores in an attribute or an item, or deletes it if the value is NULL. */
static ALWAYS_INLINE int apply_store(Op op, const Node *place, Obj *owner, Obj *key, Obj *value) {
    switch (op) {
    case OP_ATTR:
        return NAMED_BY(place, obj_set_attr, owner, value);
    case OP_ITEM:
        return value ? obj_set_item(owner, key, value) : obj_del_item(owner, key);
    case OP_ITEM_STRING:
        return value ? obj_set_item_string(owner, place->symbol->text, value)
                     : obj_del_item_string(owner, place->symbol->text);
    default:
        if (backend_kind(owner) != KIND_CELL)
            return obj_set_attr(owner, word(WORD_cell_contents), value);
        obj_cell_set(owner, value);
        return 0;
    }
}
