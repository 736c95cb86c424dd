/* The extension module objfuzz_module, which serves a host from inside the subject's CPython (channel.h). */
#include "fuzzers/module/server/catalogue.h"

#include "fuzzers/module/breed/tactics.h"
#include "fuzzers/module/confine.h"
#include "fuzzers/module/server/allocator.h"
#include "fuzzers/module/server/checks.h"
#include "fuzzers/module/server/deaths.h"
#include "fuzzers/program/codec.h"

#include <ftw.h>
#include <jansson.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

enum {
    MILLISECONDS_TO_FUZZ = 30,
    MILLISECONDS_TO_CHECK = 300,
    ROUNDS_A_RUNNER = 100 /* What calls do to the interpreter's state does not pile up for longer. */
};

#define LARGEST_HEAP (UINT64_C(2) << 30)

static Channel *channel;

/* Shared with the runners. One that dies between requests owes no answer, and the host would get out of step.
 */
static volatile bool *owes_answer;

static void answer(void) {
    *owes_answer = false;
    if (write(ANSWER_PIPE, "", 1) != 1)
        _exit(RUNNER_ORPHANED);
}

static void write_reach(void) {
    json_t *entries = json_array();
    for (uint32_t i = 1; i <= knowledge->entry_count; i++) {
        const Entry *entry = &knowledge->entries[i];
        const Type *type = type_at(entry->type);
        char label[LONGEST_LABEL];
        entry_label(entry, label, sizeof label);
        json_array_append_new(
            entries, json_pack("{s:s, s:s?, s:b, s:i, s:i, s:i, s:i, s:I}", "name", label, "type",
                               type ? type->name : NULL, "is_made", type && type->makers.count, "kind",
                               entry->kind, "calls", entry->calls, "successes", entry->successes, "hooks",
                               entry->hooks, "microseconds", (json_int_t)entry->microseconds));
    }
    json_dumpfd(json_pack("{s:o, s:i}", "entries", entries, "counters", (int)coverage_counter_count()),
                STDERR_FILENO, JSON_COMPACT);
}

static void write_installed(void) {
    fputs(PyUnicode_AsUTF8(oracle_require(PyObject_CallMethod(described_subject, "installed", NULL))),
          stderr);
}

static void check_input(void) {
    static Program *program;
    program = program ? program : program_new();
    program_decode(program, channel->input.bytes, channel->input.size);
    channel->running = channel->input;
    if (check_program(program, channel->wanted, channel->is_hasty))
        channel->fault = seen.fault;
    channel->ops_of_input = seen.ops;
    channel->was_cut = seen.was_cut;
}

static _Noreturn void be_runner(void) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    confine_alone();
    for (unsigned rounds = 0; rounds < ROUNDS_A_RUNNER; answer()) {
        if (read(REQUEST_PIPE, &(char){0}, 1) != 1)
            _exit(RUNNER_ORPHANED);
        *owes_answer = true;
        Request request = channel->request;
        rounds += request == REQUEST_ROUND;
        deaths_watch(request == REQUEST_CHECK ? MILLISECONDS_TO_CHECK : MILLISECONDS_TO_FUZZ);
        if (request == REQUEST_CHECK)
            check_input();
        else if (request == REQUEST_REACH)
            write_reach();
        else if (request == REQUEST_INSTALLED)
            write_installed();
        else if (request != REQUEST_RETIRE)
            fuzz_round(channel, request == REQUEST_ROUND);
        deaths_rest();
        if (request == REQUEST_RETIRE || rounds == ROUNDS_A_RUNNER ||
            (request == REQUEST_ROUND && !can_guard_more()))
            break;
    }
    _exit(RUNNER_RETIRED);
}

/* The files that the import and the set-up made, each before a NUL. */
static Buffer lasting_files;

static int note_lasting(const char *path, const struct stat *status, int kind, struct FTW *place) {
    buffer_bytes(&lasting_files, path, strlen(path) + 1);
    return 0;
}

static int remove_passing(const char *path, const struct stat *status, int kind, struct FTW *place) {
    if (!memmem(lasting_files.data, lasting_files.size, path, strlen(path) + 1))
        remove(path);
    return 0;
}

/* The interpreter's hooks cost time, and are needed only if the subject has started a thread. */
static pid_t fork_interpreter(void) {
    if (!PyThreadState_Next(PyInterpreterState_ThreadHead(PyInterpreterState_Get())))
        return fork();
    PyOS_BeforeFork();
    pid_t child = fork();
    if (child)
        PyOS_AfterFork_Parent();
    else
        PyOS_AfterFork_Child();
    return child;
}

static _Noreturn void fork_runners(void) {
    const int walk = FTW_DEPTH | FTW_PHYS | FTW_MOUNT, open_folders = 8;
    nftw(".", note_lasting, open_folders, walk);
    answer();
    for (;;) {
        nftw(".", remove_passing, open_folders, walk);
        pid_t runner = fork_interpreter();
        if (!runner)
            be_runner();
        int status;
        if (runner < 0 || waitpid(runner, &status, 0) < 0 || status == W_EXITCODE(RUNNER_ORPHANED, 0) ||
            (status == W_EXITCODE(CONFINEMENT_FAILED, 0) && !*owes_answer))
            _exit(1);
        if (*owes_answer) {
            channel->status = status;
            channel->has_ended = true;
            answer();
        }
    }
}

static ObjRef serve(Obj *module, Obj *args) {
    Obj *subject, *paths;
    if (!PyArg_ParseTuple(args, "OO!", &subject, &PyList_Type, &paths))
        return NULL;
    channel = mmap(NULL, sizeof *channel, PROT_READ | PROT_WRITE, MAP_SHARED, CHANNEL_FILE, 0);
    owes_answer = mmap(NULL, sizeof(bool), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (channel == MAP_FAILED || owes_answer == MAP_FAILED || !knowledge_open(KNOWLEDGE_FILE))
        return PyErr_SetFromErrno(PyExc_OSError);
    close(CHANNEL_FILE);
    close(KNOWLEDGE_FILE);
    catalogue_start(subject, paths);
    checks_start();
    if (channel->request != REQUEST_CHECK)
        tactics_start();
    run_start(channel);
    if (!has_sanitizer())
        setrlimit(RLIMIT_DATA, &(struct rlimit){LARGEST_HEAP, LARGEST_HEAP});
    allocator_install(!has_sanitizer());
    deaths_prepare();
    fork_runners();
}

PyMODINIT_FUNC PyInit_objfuzz_module(void) {
    static PyMethodDef functions[] = {{.ml_name = "serve", .ml_meth = serve, .ml_flags = METH_VARARGS},
                                      {.ml_name = "library_of", .ml_meth = library_of, .ml_flags = METH_O},
                                      {0}};
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "objfuzz_module",
                                     .m_methods = functions};
    return PyModule_Create(&definition);
}

/* NOLINTBEGIN(bugprone-reserved-identifier): an extension with coverage counters calls these as it is loaded.
 */
void __sanitizer_cov_8bit_counters_init(char *start, char *stop) {}
void __sanitizer_cov_pcs_init(const uintptr_t *start, const uintptr_t *stop) {}
/* NOLINTEND(bugprone-reserved-identifier) */
