/* Nothing tracks addresses through a program. The runtime runs it again in other settings, and a line that
 * then changes is one that two correct implementations may disagree on. */
#include "fuzzers/compare/stability.h"

#include <stdlib.h>

enum {
    SETTINGS_WITHOUT_ADDRESSES = 3,
    SETTINGS_WITH_ADDRESSES = 48
};

static Run varied;

/* Fills `varied` with the run in the next setting. Returns false if there is none. */
static bool run_next_setting(const Program *program, const Resolution *resolution, RunOptions *options,
                             const Run *run) {
    bool may_vary_widely = run->saw_address || run->unordered || program->schedule->size;
    if (++options->setting >= (may_vary_widely ? SETTINGS_WITH_ADDRESSES : SETTINGS_WITHOUT_ADDRESSES))
        return false;
    options->features = NULL;
    execute_on_runtime(program, resolution, options, &varied);
    if (varied.failure)
        abort(); /* this setting found a fault of its own, which must not pass unseen */
    return true;
}

/* Whether the varied run has another text on that line, or takes another course in its statement before it.
 */
static bool changes_line(const Run *run, const Difference *difference) {
    uint32_t index = difference->statement, varied_count = run_checkpoint_count(&varied);
    bool is_teardown = index == run_checkpoint_count(run);
    if (index >= varied_count && varied.cut.reason)
        return index == varied_count;
    if (index >= varied_count && !is_teardown)
        return false; /* an earlier statement ended it */
    Lines lines = lines_of_statement(run, index);
    Lines varied_lines = lines_of_statement(&varied, is_teardown ? varied_count : index);
    while (lines.at < difference->at && lines.at < lines.end)
        if (!text_equals(lines_next(&lines).head, lines_next(&varied_lines).head))
            return true;
    return !text_equals(lines_peek(&lines).whole, lines_peek(&varied_lines).whole);
}

size_t count_excused(const Program *program, const Resolution *resolution, const RunOptions *options,
                     const Run *run, const Differences *differences) {
    RunOptions changed = *options;
    bool is_excused[MOST_DIFFERENCES] = {false};
    size_t count = 0;
    while (count < differences->count && run_next_setting(program, resolution, &changed, run)) {
        for (size_t i = count; i < differences->count; i++)
            is_excused[i] = is_excused[i] || changes_line(run, &differences->items[i]);
        while (count < differences->count && is_excused[count])
            count++;
    }
    return count;
}

size_t stable_trace_size(const Program *program, const Resolution *resolution, const RunOptions *options,
                         const Run *run, size_t needed) {
    static Differences differences;
    RunOptions changed = *options;
    changed.moves_lines = true;
    size_t stable = NO_DIFFERENCE;
    while (stable >= needed && run_next_setting(program, resolution, &changed, run)) {
        list_differences(run, &varied, &differences);
        if (differences.count && differences.items[0].at < stable)
            stable = differences.items[0].at;
    }
    return stable;
}
