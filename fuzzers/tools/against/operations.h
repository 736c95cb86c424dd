/* Names what a statement does, by its op and the type that it works on: `list.pop()`, `del dict[_]`.
 * Differences that no probe explains are told apart by these names. */
#ifndef OBJFUZZ_AGAINST_OPERATIONS_H
#define OBJFUZZ_AGAINST_OPERATIONS_H

#include "fuzzers/program/buffer.h"
#include "fuzzers/program/resolve.h"

/* What is known of each global so far. It lives in the program's memory. */
typedef struct Operations Operations;

Operations *operations_new(Program *program, const Resolution *resolution);
/* Adds a line `SITE NAME` for the statement and for each inside it. Call it just before the statement runs.
 */
void operations_name(Operations *operations, const Node *statement, Buffer *out);
/* The text is the value of a `value` event of that statement, and must outlive the operations. */
void operations_note_value(Operations *operations, const Node *statement, const char *text);

#endif
