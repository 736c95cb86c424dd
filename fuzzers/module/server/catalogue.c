#include "fuzzers/module/server/catalogue.h"

#include <dlfcn.h>

enum {
    CLASSES_REMEMBERED = 1 << 13
};

Obj *described_subject;

static ObjRef constants, words;
static bool is_in_interpreter;
static Obj *main_name, *module_key;

/* Each class is kept alive, so that its address is never another's. */
static struct Met {
    PyTypeObject *class;
    Type *type;
} met[CLASSES_REMEMBERED];
static size_t met_count;

static struct Met *place_of(const PyTypeObject *class) {
    size_t place = mix((uintptr_t) class, 0);
    while (met[place % CLASSES_REMEMBERED].class && met[place % CLASSES_REMEMBERED].class != class)
        place++;
    return &met[place % CLASSES_REMEMBERED];
}

/* NULL for None, or if the subject's own code raised. */
static ObjRef ask(const char *question, Obj *about) {
    ObjRef answer = PyObject_CallMethod(described_subject, question, "(O)", about);
    if (!answer)
        PyErr_Clear();
    return answer == Py_None ? NULL : answer;
}

static void fill_entry(Entry *entry, Obj *description, const Type *type) {
    const char *name, *parameters;
    int is_native;
    if (!PyArg_ParseTuple(description, "bspbbs", &entry->kind, &name, &is_native, &entry->least, &entry->most,
                          &parameters))
        oracle_require(NULL);
    snprintf(entry->name, sizeof entry->name, "%s", name);
    snprintf(entry->parameters, sizeof entry->parameters, "%s", parameters);
    entry->is_native = is_native;
    entry->type = type_number(type);
    entry_publish(entry);
}

static Type *describe_type(Obj *class, const char *name) {
    ObjRef description = ask("describe_type", class);
    Type *type = description ? type_add() : NULL;
    if (type) {
        Obj *base = PyTuple_GET_ITEM(description, 1), *members = PyTuple_GET_ITEM(description, 2);
        snprintf(type->name, sizeof type->name, "%s", name);
        snprintf(type->path, sizeof type->path, "%s", PyUnicode_AsUTF8(PyTuple_GET_ITEM(description, 0)));
        type->base = base == Py_None ? 0 : type_number(catalogue_type((PyTypeObject *)base, true));
        Entry *entries = entries_add((uint32_t)PyList_GET_SIZE(members));
        type->first_entry = entries ? (uint16_t)entry_number(entries) : 0;
        type->entry_count = entries ? (uint16_t)PyList_GET_SIZE(members) : 0;
        for (unsigned i = 0; i < type->entry_count; i++)
            fill_entry(&entries[i], PyList_GET_ITEM(members, i), type);
        type_publish(type);
    }
    Py_XDECREF(description);
    return type;
}

static Type *meet(PyTypeObject *class) {
    ObjRef name = ask("type_name", (Obj *)class);
    const char *text = name && PyUnicode_GET_LENGTH(name) < LONGEST_NAME ? PyUnicode_AsUTF8(name) : NULL;
    Type *type = text ? type_named(text) : NULL;
    if (text && !type)
        type = describe_type((Obj *)class, text);
    Py_XDECREF(name);
    *place_of(class) = (struct Met){(PyTypeObject *)Py_NewRef(class), type};
    met_count++;
    return type;
}

/* A program's classes, and those that its calls make, must be free to die. */
static bool is_passing(const PyTypeObject *class) {
    if (!(class->tp_flags & Py_TPFLAGS_HEAPTYPE) || class->tp_flags & Py_TPFLAGS_IMMUTABLETYPE)
        return false;
    Obj *module = PyDict_GetItem(class->tp_dict, module_key);
    if (module == main_name || !module)
        return true;
    bool is_from_spec = ((const PyHeapTypeObject *)class)->_ht_tpname;
    return !is_from_spec &&
           (!PyUnicode_CheckExact(module) || !PyDict_GetItem(PyImport_GetModuleDict(), module));
}

Type *catalogue_type(PyTypeObject *class, bool may_ask) {
    for (; class; class = class->tp_base) {
        const struct Met *place = place_of(class);
        if (place->class)
            return place->type;
        if (may_ask && met_count < CLASSES_REMEMBERED / 2 && !is_passing(class))
            return meet(class);
        if (class->tp_base == &PyBaseObject_Type)
            break;
    }
    return NULL;
}

static void describe_path(Obj *path) {
    ObjRef description = ask("describe_callable", path);
    if (!description)
        return;
    Obj *class = PyTuple_GET_ITEM(description, 0);
    const Type *type = class == Py_None ? NULL : catalogue_type((PyTypeObject *)class, true);
    bool is_known = entry_named(NULL, ENTRY_FUNCTION, PyUnicode_AsUTF8(path));
    Entry *entry = is_known || PyUnicode_GET_LENGTH(path) >= LONGEST_NAME ? NULL : entries_add(1);
    if (entry)
        fill_entry(entry, PyTuple_GET_ITEM(description, 1), type);
    Py_DECREF(description);
}

void catalogue_start(Obj *subject, Obj *paths) {
    described_subject = subject;
    main_name = oracle_require(PyUnicode_InternFromString("__main__"));
    module_key = oracle_require(PyUnicode_InternFromString("__module__"));
    is_in_interpreter = PyObject_GetAttrString(subject, "is_in_interpreter") == Py_True;
    constants = oracle_require(PyObject_GetAttrString(subject, "constants"));
    words = oracle_require(PyObject_GetAttrString(subject, "words"));
    for (ObjSize i = 0; i < PyList_GET_SIZE(paths); i++) {
        describe_path(PyList_GET_ITEM(paths, i));
        oracle_import(PyUnicode_AsUTF8(PyList_GET_ITEM(paths, i)));
    }
}

bool catalogue_has_method(const char *path, const char *name) {
    Obj *class = oracle_import(path);
    ObjRef key = class && PyType_Check(class) ? PyUnicode_InternFromString(name) : NULL;
    Obj *member = key ? _PyType_Lookup((PyTypeObject *)class, key) : NULL;
    Py_XDECREF(key);
    return member && PyCallable_Check(member);
}

static const char *any_of(Obj *texts, Random *random) {
    unsigned count = (unsigned)PyList_GET_SIZE(texts);
    return count ? PyUnicode_AsUTF8(PyList_GET_ITEM(texts, random_below(random, count))) : NULL;
}

const char *catalogue_constant(Random *random) {
    return any_of(constants, random);
}

const char *catalogue_word(const Entry *entry, Random *random) {
    const char *name = !entry ? "" : type_at(entry->type) ? type_at(entry->type)->name : entry->name;
    char package[LONGEST_NAME];
    name += strspn(name, "_");
    snprintf(package, sizeof package, "%.*s", (int)strcspn(name, "."), name);
    Obj *own = PyDict_GetItemString(words, package);
    return any_of(own ? own : PyDict_GetItemString(words, ""), random);
}

/* ---- Where code lies ---- */

static const char *file_at(const void *address) {
    Dl_info found;
    return address && dladdr(address, &found) ? found.dli_fname : NULL;
}

/* A type that is made at run time is in no file, but its own slots and tables are. */
static const char *file_of_type(PyTypeObject *class) {
    const char *interpreter = file_at(&PyLong_Type), *file = file_at(class);
    const void *places[Py_am_send + 2] = {class->tp_methods ? (const void *)class->tp_methods->ml_meth : NULL,
                                          class->tp_getset ? (const void *)class->tp_getset->get : NULL};
    for (int slot = 1; class->tp_base && slot <= Py_am_send; slot++)
        if (slot != Py_tp_base && PyType_GetSlot(class, slot) != PyType_GetSlot(class->tp_base, slot))
            places[slot + 1] = PyType_GetSlot(class, slot);
    for (size_t i = 0; !file && i < sizeof places / sizeof *places; i++)
        file = file_at(places[i]) == interpreter ? NULL : file_at(places[i]);
    return file ? file : interpreter;
}

bool catalogue_owns_code(const void *address) {
    return is_in_interpreter || file_at(address) != file_at(&PyLong_Type);
}

ObjRef library_of(Obj *module, Obj *value) {
    const char *file = PyType_Check(value)        ? file_of_type((PyTypeObject *)value)
                       : PyCFunction_Check(value) ? file_at((const void *)PyCFunction_GET_FUNCTION(value))
                                                  : NULL;
    return file ? PyUnicode_DecodeFSDefault(file) : Py_NewRef(Py_None);
}
