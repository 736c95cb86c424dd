/* The Python in oracle/prelude/, embedded so that the lifter needs no file at run time. */
#include "fuzzers/lift/lifter.h"

#include <string.h>

#define EMBED(name, file)                                                                                    \
    __asm__(".pushsection .rodata\n"                                                                         \
            ".global prelude_" #name "\n"                                                                    \
            "prelude_" #name ": .incbin \"oracle/prelude/" file "\"\n"                                       \
            ".byte 0\n"                                                                                      \
            ".popsection");                                                                                  \
    extern const char prelude_##name[] __attribute__((visibility("hidden")));

#define HELPERS(X)                                                                                           \
    X(attribute, "helpers/attribute.py")                                                                     \
    X(caught, "helpers/caught.py")                                                                           \
    X(constant, "helpers/constant.py")                                                                       \
    X(decref, "helpers/decref.py")                                                                           \
    X(global_value, "helpers/global_value.py")                                                               \
    X(immortalize, "helpers/immortalize.py")                                                                 \
    X(incref, "helpers/incref.py")                                                                           \
    X(kill_weakrefs, "helpers/kill_weakrefs.py")                                                             \
    X(named, "helpers/named.py")                                                                             \
    X(pause_collector, "helpers/pause_collector.py")                                                         \
    X(refcount, "helpers/refcount.py")                                                                       \
    X(show, "helpers/show.py")                                                                               \
    X(threads, "helpers/threads.py")                                                                         \
    X(turn, "helpers/turn.py")                                                                               \
    X(tracer, "tracer.py")

EMBED(builtins, "builtins.txt")
HELPERS(EMBED)

const char *helper_source(const char *wanted) {
#define MATCH(name, file)                                                                                    \
    if (strcmp(wanted, #name) == 0)                                                                          \
        return prelude_##name;
    HELPERS(MATCH)
    return NULL;
}
