#include "fuzzers/execute/script.h"

#include "fuzzers/execute/leaks.h"
#include "fuzzers/execute/runtime_backend.h"

#define TRACED 0
#include "fuzzers/execute/executor.inc"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <sys/time.h>
#include <unistd.h>

enum {
    MEMORY_CHECK_INTERVAL = 32 << 20,
    MOST_OUTPUT_ROWS = 1 << 20,
    CLOCK_RETRY_MICROSECONDS = 5000,
    /* From half of CPython's 2,000 to half as much again. A lower one would excuse small scripts too. */
    LOWEST_THRESHOLD = 1000,
    THRESHOLD_STEP = 64,
    THRESHOLDS = 32
};

static struct {
    ScriptOptions options;
    ObjRef uncaught;
    size_t output_size, complaint_size, output_rows;
    uint32_t printing_line;
    bool must_not_print;
    Buffer departures; /* of const char * */
} script;

static PER_THREAD size_t unchecked_bytes;
static PER_THREAD volatile sig_atomic_t inside_stdio;

static uint32_t current_line(void) {
    return this_thread.statement ? this_thread.statement->line : 0;
}

static void begin_complaint(uint32_t line) {
    fflush(stdout);
    fprintf(stderr, "%s:%u: ", script.options.name, line);
}

/* A script could catch an exception, and go on to print what CPython would not. */
__attribute__((format(printf, 1, 2), noreturn)) static void refuse(const char *format, ...) {
    inside_stdio = true;
    begin_complaint(current_line());
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    fflush(NULL);
    _Exit(SCRIPT_REFUSED);
}

static void stop(CutReason reason, const char *detail) {
    if (!is_muted())
        refuse(reason == CUT_LIMIT ? "the script passed its limit on %s" : "objfuzz does not implement %s",
               detail);
}

/* ---- Limits ---- */

/* One step can take any time, in code that never asks the host. So this ends the run wherever it is, unless a
 * stream is half written: then the clock rings again soon. */
static void run_out_of_time(int number) {
    if (!inside_stdio && !is_muted())
        refuse("the script passed its limit on time (%g s of CPU)", script.options.seconds);
}

static void start_clock(void) {
    time_t whole = (time_t)script.options.seconds;
    suseconds_t rest = (suseconds_t)((script.options.seconds - (double)whole) * 1e6);
    struct itimerval clock = {.it_value = {.tv_sec = whole, .tv_usec = whole || rest ? rest : 1},
                              .it_interval = {.tv_usec = CLOCK_RETRY_MICROSECONDS}};
    sigaction(SIGPROF, &(struct sigaction){.sa_handler = run_out_of_time, .sa_flags = SA_RESTART}, NULL);
    setitimer(ITIMER_PROF, &clock, NULL);
}

static void count_output(size_t *total, size_t size) {
    if ((*total += size) >> 20 >= SCRIPT_OUTPUT_MB)
        refuse("the script passed its limit on output (%d MB)", SCRIPT_OUTPUT_MB);
}

/* getrusage's peak would include that of the process that this one replaced. */
static size_t resident_bytes(void) {
    char text[128] = "";
    int file = open("/proc/self/statm", O_RDONLY);
    if (file < 0)
        return 0;
    const char *second = read(file, text, sizeof text - 1) > 0 ? strchr(text, ' ') : NULL;
    close(file);
    return second ? strtoul(second, NULL, 10) * (size_t)getpagesize() : 0;
}

__attribute__((noinline)) static bool has_room_for(size_t size) {
    unchecked_bytes = 0;
    /* No machine has this much, so CPython raises MemoryError too. */
    if (size >> 47)
        return false;
    if ((resident_bytes() + size) >> 20 >= script.options.memory_mb && !is_muted())
        refuse("the script passed its limit on memory (%zu MB)", script.options.memory_mb);
    return true;
}

/* ---- The host ---- */

static bool allow_allocation(size_t size) {
    return (unchecked_bytes += size) < MEMORY_CHECK_INTERVAL || has_room_for(size);
}

static void note_printing_line(void) {
    uint32_t line = script.output_rows < MOST_OUTPUT_ROWS ? current_line() : 0;
    if (line == script.printing_line)
        return;
    fprintf(script.options.lines, "output %zu %u\n", script.output_size, line);
    script.printing_line = line;
    script.output_rows++;
}

static void check_written(bool written) {
    if (!written)
        refuse("cannot write the output: %s", strerror(errno));
}

/* The lock of stdout also guards the counts of output and the list of departures. */
static void enter_stdio(void) {
    inside_stdio = true;
    if (THREADED)
        flockfile(stdout);
}

static void leave_stdio(void) {
    if (THREADED)
        funlockfile(stdout);
    inside_stdio = false;
}

static void write_output(const char *text, size_t size) {
    if (script.must_not_print)
        stop(CUT_UNSUPPORTED, "an uncaught exception's notes that print");
    enter_stdio();
    if (script.options.lines)
        note_printing_line();
    count_output(&script.output_size, size);
    check_written(fwrite_unlocked(text, 1, size, stdout) == size);
    leave_stdio();
}

static int check_signals(void) {
    if (SHARED_ADD(machine.steps, 1) > SCRIPT_MAX_STEPS)
        stop(CUT_LIMIT, "steps");
    return 0;
}

static void note_unsupported(const char *feature) {
    stop(CUT_UNSUPPORTED, feature);
}

static void note_departure(const char *defect) {
    enter_stdio();
    bool is_new = script.options.lines != NULL;
    for (size_t i = 0; is_new && i < count_in(&script.departures); i++)
        is_new = pointer_in(&script.departures, i) != defect;
    if (is_new) {
        buffer_bytes(&script.departures, &defect, sizeof defect);
        fprintf(script.options.lines, "departure %s %zu\n", defect, script.output_size);
    }
    leave_stdio();
}

/* What a script prints may not depend on addresses, so replay tries others. */
static uintptr_t shuffled_address(const void *object) {
    uint64_t bits = (uintptr_t)object + ((uint64_t)script.options.order << 48);
    for (int round = 0; round < 2; round++)
        bits = (bits ^ bits >> 31) * 0x9e3779b97f4a7c15;
    return (bits >> 17 | UINT64_C(1) << 46) & ~UINT64_C(15);
}

/* Nor may it depend on the size of the stack, or on the moment of an automatic collection. CPython's start-up
 * leaves it part of the way to its first, and its caches shift the later ones. */
static void vary_setting(unsigned order) {
    obj_host.address_of = shuffled_address;
    if (order == 1)
        obj_set_stack_budget(obj_stack_room() / 8);
    obj_gc_set_threshold(0, LOWEST_THRESHOLD + THRESHOLD_STEP * (int)(order % THRESHOLDS));
#if THREADED
    obj_gc_set_order(order);
#endif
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
    enter_stdio();
    count_output(&script.complaint_size, message ? (size_t)obj_str_length(message) : 0);
    begin_complaint((uint32_t)obj_traceback_line(exception));
    fputs(short_type_name(exception->type), stderr);
    fputs(!message ? ": <exception str() failed>" : obj_str_length(message) ? ": " : "", stderr);
    obj_error_clear();
    if (message && print_text(message) < 0)
        obj_error_clear();
    fputc('\n', stderr);
    leave_stdio();
    obj_xdecref(message);
}

static void report_unraisable(Obj *exception, Obj *where) {
    if (is_muted())
        return;
    enter_stdio();
    fflush(stdout);
    if (where) {
        count_output(&script.complaint_size, (size_t)obj_str_length(where));
        obj_print(where, stderr, true);
    }
    fputs(":\n  ", stderr);
    leave_stdio();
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

#include "fuzzers/execute/uncaught.inc"

/* ---- The run ---- */

static Flow drive_top_level(Activation *activation) {
    return execute_block(activation, machine.program->body);
}

static int exit_status_of(Obj *exception) {
    if (!obj_type_check(exception, &obj_exc_SystemExit)) {
        report_exception(exception);
        run_hooks_of_report(exception);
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

static bool report_failure(const char *kind, const char *report) {
    if (report)
        fprintf(stderr, "objfuzz: %s: %s\n", kind, report);
    return report != NULL;
}

static bool shut_down_soundly(HeapSize before) {
    if (report_failure("invariant", obj_check_heap(visit_roots_and_module)))
        return false;
    shut_down();
    unload_program();
    return !report_failure("leak", describe_leak(before));
}
#else
static bool shut_down_soundly(HeapSize before) {
    shut_down();
    return true;
}
#endif

int execute_script(Program *program, const ScriptOptions *options) {
    script.options = *options;
    start_clock();
    if (obj_runtime_init() < 0 || obj_type_ready(&module_type) < 0)
        must_have(NULL);
    obj_host = (ObjHost){.write = write_output,
                         .unraisable = report_unraisable,
                         .unsupported = note_unsupported,
                         .departure = note_departure,
                         .allow_allocation = allow_allocation,
                         .check_signals = check_signals};
    if (options->order)
        vary_setting(options->order);
    HeapSize before = heap_size();
    load_program(program, program_resolve(program), NULL);
    /* CPython's start-up leaves the main module in the middle generation. */
    machine.module = must_have(obj_generic_alloc(&module_type, 0));
    obj_gc_collect(0);
    obj_gc_enable(true);

    script.uncaught = call_top_level() ? NULL : obj_error_take();
    int status = script.uncaught ? exit_status_of(script.uncaught) : SCRIPT_DONE;
    bool sound = shut_down_soundly(before);
    enter_stdio();
    check_written(fflush(stdout) == 0);
    return sound ? status : SCRIPT_DAMAGED;
}
