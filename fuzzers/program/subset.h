/* The built-ins of the subset, which oracle/prelude/builtins.txt lists. They are the same on every backend,
 * so an ordinary program never reaches CPython's `open` or `exec`. */
#ifndef OBJFUZZ_SUBSET_H
#define OBJFUZZ_SUBSET_H

#include <stdbool.h>

/* "len", "gc.collect". */
bool is_subset_name(const char *path);
/* Whether CPython has a built-in of this name that the subset lacks. */
bool is_foreign_builtin_name(const char *name);

#endif
