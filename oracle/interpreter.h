/* The running CPython, and the parts of the backend that its C API does not have ready. */
#ifndef OBJFUZZ_ORACLE_INTERPRETER_H
#define OBJFUZZ_ORACLE_INTERPRETER_H

#include "oracle/versions.h"

#include <stdbool.h>

/* As objrt.h has them. */
typedef PyObject Obj;
typedef PyObject *ObjRef;
typedef Py_ssize_t ObjSize;
typedef struct ObjFrame ObjFrame;

typedef struct ObjCode {
    ObjRef (*run)(ObjFrame *frame);
    const void *data;
    Obj *const *parameter_names;
    ObjSize parameter_count;
    ObjSize positional_only_count, keyword_only_count;
    bool has_star_args, has_star_keywords;
    ObjSize local_count;
} ObjCode;

struct ObjFrame {
    const ObjCode *code;
    ObjRef *locals;
    Obj *names;
};

typedef struct ObjFunctionParts {
    const ObjCode *code;
    Obj *name, *qualname, *doc, *globals, *defaults, *keyword_defaults, *closure;
    bool top_level;
} ObjFunctionParts;

/* ---- interpreter.c ---- */

/* Another CPython than the pinned one raises MemoryError for a larger array. */
extern size_t oracle_largest_block;

typedef struct OracleHost {
    bool (*write)(Obj *text); /* false with an exception pending */
    void (*unraisable)(Obj *exception, Obj *where);
} OracleHost;

/* Later calls do nothing. */
void oracle_start(OracleHost host);
/* Ends the process, with CPython's error, if a step of the set-up gave NULL. */
ObjRef oracle_require(ObjRef result);
ObjSize oracle_collect(int generation);
/* Visits the tracked objects that are not frozen. */
int oracle_visit_tracked(visitproc visit, void *context);
/* Hides all that exists from later collections. */
void oracle_freeze(void);

/* ---- builtins.c ---- */

Obj *oracle_builtin(const char *name);
/* "bytearray", "xml.dom.Node". It imports the module. NULL, with no exception, if there is no such thing. */
Obj *oracle_import(const char *path);
ObjRef oracle_build_class(Obj *body, Obj *name, Obj *const *bases, ObjSize base_count, Obj *metaclass);
int oracle_unpack(Obj *iterable, int before, int after, ObjRef *items);

/* ---- functions.c ---- */

/* Readies a program's codes, which must be one array, for oracle_function_new. */
void oracle_prepare_codes(const ObjCode *codes, size_t count);
ObjRef oracle_function_new(const ObjFunctionParts *parts);
ObjRef oracle_call_consuming(ObjRef function, ObjRef *args, ObjSize count);
ObjRef oracle_call_keywords_consuming(ObjRef function, ObjRef *args, ObjSize count, Obj *names);
void oracle_traceback_here(int line);

#endif
