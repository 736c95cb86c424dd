/* Starts CPython so that it repeats itself and shows its memory errors: a fixed hash seed, the debug
 * allocator, no free lists, and nothing of the user's environment. */
#include "oracle/interpreter.h"

static OracleHost host;
static Obj *collect, *freeze, *get_objects;

ObjRef oracle_require(ObjRef result) {
    if (!result) {
        fputs("objfuzz: the oracle could not be set up\n", stderr);
        PyErr_Print();
        _Exit(2);
    }
    return result;
}

static ObjRef write_text(Obj *self, Obj *text) {
    return host.write(text) ? Py_None : NULL;
}

static ObjRef take_unraisable(Obj *self, Obj *arguments) {
    host.unraisable(PyStructSequence_GetItem(arguments, 1), NULL);
    return Py_None;
}

static void initialize(void) {
    PyPreConfig preconfig;
    PyPreConfig_InitIsolatedConfig(&preconfig);
    preconfig.allocator = PYMEM_ALLOCATOR_DEBUG;
    preconfig.utf8_mode = 1;
    PyStatus status = Py_PreInitialize(&preconfig);

    PyConfig config;
    PyConfig_InitIsolatedConfig(&config);
    config.use_hash_seed = 1;
    config.hash_seed = 0;
    config.site_import = 0;
    config.write_bytecode = 0;
    if (!PyStatus_Exception(status))
        status = PyConfig_SetBytesString(&config, &config.home, ORACLE_HOME);
    if (!PyStatus_Exception(status))
        status = Py_InitializeFromConfig(&config);
    PyConfig_Clear(&config);
    if (PyStatus_Exception(status))
        Py_ExitStatusException(status);
}

static PyMemAllocatorEx own_allocator;
size_t oracle_largest_block = SIZE_MAX;

static void *capped_malloc(void *context, size_t size) {
    return size > oracle_largest_block ? NULL : own_allocator.malloc(context, size);
}

static void *capped_realloc(void *context, void *block, size_t size) {
    return size > oracle_largest_block ? NULL : own_allocator.realloc(context, block, size);
}

/* The runtime's run bounds the pinned CPython's. Another version, or a race, can take a way on which
 * `items.extend(iter(items))` has something to extend by, and that is no hang of CPython's making. */
static void cap_blocks(void) {
    PyMem_GetAllocator(PYMEM_DOMAIN_MEM, &own_allocator);
    PyMemAllocatorEx capped = own_allocator;
    capped.malloc = capped_malloc;
    capped.realloc = capped_realloc;
    PyMem_SetAllocator(PYMEM_DOMAIN_MEM, &capped);
}

/* After a full collection, CPython 3.13 opens the free lists of tuples and floats again. */
static ObjRef close_after_collection(Obj *self, Obj *arguments) {
    close_free_lists();
    return Py_None;
}

void oracle_start(OracleHost new_host) {
    static PyMethodDef functions[] = {
        {.ml_name = "write", .ml_meth = write_text, .ml_flags = METH_O},
        {.ml_name = "unraisable", .ml_meth = take_unraisable, .ml_flags = METH_O},
        {.ml_name = "close_free_lists", .ml_meth = close_after_collection, .ml_flags = METH_VARARGS},
        {0}};
    if (collect)
        return;
    host = new_host;
    if (Py_IsInitialized()) /* then this is an extension module of another CPython, which launch.sh set up */
        cap_blocks();
    else
        initialize();
    ObjRef module = oracle_require(PyImport_AddModuleRef("objfuzz"));
    PyModule_AddFunctions(module, functions);
    Obj *names = PyModule_GetDict(module);
    Py_DECREF(oracle_require(PyRun_String("import _warnings, gc, objfuzz, operator, sys, types, weakref\n"
                                          "_warnings.filters.insert(0, ('ignore', None, Warning, None, 0))\n"
                                          "sys.stdout, sys.unraisablehook = objfuzz, unraisable\n"
                                          "if sys.version_info < (3, 14):\n"
                                          "    gc.callbacks.append(close_free_lists)\n",
                                          Py_file_input, names, names)));
#ifdef Py_GIL_DISABLED
    /* A type's dict of subclasses dies with the last one. Another thread's collection could count that, so
     * what it returned would depend on which modules had been imported. */
    Py_DECREF(oracle_require(
        PyRun_String("import builtins\n"
                     "lasting = [type('', (base,), {})\n"
                     "           for base in (*vars(builtins).values(), weakref.ref)\n"
                     "           if type(base) is type and base.__flags__ & 1 << 10  # subclassable\n"
                     "           and not type.__subclasses__(base)]\n",
                     Py_file_input, names, names)));
#endif
    Py_DECREF(module);
    collect = oracle_builtin("gc.collect");
    freeze = oracle_builtin("gc.freeze");
    get_objects = oracle_builtin("gc.get_objects");
    PyGC_Disable();
    oracle_collect(2); /* empties the free lists */
    close_free_lists();
    oracle_freeze();
}

/* PyGC_Collect does nothing while automatic collection is off. */
ObjSize oracle_collect(int generation) {
    ObjRef collected = PyObject_CallOneArg(collect, PyLong_FromLong(generation)); /* an immortal int */
    ObjSize count = collected ? PyLong_AsSsize_t(collected) : -1;
    Py_XDECREF(collected);
    return count;
}

int oracle_visit_tracked(visitproc visit, void *context) {
    ObjRef tracked = oracle_require(PyObject_CallNoArgs(get_objects));
    for (ObjSize i = 0; i < PyList_GET_SIZE(tracked); i++)
        visit(PyList_GET_ITEM(tracked, i), context);
    Py_DECREF(tracked);
    return 0;
}

void oracle_freeze(void) {
    Py_DECREF(oracle_require(PyObject_CallNoArgs(freeze)));
}
