/* Setting the machine up for a program, and taking everything down again. */

static void *take_storage(size_t *used, size_t count, size_t size) {
    void *start = machine.storage.data ? machine.storage.data + *used : NULL;
    *used += (count * size + 7) & ~(size_t)7;
    return start;
}

/* Points the machine's arrays into its storage, and returns the size that they need. */
static size_t lay_out_storage(Obj ***parameter_names) {
    const Resolution *resolution = machine.resolution;
    size_t used = 0, parameter_count = 0;
    for (uint32_t i = 0; i < resolution->scope_count; i++)
        parameter_count += resolution->scopes[i]->parameter_count;
    machine.globals = take_storage(&used, resolution->global_count, sizeof(ObjRef));
    machine.bound_at = take_storage(&used, resolution->global_count, sizeof(uint64_t));
    machine.global_kinds = take_storage(&used, resolution->global_count, 1);
    machine.last_counts = take_storage(&used, resolution->global_count, sizeof(uint64_t));
    machine.constants = take_storage(&used, resolution->constant_count, sizeof(ObjRef));
    machine.arrivals = take_storage(&used, resolution->turn_count, 1);
    machine.codes = take_storage(&used, resolution->scope_count, sizeof(ObjCode));
#ifdef BACKEND_HAS_INLINE_CACHES
    machine.caches = take_storage(&used, resolution->cache_count, sizeof(ObjInlineCache));
#endif
    machine.own_meanings = take_storage(&used, machine.program->symbol_count - WORD_COUNT, sizeof(Meaning));
    *parameter_names = take_storage(&used, parameter_count, sizeof(Obj *));
    return used;
}

static void load_program(const Program *program, const Resolution *resolution, Run *run) {
    machine = (struct Machine){.program = program,
                               .resolution = resolution,
                               .run = run,
                               .stack_budget = TRACED ? TRACED_STACK_BUDGET : SCRIPT_THREAD_STACK_BUDGET,
                               .storage = machine.storage,
                               .passing_words = machine.passing_words,
                               .held = machine.held,
                               .immortals = machine.immortals};
    this_thread = (struct ThreadState){0};
    Obj **names;
    size_t size = lay_out_storage(&names);
    memset(buffer_reserve(&machine.storage, size), 0, size);
    lay_out_storage(&names);
    for (uint32_t i = 0; i < resolution->scope_count; i++) {
        const Scope *scope = resolution->scopes[i];
        machine.codes[i] = (ObjCode){.run = run_function,
                                     .data = scope,
                                     .parameter_names = names,
                                     .parameter_count = scope->positional_count,
                                     .positional_only_count = scope->positional_only_count,
                                     .keyword_only_count = scope->keyword_only_count,
                                     .has_star_args = scope->has_star_parameter,
                                     .has_star_keywords = scope->has_double_star_parameter,
                                     .local_count = scope->local_count};
        for (uint32_t parameter = 0; parameter < scope->parameter_count; parameter++)
            *names++ = text_of(scope->locals[parameter].name);
    }
}

/* The top level is a call too, since tracebacks and the recursion limit count its frame. */
static ObjRef call_top_level(void) {
    forget_threads();
    ObjRef function = must_have(make_function(NULL, machine.resolution->scopes[0], NULL));
    return obj_function_call_consuming(function, NULL, 0);
}

static size_t count_in(const Buffer *pointers) {
    return pointers->size / sizeof(void *);
}

static void *pointer_in(const Buffer *pointers, size_t index) {
    return ((void *const *)(const void *)pointers->data)[index];
}

/* Visits each reference that the machine holds. */
__attribute__((unused)) static int visit_roots(ObjVisitor visit, void *context) {
    for (uint32_t i = 0; !machine.module && i < machine.resolution->global_count; i++)
        OBJ_VISIT(machine.globals[i]);
    for (uint32_t i = 0; i < machine.resolution->constant_count; i++)
        OBJ_VISIT(machine.constants[i]);
    for (uint32_t i = 0; i < machine.program->symbol_count - WORD_COUNT; i++)
        OBJ_VISIT(machine.own_meanings[i].text);
    for (size_t i = 0; i < count_in(&machine.passing_words); i++)
        OBJ_VISIT(((Meaning *)pointer_in(&machine.passing_words, i))->text);
    for (size_t i = 0; i < count_in(&machine.held); i++)
        OBJ_VISIT(pointer_in(&machine.held, i));
    return 0;
}

/* A finalizer may add to them meanwhile, so this does not promise that none is left. */
static void drop_held_and_globals(void) {
    for (size_t count = count_in(&machine.held); count; count--)
        release_newest_held();
    for (uint32_t slot = 0; slot < machine.resolution->global_count; slot++)
        obj_clear(&machine.globals[slot]);
}

typedef struct Tally {
    const Obj *wanted; /* or NULL for any object */
    uint32_t count;
} Tally;

static int tally_object(Obj *object, void *context) {
    Tally *tally = context;
    tally->count += !tally->wanted || object == tally->wanted;
    return 0;
}

static int tally_referents(Obj *referrer, void *context) {
    backend_traverse(referrer, tally_object, context);
    return 0;
}

static uint32_t count_tracked(void) {
    Tally tally = {0};
    obj_gc_visit_tracked(tally_object, &tally);
    return tally.count;
}

/* Counts stood still while the objects were immortal, so the heap is asked. Each gets a reference to spare.
 */
static void restore_mortality(void) {
    size_t count = count_in(&machine.immortals);
    for (size_t i = 0; i < count; i++) {
        Obj *object = pointer_in(&machine.immortals, i);
        Tally tally = {.wanted = object, .count = 1};
        obj_gc_visit_tracked(tally_referents, &tally);
        for (size_t later = i; later < count; later++)
            if (!obj_gc_is_tracked(pointer_in(&machine.immortals, later)))
                tally_referents(pointer_in(&machine.immortals, later), &tally);
        obj_make_mortal(object, tally.count);
    }
    for (size_t i = 0; i < count; i++)
        obj_decref(pointer_in(&machine.immortals, i));
    machine.immortals.size = 0;
}

static void release_texts(void) {
    for (uint32_t i = 0; i < machine.program->symbol_count - WORD_COUNT; i++)
        obj_clear(&machine.own_meanings[i].text);
    for (size_t i = 0; i < count_in(&machine.passing_words); i++)
        obj_clear(&((Meaning *)pointer_in(&machine.passing_words, i))->text);
    machine.passing_words.size = 0;
}

/* Frees all that the program made, with hooks muted. Returns how many tracked objects would not go. */
__attribute__((unused)) static uint32_t unload_program(void) {
    machine.muted = true;
    dismiss_threads();
    drop_held_and_globals();
    for (uint32_t i = 0; i < machine.resolution->constant_count; i++)
        obj_clear(&machine.constants[i]);
    restore_mortality();
    uint32_t alive = count_tracked();
    /* A round that frees nothing can still break a cycle for the next, so it takes two to give up. */
    for (int idle_rounds = 0; alive && idle_rounds < 2;) {
        uint32_t before = alive;
        obj_gc_collect(2);
        alive = count_tracked();
        idle_rounds += alive >= before;
    }
    release_texts();
    return alive;
}
