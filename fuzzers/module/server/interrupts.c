#include <Python.h>

#include "fuzzers/module/server/interrupts.h"

#include <unwind.h>

enum {
    MOST_FRAMES = 48
};

typedef struct Stack {
    struct Frame {
        uintptr_t place, function;
    } frames[MOST_FRAMES];
    size_t count;
} Stack;

static Stack at_raise;
static const PyObject *tag; /* the capsule that dies with the followed exception */
static uintptr_t dropper;

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *argument) {
    Stack *stack = argument;
    stack->frames[stack->count++] = (struct Frame){_Unwind_GetCFA(context), _Unwind_GetRegionStart(context)};
    return stack->count < MOST_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static void on_death(PyObject *capsule) {
    if (capsule != tag)
        return;
    Stack now = {.count = 0};
    _Unwind_Backtrace(add_frame, &now);
    for (size_t i = 0; i < now.count && !dropper; i++)
        for (size_t j = 0; j < at_raise.count && !dropper; j++)
            if (memcmp(&now.frames[i], &at_raise.frames[j], sizeof(struct Frame)) == 0)
                dropper = now.frames[i].function;
}

void interrupt_follow(void) {
    if (tag)
        return;
    PyObject *exception = PyErr_GetRaisedException(), *capsule = PyCapsule_New(&at_raise, NULL, on_death);
    if (capsule && PyObject_SetAttrString(exception, "tag", capsule) == 0)
        tag = capsule;
    Py_XDECREF(capsule);
    at_raise.count = dropper = 0;
    _Unwind_Backtrace(add_frame, &at_raise);
    PyErr_SetRaisedException(exception);
}

const void *interrupt_dropper(void) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the unwinder gives addresses as integers. */
    const void *code = tag ? (const void *)dropper : NULL;
    tag = NULL;
    return code;
}
