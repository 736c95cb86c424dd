#include "fuzzers/targets/statistics.h"

#include "fuzzers/program/file.h"

#include <jansson.h>
#include <string.h>
#include <time.h>

#define SECONDS_BETWEEN_SAVES 0.5

static struct {
    double started, saved;
    json_int_t programs, wasted_ops, hook_ops, disturbing_ops, unordered;
    json_int_t new_program_microseconds;
    json_int_t ops[FAMILY_COUNT], compared_ops[FAMILY_COUNT];
    json_t *cuts, *hits;
} totals;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static json_int_t integer_in(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

static void tally(json_t *counts, const char *key) {
    json_object_set_new(counts, key, json_integer(integer_in(counts, key) + 1));
}

void statistics_start(void) {
    totals.started = totals.saved = now();
    totals.cuts = json_object();
    totals.hits = json_object();
}

void statistics_resume(void) {
    const char *path = getenv("OBJFUZZ_STATS");
    json_t *saved = path ? json_load_file(path, 0, NULL) : NULL;
    if (!saved)
        return;
    totals.programs = integer_in(saved, "programs");
    totals.wasted_ops = integer_in(saved, "wasted_ops");
    totals.hook_ops = integer_in(saved, "hook_ops");
    totals.disturbing_ops = integer_in(saved, "disturbing_ops");
    totals.unordered = integer_in(saved, "unordered");
    totals.new_program_microseconds =
        integer_in(json_object_get(json_object_get(saved, "tallies"), "microseconds"), "new_programs");
    for (int family = FAMILY_NONE + 1; family < FAMILY_COUNT; family++) {
        const json_t *counts = json_object_get(json_object_get(saved, "families"), family_names[family]);
        totals.ops[family] = integer_in(counts, "ops");
        totals.compared_ops[family] = integer_in(counts, "compared_ops");
    }
    json_object_update(totals.cuts, json_object_get(saved, "cuts"));
    json_object_update(totals.hits, json_object_get(saved, "hits"));
    json_decref(saved);
}

void statistics_hit(const char *key) {
    tally(totals.hits, key);
}

void statistics_skip(const char *trait) {
    char key[128];
    snprintf(key, sizeof key, "skipped: programs with `%s` keep ending the worker", trait);
    tally(totals.cuts, key);
}

void statistics_time_new_program(long microseconds) {
    totals.new_program_microseconds += microseconds;
}

bool statistics_add(const Verdict *verdict) {
    totals.programs++;
    totals.wasted_ops += verdict->runtime.wasted_ops;
    totals.hook_ops += verdict->runtime.hook_ops;
    totals.disturbing_ops += verdict->runtime.disturbing_ops;
    totals.unordered += total_ops(&verdict->compared) ? verdict->runtime.unordered : 0;
    for (int family = 0; family < FAMILY_COUNT; family++) {
        totals.ops[family] += verdict->runtime.ops.by_family[family];
        totals.compared_ops[family] += verdict->compared.by_family[family];
    }
    if (verdict->cut.reason) {
        char key[sizeof verdict->cut.detail + 32];
        snprintf(key, sizeof key, "%s: %s", cut_reason_names[verdict->cut.reason], verdict->cut.detail);
        tally(totals.cuts, key);
    }
    bool due = now() - totals.saved >= SECONDS_BETWEEN_SAVES;
    if (due)
        statistics_save();
    return due;
}

void statistics_save(void) {
    const char *path = getenv("OBJFUZZ_STATS");
    totals.saved = now();
    if (!path)
        return;
    json_t *families = json_object();
    json_int_t ops = 0, compared_ops = 0;
    for (int family = FAMILY_NONE + 1; family < FAMILY_COUNT; family++) {
        ops += totals.ops[family];
        compared_ops += totals.compared_ops[family];
        json_object_set_new(
            families, family_names[family],
            json_pack("{s:I, s:I}", "ops", totals.ops[family], "compared_ops", totals.compared_ops[family]));
    }
    json_t *document = json_pack(
        "{s:I, s:I, s:I, s:I, s:I, s:I, s:I, s:f, s:o, s:O, s:O}", "programs", totals.programs, "ops", ops,
        "compared_ops", compared_ops, "wasted_ops", totals.wasted_ops, "hook_ops", totals.hook_ops,
        "disturbing_ops", totals.disturbing_ops, "unordered", totals.unordered, "seconds",
        totals.saved - totals.started, "families", families, "cuts", totals.cuts, "hits", totals.hits);
    json_object_set_new(
        document, "tallies",
        json_pack("{s:{s:I}}", "microseconds", "new_programs", totals.new_program_microseconds));
    char *text = json_dumps(document, JSON_COMPACT);
    if (text)
        file_write_whole(path, text, strlen(text)); /* on a full disk, the last totals stay */
    free(text);
    json_decref(document);
}
