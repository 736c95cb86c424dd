#include "fuzzers/compare/lines.h"

#include <stdlib.h>
#include <string.h>

bool text_equals(Text left, Text right) {
    return left.size == right.size && memcmp(left.start, right.start, left.size) == 0;
}

bool text_is(Text text, const char *word) {
    return text_equals(text, (Text){word, strlen(word)});
}

Text text_before(Text text, char separator) {
    const char *end = memchr(text.start, separator, text.size);
    return (Text){text.start, end ? (size_t)(end - text.start) : text.size};
}

Text text_after(Text text, char separator) {
    size_t skipped = text_before(text, separator).size;
    skipped += skipped < text.size;
    return (Text){text.start + skipped, text.size - skipped};
}

static size_t statement_start(const Run *run, uint32_t index) {
    if (index > run_checkpoint_count(run))
        return run->trace.size;
    return index ? run_checkpoint(run, index - 1)->trace_size : 0;
}

Lines lines_of_statement(const Run *run, uint32_t index) {
    return (Lines){&run->trace, statement_start(run, index), statement_start(run, index + 1)};
}

Line lines_peek(const Lines *lines) {
    Text rest = {"", 0};
    if (lines->at < lines->end)
        rest = (Text){lines->trace->data + lines->at, lines->end - lines->at};
    Line line = {.start = lines->at, .whole = text_before(rest, '\n')};
    line.site = (uint32_t)strtoul(rest.start, NULL, 10);
    line.event = text_before(text_after(line.whole, ' '), ' ');
    line.detail = text_after(text_after(line.whole, ' '), ' ');
    line.head = (Text){rest.start, line.whole.size - line.detail.size};
    return line;
}

Line lines_next(Lines *lines) {
    Line line = lines_peek(lines);
    lines->at += line.whole.size + (lines->at < lines->end);
    return line;
}

bool line_is_exception(Line line) {
    return text_is(line.event, "raise") || text_is(line.event, "unraisable");
}

Text line_subject(Line line) {
    return text_before(text_before(line.detail, '('), '@');
}

Text line_function(Line line) {
    Text name = line_subject(line);
    while (text_before(name, '.').size < name.size)
        name = text_after(name, '.');
    return name;
}

bool line_enters(Line line, const char *function) {
    return text_is(line.event, "enter") && text_is(line_function(line), function);
}
