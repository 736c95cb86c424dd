/* CPython's built-ins, by name. */
#include "oracle/interpreter.h"

/* Their modules keep them alive, and were imported at start-up. */
Obj *oracle_builtin(const char *name) {
    const char *dot = strchr(name, '.');
    char module_name[32] = "builtins";
    if (dot)
        snprintf(module_name, sizeof module_name, "%.*s", (int)(dot - name), name);
    Obj *module = PyDict_GetItemString(PyImport_GetModuleDict(), module_name);
    return module ? PyDict_GetItemString(PyModule_GetDict(module), dot ? dot + 1 : name) : NULL;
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
