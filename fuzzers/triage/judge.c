#include "fuzzers/triage/judge.h"

#include "fuzzers/program/codec.h"

#include <unistd.h>

enum {
    MOST_HEAP_CHECKS = 128
};

uint32_t doublings_for(const Program *program) {
    return program->from_script && !program->schedule->size ? SCRIPT_DOUBLINGS : 0;
}

bool needs_usual_bounds(RunOptions *options, const Run *run) {
    bool needs = options->doublings && run->failure == FAILURE_TIMEOUT;
    options->doublings = needs ? 0 : options->doublings;
    return needs;
}

void judge_program(Judge *judge, const void *encoded, size_t size) {
    Program *program = judge->program;
    Verdict *verdict = &judge->verdict;
    RunOptions options = default_run_options(judge->sides.oracle != NULL);
    program_decode(program, encoded, size);
    if (!judge->shares_process && !judge->checks_heap_once)
        options.check_interval = 1 + (uint32_t)node_list_length(program->body->child) / MOST_HEAP_CHECKS;
    options.doublings = doublings_for(program);
    do {
        verdict->oracle.failure = FAILURE_NONE;
        crosscheck(program, &judge->sides, &options, verdict);
    } while (needs_usual_bounds(&options, &verdict->runtime) ||
             needs_usual_bounds(&options, &verdict->oracle));
    if (verdict->runtime.failure && judge->shares_process)
        _exit(1);
    if (verdict->kind)
        diagnose(program, verdict, &judge->diagnosis);
}
