/* Runs drafts for the tactics, within the time of a bout, and passes the first fault on to the host. */
#include "fuzzers/module/breed/attempt.h"

#include "fuzzers/execute/counters.h"
#include "fuzzers/module/server/checks.h"
#include "fuzzers/module/server/clock.h"
#include "fuzzers/program/codec.h"

#include <string.h>

enum {
    BOUT_MICROSECONDS = 8000
};

static Channel *channel;
static Random *chance;
static Buffer encoded;
static uint64_t bout_started, run_ended, run_microseconds;

void attempts_begin_round(Channel *shared, Random *random) {
    channel = shared;
    chance = random;
}

void attempts_begin_bout(void) {
    bout_started = run_ended = cpu_microseconds();
}

static bool has_fault(void) {
    return channel->fault.check;
}

bool is_bout_over(void) {
    return has_fault() || run_ended - bout_started > BOUT_MICROSECONDS;
}

static void store(Input *input) {
    input->size = (uint32_t)encoded.size;
    memcpy(input->bytes, encoded.data, encoded.size);
}

static bool announce(const Draft *draft) {
    program_encode(draft->program, &encoded);
    if (encoded.size > LONGEST_INPUT || has_fault())
        return false;
    store(&channel->running);
    return true;
}

static bool is_sound(void) {
    if (seen.fault.check)
        channel->fault = seen.fault;
    return !seen.fault.check && !seen.was_cut && seen.step_count;
}

static bool run(Draft *draft, uint64_t way) {
    if (is_bout_over() || !announce(draft))
        return false;
    clear_foreign_counters();
    uint64_t started = cpu_microseconds();
    run_program(draft->program, program_resolve(draft->program), (RunSettings){.way = way, .random = chance});
    run_ended = cpu_microseconds();
    run_microseconds = run_ended - started;
    return is_sound() && seen.step_count == node_list_length(draft->program->body->child);
}

void attempt_counts(Draft *draft, bool watches) {
    if (announce(draft) && check_counts(draft->program, (RunSettings){.random = chance}, watches))
        is_sound();
}

void attempt_twin(Draft *draft) {
    if (has_twin() && announce(draft) && check_twin(draft->program, (RunSettings){.random = chance}))
        is_sound();
}

void attempt_allocations(Draft *draft) {
    draft->program->failing_allocation = 1;
    if (announce(draft) &&
        check_allocations(draft->program, (RunSettings){.way = WAY_ALLOCATION, .random = chance}))
        is_sound();
}

/* Most of an observation is unused room. */
static void keep_observation(Observation *copy, const Observation *original) {
    memcpy(copy, original, offsetof(Observation, steps));
    memcpy(copy->steps, original->steps, original->step_count * sizeof(Step));
    memcpy(copy->visits, original->visits, original->visit_count * sizeof(Visit));
}

/* The first run of anything allocates for good, so the check starts with a second. */
static void follow_up_on_blocks(Draft *draft) {
    static Observation first;
    if (seen.blocks_left <= 0)
        return;
    keep_observation(&first, &seen);
    attempt_counts(draft, false);
    keep_observation(&seen, &first);
    uint64_t spent = cpu_microseconds() - run_ended;
    bout_started += spent;
    run_ended += spent;
    program_resolve(draft->program);
}

bool attempt(Draft *draft, uint64_t way) {
    if (!run(draft, way))
        return false;
    follow_up_on_blocks(draft);
    return !has_fault();
}

bool attempt_aside(Draft *draft, Step *last) {
    static Observation before;
    keep_observation(&before, &seen);
    bool has_run = attempt(draft, WAY_CALL);
    if (has_run)
        *last = seen.steps[seen.step_count - 1];
    keep_observation(&seen, &before);
    return has_run;
}

bool attempt_and_learn(Draft *draft, uint64_t way) {
    if (!run(draft, way))
        return false;
    if (learn(draft, &encoded, run_microseconds) && channel->offer_count < MOST_OFFERS) {
        program_encode(draft->program, &encoded);
        store(&channel->offers[channel->offer_count++]);
    }
    follow_up_on_blocks(draft);
    return !has_fault();
}
