#include "fuzzers/execute/script.h"

#include "fuzzers/execute/leaks.h"
#include "fuzzers/execute/runtime_backend.h"

#define TRACED 0
#include "fuzzers/execute/executor.inc"

#include <sys/resource.h>

enum {
    MAX_MEMORY_MB = 2048,
    MAX_OUTPUT_MB = 256,
    MEMORY_CHECK_INTERVAL = 32 << 20
};

static struct {
    const char *name;
    FILE *lines;
    ObjRef uncaught;
    size_t output_size, unchecked_bytes;
} script;

static uint32_t current_line(void) {
    return strand.statement ? strand.statement->line : 0;
}

static void begin_complaint(uint32_t line) {
    fflush(stdout);
    fprintf(stderr, "%s:%u: ", script.name, line);
}

/* A script could catch an exception, and go on to print what CPython would not. */
static void stop(CutReason reason, const char *detail) {
    if (machine.muted)
        return;
    begin_complaint(current_line());
    fprintf(stderr,
            reason == CUT_LIMIT ? "the script passed its limit on %s\n" : "objfuzz does not implement %s\n",
            detail);
    fflush(NULL);
    _Exit(SCRIPT_REFUSED);
}

/* ---- The host ---- */

static void write_output(const char *text, size_t size) {
    if (script.lines)
        fprintf(script.lines, "output %zu %u\n", script.output_size, current_line());
    script.output_size += size;
    if (script.output_size >> 20 >= MAX_OUTPUT_MB)
        stop(CUT_LIMIT, "output");
    fwrite(text, 1, size, stdout);
}

static bool allow_allocation(size_t size) {
    script.unchecked_bytes += size;
    if (script.unchecked_bytes < MEMORY_CHECK_INTERVAL)
        return true;
    script.unchecked_bytes = 0;
    /* No machine has this much, so CPython raises MemoryError too. */
    if (size >> 47)
        return false;
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    if (((size_t)usage.ru_maxrss >> 10) + (size >> 20) > MAX_MEMORY_MB)
        stop(CUT_LIMIT, "memory");
    return true;
}

static int check_signals(void) {
    if (++machine.steps > SCRIPT_MAX_STEPS)
        stop(CUT_LIMIT, "steps");
    return 0;
}

static void note_unsupported(const char *feature) {
    stop(CUT_UNSUPPORTED, feature);
}

static void note_departure(const char *defect) {
    if (script.lines)
        fprintf(script.lines, "departure %s\n", defect);
}

/* A subclass's `__str__` is not asked. */
static int print_text(Obj *text) {
    ObjRef plain = obj_str_format("%U", text);
    int status = plain ? obj_print(plain, stderr, true) : -1;
    obj_xdecref(plain);
    return status;
}

static void report_exception(Obj *exception) {
    ObjRef message = obj_str(exception);
    begin_complaint((uint32_t)obj_traceback_line(exception));
    fputs(short_type_name(exception->type), stderr);
    fputs(!message ? ": <exception str() failed>" : obj_str_length(message) ? ": " : "", stderr);
    obj_error_clear();
    if (message && print_text(message) < 0)
        obj_error_clear();
    fputc('\n', stderr);
    obj_xdecref(message);
}

static void report_unraisable(Obj *exception, Obj *where) {
    if (machine.muted)
        return;
    fflush(stdout);
    if (where)
        obj_print(where, stderr, true);
    fputs(":\n  ", stderr);
    report_exception(exception);
}

/* ---- The module ----
 * The collector must see the globals as it sees a module's dict, which functions keep alive and which holds
 * its values in order of binding: that decides the order of finalizers, at shutdown above all. */

static int compare_binding_times(const void *left, const void *right) {
    return machine.bound_at[*(const uint32_t *)left] < machine.bound_at[*(const uint32_t *)right] ? -1 : 1;
}

static const uint32_t *slots_in_binding_order(void) {
    static uint32_t *slots;
    static uint64_t sorted_at;
    uint32_t count = machine.resolution->global_count;
    if (!slots || sorted_at != machine.bind_count) {
        slots = must_have(realloc(slots, sizeof *slots * (count + 1)));
        for (uint32_t i = 0; i < count; i++)
            slots[i] = i;
        qsort(slots, count, sizeof *slots, compare_binding_times);
        sorted_at = machine.bind_count;
    }
    return slots;
}

static int module_traverse(Obj *self, ObjVisitor visit, void *context) {
    const uint32_t *slots = slots_in_binding_order();
    for (uint32_t i = 0; i < machine.resolution->global_count; i++)
        OBJ_VISIT(machine.globals[slots[i]]);
    return 0;
}

static void module_clear(Obj *self) {
    const uint32_t *slots = slots_in_binding_order();
    Values values;
    values_init(&values, machine.resolution->global_count);
    for (uint32_t i = machine.resolution->global_count; i--;) {
        values_push(&values, machine.globals[slots[i]]);
        machine.globals[slots[i]] = NULL;
    }
    values_release(&values);
}

static void module_dealloc(Obj *self) {
    obj_gc_untrack(self);
    machine.module = NULL;
    module_clear(self);
    obj_free(self);
}

static ObjType module_type = {.head = OBJ_STATIC_HEAD(&obj_type_type),
                              .name = "module",
                              .basic_size = sizeof(Obj),
                              .flags = OBJ_TYPE_GC,
                              .dealloc = module_dealloc,
                              .traverse = module_traverse,
                              .clear = module_clear};

/* ---- The run ---- */

static Flow drive_top_level(Activation *activation) {
    return execute_block(activation, machine.program->body);
}

static int exit_status_of(Obj *exception) {
    if (!obj_type_check(exception, &obj_exc_SystemExit)) {
        report_exception(exception);
        return SCRIPT_RAISED;
    }
    ObjRef code = obj_get_attr(exception, obj_static_name("code"));
    int64_t status = code == OBJ_NONE ? SCRIPT_DONE : SCRIPT_RAISED;
    if (!code || backend_kind(code) != KIND_INT || !obj_int_to_int64(code, &status)) {
        obj_error_clear();
        if (status)
            report_exception(exception);
    }
    obj_xdecref(code);
    return (int)(status & 0xff);
}

/* As CPython's: collect, drop the last exception and the module, and collect again. */
static void shut_down(void) {
    dismiss_threads();
    if (obj_gc_is_enabled())
        obj_gc_collect(2);
    obj_clear(&script.uncaught);
    obj_decref(machine.module);
    obj_gc_collect(2);
}

#ifdef OBJ_DEBUG
static int visit_roots_and_module(ObjVisitor visit, void *context) {
    OBJ_VISIT(machine.module);
    OBJ_VISIT(script.uncaught);
    return visit_roots(visit, context);
}

static bool report_damage(const char *kind, const char *report) {
    if (report)
        fprintf(stderr, "objfuzz: %s: %s\n", kind, report);
    return report != NULL;
}

static bool shut_down_soundly(HeapSize before) {
    if (report_damage("invariant", obj_check_heap(visit_roots_and_module)))
        return false;
    shut_down();
    unload_program();
    return !report_damage("leak", describe_leak(before));
}
#else
static bool shut_down_soundly(HeapSize before) {
    shut_down();
    return true;
}
#endif

int execute_script(Program *program, const char *name, FILE *lines) {
    script.name = name;
    script.lines = lines;
    if (obj_runtime_init() < 0 || obj_type_ready(&module_type) < 0)
        must_have(NULL);
    obj_host = (ObjHost){.write = write_output,
                         .unraisable = report_unraisable,
                         .unsupported = note_unsupported,
                         .departure = note_departure,
                         .allow_allocation = allow_allocation,
                         .check_signals = check_signals};
    HeapSize before = heap_size();
    load_program(program, program_resolve(program), NULL);
    /* CPython's start-up leaves the main module in the middle generation. */
    machine.module = must_have(obj_generic_alloc(&module_type, 0));
    obj_gc_collect(0);
    obj_gc_enable(true);

    script.uncaught = call_top_level() ? NULL : obj_error_take();
    int status = script.uncaught ? exit_status_of(script.uncaught) : SCRIPT_DONE;
    return shut_down_soundly(before) ? status : SCRIPT_DAMAGED;
}
