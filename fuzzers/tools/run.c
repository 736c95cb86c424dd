/* objfuzz-run: runs one program as CPython runs a script. */
#include "fuzzers/execute/script.h"
#include "fuzzers/program/file.h"

#include <errno.h>
#include <getopt.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void explain_crash(int number) {
    static const char message[] =
        "objfuzz: the runtime crashed; for a report, give the same input to `objfuzz replay`\n";
    __attribute__((unused)) ssize_t written = write(STDERR_FILENO, message, sizeof message - 1);
    _exit(SCRIPT_RAISED);
}

static void explain_crashes(void) {
    static const int deadly[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
    static char stack[64 << 10];
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    for (size_t i = 0; i < sizeof deadly / sizeof deadly[0]; i++)
        sigaction(deadly[i], &(struct sigaction){.sa_handler = explain_crash, .sa_flags = SA_ONSTACK}, NULL);
}

static bool read_options(int argc, char **argv, ScriptOptions *script, const char **lines_path) {
    static const struct option options[] = {{.name = "name", .has_arg = required_argument, .val = 'n'},
                                            {.name = "lines", .has_arg = required_argument, .val = 'l'},
                                            {.name = "seconds", .has_arg = required_argument, .val = 's'},
                                            {.name = "memory", .has_arg = required_argument, .val = 'm'},
                                            {.name = "order", .has_arg = required_argument, .val = 'o'},
                                            {.name = "explain-crashes", .val = 'e'},
                                            {0}};
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        if (option == 'n')
            script->name = optarg;
        else if (option == 'l')
            *lines_path = optarg;
        else if (option == 's')
            script->seconds = strtod(optarg, NULL);
        else if (option == 'm')
            script->memory_mb = strtoul(optarg, NULL, 10);
        else if (option == 'o')
            script->order = (unsigned)strtoul(optarg, NULL, 10);
        else if (option == 'e')
            explain_crashes();
        else
            return false;
    }
    return optind == argc - 1 && script->seconds > 0 && script->memory_mb > 0;
}

int main(int argc, char **argv) {
    ScriptOptions options = {.seconds = SCRIPT_SECONDS, .memory_mb = SCRIPT_MEMORY_MB};
    const char *lines_path = NULL;
    if (!read_options(argc, argv, &options, &lines_path)) {
        fputs("usage: objfuzz-run [--name NAME] [--lines FILE] [--seconds N] [--memory MB]\n"
              "                   [--order SEED] [--explain-crashes] PROGRAM\n",
              stderr);
        return SCRIPT_REFUSED;
    }
    options.name = options.name ? options.name : argv[optind];
    options.lines = lines_path ? fopen(lines_path, "w") : NULL;
    if (lines_path && !options.lines) {
        fprintf(stderr, "%s: %s\n", lines_path, strerror(errno));
        return SCRIPT_REFUSED;
    }
    signal(SIGPIPE, SIG_DFL); /* Python, which this process may replace, ignores it. */
    Program *program = program_new();
    int status = program_load(program, argv[optind]) ? execute_script(program, &options) : SCRIPT_REFUSED;
    if (options.lines)
        fclose(options.lines);
    return status;
}
