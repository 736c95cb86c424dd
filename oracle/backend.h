/* CPython as the executor's backend: the names of objrt.h, on CPython's C API. */
#ifndef OBJFUZZ_ORACLE_BACKEND_H
#define OBJFUZZ_ORACLE_BACKEND_H

#include "fuzzers/execute/backend.h"
#include "oracle/interpreter.h"

#include <internal/pycore_ceval.h>
#include <internal/pycore_unicodeobject.h>

typedef PyTypeObject ObjType;
typedef int ObjCompareOp; /* Py_LT to Py_GE are in the op table's order */
typedef enum ObjBinaryOp {
    OBJ_ADD,
    OBJ_SUBTRACT,
    OBJ_MULTIPLY,
    OBJ_MATRIX_MULTIPLY,
    OBJ_TRUE_DIVIDE,
    OBJ_FLOOR_DIVIDE,
    OBJ_REMAINDER,
    OBJ_LSHIFT,
    OBJ_RSHIFT,
    OBJ_AND,
    OBJ_XOR,
    OBJ_OR,
    OBJ_POWER
} ObjBinaryOp;
typedef enum ObjUnaryOp {
    OBJ_NEGATIVE,
    OBJ_POSITIVE,
    OBJ_INVERT
} ObjUnaryOp;
typedef visitproc ObjVisitor;
#define OBJ_VISIT(referent)                                                                                  \
    do {                                                                                                     \
        void *arg = context;                                                                                 \
        Py_VISIT((PyObject *)(referent));                                                                    \
    } while (0)

#define OBJ_NONE Py_None
#define OBJ_TRUE Py_True
#define OBJ_FALSE Py_False
#define OBJ_NOT_IMPLEMENTED Py_NotImplemented

#define obj_function_type PyFunction_Type
#define obj_method_type PyMethod_Type
#define obj_str_type PyUnicode_Type
#define obj_tuple_type PyTuple_Type
#define obj_weakref_type _PyWeakref_RefType

#define EXCEPTION_TYPE(name) (*(PyTypeObject *)PyExc_##name)
#define obj_exc_AssertionError EXCEPTION_TYPE(AssertionError)
#define obj_exc_AttributeError EXCEPTION_TYPE(AttributeError)
#define obj_exc_BaseException EXCEPTION_TYPE(BaseException)
#define obj_exc_KeyboardInterrupt EXCEPTION_TYPE(KeyboardInterrupt)
#define obj_exc_NameError EXCEPTION_TYPE(NameError)
#define obj_exc_RecursionError EXCEPTION_TYPE(RecursionError)
#define obj_exc_RuntimeError EXCEPTION_TYPE(RuntimeError)
#define obj_exc_SystemError EXCEPTION_TYPE(SystemError)
#define obj_exc_TypeError EXCEPTION_TYPE(TypeError)
#define obj_exc_UnboundLocalError EXCEPTION_TYPE(UnboundLocalError)

/* The same function under another name. */
#define obj_ascii PyObject_ASCII
#define obj_bool PyBool_FromLong
#define obj_call_dict PyObject_Call
#define obj_call_keywords PyObject_Vectorcall
#define obj_callable_description _PyObject_FunctionStr
#define obj_cell_get PyCell_Get
#define obj_cell_new PyCell_New
#define obj_cell_set PyCell_Set
#define obj_clear_weakrefs_no_callbacks PyUnstable_Object_ClearWeakRefsNoCallbacks
#define obj_compare PyObject_RichCompare
#define obj_contains PySequence_Contains
#define obj_decref Py_DECREF
#define obj_del_item PyObject_DelItem
#define obj_del_item_string PyObject_DelItemString
#define obj_dict_new PyDict_New
#define obj_dict_next PyDict_Next
#define obj_dict_set PyDict_SetItem
#define obj_dict_update PyDict_Update
#define obj_dir PyObject_Dir
#define obj_error_clear PyErr_Clear
#define obj_error_occurred PyErr_Occurred
#define obj_error_restore PyErr_SetRaisedException
#define obj_error_take PyErr_GetRaisedException
#define obj_exception_set_cause PyException_SetCause
#define obj_exception_traceback PyException_GetTraceback
#define obj_float_new PyFloat_FromDouble
#define obj_format PyObject_Format
#define obj_gc_is_finalized PyObject_GC_IsFinalized
#define obj_gc_is_tracked PyObject_GC_IsTracked
#define obj_get_attr PyObject_GetAttr
#define obj_get_item PyObject_GetItem
#define obj_get_item_string PyMapping_GetItemString
#define obj_get_method _PyObject_GetMethod
#define obj_get_optional_attr PyObject_GetOptionalAttr
#define obj_get_optional_item PyMapping_GetOptionalItem
#define obj_has_attr PyObject_HasAttrWithError
#define obj_hash PyObject_Hash
#define obj_incref Py_INCREF
#define obj_int_hash PyLong_Type.tp_hash
#define obj_int_new PyLong_FromLongLong
#define obj_is_callable PyCallable_Check
#define obj_is_immortal _Py_IsImmortal
#define obj_is_instance PyObject_IsInstance
#define obj_is_iterator PyIter_Check
#define obj_is_subclass PyObject_IsSubclass
#define obj_is_true PyObject_IsTrue
#define obj_iter PyObject_GetIter
#define obj_length PyObject_Size
#define obj_length_hint PyObject_LengthHint
#define obj_list_append PyList_Append
#define obj_list_extend PyList_Extend
#define obj_make_immortal set_immortal
#define obj_method_function PyMethod_GET_FUNCTION
#define obj_method_new PyMethod_New
#define obj_method_self PyMethod_GET_SELF
#define obj_next PyIter_Next
#define obj_not PyObject_Not
#define obj_proxy_new PyWeakref_NewProxy
#define obj_repr PyObject_Repr
#define obj_retain Py_NewRef
#define obj_set_attr PyObject_SetAttr
#define obj_set_item PyObject_SetItem
#define obj_set_item_string PyMapping_SetItemString
#define obj_set_new PySet_New
#define obj_set_stack_budget set_stack_budget
#define obj_set_update _PySet_Update
#define obj_stack_room() SIZE_MAX /* only the runtime cuts a run short */
#define obj_slice_new PySlice_New
#define obj_static_name PyUnicode_InternFromString
#define obj_str PyObject_Str
#define obj_str_format PyUnicode_FromFormat
#define obj_str_intern PyUnicode_InternInPlace
#define obj_str_join _PyUnicode_JoinArray
#define obj_str_length PyUnicode_GET_LENGTH
#define obj_tuple_from_array tuple_from_array
#define obj_tuple_from_iterable PySequence_Tuple
#define obj_type_check PyObject_TypeCheck
#define obj_type_is_subtype PyType_IsSubtype
#define obj_type_lookup _PyType_LookupRef
#define obj_weakref_get PyWeakref_GetRef
#define obj_weakref_new PyWeakref_NewRef
#define obj_xdecref Py_XDECREF
#define obj_xretain Py_XNewRef

/* These are written in the oracle's other files. */
#define obj_build_class oracle_build_class
#define obj_builtin oracle_builtin
#define obj_function_call_consuming oracle_call_consuming
#define obj_function_call_keywords_consuming oracle_call_keywords_consuming
#define obj_function_new oracle_function_new
#define obj_gc_collect oracle_collect
#define obj_gc_visit_tracked oracle_visit_tracked
#define obj_traceback_here oracle_traceback_here
#define obj_unpack oracle_unpack
#define backend_import oracle_import

#define obj_error_matches(type) PyErr_ExceptionMatches((PyObject *)(type))
#define obj_raise(type, ...) PyErr_Format((PyObject *)(type), __VA_ARGS__)

static inline ObjType *backend_type(const Obj *object) {
    return Py_TYPE(object);
}

static inline bool backend_is_class(const ObjType *type) {
    return type->tp_flags & Py_TPFLAGS_HEAPTYPE;
}

static inline const char *backend_type_name(const ObjType *type) {
    return type->tp_name ? type->tp_name : ""; /* a class that was refused for its name has none */
}

static inline const Obj *backend_running_function(const ObjFrame *frame) {
    return (Obj *)frame_function(PyThreadState_Get()->current_frame);
}

static inline void backend_traverse(Obj *object, ObjVisitor visit, void *context) {
    Py_TYPE(object)->tp_traverse(object, visit, context);
}

static inline Kind backend_kind(const Obj *object) {
    const PyTypeObject *type = Py_TYPE(object);
    /* A type has at most one of the flags from Py_TPFLAGS_LONG_SUBCLASS up. */
    switch (type->tp_flags & -Py_TPFLAGS_LONG_SUBCLASS) {
    case Py_TPFLAGS_LONG_SUBCLASS:
        return KIND_INT;
    case Py_TPFLAGS_UNICODE_SUBCLASS:
        return KIND_STR;
    case Py_TPFLAGS_BYTES_SUBCLASS:
        return KIND_BYTES;
    case Py_TPFLAGS_TYPE_SUBCLASS:
        return KIND_TYPE;
    case Py_TPFLAGS_TUPLE_SUBCLASS:
        return KIND_TUPLE;
    case Py_TPFLAGS_LIST_SUBCLASS:
        return KIND_LIST;
    case Py_TPFLAGS_DICT_SUBCLASS:
        return KIND_DICT;
    case Py_TPFLAGS_BASE_EXC_SUBCLASS:
        return KIND_EXCEPTION;
    default:
        while (type->tp_base && type->tp_base != &PyBaseObject_Type)
            type = type->tp_base;
        return type == &PySet_Type || type == &PyFrozenSet_Type ? KIND_SET
               : type == &PyFloat_Type                          ? KIND_FLOAT
               : type == &_PyWeakref_RefType                    ? KIND_WEAKREF
               : type == &PyCell_Type                           ? KIND_CELL
               : type == &PyFunction_Type                       ? KIND_FUNCTION
               : type == &PyMethod_Type                         ? KIND_METHOD
                                                                : KIND_OTHER;
    }
}

static inline uint32_t obj_pin_count(const Obj *object) {
    return 0;
}

static inline uint32_t obj_refcount(const Obj *object) {
    return (uint32_t)Py_REFCNT(object);
}

static inline void obj_replace(ObjRef *field, ObjRef value) {
    Py_XSETREF(*field, value);
}

static inline void obj_clear(ObjRef *field) {
    Py_CLEAR(*field);
}

static inline void obj_make_mortal(Obj *object, uint32_t refcount) {
    set_mortal(object, refcount);
    if (!PyObject_GC_IsTracked(object))
        PyObject_GC_Track(object);
}

static inline void obj_gc_enable(bool enabled) {
    enabled ? PyGC_Enable() : PyGC_Disable();
}

/* CPython's interpreter has safe points of its own. */
static inline void obj_gc_run_if_due(void) {}

#ifdef Py_GIL_DISABLED
/* Nothing can stop CPython inside an operation. */
#define BACKEND_AT_ONCE_PACE PACE_FREE

#define obj_is_deferred _PyObject_HasDeferredRefcount

static inline void backend_prepare_threads(void) {}

static inline void obj_thread_enter(void) {
    PyEval_RestoreThread(PyThreadState_New(PyInterpreterState_Main()));
    close_free_lists();
}

static inline void obj_thread_exit(void) {
    PyThreadState_Clear(PyThreadState_Get());
    PyThreadState_DeleteCurrent();
}

static inline void obj_thread_detach(void) {
    PyEval_SaveThread();
}

static inline void obj_thread_attach(void) {
    PyEval_RestoreThread(PyGILState_GetThisThreadState());
}

static inline void obj_thread_safepoint(void) {
    PyThreadState *state = PyThreadState_Get();
    if (_Py_eval_breaker_bit_is_set(state, _PY_EVAL_PLEASE_STOP_BIT | _PY_EVAL_EXPLICIT_MERGE_BIT))
        _Py_HandlePending(state);
}
#endif

static inline ObjRef obj_call(Obj *callable, Obj *const *args, ObjSize count) {
    return PyObject_Vectorcall(callable, args, (size_t)count, NULL);
}

#define NUMBER_FUNCTIONS(prefix)                                                                             \
    {                                                                                                        \
        [OBJ_ADD] = prefix##Add, [OBJ_SUBTRACT] = prefix##Subtract, [OBJ_MULTIPLY] = prefix##Multiply,       \
        [OBJ_MATRIX_MULTIPLY] = prefix##MatrixMultiply, [OBJ_TRUE_DIVIDE] = prefix##TrueDivide,              \
        [OBJ_FLOOR_DIVIDE] = prefix##FloorDivide, [OBJ_REMAINDER] = prefix##Remainder,                       \
        [OBJ_LSHIFT] = prefix##Lshift, [OBJ_RSHIFT] = prefix##Rshift, [OBJ_AND] = prefix##And,               \
        [OBJ_XOR] = prefix##Xor, [OBJ_OR] = prefix##Or                                                       \
    }

static inline ObjRef obj_binary(Obj *left, Obj *right, ObjBinaryOp op) {
    static const binaryfunc functions[] = NUMBER_FUNCTIONS(PyNumber_);
    return op == OBJ_POWER ? PyNumber_Power(left, right, Py_None) : functions[op](left, right);
}

static inline ObjRef obj_in_place(Obj *left, Obj *right, ObjBinaryOp op) {
    static const binaryfunc functions[] = NUMBER_FUNCTIONS(PyNumber_InPlace);
    return op == OBJ_POWER ? PyNumber_InPlacePower(left, right, Py_None) : functions[op](left, right);
}

static inline ObjRef obj_unary(Obj *operand, ObjUnaryOp op) {
    return op == OBJ_NEGATIVE   ? PyNumber_Negative(operand)
           : op == OBJ_POSITIVE ? PyNumber_Positive(operand)
                                : PyNumber_Invert(operand);
}

static inline int obj_keywords_merge(Obj *callable, Obj *keywords, Obj *mapping) {
#if PY_MINOR_VERSION >= 15
    ObjRef repeated = NULL;
    int status = _PyDict_MergeUniq(keywords, mapping, &repeated);
    if (status < 0)
        _PyEval_FormatKwargsError(PyThreadState_Get(), callable, mapping, repeated);
    Py_XDECREF(repeated);
#else
    const int refuse_repeats = 2;
    int status = _PyDict_MergeEx(keywords, mapping, refuse_repeats);
    if (status < 0)
        _PyEval_FormatKwargsError(PyThreadState_Get(), callable, mapping);
#endif
    return status;
}

static inline ObjRef obj_lookup_special_method(Obj *object, Obj *name, ObjRef *self) {
    ObjRef method = _PyType_LookupRef(Py_TYPE(object), name);
    bool stays_unbound = method && Py_TYPE(method)->tp_flags & Py_TPFLAGS_METHOD_DESCRIPTOR;
    *self = stays_unbound ? Py_NewRef(object) : NULL;
    if (method && !stays_unbound && Py_TYPE(method)->tp_descr_get)
        Py_SETREF(method, Py_TYPE(method)->tp_descr_get(method, object, (Obj *)Py_TYPE(object)));
    return method;
}

static inline bool obj_is_iterable(Obj *object) {
    return Py_TYPE(object)->tp_iter || PySequence_Check(object);
}

static inline void obj_raise_as(ObjType *type, ObjRef exception) {
    PyErr_SetObject((PyObject *)type, exception);
    Py_DECREF(exception);
}

static inline void obj_raise_with(ObjType *type, Obj *argument) {
    ObjRef exception = obj_call((Obj *)type, &argument, argument != NULL);
    if (exception)
        obj_raise_as(type, exception);
}

static inline Obj *obj_error_handled(void) {
    Obj *exception = PyThreadState_Get()->exc_info->exc_value;
    return exception == Py_None ? NULL : exception;
}

static inline ObjRef obj_error_swap_handled(ObjRef exception) {
    ObjRef *handled = &PyThreadState_Get()->exc_info->exc_value, previous = *handled;
    *handled = exception;
    return previous;
}

static inline Obj *obj_exception_args(Obj *exception) {
    return ((PyBaseExceptionObject *)exception)->args;
}

static inline ObjRef obj_int_from_hex(const char *digits, size_t size) {
    return PyLong_FromString(digits, NULL, 16);
}

static inline bool obj_int_to_int64(Obj *integer, int64_t *value) {
    int overflow;
    *value = PyLong_AsLongLongAndOverflow(integer, &overflow);
    return !overflow;
}

static inline ObjRef obj_str_from_utf8(const char *text, size_t size) {
    return PyUnicode_DecodeUTF8(text, (Py_ssize_t)size, "surrogatepass");
}

static inline const void *obj_str_data(Obj *text, int *width) {
    *width = PyUnicode_KIND(text);
    return PyUnicode_DATA(text);
}

static inline ObjRef obj_bytes_new(const char *data, size_t size) {
    return PyBytes_FromStringAndSize(data, (Py_ssize_t)size);
}

static inline const char *obj_bytes_data(Obj *bytes, ObjSize *size) {
    *size = PyBytes_GET_SIZE(bytes);
    return PyBytes_AS_STRING(bytes);
}

static inline Obj *const *obj_tuple_items(const Obj *tuple, ObjSize *count) {
    *count = Py_SIZE(tuple);
    return ((const PyTupleObject *)tuple)->ob_item;
}

static inline Obj *const *obj_list_items(const Obj *list, ObjSize *count) {
    *count = Py_SIZE(list);
    return ((const PyListObject *)list)->ob_item;
}

static inline ObjRef obj_list_from_array(Obj *const *items, ObjSize count) {
    ObjRef list = PyList_New(count);
    for (ObjSize i = 0; list && i < count; i++)
        PyList_SET_ITEM(list, i, Py_NewRef(items[i]));
    return list;
}

static inline ObjRef obj_dict_from_pairs(Obj *const *pairs, ObjSize count) {
    return _PyDict_FromItems(pairs, 2, pairs + 1, 2, count);
}

static inline int obj_dict_set_consuming(Obj *dict, ObjRef key, ObjRef value) {
    return _PyDict_SetItem_Take2((PyDictObject *)dict, key, value);
}

static inline int obj_set_add_consuming(Obj *set, ObjRef key) {
#if PY_MINOR_VERSION >= 14
    return _PySet_AddTakeRef((PySetObject *)set, key);
#else
    int status = PySet_Add(set, key);
    Py_DECREF(key);
    return status;
#endif
}

/* These read the fields. CPython's own accessors refuse an object whose MRO leaves out its base. */
static inline ObjSize obj_dict_size(const Obj *dict) {
    return ((const PyDictObject *)dict)->ma_used;
}

static inline double obj_float_value(const Obj *number) {
    return ((const PyFloatObject *)number)->ob_fval;
}

static inline ObjSize obj_set_size(const Obj *set) {
    return ((const PySetObject *)set)->used;
}

static inline bool obj_set_next(Obj *set, ObjSize *position, Obj **key) {
    const PySetObject *fields = (const PySetObject *)set;
    while (*position <= fields->mask) {
        const setentry *entry = &fields->table[(*position)++];
        if (entry->key && entry->hash != -1) { /* A removed entry has that hash. */
            *key = entry->key;
            return true;
        }
    }
    return false;
}

#endif
