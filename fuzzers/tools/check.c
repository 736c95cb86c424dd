/* objfuzz-check: checks, reduces and traces stored programs, each side in a process of its own. */
#include "fuzzers/program/codec.h"
#include "fuzzers/program/file.h"
#include "fuzzers/program/memory.h"
#include "fuzzers/triage/footprint.h"
#include "fuzzers/triage/isolate.h"
#include "fuzzers/triage/plant.h"
#include "fuzzers/triage/report.h"
#include "fuzzers/triage/shrink.h"

#include <errno.h>
#include <getopt.h>
#include <string.h>

enum {
    STATUS_CLEAN,
    STATUS_FINDING,
    STATUS_BAD_INPUT
};

static const char usage[] = "usage: objfuzz-check check [--alone] FILE...\n"
                            "       objfuzz-check reduce [--alone] [--any] IN OUT\n"
                            "       objfuzz-check trace [--oracle] [--stable] FILE...\n"
                            "       objfuzz-check footprint [--alone] FILE...\n"
                            "       objfuzz-check edge-shares FILE...\n"
                            "       objfuzz-check planted-program\n";

static struct {
    int alone;  /* with no oracle, and with the program's faults */
    int any;    /* the reduced program may fail in another way */
    int oracle; /* trace that side */
    int stable; /* give the part of the trace that no setting changes, as JSON */
} flags;

static Judge judge;

static int print_verdict(const char *path) {
    print_json_line(verdict_json(path, judge.program, &judge.verdict, &judge.diagnosis, isolated_log()));
    return judge.verdict.kind ? STATUS_FINDING : STATUS_CLEAN;
}

static bool read_and_judge(const char *path, Buffer *encoded) {
    const char *fault = program_read(encoded, path);
    if (fault)
        print_json_line(json_pack("{s:o, s:s}", "path", json_text(path, strlen(path)), "error", fault));
    else
        judge_program(&judge, encoded->data, encoded->size);
    return !fault;
}

static int check(const char *path) {
    static Buffer encoded;
    return read_and_judge(path, &encoded) ? print_verdict(path) : STATUS_BAD_INPUT;
}

static void save_progress(const Judge *latest, const void *data, size_t size, void *path) {
    file_write_whole(path, data, size);
}

static int reduce(const char *path, char *out_path) {
    static Buffer reduced;
    judge.set_hurry = isolate_in_a_hurry;
    judge.renew = isolate_afresh;
    if (!read_and_judge(path, &reduced))
        return STATUS_BAD_INPUT;
    if (judge.verdict.kind)
        shrink_finding(&judge, &reduced, !flags.any, save_progress, out_path);
    if (file_write_whole(out_path, reduced.data, reduced.size))
        return print_verdict(out_path);
    fprintf(stderr, "%s: %s\n", out_path, strerror(errno));
    return STATUS_BAD_INPUT;
}

static void print_stable_part(const char *path, const Resolution *resolution, const RunOptions *options,
                              const Run *run) {
    const Run *ours = &judge.verdict.runtime;
    size_t size = ours->failure ? 0 : stable_trace_size(judge.program, resolution, options, ours, 0);
    size = size < run->trace.size ? size : run->trace.size;
    while (size && run->trace.data[size - 1] != '\n')
        size--;
    bool complete = size == run->trace.size && !ours->cut.reason && !run->failure;
    print_json_line(json_pack("{s:o, s:o, s:b}", "path", json_text(path, strlen(path)), "trace",
                              json_text(run->trace.data, size), "complete", complete));
}

/* The runtime always runs, since its cut bounds the oracle's run. */
static int trace(const char *path) {
    if (!program_load(judge.program, path))
        return STATUS_BAD_INPUT;
    const Resolution *resolution = program_resolve(judge.program);
    RunOptions options = default_run_options(true);
    const Run *ours = &judge.verdict.runtime, *run = flags.oracle ? &judge.verdict.oracle : ours;
    options.doublings = doublings_for(judge.program);
    do
        judge.sides.runtime(judge.program, resolution, &options, &judge.verdict.runtime);
    while (needs_usual_bounds(&options, ours));
    if (flags.oracle) {
        RunOptions limited = oracle_run_options(&options, ours);
        judge.sides.oracle(judge.program, resolution, &limited, &judge.verdict.oracle);
    }
    if (flags.stable) {
        print_stable_part(path, resolution, &options, run);
    } else {
        fwrite(run->trace.data, 1, run->trace.size, stdout);
        fflush(stdout);
        if (ours->cut.reason)
            fprintf(stderr, "%s: the trace stops here: %s: %s\n", path, cut_reason_names[ours->cut.reason],
                    ours->cut.detail);
    }
    if (run->failure)
        fprintf(stderr, "%s: the run failed: %s\n", path,
                *run->failure_report ? run->failure_report : isolated_log());
    return run->failure ? STATUS_FINDING : STATUS_CLEAN;
}

static bool read_or_complain(const char *path, Buffer *encoded) {
    const char *fault = program_read(encoded, path);
    if (fault)
        fprintf(stderr, "%s: %s\n", path, fault);
    return !fault;
}

static int print_footprint(const char *path) {
    static Buffer encoded;
    if (!read_or_complain(path, &encoded))
        return STATUS_BAD_INPUT;
    print_json_line(footprint_json(&encoded, flags.alone));
    return STATUS_CLEAN;
}

static int print_edge_shares(char **paths, size_t count) {
    static Buffer *encoded;
    encoded = must_have(calloc(count + 1, sizeof *encoded));
    for (size_t i = 0; i < count; i++)
        if (!read_or_complain(paths[i], &encoded[i]))
            return STATUS_BAD_INPUT;
    print_json_line(edge_shares_json(encoded, count));
    return STATUS_CLEAN;
}

static int print_planted_program(void) {
    static Buffer encoded;
    write_program_for_planted_fault(judge.program);
    program_encode(judge.program, &encoded);
    bool written = fwrite(encoded.data, 1, encoded.size, stdout) == encoded.size && fflush(stdout) == 0;
    return written ? STATUS_CLEAN : STATUS_BAD_INPUT;
}

static int for_each(int (*action)(const char *path), char **paths) {
    int worst = STATUS_CLEAN;
    for (; *paths; paths++) {
        int status = action(*paths);
        worst = status > worst ? status : worst;
    }
    return worst;
}

static bool read_flags(int argc, char **argv) {
    static const struct option options[] = {{"alone", no_argument, &flags.alone, true},
                                            {"any", no_argument, &flags.any, true},
                                            {"oracle", no_argument, &flags.oracle, true},
                                            {"stable", no_argument, &flags.stable, true},
                                            {0}};
    int result;
    do
        result = getopt_long(argc, argv, "", options, NULL);
    while (result == 0);
    return result == -1 && optind < argc && !(flags.alone && flags.oracle);
}

int main(int argc, char **argv) {
    const char *verb = read_flags(argc, argv) ? argv[optind++] : "";
    char **paths = argv + optind;
    int path_count = argc - optind;
    judge = (Judge){.sides = isolated_sides(!flags.alone), .program = program_new()};
    plant_fault_if_asked();
    if (strcmp(verb, "check") == 0 && path_count > 0)
        return for_each(check, paths);
    if (strcmp(verb, "trace") == 0 && path_count > 0)
        return for_each(trace, paths);
    if (strcmp(verb, "footprint") == 0 && path_count > 0)
        return for_each(print_footprint, paths);
    if (strcmp(verb, "edge-shares") == 0)
        return print_edge_shares(paths, (size_t)path_count);
    if (strcmp(verb, "reduce") == 0 && path_count == 2)
        return reduce(paths[0], paths[1]);
    if (strcmp(verb, "planted-program") == 0)
        return print_planted_program();
    fputs(usage, stderr);
    return STATUS_BAD_INPUT;
}
