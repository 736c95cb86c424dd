/* What the text of an exception tells about the call that raised it. A wrong guess only misleads the search.
 */
#ifndef OBJFUZZ_MESSAGES_H
#define OBJFUZZ_MESSAGES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Leaves out what a message says of the arguments, so that a new wording means a new place in the callee. */
uint64_t wording_of(const char *message);
bool is_about_argument_count(const char *message);
bool is_about_unknown_keyword(const char *message);
/* From 1, as in `argument 2 must be str`; 0 if it names none. */
unsigned argument_named_in(const char *message);
/* Whether it names the type as the one that was given, as `int` is in `expected str, got int`. */
bool names_as_given(const char *message, const char *type);
/* Whether it has the word in any other place. */
bool names_as_wanted(const char *message, const char *word);
/* The next name in quotes from `*at` on, which moves past it. Returns its size, or 0 if there is none. */
size_t next_quoted_name(const char **at, const char **name);
/* The same for any word. */
size_t next_word(const char **at, const char **word);

#endif
