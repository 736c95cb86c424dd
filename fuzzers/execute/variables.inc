/* Loads and stores of globals, locals, cells and a class body's names. */

static ObjRef raise_name_error(const char *format, const Symbol *symbol) {
    obj_raise(&obj_exc_NameError, format, text_of(symbol));
    ObjRef exception = obj_error_take();
    if (obj_type_check(exception, &obj_exc_NameError))
        obj_set_attr(exception, word(WORD_name), text_of(symbol));
    obj_error_restore(exception);
    return NULL;
}

static ObjRef raise_unbound(const Node *variable) {
    if (variable->storage == STORAGE_GLOBAL || variable->storage == STORAGE_NAMESPACE)
        return raise_name_error("name '%U' is not defined", variable->symbol);
    if (variable->op == OP_FREE)
        return raise_name_error(
            "cannot access free variable '%U' where it is not associated with a value in enclosing scope",
            variable->symbol);
    return obj_raise(&obj_exc_UnboundLocalError,
                     "cannot access local variable '%U' where it is not associated with a value",
                     text_of(variable->symbol));
}

OUT_OF_LINE static ObjRef load_slowly(Activation *activation, const Node *variable) {
    ObjRef value = NULL;
    if (variable->storage >= STORAGE_NAMESPACE &&
        obj_get_optional_item(activation->names, text_of(variable->symbol), &value) != 0)
        return value;
    if (variable->storage == STORAGE_CELL || variable->storage == STORAGE_NAMESPACE_CELL) {
        value = obj_cell_get(activation->locals[variable->slot]);
    } else if (variable->storage != STORAGE_LOCAL) {
        value = load_shared(&machine.globals[variable->slot]);
        value = value ? value : obj_xretain(builtin_of(variable->symbol));
        const char *name = variable->symbol->text;
        if (!value && machine.program->from_script && (is_foreign_builtin_name(name) || is_subset_name(name)))
            return stop_and_raise(CUT_UNSUPPORTED, name);
    }
    return value ? value : raise_unbound(variable);
}

static inline ObjRef blame(Activation *activation, const Node *node, ObjRef result) {
    if (!result && !activation->failed)
        activation->failed = node;
    return result;
}

static inline bool is_plain_local(const Node *node) {
    return node->op == OP_LOCAL && node->storage == STORAGE_LOCAL;
}

/* Any expression. The commonest, a variable that is bound in its slot, takes no call. */
static ALWAYS_INLINE ObjRef evaluate(Activation *activation, const Node *node) {
    ObjRef value = NULL;
    if (is_plain_local(node))
        value = obj_xretain(activation->locals[node->slot]);
    else if (node->op == OP_GLOBAL)
        value = load_shared(&machine.globals[node->slot]);
    return value ? value : blame(activation, node, evaluators[node->op](activation, node));
}

static inline void store_global(uint32_t slot, ObjRef value) {
    ObjRef *global = &machine.globals[slot];
    scheduler_lock(global, true);
    ObjRef old = *global;
    *global = value;
    if (TRACED)
        machine.global_kinds[slot] = backend_kind(value);
    else if (!old)
        machine.bound_at[slot] = SHARED_ADD(machine.bind_count, 1);
    if (TRACED && machine.global_kinds[slot] == KIND_TYPE)
        __atomic_fetch_or(&machine.bound_classes, global_bit(slot), __ATOMIC_RELAXED);
    scheduler_unlock(global);
    obj_xdecref(old);
}

OUT_OF_LINE static int store_slowly(Activation *activation, const Node *variable, ObjRef value) {
    if (variable->storage == STORAGE_NAMESPACE) {
        int status = obj_set_item(activation->names, text_of(variable->symbol), value);
        obj_decref(value);
        return status;
    }
    /* The cell takes the value over before the old one goes. */
    ObjRef old = obj_cell_get(activation->locals[variable->slot]);
    obj_cell_set(activation->locals[variable->slot], value);
    obj_decref(value);
    obj_xdecref(old);
    return 0;
}

static ALWAYS_INLINE int store_variable(Activation *activation, const Node *variable, ObjRef value) {
    if (variable->storage == STORAGE_LOCAL) {
        obj_replace(&activation->locals[variable->slot], value);
    } else if (variable->storage == STORAGE_GLOBAL) {
        store_global(variable->slot, obj_retain(value));
        obj_decref(value);
    } else {
        return store_slowly(activation, variable, value);
    }
    return 0;
}

static int delete_variable(Activation *activation, const Node *variable) {
    ObjRef old = NULL;
    if (variable->storage == STORAGE_NAMESPACE) {
        if (obj_del_item(activation->names, text_of(variable->symbol)) == 0)
            return 0;
        obj_error_clear();
    } else if (variable->storage == STORAGE_GLOBAL || variable->storage == STORAGE_LOCAL) {
        ObjRef *slot =
            (variable->storage == STORAGE_GLOBAL ? machine.globals : activation->locals) + variable->slot;
        old = swap_shared(slot, NULL);
    } else {
        old = obj_cell_get(activation->locals[variable->slot]);
        obj_cell_set(activation->locals[variable->slot], NULL);
    }
    if (!old) {
        raise_unbound(variable);
        return -1;
    }
    obj_decref(old);
    return 0;
}
