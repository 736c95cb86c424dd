/* What only an embedding program reaches: a type that has sequence slots alone, and two conversions. */
#include "objrt.h"

#include <setjmp.h>

#include <cmocka.h>

enum {
    PAIR_SIZE = 2
};

typedef struct Pair {
    Obj head;
    int64_t items[PAIR_SIZE];
} Pair;

static ObjSize pair_length(Obj *self) {
    return PAIR_SIZE;
}

static ObjRef pair_item(Obj *self, ObjSize index) {
    if (index < 0 || index >= PAIR_SIZE)
        return obj_raise(&obj_exc_IndexError, "no item %zd", index);
    return obj_int_new(((Pair *)self)->items[index]);
}

static int pair_assign_item(Obj *self, ObjSize index, Obj *value) {
    ((Pair *)self)->items[index] = value ? obj_index_as_size(value, NULL) : 0;
    return 0;
}

static ObjType pair_type = {
    .head = OBJ_STATIC_HEAD(&obj_type_type),
    .name = "test.Pair",
    .basic_size = sizeof(Pair),
    .dealloc = obj_free,
    .sequence_length = pair_length,
    .item = pair_item,
    .assign_item = pair_assign_item,
};

static int start_runtime(void **state) {
    return obj_runtime_init() < 0 || obj_type_ready(&pair_type) < 0;
}

static void assert_repr(ObjRef object, const char *expected) {
    assert_non_null(object);
    ObjRef text = obj_repr(object);
    assert_string_equal(obj_str_utf8(text, &(ObjSize){0}), expected);
    obj_decref(text);
    obj_decref(object);
}

/* Small ints are immortal, so these tests do not release them. */
static void subscripts_reach_sequence_slots(void **state) {
    ObjRef pair = obj_generic_alloc(&pair_type, 0);
    assert_int_equal(obj_set_item(pair, obj_int_new(-1), obj_int_new(7)), 0);
    assert_int_equal(obj_sequence_set_item(pair, -2, obj_int_new(5)), 0);
    assert_repr(obj_get_item(pair, obj_int_new(-1)), "7");
    assert_repr(obj_list_from_iterable(pair), "[5, 7]");
    assert_int_equal(obj_del_item(pair, obj_int_new(0)), 0);
    assert_repr(obj_sequence_get_item(pair, 0), "0");
    assert_null(obj_get_item(pair, OBJ_NONE));
    assert_repr(obj_error_take(), "TypeError(\"sequence index must be integer, not 'NoneType'\")");
    obj_decref(pair);
}

static void slots_become_special_methods(void **state) {
    ObjRef pair = obj_generic_alloc(&pair_type, 0);
    Obj *args[] = {obj_int_new(-1), obj_int_new(9)};
    assert_repr(obj_call_method(pair, obj_static_name("__setitem__"), args, 2), "None");
    assert_repr(obj_call_method(pair, obj_static_name("__getitem__"), args, 1), "9");
    assert_repr(obj_call_method(pair, obj_static_name("__len__"), NULL, 0), "2");
    obj_decref(pair);
}

static void conversions_take_any_iterable(void **state) {
    ObjRef pair = obj_generic_alloc(&pair_type, 0);
    assert_repr(obj_bytes(pair), "b'\\x00\\x00'");
    assert_repr(obj_frozenset_new(pair), "frozenset({0})");
    assert_null(obj_bytes(obj_int_new(3)));
    assert_repr(obj_error_take(), "TypeError(\"cannot convert 'int' object to bytes\")");
    obj_decref(pair);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(subscripts_reach_sequence_slots),
        cmocka_unit_test(slots_become_special_methods),
        cmocka_unit_test(conversions_take_any_iterable),
    };
    return cmocka_run_group_tests(tests, start_runtime, NULL);
}
