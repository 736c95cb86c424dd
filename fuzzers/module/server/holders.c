#include "fuzzers/module/server/holders.h"

#include "fuzzers/module/breed/knowledge.h"
#include "fuzzers/program/memory.h"

typedef struct Walk {
    Obj **met, **waiting; /* a hash table and a stack */
    size_t room, met_count, waiting_count;
    int64_t references;
} Walk;

static void collect_all(void) {
    PyType_ClearCache();
    Py_DECREF(oracle_require(PyObject_CallNoArgs(oracle_import("gc.unfreeze"))));
    oracle_collect(2);
}

ObjRef list_holders(void) {
    collect_all();
    ObjRef holders = oracle_require(PyObject_CallNoArgs(oracle_import("gc.get_objects")));
    oracle_freeze();
    return holders;
}

/* Such as a base's table of its subclasses, which grows whoever keeps them alive. */
static bool is_weak_table(Obj *object) {
    Obj *first;
    return PyDict_CheckExact(object) && PyDict_Next(object, &(ObjSize){0}, NULL, &first) &&
           PyWeakref_CheckRefExact(first);
}

static int meet(Obj *object, void *context) {
    Walk *walk = context;
    walk->references++;
    if (!PyObject_GC_IsTracked(object) || walk->met_count >= walk->room / 2)
        return 0;
    size_t place = mix((uintptr_t)object, 0) % walk->room;
    while (walk->met[place] && walk->met[place] != object)
        place = (place + 1) % walk->room;
    if (!walk->met[place]) {
        walk->met[place] = walk->waiting[walk->waiting_count++] = object;
        walk->met_count++;
    }
    return 0;
}

int64_t count_held(Obj *holders) {
    collect_all();
    oracle_freeze();
    Walk walk = {.room = 4 * (size_t)PyList_GET_SIZE(holders)};
    walk.met = must_have(calloc(walk.room, sizeof(Obj *)));
    walk.waiting = must_have(calloc(walk.room, sizeof(Obj *)));
    meet(holders, &walk);
    while (walk.waiting_count) {
        Obj *object = walk.waiting[--walk.waiting_count];
        if (!is_weak_table(object))
            Py_TYPE(object)->tp_traverse(object, meet, &walk);
    }
    free((void *)walk.met);
    free((void *)walk.waiting);
    return walk.references;
}
