/* The pinned CPython as a developer's own build: with a sanitizer, and with a bug unless FIXED is defined. */
#include <Python.h>

static PyObject *compare_cells(PyObject *left, PyObject *right, int op) {
    if (!PyCell_Check(right) || !PyCell_GET(left) || !PyCell_GET(right))
        Py_RETURN_NOTIMPLEMENTED;
    PyObject *first = PyCell_GET(left);
#ifdef FIXED
    Py_INCREF(first);
#endif
    PyObject *result = PyObject_RichCompare(first, PyCell_GET(right), op);
    if (!Py_TYPE(first))
        abort();
#ifdef FIXED
    Py_DECREF(first);
#endif
    return result;
}

int main(int argc, char **argv) {
    PyCell_Type.tp_richcompare = compare_cells;
    return Py_BytesMain(argc, argv);
}
