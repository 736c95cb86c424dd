/* CPython's report of an uncaught exception looks into it and into its causes. That runs hooks, which may
 * print, so a script's run looks the same way. Where it cannot, it refuses. Errors of the hooks are dropped.
 */

static ObjRef peek(Obj *object, Word name) {
    ObjRef value = obj_get_attr(object, word(name));
    obj_error_clear();
    if (value == OBJ_NONE)
        obj_clear(&value);
    return value;
}

static void discard(ObjRef result) {
    obj_xdecref(result);
    obj_error_clear();
}

static bool defines_attribute_hook(void) {
    for (uint32_t i = 0; i < machine.resolution->scope_count; i++) {
        uint32_t name = machine.resolution->scopes[i]->name->id;
        if (name == WORD___getattr__ || name == WORD___getattribute__)
            return true;
    }
    return false;
}

/* To suggest another name, it lists the object's, or asks the failing method's `self` for this one. */
static void look_for_suggestion(Obj *exception) {
    bool lacks_variable = obj_type_check(exception, &obj_exc_NameError);
    if (!lacks_variable && !obj_type_check(exception, &obj_exc_AttributeError))
        return;
    ObjRef name = peek(exception, WORD_name), owner = NULL;
    if (name && lacks_variable && defines_attribute_hook())
        stop(CUT_UNSUPPORTED, "the report of a NameError in a script with attribute hooks");
    if (name && !lacks_variable && backend_kind(name) == KIND_STR)
        owner = peek(exception, WORD_obj);
    if (owner && backend_is_class(backend_type(owner))) {
        ObjRef names = obj_call_method(owner, word(WORD___dir__), NULL, 0);
        if (!names && obj_error_matches(&obj_exc_TypeError)) {
            obj_error_clear();
            names = obj_call_method((Obj *)backend_type(owner), word(WORD___dir__), &owner, 1);
        }
        discard(names ? obj_list_from_iterable(names) : NULL);
        obj_xdecref(names);
    }
    obj_xdecref(owner);
    obj_xdecref(name);
}

/* CPython turns them into text later, in an order of its own. */
static void look_at_notes(Obj *exception) {
    ObjRef notes = peek(exception, WORD___notes__);
    script.must_not_print = true;
    ObjRef items = notes && (backend_kind(notes) == KIND_LIST || backend_kind(notes) == KIND_TUPLE)
                       ? obj_tuple_from_iterable(notes)
                       : NULL;
    ObjSize count = 0;
    Obj *const *each = items ? obj_tuple_items(items, &count) : NULL;
    for (ObjSize i = 0; i < count; i++)
        discard(obj_str(each[i]));
    discard(notes && !items ? obj_repr(notes) : items);
    script.must_not_print = false;
    obj_xdecref(notes);
}

static bool overrides_attribute_access(const Obj *exception) {
    ObjRef method = obj_type_lookup(backend_type(exception), word(WORD___getattribute__));
    bool is_own = method && backend_kind(method) == KIND_FUNCTION;
    obj_xdecref(method);
    return is_own;
}

static ObjRef unless_seen(const Buffer *seen, ObjRef exception) {
    for (size_t i = 0; exception && i < count_in(seen); i++)
        if (pointer_in(seen, i) == exception)
            obj_clear(&exception);
    return exception;
}

/* The report has already called `str` on this first exception. */
static void run_hooks_of_report(Obj *first) {
    Buffer seen = {0};
    for (ObjRef exception = obj_retain(first); exception;) {
        buffer_bytes(&seen, &exception, sizeof(ObjRef));
        if (overrides_attribute_access(exception))
            stop(CUT_UNSUPPORTED, "the report of an uncaught exception that has `__getattribute__`");
        if (exception != first)
            discard(obj_str(exception));
        look_at_notes(exception);
        look_for_suggestion(exception);
        ObjRef next = unless_seen(&seen, peek(exception, WORD___cause__));
        ObjRef suppressed = peek(exception, WORD___suppress_context__);
        if (!next && suppressed != OBJ_TRUE)
            next = unless_seen(&seen, peek(exception, WORD___context__));
        obj_xdecref(suppressed);
        exception = next;
    }
    for (size_t i = count_in(&seen); i--;)
        obj_decref(pointer_in(&seen, i));
    buffer_free(&seen);
}
