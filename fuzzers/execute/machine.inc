/* The state of the running program. */

/* What a symbol stands for on this backend, made on first use. */
typedef struct Meaning {
    ObjRef text;
    Obj *builtin;
    bool looked_up; /* among the built-ins */
} Meaning;

/* A protocol op in progress, whose hooks may be running. */
typedef struct Operation {
    const Node *node;
    Obj *const *operands;
    size_t operand_count;
    struct Operation *outer;
    /* Set when it first enters a hook. */
    const Symbol *hook;
    struct OperandState {
        const ObjType *type;
        ObjSize length;
        uint32_t refcount;
    } before[3];
} Operation;

/* A running function body. */
typedef struct Activation {
    const Scope *scope;
    ObjRef *locals;
    Obj *names;
    ObjRef result;
    /* About the pending exception: where it arose, and whether its traceback has this frame yet. */
    const Node *failed;
    bool in_traceback;
} Activation;

typedef enum Flow {
    FLOW_NEXT,
    FLOW_BREAK,
    FLOW_CONTINUE,
    FLOW_RETURN,
    FLOW_RAISE
} Flow;

static struct Machine {
    const Program *program;
    const Resolution *resolution;
    Run *run;
    uint8_t *features;
    Buffer storage; /* of the arrays below */

    ObjRef *globals;
    uint64_t *bound_at; /* when each global was last bound: the order of a module's dict */
    uint64_t bind_count;
    uint8_t *global_kinds;  /* in a traced run: the Kind that each bound global had when it was bound */
    uint64_t bound_classes; /* since the last Checkpoint */
    uint64_t *last_counts;  /* the last `count` event of each global */
    Obj *module;            /* what functions keep alive, if anything */
    ObjRef *constants;
    uint8_t *arrivals; /* at each TURN */
    ObjCode *codes;
#ifdef BACKEND_HAS_INLINE_CACHES
    ObjInlineCache *caches;
#endif
    Meaning *own_meanings;
    Buffer passing_words; /* of Meaning *: the words whose strs die with the run */
    Buffer held;          /* of ObjRef: INCREF's references */
    Buffer immortals;     /* of Obj * */

    uint32_t *running_site;
    uint32_t top_site;
    uint32_t line_offset;
    uint64_t steps;
    uint32_t entries;
    uint32_t doublings;  /* of each bound of a traced run */
    size_t stack_budget; /* of each thread */
    bool muted;          /* functions fail at once, and nothing is recorded */
    bool any_module;     /* names are not kept to the subset */
    bool racing;         /* threads may be inside operations, so no value is safe to look into */
} machine;

/* What a call with `*` or `**` holds until the function has bound its arguments, or has failed to. */
typedef struct Packing {
    const Obj *function;
    ObjRef names, positional, keywords;
} Packing;

/* What each thread has for itself. */
static PER_THREAD struct ThreadState {
    Operation *operation;
    Packing *packing;
    const Node *statement; /* the innermost that is running */
    uint32_t depth;
    uint32_t repeating; /* inside a loop's later turns, whose ops do not count */
    bool sheltered;     /* the executor is allocating for itself, and must not be refused */
    bool exiting;
} this_thread;

static Meaning word_meanings[WORD_COUNT];

/* The driver's. */
static Flow drive_top_level(Activation *activation);
static void stop(CutReason reason, const char *detail);

typedef ObjRef Evaluator(Activation *activation, const Node *node);
typedef Flow StatementRunner(Activation *activation, const Node *node);
static Evaluator *const evaluators[OP_COUNT];
static StatementRunner *const statement_runners[OP_COUNT];
static inline Flow execute(Activation *activation, const Node *node);
static inline Flow execute_block(Activation *activation, const Node *block);
static ObjRef run_function(ObjFrame *frame);

#define SCRIPT_THREAD_STACK_BUDGET (6 << 20)
#define SCRIPT_MAX_STEPS 500000000

static size_t bound(size_t usual) {
    return usual << machine.doublings;
}

static bool is_muted(void) {
    return SHARED_GET(machine.muted);
}

/* Ops are counted and bounded. */
static bool recording(void) {
    return TRACED && !is_muted();
}

/* A driver may want the bounds and the counts without a trace. */
#ifndef WRITES_TRACE
#define WRITES_TRACE TRACED
#endif

/* Events are written down too. */
static bool tracing(void) {
    return WRITES_TRACE && recording() && !(THREADED && machine.racing);
}

static void set_statement(const Node *statement) {
    this_thread.statement = statement;
    if (TRACED && machine.running_site)
        SHARED_SET(*machine.running_site, statement ? statement->site : 0);
}

/* Unwinds a muted run, and ends the loops of built-ins that wait for a hook to say stop. */
static ObjRef raise_muted(void) {
    return obj_raise(&obj_exc_KeyboardInterrupt, "the run has stopped");
}

static ObjRef stop_and_raise(CutReason reason, const char *detail) {
    stop(reason, detail);
    return raise_muted();
}

static void count_op(const Node *node) {
    if (recording() && !this_thread.repeating)
        SHARED_ADD(machine.run->ops.by_family[op_table[node->op].family], 1);
}

static ALWAYS_INLINE void release_all(ObjRef *objects, size_t count) {
    while (count--)
        obj_xdecref(objects[count]);
}

static Meaning *meaning_of(const Symbol *symbol) {
    return symbol->id < WORD_COUNT ? &word_meanings[symbol->id]
                                   : &machine.own_meanings[symbol->id - WORD_COUNT];
}

static bool is_plain_ascii(const Symbol *symbol) {
    for (uint32_t i = 0; i < symbol->size; i++)
        if ((signed char)symbol->text[i] <= 0)
            return false;
    return true;
}

__attribute__((noinline)) static void make_text(const Symbol *symbol, Meaning *meaning) {
    if (symbol->id < WORD_COUNT && is_plain_ascii(symbol)) {
        SHARED_SET(meaning->text, obj_static_name(symbol->text));
        return;
    }
    this_thread.sheltered = true;
    ObjRef text = must_have(obj_str_from_utf8(symbol->text, symbol->size));
    obj_str_intern(&text);
    this_thread.sheltered = false;
    /* Threads that both make it get the same str. */
    if (__atomic_exchange_n(&meaning->text, text, __ATOMIC_ACQ_REL))
        obj_decref(text);
    else if (symbol->id < WORD_COUNT)
        push_shared(&machine.passing_words, meaning);
}

static ALWAYS_INLINE Obj *text_of(const Symbol *symbol) {
    Meaning *meaning = meaning_of(symbol);
    if (!SHARED_GET(meaning->text))
        make_text(symbol, meaning);
    return SHARED_GET(meaning->text);
}

static Obj *word(Word which) {
    return text_of(&vocabulary[which]);
}

static Obj *builtin_of(const Symbol *symbol) {
    Meaning *meaning = meaning_of(symbol);
    if (!SHARED_GET(meaning->looked_up)) {
        SHARED_SET(meaning->builtin, is_subset_name(symbol->text) ? obj_builtin(symbol->text) : NULL);
        SHARED_SET(meaning->looked_up, true);
    }
    return SHARED_GET(meaning->builtin);
}
