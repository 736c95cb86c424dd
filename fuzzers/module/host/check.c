/* objfuzz-module-check SCRATCH, and then one of:
 *
 *   check PROGRAM...      prints a verdict for each, as a line of JSON
 *   reduce PROGRAM RUNS   replaces the program by a smaller one, and prints the verdicts of some runs of that
 *   reach KNOWLEDGE       prints the subject's operations and how far each got
 *   installed             prints the files and versions of the subject */
#include "fuzzers/lift/lift.h"
#include "fuzzers/module/host/host.h"
#include "fuzzers/program/codec.h"
#include "fuzzers/program/file.h"
#include "fuzzers/program/tree.h"
#include "fuzzers/reduce/reduce.h"

#include <jansson.h>
#include <string.h>
#include <sys/wait.h>

enum {
    RUNS_A_STALL = 200,
    VERDICTS_OF_A_REDUCTION =
        5 /* Triage asks for as many, and starting the server again costs more than all. */
};

typedef struct Reduction {
    Fault fault;
    long runs_left;
    size_t rigid_functions;
} Reduction;

static Program *program;

static void read_or_exit(Buffer *encoded, const char *path) {
    const char *problem = program_read(encoded, path);
    if (problem) {
        fprintf(stderr, "objfuzz: %s: %s\n", path, problem);
        exit(2);
    }
    program_decode(program, (const uint8_t *)encoded->data, encoded->size);
}

static void list_paths(const Node *node, Buffer *paths) {
    if (node->op == OP_BUILTIN)
        buffer_printf(paths, "%s ", node->symbol->text);
    for (const Node *child = node->child; child; child = child->next)
        list_paths(child, paths);
}

static void start_for(const char *scratch, char **files, int count) {
    static Buffer encoded, paths;
    for (int i = 0; i < count; i++) {
        read_or_exit(&encoded, files[i]);
        list_paths(program->body, &paths);
    }
    host_start(scratch, NULL, buffer_string(&paths));
}

/* The reader decodes it, since a crashing process may write any bytes. */
static json_t *raw_text(const char *text, size_t size) {
    return json_stringn_nocheck(text, size);
}

static json_t *ascii_text(Buffer *text) {
    for (size_t i = 0; i < text->size; i++)
        text->data[i] = (signed char)text->data[i] > 0 ? text->data[i] : '?';
    return raw_text(buffer_string(text), text->size);
}

static json_t *label(const char *text, size_t room) {
    static Buffer copy;
    copy.size = 0;
    buffer_bytes(&copy, text, strnlen(text, room));
    return ascii_text(&copy);
}

#define LABEL(field) label(field, sizeof(field))

static json_t *describe_fault(const Fault *fault, const Buffer *encoded) {
    static Buffer script;
    program_decode(program, (const uint8_t *)encoded->data, encoded->size);
    lift_program(program, LIFT_READABLE, &script, NULL);
    int status = channel->has_ended ? channel->status : 0;
    return json_pack("{s:s, s:s, s:s, s:o, s:o, s:o, s:o, s:o, s:i, s:i, s:I, s:i, s:o, s:s}", "kind",
                     check_kinds[fault->check], "check", check_names[fault->check], "cause",
                     cause_names[fault->cause], "running", LABEL(fault->running), "blamed",
                     LABEL(fault->blamed), "hook", LABEL(fault->hook), "detail", LABEL(fault->detail),
                     "counted", LABEL(fault->counted), "length", (int)node_list_length(program->body->child),
                     "statement", fault->statement, "raised", (json_int_t)(fault->raised & INT64_MAX),
                     "status", WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status), "log",
                     ascii_text(host_log()), "script", buffer_string(&script));
}

static void print_verdict(const Buffer *encoded, Check wanted, bool is_complete) {
    bool fails = host_check_afresh(encoded->data, encoded->size, wanted);
    bool was_cut = !fails && (channel->has_ended || channel->was_cut || encoded->size > LONGEST_INPUT);
    json_t *fault = fails ? describe_fault(&channel->fault, encoded) : NULL;
    json_t *verdict = json_pack("{s:o?, s:i, s:b, s:b}", "fault", fault, "ops", channel->ops_of_input,
                                "was_cut", was_cut, "is_complete", is_complete);
    json_dumpf(verdict, stdout, JSON_COMPACT);
    putchar('\n');
    json_decref(verdict);
}

static bool is_alike(const Fault *one, const Fault *other) {
    /* What a hook does may fail by itself, and the caller of the hook then has no part in it. */
    bool lost_hook = *one->hook && !*other->hook;
    /* An operation that is inlined into another expression would no longer get the blame. */
    if (one->is_in_operation && !other->is_in_operation)
        return false;
    return one->check == other->check &&
           (lost_hook || (!one->is_in_operation && one->cause == other->cause) ||
            strcmp(one->running, other->running) == 0 || strcmp(one->blamed, other->blamed) == 0);
}

/* A hook that raises only because its parameters do not fit is short, but puzzles a reader. */
static size_t count_rigid_functions(const Node *node) {
    size_t count = node->op == OP_DEF && !tree_find(node_child(node, 1), OP_STAR_PARAMETER);
    for (const Node *child = node->child; child; child = child->next)
        count += count_rigid_functions(child);
    return count;
}

/* Most candidates pass, and those share a runner. One that fails there is tried again in a fresh one. */
static bool still_fails(const uint8_t *data, size_t size, void *context) {
    Reduction *reduction = context;
    program_decode(program, data, size);
    if (count_rigid_functions(program->body) > reduction->rigid_functions || reduction->runs_left-- <= 0)
        return false;
    bool is_fresh = channel->has_ended;
    channel->wanted = reduction->fault.check;
    channel->is_hasty = true;
    bool fails = host_ask(REQUEST_CHECK, data, size) && is_alike(&reduction->fault, &channel->fault);
    if (channel->has_ended && channel->status == W_EXITCODE(RUNNER_STALLED, 0))
        reduction->runs_left -= RUNS_A_STALL;
    if (fails && !is_fresh && reduction->fault.check == CHECK_MEMORY)
        fails = host_check_afresh(data, size, CHECK_MEMORY) && is_alike(&reduction->fault, &channel->fault);
    return fails;
}

static int reduce(const char *path, long runs) {
    Buffer encoded = {0};
    read_or_exit(&encoded, path);
    Check check = host_check_afresh(encoded.data, encoded.size, CHECK_NONE);
    Reduction reduction = {channel->fault, runs, count_rigid_functions(program->body)};
    if (check)
        program_reduce(&encoded, still_fails, &reduction);
    for (int i = check ? VERDICTS_OF_A_REDUCTION : 1; i; i--)
        print_verdict(&encoded, check, reduction.runs_left >= 0);
    bool written = file_write_whole(path, encoded.data, encoded.size);
    if (!written)
        perror(path);
    buffer_free(&encoded);
    return written ? 0 : 2;
}

int main(int argc, char **argv) {
    const char *verb = argc > 2 ? argv[2] : "";
    program = program_new();
    atexit(host_stop);
    if (strcmp(verb, "reach") == 0 || strcmp(verb, "installed") == 0) {
        host_start(argv[1], argv[3], NULL);
        host_ask(argv[3] ? REQUEST_REACH : REQUEST_INSTALLED, "", 0);
        return fputs(buffer_string(host_log()), stdout) < 0;
    }
    if (strcmp(verb, "reduce") == 0 && argc == 5) {
        start_for(argv[1], argv + 3, 1);
        return reduce(argv[3], strtol(argv[4], NULL, 10));
    }
    if (strcmp(verb, "check") != 0) {
        fputs("usage: objfuzz-module-check SCRATCH check|reduce|reach|installed ...\n", stderr);
        return 2;
    }
    static Buffer encoded;
    start_for(argv[1], argv + 3, argc - 3);
    for (int i = 3; i < argc; i++) {
        read_or_exit(&encoded, argv[i]);
        print_verdict(&encoded, CHECK_NONE, true);
    }
    return 0;
}
