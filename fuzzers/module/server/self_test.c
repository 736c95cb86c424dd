/* A module with one faulty function, for the self-test. It is built with CRASHES, and without. */
#include <Python.h>

#ifdef CRASHES
#define NAME "planted_crash"
#define INITIALIZER PyInit_planted_crash
#else
#define NAME "planted_leak"
#define INITIALIZER PyInit_planted_leak
#endif

static PyObject *kept;

static PyObject *fail(PyObject *module, PyObject *unused) {
#ifdef CRASHES
    abort();
#else
    Py_INCREF(kept); /* for a build that cannot count its blocks */
    return PyList_New(0) ? Py_NewRef(Py_None) : NULL;
#endif
}

PyMODINIT_FUNC INITIALIZER(void) {
    static PyMethodDef functions[] = {{.ml_name = "fail", .ml_meth = fail, .ml_flags = METH_NOARGS}, {0}};
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = NAME, .m_methods = functions};
    PyObject *module = PyModule_Create(&definition);
    if (module && PyModule_AddObjectRef(module, "kept", kept = PyList_New(0)) < 0)
        Py_CLEAR(module);
    return module;
}
