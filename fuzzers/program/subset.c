#include "fuzzers/program/subset.h"

#include "fuzzers/program/text.h"

EMBED_TEXT(subset_names, "oracle/prelude/builtins.txt")

bool is_subset_name(const char *path) {
    return words_have(subset_names, path);
}

bool is_foreign_builtin_name(const char *name) {
    return words_have(
        "Ellipsis aiter anext breakpoint bytearray compile complex copyright credits eval exec exit "
        "globals help input license locals memoryview open quit",
        name);
}
