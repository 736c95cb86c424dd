/* The Python in oracle/prelude/, embedded so that the lifter needs no file at run time. */
#include "fuzzers/lift/lifter.h"

#include "fuzzers/program/text.h"

#define EMBED(name, file) EMBED_TEXT(prelude_##name, "oracle/prelude/" file)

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

HELPERS(EMBED)

const char *helper_source(const char *wanted) {
#define MATCH(name, file)                                                                                    \
    if (strcmp(wanted, #name) == 0)                                                                          \
        return prelude_##name;
    HELPERS(MATCH)
    return NULL;
}
