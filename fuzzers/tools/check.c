/* objfuzz-check: checks, reduces, groups and traces stored programs, each side in a process of its own. */
#include "fuzzers/program/codec.h"
#include "fuzzers/program/file.h"
#include "fuzzers/program/memory.h"
#include "fuzzers/triage/isolate.h"
#include "fuzzers/triage/judge.h"
#include "fuzzers/triage/kinship.h"
#include "fuzzers/triage/plant.h"
#include "fuzzers/triage/report.h"
#include "fuzzers/triage/shrink.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    STATUS_CLEAN,
    STATUS_FINDING,
    STATUS_BAD_INPUT
};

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

static int reduce(const char *path, const char *out_path, bool keeps_symptom) {
    static Buffer reduced;
    if (!read_and_judge(path, &reduced))
        return STATUS_BAD_INPUT;
    if (judge.verdict.kind)
        shrink_finding(&judge, &reduced, keeps_symptom, out_path);
    if (file_write_whole(out_path, reduced.data, reduced.size))
        return print_verdict(out_path);
    fprintf(stderr, "%s: %s\n", out_path, strerror(errno));
    return STATUS_BAD_INPUT;
}

/* The runtime always runs, since its cut bounds the oracle's run. */
static int trace(const char *path, bool of_oracle, bool stable_part) {
    if (!program_load(judge.program, path))
        return STATUS_BAD_INPUT;
    const Resolution *resolution = program_resolve(judge.program);
    RunOptions options = default_run_options(true);
    const Run *ours = &judge.verdict.runtime, *run = of_oracle ? &judge.verdict.oracle : ours;
    options.doublings = doublings_for(judge.program);
    do
        judge.sides.runtime(judge.program, resolution, &options, &judge.verdict.runtime);
    while (needs_usual_bounds(&options, ours));
    if (of_oracle) {
        RunOptions limited = oracle_run_options(&options, ours);
        judge.sides.oracle(judge.program, resolution, &limited, &judge.verdict.oracle);
    }
    size_t size = run->trace.size;
    if (stable_part) {
        size_t stable =
            ours->failure ? 0 : judge.sides.stable_size(judge.program, resolution, &options, ours, 0);
        size = stable < size ? stable : size;
        while (size && run->trace.data[size - 1] != '\n')
            size--;
        bool complete = size == run->trace.size && !ours->cut.reason && !run->failure;
        print_json_line(json_pack("{s:o, s:o, s:b}", "path", json_text(path, strlen(path)), "trace",
                                  json_text(run->trace.data, size), "complete", complete));
    } else {
        fwrite(run->trace.data, 1, size, stdout);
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

/* The failing programs stand before "--sound". */
static int group(char **words, size_t word_count) {
    Buffer *encoded = must_have(calloc(word_count, sizeof *encoded));
    size_t *firsts = must_have(calloc(word_count, sizeof *firsts));
    size_t count = 0, failing = word_count;
    const char *fault = NULL;
    for (; !fault && *words; words++) {
        if (strcmp(*words, "--sound") == 0)
            failing = count;
        else if ((fault = program_read(&encoded[count++], *words)))
            fprintf(stderr, "%s: %s\n", *words, fault);
    }
    if (!fault)
        group_by_kinship(encoded, failing, count - failing, judge.sides.oracle != NULL, firsts);
    for (size_t i = 0; i < count; i++) {
        if (!fault && i < failing)
            printf("%zu\n", firsts[i]);
        buffer_free(&encoded[i]);
    }
    free(firsts);
    free(encoded);
    return fault ? STATUS_BAD_INPUT : STATUS_CLEAN;
}

static int self_test(void) {
    FindingKind planted[FINDING_KIND_COUNT];
    json_t *results = json_object();
    bool all_seen = true;
    isolate_in_a_hurry(true);
    for (size_t i = 0, count = plantable_faults(&judge.sides, planted); i < count; i++) {
        bool seen = planted_fault_is_seen(&judge.sides, planted[i]);
        json_object_set_new(results, finding_kind_names[planted[i]], json_boolean(seen));
        all_seen = all_seen && seen;
    }
    print_json_line(results);
    return all_seen ? STATUS_CLEAN : STATUS_BAD_INPUT;
}

static int print_planted_program(void) {
    static Buffer encoded;
    write_program_for_planted_fault(judge.program);
    program_encode(judge.program, &encoded);
    return fwrite(encoded.data, 1, encoded.size, stdout) == encoded.size && fflush(stdout) == 0
               ? STATUS_CLEAN
               : STATUS_BAD_INPUT;
}

static bool take(char ***words, const char *wanted) {
    bool found = **words && strcmp(**words, wanted) == 0;
    *words += found;
    return found;
}

int main(int argc, char **argv) {
    char **words = argv + 1;
    judge_init(&judge);
    plant_fault_if_asked();
    if (take(&words, "planted-program"))
        return print_planted_program();
    bool testing = take(&words, "self-test"), reducing = !testing && take(&words, "reduce");
    bool tracing = !reducing && take(&words, "trace");
    bool checking = !reducing && !tracing && take(&words, "check");
    bool grouping = !reducing && !tracing && !checking && take(&words, "group");
    bool keeps_symptom = !(reducing && take(&words, "--any"));
    if (take(&words, "--alone"))
        judge.sides.oracle = NULL;
    if (testing)
        return self_test();
    if (grouping && *words)
        return group(words, (size_t)(argv + argc - words));
    bool of_oracle = judge.sides.oracle && take(&words, "--oracle"), stable_part = take(&words, "--stable");
    if (reducing && argv + argc - words == 2)
        return reduce(words[0], words[1], keeps_symptom);
    if ((!tracing && !checking) || !*words) {
        fputs("usage: objfuzz-check check [--alone] FILE... | reduce [--any] [--alone] IN OUT\n"
              "                     | trace [--oracle] [--stable] FILE... | self-test [--alone]\n"
              "                     | group [--alone] FILE... --sound FILE...\n",
              stderr);
        return STATUS_BAD_INPUT;
    }
    int worst = STATUS_CLEAN;
    for (; *words; words++) {
        int status = tracing ? trace(*words, of_oracle, stable_part) : check(*words);
        worst = status > worst ? status : worst;
    }
    return worst;
}
