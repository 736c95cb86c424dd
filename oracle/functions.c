/* A program's function is a real Python function here, since a C callable binds, prints and dies differently.
 * Its bytecode only calls `enter`, which borrows the frame's locals for the executor and then hands them
 * back. So CPython itself binds the arguments, releases the locals, and keeps them for a traceback. */
#include "oracle/interpreter.h"

#include "fuzzers/program/buffer.h"

/* The executor adds its frame to a traceback as Python code would, so the entry that the failing call of
 * `enter` adds has to go. A bare `raise` adds none. */
static const char forwarder_source[] = "def forwarder():\n"
                                       "    try:\n"
                                       "        return enter()\n"
                                       "    except:\n"
                                       "        drop_traceback_entry()\n"
                                       "        raise\n";

enum {
    SHAPES_KEPT = 24, /* for each position in a program's array of codes */
    LOCALS_STEP = 4   /* spare locals do no harm, and make fewer shapes */
};

/* A code object's first line number is its position, which tells `enter` what to run. */
typedef struct Position {
    ObjRef shapes[SHAPES_KEPT];
    size_t replaced;
    Obj *current;
} Position;

static ObjRef forwarder, globals;
static Buffer positions;
static const ObjCode *program_codes;

static Position *position_at(size_t index) {
    return (Position *)(void *)positions.data + index;
}

static ObjSize all_parameters(const ObjCode *code) {
    return code->parameter_count + code->keyword_only_count + code->has_star_args + code->has_star_keywords;
}

static ObjRef enter(Obj *module, Obj *unused) {
    _PyInterpreterFrame *frame = PyThreadState_Get()->current_frame;
    const ObjCode *code = &program_codes[_PyFrame_GetCode(frame)->co_firstlineno - 1];
    PyFunctionObject *function = frame_function(frame);

    ObjRef locals[code->local_count + 1];
    ObjSize cell_count = function->func_closure ? PyTuple_GET_SIZE(function->func_closure) : 0;
    for (ObjSize i = 0, first_cell = code->local_count - cell_count; i < code->local_count; i++) {
        locals[i] = i < all_parameters(code) ? take_local(frame, i)
                    : i >= first_cell ? Py_NewRef(PyTuple_GET_ITEM(function->func_closure, i - first_cell))
                                      : NULL;
    }
    ObjRef result = code->run(&(ObjFrame){.code = code, .locals = locals, .names = frame->f_locals});
    for (ObjSize i = 0; i < code->local_count; i++)
        if (locals[i])
            give_local(frame, i, locals[i]);
    return result;
}

static ObjRef drop_traceback_entry(Obj *module, Obj *unused) {
    PyBaseExceptionObject *exception = (PyBaseExceptionObject *)PyThreadState_Get()->exc_info->exc_value;
    Py_SETREF(exception->traceback, Py_XNewRef(((PyTracebackObject *)exception->traceback)->tb_next));
    return Py_None;
}

static void compile_forwarder(void) {
    static PyMethodDef functions[] = {
        {.ml_name = "enter", .ml_meth = enter, .ml_flags = METH_NOARGS},
        {.ml_name = "drop_traceback_entry", .ml_meth = drop_traceback_entry, .ml_flags = METH_NOARGS},
        {0}};
    ObjRef module = oracle_require(PyImport_AddModuleRef("__main__"));
    PyModule_AddFunctions(module, functions);
    globals = Py_NewRef(PyModule_GetDict(module));
    Py_DECREF(module);
    Py_DECREF(oracle_require(PyRun_String(forwarder_source, Py_file_input, globals, globals)));
    forwarder = Py_NewRef(PyFunction_GET_CODE(PyDict_GetItemString(globals, "forwarder")));
}

static ObjSize padded_local_count(const ObjCode *code) {
    return (code->local_count + LOCALS_STEP - 1) / LOCALS_STEP * LOCALS_STEP;
}

static int flags_of(const ObjCode *code) {
    return ((PyCodeObject *)forwarder)->co_flags | CO_NESTED | (code->has_star_args ? CO_VARARGS : 0) |
           (code->has_star_keywords ? CO_VARKEYWORDS : 0);
}

static ObjSize named_parameters(const ObjCode *code) {
    return code->parameter_count + code->keyword_only_count;
}

static bool has_shape(const PyCodeObject *shape, const ObjCode *code) {
    bool same = shape && shape->co_argcount == code->parameter_count &&
                shape->co_nlocals == padded_local_count(code) &&
                shape->co_posonlyargcount == code->positional_only_count &&
                shape->co_kwonlyargcount == code->keyword_only_count && shape->co_flags == flags_of(code);
    for (ObjSize i = 0; same && i < named_parameters(code); i++)
        same = PyTuple_GET_ITEM(shape->co_localsplusnames, i) == code->parameter_names[i];
    return same;
}

static ObjRef make_shape(const ObjCode *code, size_t index) {
    ObjSize count = padded_local_count(code);
    ObjRef names = oracle_require(PyTuple_New(count));
    for (ObjSize i = 0; i < count; i++)
        PyTuple_SET_ITEM(names, i,
                         i < named_parameters(code) ? Py_NewRef(code->parameter_names[i])
                                                    : oracle_require(PyUnicode_FromFormat(".%zd", i)));
    ObjRef changes = oracle_require(Py_BuildValue(
        "{sNsnsnsnsnsnsi}", "co_varnames", names, "co_nlocals", count, "co_argcount", code->parameter_count,
        "co_posonlyargcount", code->positional_only_count, "co_kwonlyargcount", code->keyword_only_count,
        "co_firstlineno", (ObjSize)index + 1, "co_flags", flags_of(code)));
    ObjRef replace = oracle_require(PyObject_GetAttrString(forwarder, "replace"));
    ObjRef shape = oracle_require(PyObject_VectorcallDict(replace, NULL, 0, changes));
    Py_DECREF(replace);
    Py_DECREF(changes);
    return shape;
}

/* Returns whether it had to make one. */
static bool choose_shape(const ObjCode *code, size_t index) {
    Position *position = position_at(index);
    for (size_t i = 0; i < SHAPES_KEPT; i++) {
        position->current = position->shapes[i];
        if (has_shape((PyCodeObject *)position->current, code))
            return false;
    }
    position->current = make_shape(code, index);
    Py_XSETREF(position->shapes[position->replaced % SHAPES_KEPT], position->current);
    position->replaced++;
    return true;
}

void oracle_prepare_codes(const ObjCode *codes, size_t count) {
    if (!forwarder)
        compile_forwarder();
    while (positions.size < count * sizeof(Position))
        buffer_bytes(&positions, &(Position){0}, sizeof(Position));
    program_codes = codes;
    bool made = false;
    for (size_t i = 0; i < count; i++)
        made |= choose_shape(&codes[i], i);
    if (made)
        oracle_freeze();
}

ObjRef oracle_function_new(const ObjFunctionParts *parts) {
    Obj *shape = position_at((size_t)(parts->code - program_codes))->current;
    PyFunctionObject *function =
        (PyFunctionObject *)PyFunction_NewWithQualName(shape, globals, parts->qualname);
    if (!function)
        return NULL;
    Py_SETREF(function->func_name, Py_NewRef(parts->name));
    Py_SETREF(function->func_doc, Py_NewRef(parts->doc ? parts->doc : Py_None));
    function->func_defaults = Py_XNewRef(parts->defaults);
    function->func_kwdefaults = Py_XNewRef(parts->keyword_defaults);
    function->func_closure = Py_XNewRef(parts->closure);
#ifdef Py_GIL_DISABLED
    /* CPython does this unless the code is marked as nested, as every shape is. */
    if (parts->top_level)
        PyUnstable_Object_EnableDeferredRefcount((Obj *)function);
#endif
    return (ObjRef)function;
}

ObjRef oracle_call_keywords_consuming(ObjRef function, ObjRef *args, ObjSize count, Obj *names) {
    Py_XINCREF(names); /* The caller may let go of them during a key's `__eq__`. */
    _PyInterpreterFrame *frame = push_frame(function, args, (size_t)count, names);
    Py_XDECREF(names);
    return frame ? _PyEval_EvalFrameDefault(PyThreadState_Get(), frame, 0) : NULL;
}

ObjRef oracle_call_consuming(ObjRef function, ObjRef *args, ObjSize count) {
    return oracle_call_keywords_consuming(function, args, count, NULL);
}

void oracle_traceback_here(int line) {
    ObjRef exception = PyErr_GetRaisedException();
    PyFrameObject *frame = PyEval_GetFrame();
    PyErr_SetRaisedException(exception);
    if (frame && PyTraceBack_Here(frame) == 0)
        ((PyTracebackObject *)((PyBaseExceptionObject *)exception)->traceback)->tb_lineno = line;
}
