/* The library under test: the runtime, or with API_CPYTHON the CPython that loads the cases as a module. The
 * oracle's backend maps most names; the rest are here. */
#ifndef OBJFUZZ_BENCH_API_LIBRARY_H
#define OBJFUZZ_BENCH_API_LIBRARY_H

#ifdef API_CPYTHON

#include "oracle/backend.h"

#define obj_list_type PyList_Type
#define obj_type_type PyType_Type
#define obj_str_new PyUnicode_FromString
#define OBJ_EQ Py_EQ
#define OBJ_LT Py_LT

static inline ObjRef call_method_with(Obj *object, Obj *name, Obj *argument) {
    return PyObject_CallMethodOneArg(object, name, argument);
}

static inline void collect_all(void) {
    PyGC_Enable();
    PyGC_Collect();
    PyGC_Disable();
}

#ifdef Py_GIL_DISABLED
#define API_FREE_THREADED
#define obj_thread_enter() PyGILState_STATE state = PyGILState_Ensure()
#define obj_thread_exit() PyGILState_Release(state)
#define obj_thread_detach() PyThreadState *saved = PyEval_SaveThread()
#define obj_thread_attach() PyEval_RestoreThread(saved)
#endif

#else

#include "objrt.h"

static inline ObjRef call_method_with(Obj *object, Obj *name, Obj *argument) {
    return obj_call_method(object, name, &argument, 1);
}

static inline void collect_all(void) {
    obj_gc_collect(OBJ_GENERATIONS - 1);
}

#ifdef OBJ_FREE_THREADED
#define API_FREE_THREADED
#endif

#endif

/* Runs a case on so many objects for about so long, and prints the CPU nanoseconds that it took for each.
 * False if there is no such case. */
bool api_report(const char *name, long size, double seconds);

#endif
