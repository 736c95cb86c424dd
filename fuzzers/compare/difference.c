#include "fuzzers/compare/difference.h"

#include <string.h>

bool traces_are_equal(const Run *one, const Run *other) {
    return one->trace.size == other->trace.size &&
           (!one->trace.size || memcmp(one->trace.data, other->trace.data, one->trace.size) == 0);
}

static bool differ_in_text_alone(Line ours, Line theirs) {
    return text_equals(ours.head, theirs.head) &&
           (text_is(ours.event, "value") || text_is(ours.event, "print") || text_is(ours.event, "final") ||
            (line_is_exception(ours) && text_equals(line_subject(ours), line_subject(theirs))));
}

static size_t start_if_any(Line line) {
    return line.whole.size ? line.start : NO_DIFFERENCE;
}

static void list_in_statement(const Run *ours, const Run *theirs, uint32_t index, Differences *differences) {
    Lines our_lines = lines_of_statement(ours, index), their_lines = lines_of_statement(theirs, index);
    while (!differences->has_diverged && (our_lines.at < our_lines.end || their_lines.at < their_lines.end)) {
        Line our_line = lines_next(&our_lines), their_line = lines_next(&their_lines);
        if (text_equals(our_line.whole, their_line.whole))
            continue;
        differences->items[differences->count++] = (Difference){.statement = index,
                                                                .at = our_line.start,
                                                                .runtime_line = start_if_any(our_line),
                                                                .oracle_line = start_if_any(their_line)};
        differences->has_diverged =
            !differ_in_text_alone(our_line, their_line) || differences->count == MOST_DIFFERENCES;
    }
}

void list_differences(const Run *ours, const Run *theirs, Differences *differences) {
    differences->count = 0;
    differences->has_diverged = false;
    if (traces_are_equal(ours, theirs))
        return;
    for (uint32_t index = 0; index <= run_checkpoint_count(ours); index++)
        list_in_statement(ours, theirs, index, differences);
    /* Only the oracle went on, with statements that the runtime never began. */
    differences->has_diverged |= !differences->count;
    if (!differences->count)
        differences->items[differences->count++] =
            (Difference){.statement = run_checkpoint_count(ours),
                         .at = ours->trace.size,
                         .runtime_line = NO_DIFFERENCE,
                         .oracle_line = lines_of_statement(theirs, run_checkpoint_count(ours)).end};
}
