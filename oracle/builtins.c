/* CPython's built-ins by name, the class statement, and unpacking. */
#include "oracle/interpreter.h"

#include "fuzzers/program/memory.h"

#include <internal/pycore_ceval.h>

/* Their modules keep them alive, and were imported at start-up. */
Obj *oracle_builtin(const char *name) {
    const char *dot = strchr(name, '.');
    char module_name[32] = "builtins";
    if (dot)
        snprintf(module_name, sizeof module_name, "%.*s", (int)(dot - name), name);
    Obj *module = PyDict_GetItemString(PyImport_GetModuleDict(), module_name);
    return module ? PyDict_GetItemString(PyModule_GetDict(module), dot ? dot + 1 : name) : NULL;
}

Obj *oracle_import(const char *path) {
    static ObjRef known; /* keeps each one alive, as its module need not */
    if (!known) {
        known = oracle_require(PyDict_New());
        PyObject_GC_UnTrack(known);
    }
    Obj *found = PyDict_GetItemString(known, path);
    if (found)
        return found;
    const char *dot = strrchr(path, '.');
    ObjRef module_name =
        dot ? PyUnicode_FromStringAndSize(path, dot - path) : PyUnicode_FromString("builtins");
    ObjRef module = module_name ? PyImport_Import(module_name) : NULL;
    ObjRef value = module ? PyObject_GetAttrString(module, dot ? dot + 1 : path) : NULL;
    found = value && PyDict_SetItemString(known, path, value) == 0 ? value : NULL;
    PyErr_Clear();
    Py_XDECREF(value);
    Py_XDECREF(module);
    Py_XDECREF(module_name);
    PyObject_GC_UnTrack(known);
    return found;
}

ObjRef oracle_build_class(Obj *body, Obj *name, Obj *const *bases, ObjSize base_count, Obj *metaclass) {
    static ObjRef build_class, keywords;
    if (!build_class) {
        build_class = oracle_builtin("__build_class__");
        keywords = oracle_require(Py_BuildValue("(N)", PyUnicode_InternFromString("metaclass")));
        PyObject_GC_UnTrack(keywords);
    }
    Obj **args = PyMem_New(Obj *, base_count + 3);
    if (!args)
        return PyErr_NoMemory();
    args[0] = body;
    args[1] = name;
    memcpy(args + 2, bases, sizeof(Obj *) * (size_t)base_count);
    args[2 + base_count] = metaclass;
    ObjRef made = PyObject_Vectorcall(build_class, args, (size_t)base_count + 2, metaclass ? keywords : NULL);
    PyMem_Free(args);
    return made;
}

/* The interpreter pushes the items on a stack, the first on top. */
int oracle_unpack(Obj *iterable, int before, int after, ObjRef *items) {
    size_t count = (size_t)before + (size_t)(after + 1);
#if PY_MINOR_VERSION >= 14
    _PyStackRef *stack = must_have(calloc(count + 1, sizeof *stack));
    bool ok = _PyEval_UnpackIterableStackRef(PyThreadState_Get(), iterable, before, after, stack + count);
    for (size_t i = 0; ok && i < count; i++)
        items[i] = PyStackRef_AsPyObjectSteal(stack[count - 1 - i]);
#else
    ObjRef *stack = must_have(calloc(count + 1, sizeof(ObjRef)));
    bool ok = _PyEval_UnpackIterable(PyThreadState_Get(), iterable, before, after, stack + count);
    for (size_t i = 0; ok && i < count; i++)
        items[i] = stack[count - 1 - i];
#endif
    free(stack);
    return ok ? 0 : -1;
}
