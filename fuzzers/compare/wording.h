/* Names a difference by the words of its messages, whichever op or class shows it. */
#ifndef OBJFUZZ_WORDING_H
#define OBJFUZZ_WORDING_H

#include "fuzzers/program/buffer.h"

#include <stdbool.h>

/* Each takes lines of traces, which end at a newline. */

/* Puts the opening words of the line's texts, each after a space. */
void put_opening_words(Buffer *out, const char *line);
/* Puts the new line's words up to just past the change, unless there are too few to be a sentence. */
bool put_changed_words(Buffer *out, const char *old_line, const char *new_line);

#endif
