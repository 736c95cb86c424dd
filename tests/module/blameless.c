/* An extension through which a process can crash with no fault of its own, and one function that has one. */
#include <Python.h>

#include <stdbool.h>

static PyObject *reserve(PyObject *count, bool checks) {
    size_t size = (uint32_t)PyLong_AsUnsignedLongMask(count);
    if (PyErr_Occurred())
        return NULL;
    volatile char *block = malloc(size + 1);
    if (!block && checks)
        abort();
    *block = 0; /* NOLINT(clang-analyzer-core.NullDereference): the planted fault */
    free((void *)block);
    Py_RETURN_NONE;
}

static PyObject *reserve_or_abort(PyObject *module, PyObject *count) {
    return reserve(count, true);
}

static PyObject *reserve_unchecked(PyObject *module, PyObject *count) {
    return reserve(count, false);
}

static int record_traverse(PyObject *self, visitproc visit, void *arg) {
    Py_VISIT(Py_TYPE(self));
    return PyObject_VisitManagedDict(self, visit, arg);
}

static int record_clear(PyObject *self) {
    PyObject_ClearManagedDict(self);
    return 0;
}

/* The finalizers of `io` call a method of this name, which has nowhere to report an error. */
static PyObject *stream_warn(PyObject *self, PyObject *source) {
    Py_XDECREF(PyObject_Repr(source));
    PyErr_Clear();
    Py_RETURN_NONE;
}

static PyObject *make_stream_type(void) {
    static PyMethodDef methods[] = {{"_dealloc_warn", stream_warn, METH_O}, {0}};
    static PyType_Slot slots[] = {{Py_tp_methods, methods}, {0}};
    static PyType_Spec spec = {"blameless.Stream", 0, 0, Py_TPFLAGS_DEFAULT, slots};
    return PyType_FromSpec(&spec);
}

PyMODINIT_FUNC PyInit_blameless(void) {
    static PyMethodDef functions[] = {{"reserve_or_abort", reserve_or_abort, METH_O},
                                      {"reserve_unchecked", reserve_unchecked, METH_O},
                                      {0}};
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "blameless", .m_methods = functions};
    /* CPython's own function has a use after free, if the name's `__hash__` changes the attributes. */
    static PyType_Slot slots[] = {{Py_tp_setattro, PyObject_GenericSetAttr},
                                  {Py_tp_traverse, record_traverse},
                                  {Py_tp_clear, record_clear},
                                  {0}};
    static PyType_Spec spec = {"blameless.Record", 0, 0,
                               Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_MANAGED_DICT, slots};
    PyObject *module = PyModule_Create(&definition);
    if (module && (PyModule_Add(module, "Record", PyType_FromSpec(&spec)) < 0 ||
                   PyModule_Add(module, "Stream", make_stream_type()) < 0))
        Py_CLEAR(module);
    return module;
}
