/* All that differs between the CPythons that can be the oracle. Most of it has no public interface, so a
 * version after 3.15 works for as long as this compiles. */
#ifndef OBJFUZZ_ORACLE_VERSIONS_H
#define OBJFUZZ_ORACLE_VERSIONS_H

#define Py_BUILD_CORE_MODULE 1
#include <Python.h>

#if PY_VERSION_HEX < 0x030D0000
#error "the oracle must be CPython 3.13 or later"
#endif

#if defined(Py_GIL_DISABLED) && PY_MINOR_VERSION < 14
#error "a free-threaded oracle must be CPython 3.14 or later"
#endif

#include <internal/pycore_ceval.h>
#include <internal/pycore_dict.h>
#include <internal/pycore_frame.h>
#include <internal/pycore_interp.h>
#include <internal/pycore_object.h>
#include <internal/pycore_setobject.h>
#include <internal/pycore_tuple.h>

#ifdef Py_GIL_DISABLED
#include <internal/pycore_object_deferred.h>
#include <internal/pycore_tstate.h>

#define FREE_LISTS (((_PyThreadStateImpl *)PyThreadState_Get())->freelists)

static inline void set_mortal(PyObject *object, uint32_t refcount) {
    object->ob_flags = 0;
    object->ob_ref_local = 0;
    object->ob_ref_shared = _Py_REF_SHARED((Py_ssize_t)refcount, _Py_REF_MERGED);
}
#else
#define FREE_LISTS (PyInterpreterState_Get()->object_state.freelists)

static inline void set_mortal(PyObject *object, uint32_t refcount) {
#if PY_MINOR_VERSION >= 14
    object->ob_flags = 0;
#endif
    object->ob_refcnt = refcount;
}
#endif

#if PY_MINOR_VERSION >= 14
#include <internal/pycore_interpframe.h>

static inline PyFunctionObject *frame_function(_PyInterpreterFrame *frame) {
    return _PyFrame_GetFunction(frame);
}

static inline PyObject *take_local(_PyInterpreterFrame *frame, Py_ssize_t slot) {
    PyObject *value = PyStackRef_AsPyObjectSteal(frame->localsplus[slot]);
    frame->localsplus[slot] = PyStackRef_NULL;
    return value;
}

/* An object that the program immortalized will be mortal again, so its reference must be one that counts. */
static inline void give_local(_PyInterpreterFrame *frame, Py_ssize_t slot, PyObject *value) {
    frame->localsplus[slot] = _Py_IsStaticImmortal(value) ? PyStackRef_FromPyObjectSteal(value)
                                                          : (_PyStackRef){.bits = (uintptr_t)value};
}

/* As the interpreter calls a function: the frame takes the references over. `names` is a tuple or NULL. */
static inline _PyInterpreterFrame *push_frame(PyObject *function, PyObject **args, size_t count,
                                              PyObject *names) {
    size_t total = count + (names ? (size_t)PyTuple_GET_SIZE(names) : 0);
    _PyStackRef references[total + 1];
    for (size_t i = 0; i < total; i++)
        references[i] = PyStackRef_FromPyObjectSteal(args[i]);
    return _PyEvalFramePushAndInit(PyThreadState_Get(), PyStackRef_FromPyObjectSteal(function), NULL,
                                   references, count, names, NULL);
}

static inline void set_immortal(PyObject *object) {
    _Py_SetImmortal(object);
}

/* A size of -1 makes an empty free list refuse objects. */
static inline void close_free_lists(void) {
    struct _Py_freelists *lists = &FREE_LISTS;
    for (size_t i = 0; i < sizeof *lists / sizeof(struct _Py_freelist); i++)
        ((struct _Py_freelist *)lists)[i].size = -1;
}

/* Below the hard limit CPython ends the process, so only the soft one moves. */
static inline void set_stack_budget(size_t size) {
    ((_PyThreadStateImpl *)PyThreadState_Get())->c_stack_soft_limit =
        (uintptr_t)__builtin_frame_address(0) - size;
}

#else

static inline PyFunctionObject *frame_function(_PyInterpreterFrame *frame) {
    return (PyFunctionObject *)frame->f_funcobj;
}

static inline PyObject *take_local(_PyInterpreterFrame *frame, Py_ssize_t slot) {
    PyObject *value = frame->localsplus[slot];
    frame->localsplus[slot] = NULL;
    return value;
}

static inline void give_local(_PyInterpreterFrame *frame, Py_ssize_t slot, PyObject *value) {
    frame->localsplus[slot] = value;
}

static inline _PyInterpreterFrame *push_frame(PyObject *function, PyObject **args, size_t count,
                                              PyObject *names) {
    return _PyEvalFramePushAndInit(PyThreadState_Get(), (PyFunctionObject *)function, NULL, args, count,
                                   names);
}

static inline void set_immortal(PyObject *object) {
    PyObject_GC_UnTrack(object);
    object->ob_refcnt = _Py_IMMORTAL_REFCNT;
}

static inline void close_free_lists(void) {
    struct _Py_object_freelists *lists = &FREE_LISTS;
    lists->floats.numfree = lists->lists.numfree = lists->dicts.numfree = lists->dictkeys.numfree = -1;
    for (size_t i = 0; i < PyTuple_NFREELISTS; i++)
        lists->tuples.numfree[i] = -1;
}

/* This version counts nested C calls. */
static inline void set_stack_budget(size_t size) {
    const size_t typical_call_size = 256;
    PyThreadState_Get()->c_recursion_remaining = (int)(size / typical_call_size);
}
#endif

static inline PyObject *tuple_from_array(PyObject *const *items, Py_ssize_t count) {
#if PY_MINOR_VERSION >= 15
    return PyTuple_FromArray(items, count);
#elif PY_MINOR_VERSION == 14
    return _PyTuple_FromArray(items, count);
#else
    for (Py_ssize_t i = 0; i < count; i++)
        Py_INCREF(items[i]);
    return _PyTuple_FromArraySteal(items, count);
#endif
}

#endif
