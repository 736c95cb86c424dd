#include "fuzzers/module/server/catalogue.h"

#include "fuzzers/module/breed/statements.h"
#include "fuzzers/module/server/allocator.h"
#include "fuzzers/module/server/checks.h"
#include "fuzzers/module/server/clock.h"
#include "fuzzers/module/server/holders.h"
#include "fuzzers/program/codec.h"
#include "fuzzers/program/memory.h"

enum {
    QUICK_REPEATS = 6,
    WARM_UP_REPEATS = 160, /* fills most caches that have a bound */
    LONG_REPEATS = 40,
    MOST_FAILED_ALLOCATIONS = 100,
    MICROSECONDS_A_CHECK = 300000,
    BLOCKS = -1 /* in place of a lasting object's position */
};

static ObjRef lasting; /* a list of paths and objects */
static ObjSize *counts;
static bool can_count_blocks, is_compared, is_hasty;

static Obj *lasting_object(ObjSize position) {
    return PyTuple_GET_ITEM(PyList_GET_ITEM(lasting, position), 1);
}

void checks_start(void) {
    lasting = oracle_require(PyObject_CallMethod(described_subject, "lasting", NULL));
    counts = must_have(calloc((size_t)PyList_GET_SIZE(lasting) + 1, sizeof *counts));
    /* A repro could not show them otherwise. */
    can_count_blocks =
        PyObject_IsTrue(oracle_require(PyObject_CallNoArgs(oracle_import("sys.getallocatedblocks"))));
    is_compared = oracle_require(PyObject_GetAttrString(described_subject, "twin")) != Py_None;
}

/* The checker, which avoids nothing, must be able to repeat what a worker has found. */
static uint64_t deadline_for(RunSettings settings) {
    return cpu_microseconds() + (uint64_t)MICROSECONDS_A_CHECK * (settings.random ? 1 : 10);
}

/* ---- Counts ---- */

typedef struct Repeated {
    Program *program;
    const Resolution *resolution;
    RunSettings settings;
    ObjSize counted;
    uint64_t deadline; /* after which the check is given up */
} Repeated;

static int64_t count_of(ObjSize counted) {
    return counted == BLOCKS ? allocator.live_blocks : Py_REFCNT(lasting_object(counted));
}

static bool repeat(const Repeated *repeated, int times) {
    for (int i = 0; i < times; i++) {
        if (cpu_microseconds() > repeated->deadline)
            return false;
        run_program(repeated->program, repeated->resolution, repeated->settings);
        if (seen.was_cut || seen.fault.check || seen.excuses_leaks)
            return false;
    }
    return true;
}

static bool moves_each_time(const Repeated *repeated, int times) {
    int64_t first = 0;
    for (int i = 0; i < times; i++) {
        /* The cache of attributes keeps the names that it was asked for. */
        if (i)
            PyType_ClearCache();
        int64_t before = count_of(repeated->counted);
        if (!repeat(repeated, 1))
            return false;
        if (i)
            PyType_ClearCache();
        int64_t change = count_of(repeated->counted) - before;
        first = i <= 1 ? change : first;
        if (!change || (change < 0 && (repeated->counted == BLOCKS || change != first)))
            return false;
    }
    return true;
}

/* A registry or a cache that grows is no leak: some older object holds what it keeps. */
static bool is_lost_for_good(const Repeated *repeated) {
    int64_t start = count_of(repeated->counted);
    if (!repeat(repeated, 1))
        return false;
    if (count_of(repeated->counted) < start)
        return true; /* It must not be repeated until the object is freed. */
    if (!repeat(repeated, WARM_UP_REPEATS) || !moves_each_time(repeated, QUICK_REPEATS))
        return false;
    ObjRef holders = list_holders();
    int64_t held = count_held(holders), before = count_of(repeated->counted);
    bool ran = repeat(repeated, LONG_REPEATS);
    held = count_held(holders) - held;
    bool is_lost = ran && count_of(repeated->counted) - before >= LONG_REPEATS && held < LONG_REPEATS / 2;
    Py_DECREF(holders);
    return is_lost;
}

static ObjSize first_moved(const Repeated *repeated) {
    ObjSize count = PyList_GET_SIZE(lasting);
    for (ObjSize i = 0; i < count; i++)
        counts[i] = count_of(i);
    for (ObjSize i = repeat(repeated, 1) ? 0 : count; i < count; i++)
        if (counts[i] != count_of(i))
            return i;
    return BLOCKS;
}

static bool contains(const Node *tree, const Node *wanted) {
    for (const Node *child = tree->child; child; child = child->next)
        if (contains(child, wanted))
            return true;
    return tree == wanted;
}

/* Whether the global's object is the receiver, or met it in an earlier statement and so may hold it. */
static bool may_hold(const Program *program, const Node *global, const Symbol *receiver) {
    for (const Node *statement = program->body->child; !contains(statement, global);
         statement = statement->next)
        if (mentions(statement, global->symbol) && mentions(statement, receiver))
            return true;
    return global->symbol == receiver;
}

static bool stops_with(Repeated *repeated, Node *reference, const Node *substitute) {
    uint64_t raised = raised_steps();
    Node original = *reference;
    *reference = *substitute;
    reference->next = original.next;
    Repeated control = *repeated;
    control.resolution = program_resolve(repeated->program);
    bool stops = !moves_each_time(&control, QUICK_REPEATS) && !seen.was_cut && raised_steps() == raised;
    *reference = original;
    repeated->resolution = program_resolve(repeated->program);
    return repeat(repeated, 1) && stops;
}

/* The leak is a cycle's if it stops when another object takes the place of the reference back. It might also
 * stop because of a list's type, so a second object that is made like the first must stop it too. But one
 * that is made from the receiver would close a cycle of its own. */
static bool closes_cycle(Repeated *repeated, Node *reference, const Symbol *receiver) {
    const Node *binding = node_child(
        repeated->program->body, (size_t)(step_binding(repeated->program, reference->symbol) - seen.steps));
    bool is_from_receiver = receiver && receiver != reference->symbol;
    return stops_with(repeated, reference, &(Node){.op = OP_LIST}) &&
           (is_from_receiver ||
            stops_with(repeated, reference, node_copy(repeated->program, binding->child)));
}

/* Looks for one of the subject's objects that a hook returns, or that is stored in something which it holds.
 */
static const Type *type_in_cycle(Repeated *repeated, Node *node, const Symbol *receiver, bool is_value) {
    const Step *step =
        is_value && node->op == OP_GLOBAL ? step_binding(repeated->program, node->symbol) : NULL;
    const Type *type = step && step->entry ? step->result : NULL;
    if (type && (!receiver || may_hold(repeated->program, node, receiver)) &&
        closes_cycle(repeated, node, receiver))
        return type;
    const Node *own_receiver = is_statement(node) ? action_of(node).receiver : NULL;
    receiver = own_receiver ? own_receiver->symbol : is_statement(node) ? NULL : receiver;
    for (Node *child = node->child; child; child = child->next) {
        bool is_first = child == node->child;
        bool holds =
            node->op == OP_RETURN || (node->op == OP_ASSIGN        ? is_first && receiver
                                      : node->op == OP_CALL_METHOD ? !is_first && receiver
                                                                   : is_value && node->op != OP_ATTR);
        if ((type = type_in_cycle(repeated, child, receiver, holds)))
            return type;
    }
    return NULL;
}

static bool blame_leak(const Repeated *repeated, const Type *in_cycle) {
    if (!blame_subject(in_cycle ? CHECK_COLLECTION : CHECK_COUNTS, 2))
        return false;
    if (in_cycle) {
        snprintf(seen.fault.blamed, sizeof seen.fault.blamed, "cycle(%s)", in_cycle->name);
        memcpy(seen.fault.running, seen.fault.blamed, sizeof seen.fault.running);
    }
    if (repeated->counted != BLOCKS)
        snprintf(seen.fault.counted, sizeof seen.fault.counted, "%s",
                 PyUnicode_AsUTF8(PyTuple_GET_ITEM(PyList_GET_ITEM(lasting, repeated->counted), 0)));
    return true;
}

bool check_counts(Program *program, RunSettings settings, bool watches) {
    /* A known leak shows in every program that meets it, however that came about. */
    settings.way = CHECK_COUNTS;
    Repeated repeated = {program, program_resolve(program), settings, BLOCKS, deadline_for(settings)};
    repeated.counted = watches && repeat(&repeated, 1) ? first_moved(&repeated) : BLOCKS;
    if (repeated.counted == BLOCKS && !can_count_blocks)
        return seen.fault.check;
    if (!repeat(&repeated, 1) || (repeated.counted == BLOCKS && seen.blocks_left <= 0))
        return seen.fault.check;
    repeated.settings.random = NULL;
    if (!moves_each_time(&repeated, QUICK_REPEATS))
        return seen.fault.check;
    /* The first statement with which it leaks is the one at fault. */
    unsigned length = seen.step_count;
    for (repeated.settings.statement_limit = 1; repeated.settings.statement_limit < length;
         repeated.settings.statement_limit++)
        if (moves_each_time(&repeated, QUICK_REPEATS))
            break;
    Repeated control = repeated;
    control.settings.omits_last_operation = true;
    if (!moves_each_time(&control, QUICK_REPEATS) && repeat(&repeated, 1)) {
        const Type *in_cycle = type_in_cycle(&repeated, program->body, NULL, false);
        const Entry *last = seen.steps[seen.step_count - 1].entry;
        /* A function that is written in Python keeps what it likes. */
        bool is_subjects = in_cycle || (last && (last->is_native || last->type));
        if (is_subjects && (is_hasty || is_lost_for_good(&repeated)) && !seen.fault.check)
            return blame_leak(&repeated, in_cycle);
    }
    blame_subject(CHECK_NONE, 3); /* so that the false alarm is seldom paid for again */
    return seen.fault.check;
}

/* ---- The twin ---- */

bool has_twin(void) {
    return is_compared;
}

/* Returns false if the twin lacks a name. */
static bool use_twin(Program *program, Node *node) {
    for (Node *child = node->child; child; child = child->next)
        if (!use_twin(program, child))
            return false;
    if (node->op != OP_BUILTIN || !entry_named(NULL, ENTRY_FUNCTION, node->symbol->text))
        return true;
    ObjRef path =
        oracle_require(PyObject_CallMethod(described_subject, "path_in_twin", "s", node->symbol->text));
    if (path == Py_None)
        return false;
    node->symbol = program_symbol(program, PyUnicode_AsUTF8(path), (size_t)PyUnicode_GET_LENGTH(path));
    Py_DECREF(path);
    return true;
}

/* What these give depends on how a type is made, not on what it means. */
static bool is_comparable(const Entry *entry) {
    static const char own_affairs[] =
        " __sizeof__ __hash__ __reduce__ __reduce_ex__ __getstate__ __setstate__ "
        "__dir__ __doc__ __module__ __dict__ __init__ __class_getitem__ __repr__ "
        "__length_hint__ __getattribute__ __setattr__ __delattr__ note ";
    char word[LONGEST_NAME + 2];
    snprintf(word, sizeof word, " %s ", entry->name);
    return (entry->kind == ENTRY_FUNCTION || entry->kind == ENTRY_METHOD || entry->kind == ENTRY_GET) &&
           !strstr(own_affairs, word);
}

static bool twin_has(const Entry *entry, const Step *step) {
    return entry->kind == ENTRY_FUNCTION || strcmp(step->value, "raises AttributeError") != 0;
}

bool check_twin(Program *program, RunSettings settings) {
    static Program *twin;
    static Buffer encoded;
    static Step theirs[MOST_STEPS];
    twin = twin ? twin : program_new();
    program_encode(program, &encoded);
    program_decode(twin, (const uint8_t *)encoded.data, encoded.size);
    if (tree_find(twin->body, OP_FOR) || !use_twin(twin, twin->body))
        return false;
    run_program(twin, program_resolve(twin), (RunSettings){.describes_values = true});
    unsigned count = seen.was_cut || seen.fault.check ? 0 : seen.step_count;
    memcpy(theirs, seen.steps, count * sizeof *theirs);
    settings.describes_values = true;
    settings.way = CHECK_TWIN;
    const Resolution *resolution = program_resolve(program);
    run_program(program, resolution, settings);
    const Node *statement = program->body->child;
    for (unsigned i = 0; i < count && i < seen.step_count && !seen.was_cut;
         i++, statement = statement->next) {
        const Step *ours = &seen.steps[i];
        const Symbol *name = action_of(statement).name;
        if ((name && name->id == WORD___new__) ||
            (ours->entry && (!is_comparable(ours->entry) || !twin_has(ours->entry, &theirs[i]))))
            break;
        bool differs = *ours->value && *theirs[i].value && strcmp(ours->value, theirs[i].value) != 0;
        if (differs && ours->entry) {
            settings.statement_limit = i + 1;
            settings.random = NULL;
            run_program(program, resolution, settings);
            if (!seen.fault.check && blame_subject(CHECK_TWIN, 1))
                snprintf(seen.fault.detail, sizeof seen.fault.detail, "%.150s\n%.150s", ours->value,
                         theirs[i].value);
        }
        if (differs || ours->has_raised != theirs[i].has_raised)
            break;
    }
    return seen.fault.check;
}

/* ---- The rest ---- */

bool check_allocations(Program *program, RunSettings settings) {
    const Resolution *resolution = program_resolve(program);
    uint64_t deadline = deadline_for(settings);
    do {
        settings.failing_allocation++;
        run_program(program, resolution, settings);
        settings.random = NULL;
    } while (seen.failed_allocation && !seen.fault.check &&
             settings.failing_allocation < MOST_FAILED_ALLOCATIONS && cpu_microseconds() < deadline);
    return seen.fault.check;
}

static bool fails_in_further_runs(Program *program, Check wanted) {
    if (program->failing_allocation)
        return check_allocations(program, (RunSettings){0});
    if ((!wanted || wanted == CHECK_TWIN) && is_compared && check_twin(program, (RunSettings){0}))
        return true;
    return (!wanted || wanted == CHECK_COUNTS || wanted == CHECK_COLLECTION) &&
           check_counts(program, (RunSettings){0}, true);
}

bool check_program(Program *program, Check wanted, bool hastily) {
    run_program(program, program_resolve(program), (RunSettings){0});
    if (seen.fault.check || seen.was_cut)
        return seen.fault.check;
    is_hasty = hastily;
    bool fails = fails_in_further_runs(program, wanted);
    is_hasty = seen.was_cut = false; /* The program itself ran to its end. */
    return fails;
}
