/* objfuzz-check: checks, reduces, groups and traces stored programs, each side in a process of its own. */
#include "fuzzers/check/isolate.h"
#include "fuzzers/check/kinship.h"
#include "fuzzers/check/report.h"
#include "fuzzers/check/self_test.h"
#include "fuzzers/program/codec.h"
#include "fuzzers/program/file.h"
#include "fuzzers/program/memory.h"
#include "fuzzers/reduce/reduce.h"
#include "fuzzers/reduce/restate.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    STATUS_CLEAN,
    STATUS_FINDING,
    STATUS_BAD_INPUT
};

enum {
    CONFIRMATIONS = 3,
    MOST_HEAP_CHECKS = 128,
    MOST_STRANGERS = 3 /* restatements that fail for a reason of their own */
};

static Sides sides = {.runtime = execute_on_isolated_runtime,
                      .oracle = execute_on_isolated_oracle,
                      .stable_size = isolated_stable_trace_size,
                      .confirmations = CONFIRMATIONS};
static Program *program;
static Verdict verdict;
static Diagnosis diagnosis;

/* What people write needs more room than what is generated. */
static uint32_t doublings_for(const Program *subject) {
    return subject->from_script && !subject->schedule->size ? SCRIPT_DOUBLINGS : 0;
}

/* Only the usual bounds promise that a sound run ends in time. */
static bool needs_usual_bounds(RunOptions *options, const Run *run) {
    bool needs = options->doublings && run->damage == DAMAGE_TIMEOUT;
    options->doublings = needs ? 0 : options->doublings;
    return needs;
}

static void judge(const void *encoded, size_t size) {
    RunOptions options = default_run_options(sides.oracle != NULL);
    program_decode(program, encoded, size);
    options.check_interval = 1 + (uint32_t)node_list_length(program->body->child) / MOST_HEAP_CHECKS;
    options.doublings = doublings_for(program);
    do {
        verdict.oracle.damage = DAMAGE_NONE;
        crosscheck(program, &sides, &options, &verdict);
    } while (needs_usual_bounds(&options, &verdict.runtime) || needs_usual_bounds(&options, &verdict.oracle));
    if (verdict.kind)
        diagnose(program, &verdict, isolated_log(), &diagnosis);
}

static int print_verdict(const char *path) {
    print_json_line(verdict_json(path, program, &verdict, &diagnosis, isolated_log()));
    return verdict.kind ? STATUS_FINDING : STATUS_CLEAN;
}

static bool read_and_judge(const char *path, Buffer *encoded) {
    const char *fault = program_read(encoded, path);
    if (fault)
        print_json_line(json_pack("{s:o, s:s}", "path", json_text(path, strlen(path)), "error", fault));
    else
        judge(encoded->data, encoded->size);
    return !fault;
}

static int check(const char *path) {
    static Buffer encoded;
    return read_and_judge(path, &encoded) ? print_verdict(path) : STATUS_BAD_INPUT;
}

/* If the original runs to its end on CPython, so must the reduced program, or its script would look broken.
 */
static bool may_fail;

static bool fails_on_cpython(void) {
    return verdict.kind == FINDING_MISMATCH && verdict.oracle.ended_by_exception;
}

static bool is_unsafety(FindingKind kind) {
    return kind == FINDING_CRASH || kind == FINDING_INVARIANT || kind == FINDING_LEAK;
}

/* What a reduction must keep: the symptom, or with none a finding on the same side that is no less grave. */
typedef struct Goal {
    char *symptom;
    FindingKind kind;
    bool shows_exception;
} Goal;

static bool meets(const uint8_t *data, size_t size, const Goal *goal) {
    judge(data, size);
    if (!verdict.kind || (!may_fail && fails_on_cpython()))
        return false;
    if (goal->symptom)
        return strcmp(diagnosis.symptom.data, goal->symptom) == 0;
    /* A hook that has lost its parameters is smaller, but its TypeError only hides the call that matters. */
    if (diagnosis.shows_exception && !goal->shows_exception)
        return false;
    return verdict.kind == goal->kind ||
           (is_unsafety(verdict.kind) && (is_unsafety(goal->kind) || goal->kind == FINDING_MISMATCH));
}

static const char *progress_path;

/* Stores each step, in case the caller's time runs out. */
static bool is_progress(const uint8_t *data, size_t size, void *goal) {
    bool kept = meets(data, size, goal);
    if (kept)
        file_write_whole(progress_path, data, size);
    return kept;
}

/* Of the last verdict. It borrows `symptom`, or has none if that is NULL. */
static Goal goal_of_verdict(Buffer *symptom) {
    if (symptom) {
        symptom->size = 0;
        buffer_printf(symptom, "%s", diagnosis.symptom.data);
    }
    return (Goal){.symptom = symptom ? symptom->data : NULL,
                  .kind = verdict.kind,
                  .shows_exception = diagnosis.shows_exception};
}

static bool is_met(const uint8_t *data, size_t size, void *goal) {
    return meets(data, size, goal);
}

/* Replaces a reduced mismatch by its first restatement that fails for the same reason, and the goal by that
 * one's. */
static void restate(Buffer *reduced, Goal *goal) {
    static Buffer restated, smallest, symptom;
    judge(reduced->data, reduced->size);
    if (verdict.kind != FINDING_MISMATCH || diagnosis.names_cause)
        return;
    for (unsigned number = 0, strangers = 0;
         strangers < MOST_STRANGERS && program_restate(reduced, number, &restated); number++) {
        judge(restated.data, restated.size);
        if (verdict.kind != FINDING_MISMATCH)
            continue;
        Goal its_own = goal_of_verdict(&symptom);
        smallest.size = 0;
        buffer_bytes(&smallest, restated.data, restated.size);
        program_reduce(&smallest, is_met, &its_own);
        if (program_keeps_substance(&restated, &smallest)) {
            reduced->size = 0;
            buffer_bytes(reduced, smallest.data, smallest.size);
            *goal = its_own;
            return;
        }
        strangers++;
    }
}

static int reduce(const char *path, const char *out_path, bool keeps_symptom) {
    static Buffer original, reduced, symptom;
    if (!read_and_judge(path, &original))
        return STATUS_BAD_INPUT;
    buffer_bytes(&reduced, original.data, original.size);
    if (verdict.kind) {
        Goal goal = goal_of_verdict(keeps_symptom ? &symptom : NULL);
        may_fail = fails_on_cpython();
        sides.confirmations = 1;
        isolate_in_a_hurry(true);
        progress_path = out_path;
        program_reduce(&reduced, is_progress, &goal);
        if (!keeps_symptom)
            restate(&reduced, &goal);
        sides.confirmations = CONFIRMATIONS;
        isolate_in_a_hurry(false);
        if (!meets((const uint8_t *)reduced.data, reduced.size, &goal)) {
            reduced = original;
            judge(reduced.data, reduced.size);
        }
    }
    if (file_write_whole(out_path, reduced.data, reduced.size))
        return print_verdict(out_path);
    fprintf(stderr, "%s: %s\n", out_path, strerror(errno));
    return STATUS_BAD_INPUT;
}

/* The runtime always runs, since its cut bounds the oracle's run. */
static int trace(const char *path, bool of_oracle, bool stable_part) {
    if (!program_load(program, path))
        return STATUS_BAD_INPUT;
    const Resolution *resolution = program_resolve(program);
    RunOptions options = default_run_options(true);
    const Run *ours = &verdict.runtime, *run = of_oracle ? &verdict.oracle : ours;
    options.doublings = doublings_for(program);
    do
        sides.runtime(program, resolution, &options, &verdict.runtime);
    while (needs_usual_bounds(&options, ours));
    if (of_oracle) {
        RunOptions limited = oracle_run_options(&options, ours);
        sides.oracle(program, resolution, &limited, &verdict.oracle);
    }
    size_t size = run->trace.size;
    if (stable_part) {
        size_t stable = ours->damage ? 0 : sides.stable_size(program, resolution, &options, ours, 0);
        size = stable < size ? stable : size;
        while (size && run->trace.data[size - 1] != '\n')
            size--;
        bool complete = size == run->trace.size && !ours->cut.reason && !run->damage;
        print_json_line(json_pack("{s:o, s:o, s:b}", "path", json_text(path, strlen(path)), "trace",
                                  json_text(run->trace.data, size), "complete", complete));
    } else {
        fwrite(run->trace.data, 1, size, stdout);
        fflush(stdout);
        if (ours->cut.reason)
            fprintf(stderr, "%s: the trace stops here: %s: %s\n", path, cut_reason_names[ours->cut.reason],
                    ours->cut.detail);
    }
    if (run->damage)
        fprintf(stderr, "%s: the run failed: %s\n", path,
                *run->damage_report ? run->damage_report : isolated_log());
    return run->damage ? STATUS_FINDING : STATUS_CLEAN;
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
        group_by_kinship(encoded, failing, count - failing, sides.oracle != NULL, firsts);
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
    for (size_t i = 0, count = plantable_faults(&sides, planted); i < count; i++) {
        bool seen = planted_fault_is_seen(&sides, planted[i]);
        json_object_set_new(results, finding_kind_names[planted[i]], json_boolean(seen));
        all_seen = all_seen && seen;
    }
    print_json_line(results);
    return all_seen ? STATUS_CLEAN : STATUS_BAD_INPUT;
}

static bool take(char ***words, const char *wanted) {
    bool found = **words && strcmp(**words, wanted) == 0;
    *words += found;
    return found;
}

int main(int argc, char **argv) {
    char **words = argv + 1;
    program = program_new();
    sides.other_version = getenv("OBJFUZZ_OTHER_VERSION") != NULL;
    bool testing = take(&words, "self-test"), reducing = !testing && take(&words, "reduce");
    bool tracing = !reducing && take(&words, "trace");
    bool checking = !reducing && !tracing && take(&words, "check");
    bool grouping = !reducing && !tracing && !checking && take(&words, "group");
    bool keeps_symptom = !(reducing && take(&words, "--any"));
    if (take(&words, "--alone"))
        sides.oracle = NULL;
    if (testing)
        return self_test();
    if (grouping && *words)
        return group(words, (size_t)(argv + argc - words));
    bool of_oracle = sides.oracle && take(&words, "--oracle"), stable_part = take(&words, "--stable");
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
