/* The runtime's built-ins are the subset for every backend, so no program reaches CPython's `open` or `exec`.
 */
#include "fuzzers/execute/execute.h"
#include "objrt.h"

bool is_builtin_name(const char *name) {
    return obj_runtime_init() == 0 && obj_builtin(name) != NULL;
}
