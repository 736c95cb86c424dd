/* Records events and values as docs/traces.md says. Nothing here runs a hook or allocates an object. */

enum {
    SHOWN_ITEMS = 8,
    SHOWN_LEVELS = 2
};

static void describe(Buffer *trace, Obj *value, int level);

/* Its `__name__`. */
static const char *short_type_name(const ObjType *type) {
    return backend_is_class(type) ? backend_type_name(type) : after_last_dot(backend_type_name(type));
}

static bool is_singleton(const Obj *value) {
    return value == OBJ_NONE || value == OBJ_TRUE || value == OBJ_FALSE || value == OBJ_NOT_IMPLEMENTED;
}

static bool is_scalar(Kind kind) {
    return kind >= KIND_INT && kind <= KIND_BYTES;
}

/* NULL if it is dead. */
static ObjRef weakref_target(Obj *reference) {
    ObjRef target;
    obj_weakref_get(reference, &target);
    return target;
}

static ALWAYS_INLINE ObjSize length_of(const Obj *value, Kind kind) {
    ObjSize length = 0;
    if (kind == KIND_TUPLE)
        obj_tuple_items(value, &length);
    else if (kind == KIND_LIST)
        obj_list_items(value, &length);
    else if (kind == KIND_DICT)
        length = obj_dict_size(value);
    else if (kind == KIND_SET)
        length = obj_set_size(value);
    return length;
}

static bool refers_to_programs_own(Obj *reference);

/* The counts of the rest depend on what an implementation shares and caches. */
static ALWAYS_INLINE bool is_programs_own(Obj *value, Kind kind) {
    if (obj_is_immortal(value) || obj_is_deferred(value))
        return false;
    if ((kind >= KIND_TUPLE && kind != KIND_WEAKREF) ||
        backend_is_class(kind == KIND_TYPE ? (ObjType *)value : backend_type(value)))
        return true;
    return kind == KIND_WEAKREF && refers_to_programs_own(value);
}

/* Or to nothing. The target is held, since another thread may drop it. */
static bool refers_to_programs_own(Obj *reference) {
    ObjRef target = weakref_target(reference);
    bool is_own = !target || is_programs_own(target, backend_kind(target));
    obj_xdecref(target);
    return is_own;
}

static void describe_scalar(Buffer *trace, Obj *value, Kind kind) {
    int64_t number;
    if (kind == KIND_STR) {
        int width;
        const void *text = obj_str_data(value, &width);
        trace_quoted(trace, text, width, (size_t)obj_str_length(value));
    } else if (kind == KIND_BYTES) {
        ObjSize size;
        const char *bytes = obj_bytes_data(value, &size);
        buffer_byte(trace, 'b');
        trace_quoted(trace, bytes, 1, (size_t)size);
    } else if (kind == KIND_FLOAT) {
        trace_real(trace, obj_float_value(value));
    } else if (obj_int_to_int64(value, &number)) {
        buffer_number(trace, number);
    } else {
        buffer_text(trace, "int#");
        buffer_number(trace, obj_int_hash(value));
    }
}

static void describe_items(Buffer *trace, Obj *container, Kind kind, int level) {
    ObjSize length = length_of(container, kind), position = 0;
    Obj *const *items = kind == KIND_TUPLE  ? obj_tuple_items(container, &length)
                        : kind == KIND_LIST ? obj_list_items(container, &length)
                                            : NULL;
    for (ObjSize i = 0; i < length && i < SHOWN_ITEMS; i++) {
        Obj *key = NULL, *item = items ? items[i] : NULL;
        if (i)
            buffer_text(trace, ", ");
        if (kind == KIND_SET) {
            obj_set_next(container, &position, &item);
        } else if (kind == KIND_DICT && obj_dict_next(container, &position, &key, &item)) {
            describe(trace, key, level);
            buffer_text(trace, ": ");
        }
        describe(trace, item, level);
    }
    if (length > SHOWN_ITEMS) {
        buffer_text(trace, ", +");
        buffer_number(trace, length - SHOWN_ITEMS);
    }
}

static void describe_contents(Buffer *trace, Obj *value, Kind kind, int level) {
    if (is_scalar(kind)) {
        describe_scalar(trace, value, kind);
    } else if (kind == KIND_TYPE) {
        buffer_byte(trace, '\'');
        trace_name(trace, short_type_name((ObjType *)value));
        buffer_byte(trace, '\'');
    } else if (kind == KIND_EXCEPTION) {
        Obj *args = obj_exception_args(value);
        if (args && !obj_type_check(value, &obj_exc_RecursionError))
            describe_items(trace, args, KIND_TUPLE, level);
    } else if (kind == KIND_CELL) {
        ObjRef content = obj_cell_get(value);
        describe(trace, content, level);
        obj_xdecref(content);
    } else if (kind == KIND_WEAKREF) {
        ObjRef target = weakref_target(value);
        describe(trace, target, level);
        obj_xdecref(target);
    } else {
        describe_items(trace, value, kind, level);
    }
}

static void describe(Buffer *trace, Obj *value, int level) {
    if (!value)
        return;
    if (is_singleton(value)) {
        buffer_text(trace, value == OBJ_NONE    ? "None"
                           : value == OBJ_TRUE  ? "True"
                           : value == OBJ_FALSE ? "False"
                                                : "NotImplemented");
        return;
    }
    Kind kind = backend_kind(value);
    if (is_scalar(kind) && !backend_is_class(backend_type(value))) {
        describe_scalar(trace, value, kind);
        return;
    }
    const char *name = short_type_name(backend_type(value));
    /* The runtime's stand-in, where a built-in's dict has a str in CPython. */
    if (kind == KIND_OTHER && *name == 'u' && strcmp(name, "unknown_docstring") == 0)
        stop(CUT_UNSUPPORTED, "the docstring of a built-in");
    trace_name(trace, name);
    trace_holder(trace, value, (const void *const *)machine.globals, machine.resolution);
    if (kind != KIND_OTHER && kind <= KIND_CELL && (kind <= KIND_TYPE || level < SHOWN_LEVELS)) {
        buffer_byte(trace, '(');
        describe_contents(trace, value, kind, level + 1);
        buffer_byte(trace, ')');
    }
}

static void record(uint32_t site, const char *event, Obj *value) {
    if (!tracing())
        return;
    Buffer *trace = &machine.run->trace;
    trace_event(trace, site, event);
    describe(trace, value, 0);
    buffer_byte(trace, '\n');
}

static void record_entry(const Scope *scope, Obj *const *args) {
    Buffer *trace = &machine.run->trace;
    trace_event(trace, scope->node->site, "enter");
    trace_name(trace, scope->qualname->text);
    buffer_byte(trace, '(');
    for (uint32_t i = 0; i < scope->parameter_count; i++) {
        if (i)
            buffer_text(trace, ", ");
        describe(trace, args[i], 0);
    }
    buffer_text(trace, ")\n");
}
