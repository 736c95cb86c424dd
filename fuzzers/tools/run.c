/* objfuzz-run [--name NAME] [--lines FILE] PROGRAM */
#include "fuzzers/execute/script.h"
#include "fuzzers/program/file.h"

#include <errno.h>
#include <getopt.h>
#include <string.h>

int main(int argc, char **argv) {
    static const struct option options[] = {{.name = "name", .has_arg = required_argument, .val = 'n'},
                                            {.name = "lines", .has_arg = required_argument, .val = 'l'},
                                            {0}};
    const char *name = NULL, *lines_path = NULL;
    int option;
    while ((option = getopt_long(argc, argv, "", options, NULL)) == 'n' || option == 'l')
        *(option == 'n' ? &name : &lines_path) = optarg;
    if (option != -1 || optind != argc - 1) {
        fputs("usage: objfuzz-run [--name NAME] [--lines FILE] PROGRAM\n", stderr);
        return SCRIPT_REFUSED;
    }
    FILE *lines = lines_path ? fopen(lines_path, "w") : NULL;
    if (lines_path && !lines) {
        fprintf(stderr, "%s: %s\n", lines_path, strerror(errno));
        return SCRIPT_REFUSED;
    }
    Program *program = program_new();
    int status = SCRIPT_REFUSED;
    if (program_load(program, argv[optind]))
        status = execute_script(program, name ? name : argv[optind], lines);
    if (lines)
        fclose(lines);
    return status;
}
