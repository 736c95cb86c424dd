/* The one reader of traces. docs/traces.md has their form. */
#ifndef OBJFUZZ_LINES_H
#define OBJFUZZ_LINES_H

#include "fuzzers/execute/execute.h"

typedef struct Text {
    const char *start;
    size_t size;
} Text;

/* It borrows from its trace. Past the last line, every text is empty. */
typedef struct Line {
    size_t start; /* in its trace */
    uint32_t site;
    Text whole, head, event, detail; /* the head is the site and the event */
} Line;

/* The lines of a trace from `at` up to `end`. */
typedef struct Lines {
    const Buffer *trace;
    size_t at, end;
} Lines;

bool text_equals(Text left, Text right);
bool text_is(Text text, const char *word);
/* The whole text, and nothing, if it has no separator. */
Text text_before(Text text, char separator);
Text text_after(Text text, char separator);

/* Those of a top-level statement. The teardown comes after the last one that ended, and nothing after that.
 */
Lines lines_of_statement(const Run *run, uint32_t index);
Line lines_peek(const Lines *lines);
Line lines_next(Lines *lines);

bool line_is_exception(Line line);
/* The name of the type of an exception or a value, or that of an entered function. */
Text line_subject(Line line);
/* The last part of an entered function's qualified name. */
Text line_function(Line line);
bool line_enters(Line line, const char *function);

#endif
