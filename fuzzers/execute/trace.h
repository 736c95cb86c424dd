/* The pieces of a trace's text (docs/traces.md) that need no backend. */
#ifndef OBJFUZZ_TRACE_H
#define OBJFUZZ_TRACE_H

#include "fuzzers/execute/execute.h"

/* Starts a line. */
void trace_event(Buffer *trace, uint32_t site, const char *event);
/* Code points of 1, 2 or 4 bytes each, in quotes. */
void trace_quoted(Buffer *trace, const void *text, int width, size_t length);
/* A type's name, from UTF-8. */
void trace_name(Buffer *trace, const char *name);
/* `@NAME`, if one of the program's globals is that object. */
void trace_holder(Buffer *trace, const void *object, const void *const *globals,
                  const Resolution *resolution);
/* Ends a `count` line. */
void trace_counts(Buffer *trace, uint32_t refcount, uint32_t length);
/* Ends a top-level statement. */
void trace_checkpoint(Run *run, uint64_t bound_classes);
/* What follows the last dot, or all of it. */
const char *after_last_dot(const char *name);
void trace_real(Buffer *trace, double real);
/* Puts the lines from that offset on in byte order. Returns whether there are several. */
bool trace_sort_lines(Buffer *trace, size_t start);

#endif
