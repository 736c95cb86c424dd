#include <Python.h>

#include "fuzzers/module/server/exceptions.h"

#include "fuzzers/module/server/stacks.h"

static Stack at_raise, at_system_error;
static const PyObject *tag; /* the capsule that dies with the followed exception */
static size_t dropper;      /* its position in `at_raise`, which starts with our own frames; 0 for none */
static initproc init_system_error;

static void on_death(PyObject *capsule) {
    if (capsule != tag)
        return;
    Stack now;
    stack_capture(&now);
    for (const struct Frame *frame = now.frames; frame < now.frames + now.count && !dropper; frame++)
        for (size_t i = 0; i < at_raise.count && !dropper; i++)
            if (frame->base == at_raise.frames[i].base && frame->function == at_raise.frames[i].function)
                dropper = i;
}

void interrupt_follow(void) {
    if (tag)
        return;
    PyObject *exception = PyErr_GetRaisedException(), *capsule = PyCapsule_New(&at_raise, NULL, on_death);
    if (capsule && PyObject_SetAttrString(exception, "tag", capsule) == 0)
        tag = capsule;
    Py_XDECREF(capsule);
    dropper = 0;
    stack_capture(&at_raise);
    PyErr_SetRaisedException(exception);
}

const void *interrupt_dropper(void) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the unwinder gives addresses as integers. */
    const void *code = tag && dropper ? (const void *)at_raise.frames[dropper].function : NULL;
    tag = NULL;
    return code;
}

void log_dropper(void) {
    stack_print(&at_raise, dropper);
}

static int note_system_error(PyObject *error, PyObject *args, PyObject *keywords) {
    stack_capture(&at_system_error);
    return init_system_error(error, args, keywords);
}

void system_errors_watch(void) {
    PyTypeObject *class = (PyTypeObject *)PyExc_SystemError;
    init_system_error = class->tp_init;
    class->tp_init = note_system_error;
    class->tp_vectorcall = NULL;
}

void log_last_system_error(void) {
    stack_print(&at_system_error, stack_first_foreign(&at_system_error));
}
