/* A small extension with one planted fault, which -DFAULT=NAME chooses. With none, it is correct.
 *
 * A Box holds items, a tag and a block of bytes. */
#include <Python.h>

#include <stdbool.h>
#include <stddef.h>

enum {
    NONE,
    BORROWED_ITEM,
    STALE_SIZE,
    STALE_BUFFER,
    LEAK_ON_ERROR,
    LEAKED_TYPE,
    MISSING_TRAVERSAL,
    TRAVERSED_TWICE,
    WEAK_REFERENCES_LEFT,
    DELETED_ATTRIBUTE,
    SECOND_INIT,
    NO_INIT,
    SWALLOWED_ERROR,
    RESULT_WITH_ERROR,
    NULL_WITHOUT_ERROR,
    RELEASED_BEFORE_STORED,
    UNCHECKED_STATE,
    UNCHECKED_ALLOCATION,
    BORROWED_RESULT,
    HASH_OF_ADDRESS,
    UNCHECKED_ARGUMENT,
    UNCHECKED_CALLBACK
};

#ifndef FAULT
#define FAULT NONE
#endif
#define HAS(fault) ((int)FAULT == (int)(fault))

typedef struct {
    PyObject_HEAD PyObject *items; /* a list, or NULL before __init__ */
    PyObject *tag;
    PyObject *weak_references;
    char *bytes;
    Py_ssize_t size;
} Box;

#define BOX(object) ((Box *)(object))

static PyObject *registry;

static bool is_ready(PyObject *self) {
    if (!BOX(self)->items)
        PyErr_SetString(PyExc_ValueError, "the box is not initialized");
    return BOX(self)->items;
}

static PyObject *box_new(PyTypeObject *type, PyObject *args, PyObject *keywords) {
    PyObject *self = type->tp_alloc(type, 0);
    if (self)
        BOX(self)->tag = Py_NewRef(Py_None);
    return self;
}

static int box_init(PyObject *self, PyObject *args, PyObject *keywords) {
    PyObject *iterable = NULL;
    if (!PyArg_ParseTuple(args, "|O:Box", &iterable))
        return -1;
    PyObject *items = iterable ? PySequence_List(iterable) : PyList_New(0);
    if (!items)
        return -1;
    if (HAS(SECOND_INIT))
        BOX(self)->items = items;
    else
        Py_XSETREF(BOX(self)->items, items);
    return 0;
}

static int box_traverse(PyObject *self, visitproc visit, void *arg) {
    Py_VISIT(Py_TYPE(self));
    Py_VISIT(BOX(self)->items);
    for (int visits = HAS(MISSING_TRAVERSAL) ? 0 : HAS(TRAVERSED_TWICE) ? 2 : 1; visits; visits--)
        Py_VISIT(BOX(self)->tag);
    return 0;
}

static int box_break_cycles(PyObject *self) {
    Py_CLEAR(BOX(self)->items);
    Py_XSETREF(BOX(self)->tag, Py_NewRef(Py_None));
    return 0;
}

static void box_dealloc(PyObject *self) {
    PyTypeObject *type = Py_TYPE(self);
    PyObject_GC_UnTrack(self);
    Py_TRASHCAN_BEGIN(self, box_dealloc) if (!HAS(WEAK_REFERENCES_LEFT)) PyObject_ClearWeakRefs(self);
    box_break_cycles(self);
    PyMem_Free(BOX(self)->bytes);
    type->tp_free(self);
    if (!HAS(LEAKED_TYPE))
        Py_DECREF(type);
    Py_TRASHCAN_END
}

static PyObject *box_add(PyObject *self, PyObject *item) {
    return is_ready(self) && PyList_Append(BOX(self)->items, item) == 0 ? Py_NewRef(Py_None) : NULL;
}

static PyObject *box_clear(PyObject *self, PyObject *unused) {
    PyMem_Free(BOX(self)->bytes);
    BOX(self)->bytes = NULL;
    BOX(self)->size = 0;
    return is_ready(self) && PyList_Clear(BOX(self)->items) == 0 ? Py_NewRef(Py_None) : NULL;
}

static PyObject *box_count(PyObject *self, PyObject *wanted) {
    if (!is_ready(self))
        return NULL;
    PyObject *items = Py_NewRef(BOX(self)->items);
    Py_ssize_t count = 0, size = PyList_GET_SIZE(items);
    int equal = 0;
    for (Py_ssize_t i = 0; equal >= 0 && i < size; i++) {
        PyObject *item = PyList_GET_ITEM(items, i), *held = HAS(BORROWED_ITEM) ? NULL : Py_NewRef(item);
        equal = PyObject_RichCompareBool(item, wanted, Py_EQ);
        Py_XDECREF(held);
        count += equal > 0;
        size = HAS(STALE_SIZE) ? size : PyList_GET_SIZE(items);
    }
    Py_DECREF(items);
    if (equal < 0 && HAS(SWALLOWED_ERROR))
        PyErr_Clear();
    return PyErr_Occurred() ? NULL : PyLong_FromSsize_t(count);
}

static PyObject *box_first(PyObject *self, PyObject *unused) {
    if (!is_ready(self) || (HAS(NULL_WITHOUT_ERROR) && !PyList_GET_SIZE(BOX(self)->items)))
        return NULL;
    PyObject *item = PyList_GetItem(BOX(self)->items, 0);
    return HAS(BORROWED_RESULT) ? item : Py_XNewRef(item);
}

static PyObject *box_copies(PyObject *self, PyObject *number) {
    PyObject *copy = is_ready(self) ? PySequence_List(BOX(self)->items) : NULL;
    if (!copy)
        return NULL;
    long times = PyLong_AsLong(number);
    if (times == -1 && PyErr_Occurred() && !HAS(RESULT_WITH_ERROR)) {
        if (!HAS(LEAK_ON_ERROR))
            Py_DECREF(copy);
        return NULL;
    }
    Py_SETREF(copy, PySequence_Repeat(copy, times % 4));
    return copy;
}

static PyObject *box_pair(PyObject *self, PyObject *other) {
    PyObject *pair = PyList_New(2);
    if (!pair && !HAS(UNCHECKED_ALLOCATION))
        return NULL;
    PyList_SET_ITEM(pair, 0, Py_NewRef(BOX(self)->tag));
    PyList_SET_ITEM(pair, 1, Py_NewRef(other));
    return pair;
}

static PyObject *box_merge(PyObject *self, PyObject *other) {
    if (!HAS(UNCHECKED_ARGUMENT) && !Py_IS_TYPE(other, Py_TYPE(self)))
        return PyErr_Format(PyExc_TypeError, "expected a Box");
    return is_ready(self) && is_ready(other) ? PySequence_Concat(BOX(self)->items, BOX(other)->items) : NULL;
}

static PyObject *box_store(PyObject *self, PyObject *data) {
    char *bytes, *copy;
    Py_ssize_t size;
    if (PyBytes_AsStringAndSize(data, &bytes, &size) < 0)
        return NULL;
    if (!(copy = PyMem_Malloc((size_t)size)))
        return PyErr_NoMemory();
    PyMem_Free(BOX(self)->bytes);
    BOX(self)->bytes = memcpy(copy, bytes, (size_t)size);
    BOX(self)->size = size;
    Py_RETURN_NONE;
}

static PyObject *box_holds_byte(PyObject *self, PyObject *number) {
    Box before = *BOX(self), *box = HAS(STALE_BUFFER) ? &before : BOX(self);
    long byte = PyLong_AsLong(number);
    if (byte == -1 && PyErr_Occurred())
        return NULL;
    return PyBool_FromLong(box->size && memchr(box->bytes, (char)byte, (size_t)box->size));
}

static PyObject *box_setstate(PyObject *self, PyObject *state) {
    if (!PyTuple_Check(state) || PyTuple_GET_SIZE(state) != 1 ||
        (!HAS(UNCHECKED_STATE) && !PyList_CheckExact(PyTuple_GET_ITEM(state, 0))))
        return PyErr_Format(PyExc_TypeError, "invalid state");
    Py_XSETREF(BOX(self)->items, Py_NewRef(PyTuple_GET_ITEM(state, 0)));
    Py_RETURN_NONE;
}

/* It has no signature, and takes too many arguments to guess. */
static PyObject *box_configure(PyObject *self, PyObject *args, PyObject *keywords) {
    static char *names[] = {"", "", "", "", "", "on_change", NULL};
    PyObject *name, *data, *options, *choices, *callback = NULL;
    int size;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, "UiSO!O!|$O:configure", names, &name, &size, &data,
                                     &PyDict_Type, &options, &PyTuple_Type, &choices, &callback))
        return NULL;
    PyObject *result = callback ? PyObject_CallOneArg(callback, name) : Py_None;
    if (!result && !HAS(UNCHECKED_CALLBACK))
        return NULL;
    Py_DECREF(result);
    Py_RETURN_NONE;
}

/* A registry and a bounded cache keep objects too, but neither is a leak. */
static PyObject *box_register(PyObject *self, PyObject *item) {
    return PyList_Append(registry, item) < 0 ? NULL : Py_NewRef(Py_None);
}

static PyObject *box_cache(PyObject *self, PyObject *unused) {
    static PyObject *cache[64];
    static size_t next;
    PyObject *entry = PyBytes_FromString("an entry");
    if (entry)
        Py_XSETREF(cache[(next = (next + 1) % 64)], Py_NewRef(entry));
    return entry;
}

static Py_ssize_t box_length(PyObject *self) {
    return HAS(NO_INIT) || is_ready(self) ? PyList_GET_SIZE(BOX(self)->items) : -1;
}

static PyObject *box_compare(PyObject *self, PyObject *other, int op) {
    if (!Py_IS_TYPE(other, Py_TYPE(self)) || (op != Py_EQ && op != Py_NE))
        Py_RETURN_NOTIMPLEMENTED;
    Py_RETURN_RICHCOMPARE(BOX(self)->size, BOX(other)->size, op);
}

static Py_hash_t box_hash(PyObject *self) {
    return HAS(HASH_OF_ADDRESS) ? Py_HashPointer(self) : BOX(self)->size;
}

static PyObject *box_get_tag(PyObject *self, void *unused) {
    return Py_NewRef(BOX(self)->tag);
}

static int box_set_tag(PyObject *self, PyObject *tag, void *unused) {
    if (!tag && !HAS(DELETED_ATTRIBUTE)) {
        PyErr_SetString(PyExc_AttributeError, "the tag cannot be deleted");
        return -1;
    }
    if (HAS(RELEASED_BEFORE_STORED)) {
        Py_DECREF(BOX(self)->tag);
        BOX(self)->tag = Py_NewRef(tag);
    } else {
        Py_XSETREF(BOX(self)->tag, Py_XNewRef(tag));
    }
    return 0;
}

static PyMethodDef methods[] = {{"add", box_add, METH_O},
                                {"clear", box_clear, METH_NOARGS},
                                {"count", box_count, METH_O},
                                {"first", box_first, METH_NOARGS},
                                {"copies", box_copies, METH_O},
                                {"pair", box_pair, METH_O},
                                {"merge", box_merge, METH_O},
                                {"store", box_store, METH_O},
                                {"holds_byte", box_holds_byte, METH_O},
                                {"configure", _PyCFunction_CAST(box_configure), METH_VARARGS | METH_KEYWORDS},
                                {"register", box_register, METH_O},
                                {"cache", box_cache, METH_NOARGS},
                                {"__setstate__", box_setstate, METH_O},
                                {0}};
static PyGetSetDef attributes[] = {{"tag", box_get_tag, box_set_tag}, {0}};
static PyMemberDef members[] = {
    {"__weaklistoffset__", Py_T_PYSSIZET, offsetof(Box, weak_references), Py_READONLY}, {0}};
static PyType_Slot slots[] = {{Py_tp_new, box_new},           {Py_tp_init, box_init},
                              {Py_tp_traverse, box_traverse}, {Py_tp_clear, box_break_cycles},
                              {Py_tp_dealloc, box_dealloc},   {Py_tp_richcompare, box_compare},
                              {Py_tp_hash, box_hash},         {Py_sq_length, box_length},
                              {Py_tp_methods, methods},       {Py_tp_getset, attributes},
                              {Py_tp_members, members},       {0}};

PyMODINIT_FUNC PyInit_planted(void) {
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "planted"};
    static PyType_Spec spec = {"planted.Box", sizeof(Box), 0,
                               Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_GC, slots};
    PyObject *module = PyModule_Create(&definition);
    if (module && (PyModule_Add(module, "Box", PyType_FromSpec(&spec)) < 0 ||
                   PyModule_AddObjectRef(module, "registry", registry = PyList_New(0)) < 0))
        Py_CLEAR(module);
    return module;
}
