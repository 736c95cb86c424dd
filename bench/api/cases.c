/* The calls that are timed, written once for both libraries. A case fills an array of objects, untimed, and
 * then makes passes over it. This file is compiled apart from the library, so its calls are real ones. */
#include "bench/api/library.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static long size;
static ObjRef *objects, *others;
static ObjRef cls, dict, list, keyword_names;
static Obj *present_name, *absent_name, *method_name;

static ObjRef require(ObjRef result) {
    if (!result)
        abort();
    return result;
}

static void discard(ObjRef result) {
    obj_decref(require(result));
}

static void release_objects(void) {
    for (long i = 0; i < size; i++)
        obj_decref(objects[i]);
}

/* ---- Objects ---- */

static ObjRef new_class(void) {
    ObjRef parts[] = {obj_str_new("Point"), obj_tuple_from_array(NULL, 0), obj_dict_new()};
    obj_dict_set(parts[2], method_name, OBJ_NONE);
    obj_set_item_string(parts[2], "__module__", present_name);
    ObjRef made = require(obj_call((Obj *)&obj_type_type, parts, 3));
    for (int i = 0; i < 3; i++)
        obj_decref(parts[i]);
    return made;
}

static ObjRef new_int(long i) {
    return obj_int_new(1000 + i);
}

/* An int, a float, a str and a tuple, in turn. */
static ObjRef new_value(long i) {
    if (i % 4 < 3)
        return i % 4 == 0   ? new_int(i)
               : i % 4 == 1 ? obj_float_new((double)i / 8)
                            : obj_str_format("item %d", (int)i);
    ObjRef items[] = {new_value(i - 3), new_value(i - 1)}, tuple = obj_tuple_from_array(items, 2);
    obj_decref(items[0]);
    obj_decref(items[1]);
    return tuple;
}

static ObjRef new_number(long i) {
    return new_value(i % 2 + i * 4);
}

static ObjRef new_instance(long i) {
    ObjRef instance = require(obj_call(cls, NULL, 0));
    obj_set_attr(instance, present_name, OBJ_TRUE);
    return instance;
}

static ObjRef new_list(long i) {
    return obj_list_from_array((Obj *[]){OBJ_NONE}, 1);
}

static ObjRef new_key(long i) {
    ObjRef key = i % 2 ? new_int(i) : obj_str_format("key %d", (int)i);
    obj_dict_set(dict, key, key);
    discard(call_method_with(list, obj_static_name("append"), key));
    others[i] = obj_int_new(i);
    return key;
}

static ObjRef new_twin_values(long i) {
    others[i] = new_value(i);
    return new_value(i);
}

/* ---- Passes ---- */

/* An instance, a tuple, a list and a float, in turn. */
static void allocate_and_free(void) {
    Obj *items[] = {OBJ_NONE, cls};
    for (long i = 0; i < size; i++)
        objects[i] = require(i % 4 == 0   ? obj_call(cls, NULL, 0)
                             : i % 4 == 1 ? obj_tuple_from_array(items, 2)
                             : i % 4 == 2 ? obj_list_from_array(items, 2)
                                          : obj_float_new((double)i));
    release_objects();
}

static void compare(void) {
    for (long i = 0; i < size; i++) {
        discard(obj_compare(objects[i], others[i], OBJ_EQ));
        discard(obj_compare(objects[i], others[i], OBJ_LT));
    }
}

static void hash(void) {
    for (long i = 0; i < size; i++)
        if (obj_hash(objects[i]) == -1)
            abort();
}

static void arithmetic(void) {
    for (long i = 0; i < size; i++) {
        discard(obj_binary(objects[i], objects[i], OBJ_ADD));
        discard(obj_binary(objects[i], objects[0], OBJ_MULTIPLY));
        discard(obj_binary(objects[i], objects[0], OBJ_REMAINDER));
    }
}

static void attribute_hit(void) {
    for (long i = 0; i < size; i++)
        discard(obj_get_attr(objects[i], present_name));
}

static void attribute_miss(void) {
    for (long i = 0; i < size; i++) {
        if (obj_get_attr(objects[i], absent_name))
            abort();
        obj_error_clear();
    }
}

static void method_call(void) {
    for (long i = 0; i < size; i++)
        discard(call_method_with(objects[i], method_name, OBJ_NONE));
}

/* `items.sort(key=None, reverse=False)` on one item, so that the call is most of the work. */
static void keyword_call(void) {
    ObjRef sort = require(obj_get_attr((Obj *)&obj_list_type, obj_static_name("sort")));
    for (long i = 0; i < size; i++)
        discard(obj_call_keywords(sort, (Obj *[]){objects[i], OBJ_NONE, OBJ_FALSE}, 1, keyword_names));
    obj_decref(sort);
}

static void item(void) {
    for (long i = 0; i < size; i++) {
        discard(obj_get_item(dict, objects[i]));
        discard(obj_get_item(list, others[i]));
    }
}

static void repr(void) {
    for (long i = 0; i < size; i++)
        discard(obj_repr(objects[i]));
}

static void cell(void) {
    for (long i = 0; i < size; i++) {
        objects[i] = require(obj_cell_new(cls));
        obj_cell_set(objects[i], list);
        discard(obj_cell_get(objects[i]));
    }
    release_objects();
}

static void weakref(void) {
    for (long i = 0; i < size; i++) {
        ObjRef reference = require(obj_weakref_new(objects[i], NULL)), target;
        obj_weakref_get(reference, &target);
        discard(target);
        obj_decref(reference);
    }
}

static void class_creation(void) {
    for (long i = 0; i < size; i++)
        objects[i] = new_class();
    release_objects();
    collect_all();
}

/* Makes rings of two, and collects them once alive and once dead. */
static void collection(void) {
    for (long i = 0; i < size; i++)
        objects[i] = require(obj_call(cls, NULL, 0));
    for (long i = 0; i + 1 < size; i += 2) {
        obj_set_attr(objects[i], present_name, objects[i + 1]);
        obj_set_attr(objects[i + 1], present_name, objects[i]);
    }
    collect_all();
    release_objects();
    collect_all();
}

static void count(void) {
    for (long i = 0; i < size; i++)
        obj_incref(objects[i]);
    release_objects();
}

/* ---- Running a case ---- */

typedef struct Case {
    const char *name;
    ObjRef (*make)(long index); /* NULL if the pass makes its own objects */
    void (*pass)(void);
    bool is_made_elsewhere;
} Case;

static const Case cases[] = {
    {.name = "allocate and free", .pass = allocate_and_free},
    {.name = "compare", .make = new_twin_values, .pass = compare},
    {.name = "hash", .make = new_value, .pass = hash},
    {.name = "arithmetic", .make = new_number, .pass = arithmetic},
    {.name = "attribute hit", .make = new_instance, .pass = attribute_hit},
    {.name = "attribute miss", .make = new_instance, .pass = attribute_miss},
    {.name = "method call", .make = new_list, .pass = method_call},
    {.name = "keyword call", .make = new_list, .pass = keyword_call},
    {.name = "item", .make = new_key, .pass = item},
    {.name = "repr", .make = new_value, .pass = repr},
    {.name = "cell", .pass = cell},
    {.name = "weakref", .make = new_instance, .pass = weakref},
    {.name = "class creation", .pass = class_creation},
    {.name = "collection", .pass = collection},
    {.name = "owner count", .make = new_int, .pass = count},
#ifdef API_FREE_THREADED
    {.name = "shared count", .make = new_int, .pass = count, .is_made_elsewhere = true},
#endif
};

static void make_objects(const Case *chosen) {
    for (long i = 0; chosen->make && i < size; i++)
        objects[i] = require(chosen->make(i));
}

#ifdef API_FREE_THREADED
static void *make_and_exit(void *chosen) {
    obj_thread_enter();
    make_objects(chosen);
    obj_thread_exit();
    return NULL;
}
#endif

static void set_up(const Case *chosen) {
    obj_gc_enable(false);
    objects = calloc((size_t)size, sizeof(ObjRef));
    others = calloc((size_t)size, sizeof(ObjRef));
    present_name = obj_static_name("width");
    absent_name = obj_static_name("height");
    method_name = obj_static_name("count");
    cls = new_class();
    dict = obj_dict_new();
    list = obj_list_from_array(NULL, 0);
    keyword_names = obj_tuple_from_array((Obj *[]){obj_static_name("key"), obj_static_name("reverse")}, 2);
    if (!chosen->is_made_elsewhere) {
        make_objects(chosen);
        return;
    }
#ifdef API_FREE_THREADED
    pthread_t owner;
    obj_thread_detach();
    pthread_create(&owner, NULL, make_and_exit, (void *)chosen);
    pthread_join(owner, NULL);
    obj_thread_attach();
#endif
}

static double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* After one pass to warm up. The clock is slow to read, so the batches between readings double. */
static double seconds_per_pass(const Case *chosen, double wanted) {
    chosen->pass();
    double start = cpu_seconds(), spent = 0;
    long passes = 0;
    while (spent < wanted) {
        for (long end = 2 * passes + 1; passes < end; passes++)
            chosen->pass();
        spent = cpu_seconds() - start;
    }
    return spent / (double)passes;
}

bool api_report(const char *name, long object_count, double seconds) {
    for (const Case *chosen = cases; chosen < cases + sizeof cases / sizeof *cases; chosen++) {
        if (strcmp(chosen->name, name) != 0 || object_count < 1 || seconds <= 0)
            continue;
        size = object_count;
        set_up(chosen);
        printf("%f\n", seconds_per_pass(chosen, seconds) * 1e9 / (double)size);
        return fflush(stdout) == 0;
    }
    return false;
}
