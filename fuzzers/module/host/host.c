#define _GNU_SOURCE
#include "fuzzers/module/host/host.h"

#include "fuzzers/module/confine.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    /* A runner limits each program itself. This is for an import that blocks, or a call that took its timer.
     */
    MILLISECONDS_TO_ANSWER = 90000
};

#define CHECK(name, text, kind) text,
const char *const check_names[CHECK_COUNT] = {CHECKS(CHECK)};
#undef CHECK
#define CHECK(name, text, kind) kind,
const char *const check_kinds[CHECK_COUNT] = {CHECKS(CHECK)};
#undef CHECK
const char *const cause_names[CAUSE_COUNT] = {"call",          "hook",  "state",
                                              "uninitialized", "depth", "allocation"};

Channel *channel;

static struct {
    const char *scratch, *paths;
    pid_t process;
    int channel, knowledge, log, requests, answers;
    bool is_fresh; /* its runner has answered nothing yet */
} server;

static int must(int result, const char *what) {
    if (result < 0) {
        fprintf(stderr, "objfuzz: %s: %s\n", what, strerror(errno));
        _exit(2);
    }
    return result;
}

static _Noreturn void become_server(int requests, int answers) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setpgid(0, 0); /* Ctrl-C is for the host. */
    int nothing = open("/dev/null", O_RDWR);
    const int moves[][2] = {
        {nothing, STDIN_FILENO},        {nothing, STDOUT_FILENO},           {server.log, STDERR_FILENO},
        {server.channel, CHANNEL_FILE}, {server.knowledge, KNOWLEDGE_FILE}, {requests, REQUEST_PIPE},
        {answers, ANSWER_PIPE}};
    for (size_t i = 0; i < sizeof moves / sizeof *moves; i++)
        must(dup2(moves[i][0], moves[i][1]), "cannot pass a file to the subject");
    /* Confinement does not reach files that are open already. */
    must(close_range(STDERR_FILENO + 1, CHANNEL_FILE - 1, 0), "close_range");
    must(close_range(ANSWER_PIPE + 1, ~0U, 0), "close_range");
    setrlimit(RLIMIT_STACK, &(struct rlimit){SERVER_STACK_SIZE, SERVER_STACK_SIZE});
    const char *preload = getenv("OBJFUZZ_PRELOAD");
    if (preload)
        setenv("LD_PRELOAD", preload, 1);
    char *argv[] = {getenv("OBJFUZZ_PYTHON"), "-PB", getenv("OBJFUZZ_SERVER"), (char *)server.paths, NULL};
    confine_and_execute(server.scratch, argv, true);
}

static bool await_answer(void) {
    struct pollfd answers = {.fd = server.answers, .events = POLLIN};
    int ready;
    while ((ready = poll(&answers, 1, MILLISECONDS_TO_ANSWER)) < 0 && errno == EINTR) {
    }
    return ready > 0 && read(server.answers, &(char){0}, 1) == 1;
}

static int end_server(void) {
    int status = 0;
    kill(server.process, SIGKILL);
    waitpid(server.process, &status, 0);
    close(server.requests);
    close(server.answers);
    return status;
}

static _Noreturn void explain_failed_start(int status) {
    const char *log = buffer_string(host_log()), *complaint = strstr(log, "objfuzz: ");
    if (complaint)
        fprintf(stderr, "%.*s\n", (int)strcspn(complaint, "\n"), complaint);
    else if (WIFEXITED(status))
        fprintf(stderr, "%sobjfuzz: importing the module ended Python with status %d\n", log,
                WEXITSTATUS(status));
    else if (WTERMSIG(status) == SIGKILL)
        fputs("objfuzz: importing the module does not end\n", stderr);
    else
        fprintf(stderr, "%sobjfuzz: importing the module crashed Python: %s\n", log,
                strsignal(WTERMSIG(status)));
    _exit(2);
}

static void start_server(void) {
    /* The server prepares only for requests of this kind. */
    channel->request = server.paths ? REQUEST_CHECK : REQUEST_ROUND;
    int requests[2], answers[2];
    must(pipe2(requests, O_CLOEXEC), "pipe");
    must(pipe2(answers, O_CLOEXEC), "pipe");
    server.process = must(fork(), "fork");
    if (!server.process)
        become_server(requests[0], answers[1]);
    close(requests[0]);
    close(answers[1]);
    server.requests = requests[1];
    server.answers = answers[0];
    server.is_fresh = true;
    if (!await_answer())
        explain_failed_start(end_server());
}

void host_start(const char *scratch, const char *knowledge, const char *paths) {
    if (!getenv("OBJFUZZ_PYTHON") || !getenv("OBJFUZZ_SERVER")) {
        fputs("objfuzz: only `objfuzz fuzz --module` runs this program\n", stderr);
        _exit(2);
    }
    signal(SIGPIPE, SIG_IGN);
    server.scratch = scratch;
    server.paths = paths;
    server.channel = must(memfd_create("channel", MFD_CLOEXEC), "memfd_create");
    server.log = must(memfd_create("log", MFD_CLOEXEC), "memfd_create");
    must(fcntl(server.log, F_SETFL, O_APPEND), "fcntl");
    server.knowledge = knowledge ? must(open(knowledge, O_RDWR | O_CREAT | O_CLOEXEC, 0666), knowledge)
                                 : must(memfd_create("knowledge", MFD_CLOEXEC), "memfd_create");
    must(ftruncate(server.channel, sizeof *channel), "ftruncate");
    channel = mmap(NULL, sizeof *channel, PROT_READ | PROT_WRITE, MAP_SHARED, server.channel, 0);
    must(channel == MAP_FAILED ? -1 : 0, "mmap");
    start_server();
}

void host_stop(void) {
    if (!channel)
        return;
    close(server.requests);
    waitpid(server.process, NULL, 0);
}

/* A runner that corrupts memory may have written anywhere in the channel. */
static void make_answer_safe(void) {
    Fault *fault = &channel->fault;
    if ((unsigned)fault->check >= CHECK_COUNT || (unsigned)fault->cause >= CAUSE_COUNT ||
        channel->running.size > LONGEST_INPUT || channel->offer_count > MOST_OFFERS) {
        *fault = (Fault){0};
        channel->running.size = channel->offer_count = 0;
    }
}

Check host_ask(Request request, const void *data, size_t size) {
    channel->request = request;
    channel->input.size = size <= LONGEST_INPUT ? (uint32_t)size : 0;
    memcpy(channel->input.bytes, data, channel->input.size);
    channel->fault.check = CHECK_NONE;
    channel->has_ended = false;
    channel->offer_count = 0;
    must(ftruncate(server.log, 0), "ftruncate");
    if (write(server.requests, "", 1) != 1 || !await_answer()) {
        end_server();
        start_server();
        channel->has_ended = true;
        channel->status = W_EXITCODE(RUNNER_STALLED, 0);
    }
    server.is_fresh = channel->has_ended;
    make_answer_safe();
    return channel->fault.check;
}

Check host_check_afresh(const void *data, size_t size, Check wanted) {
    if (!server.is_fresh)
        host_ask(REQUEST_RETIRE, "", 0);
    channel->wanted = wanted;
    channel->is_hasty = false;
    return host_ask(REQUEST_CHECK, data, size);
}

Buffer *host_log(void) {
    static Buffer log;
    struct stat status;
    must(fstat(server.log, &status), "fstat");
    log.size = 0;
    ssize_t size = pread(server.log, buffer_reserve(&log, (size_t)status.st_size), (size_t)status.st_size, 0);
    log.size = size > 0 ? (size_t)size : 0;
    return &log;
}

const char *quick_key(const Fault *fault) {
    static Buffer key;
    key.size = 0;
    buffer_printf(&key, "%s %s %s", check_names[fault->check], cause_names[fault->cause], fault->blamed);
    return buffer_string(&key);
}
