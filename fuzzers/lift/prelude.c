/* The Python in oracle/prelude/, embedded so that the lifter needs no file at run time. */
#include "fuzzers/lift/lifter.h"

#include <string.h>

#define HELPERS(X)                                                                                           \
    X(attribute, "helpers/")                                                                                 \
    X(caught, "helpers/")                                                                                    \
    X(constant, "helpers/")                                                                                  \
    X(decref, "helpers/")                                                                                    \
    X(global_value, "helpers/")                                                                              \
    X(immortalize, "helpers/")                                                                               \
    X(incref, "helpers/")                                                                                    \
    X(kill_weakrefs, "helpers/")                                                                             \
    X(named, "helpers/")                                                                                     \
    X(pause_collector, "helpers/")                                                                           \
    X(refcount, "helpers/")                                                                                  \
    X(show, "helpers/")                                                                                      \
    X(tracer, "")                                                                                            \
    X(turn, "helpers/")

#define EMBED(name, folder)                                                                                  \
    __asm__(".pushsection .rodata\n"                                                                         \
            "prelude_" #name ": .incbin \"oracle/prelude/" folder #name ".py\"\n"                            \
            ".byte 0\n"                                                                                      \
            ".popsection");                                                                                  \
    extern const char prelude_##name[] __attribute__((visibility("hidden")));
HELPERS(EMBED)

const char *helper_source(const char *wanted) {
#define MATCH(name, folder)                                                                                  \
    if (strcmp(wanted, #name) == 0)                                                                          \
        return prelude_##name;
    HELPERS(MATCH)
    return NULL;
}
