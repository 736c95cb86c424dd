/* The runtime's built-ins are the subset for every backend, so no program reaches CPython's `open` or `exec`.
 */
#include "fuzzers/execute/execute.h"
#include "fuzzers/program/text.h"
#include "objrt.h"

bool is_builtin_name(const char *name) {
    return obj_runtime_init() == 0 && obj_builtin(name) != NULL;
}

bool is_foreign_builtin_name(const char *name) {
    return list_has(
        "Ellipsis,abs,aiter,all,anext,any,bin,breakpoint,bytearray,chr,compile,complex,copyright,"
        "credits,divmod,enumerate,eval,exec,exit,filter,globals,help,hex,id,input,license,locals,map,"
        "max,memoryview,min,oct,open,ord,pow,quit,reversed,round,sorted,sum,vars,zip",
        name);
}
