/* What only an embedding program reaches: a type with slots of its own, and two conversions. */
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

static ObjType pair_type;

/* Adds an int to both items, on whichever side it stands. */
static ObjRef pair_add(Obj *left, Obj *right, ObjBinaryOp op) {
    const Pair *pair = (Pair *)(left->type == &pair_type ? left : right);
    Obj *other = left->type == &pair_type ? right : left;
    int64_t amount;
    if (other->type != &obj_int_type || !obj_int_to_int64(other, &amount))
        return OBJ_NOT_IMPLEMENTED;
    Pair *sum = (Pair *)obj_generic_alloc(&pair_type, 0);
    for (int i = 0; sum && i < PAIR_SIZE; i++)
        sum->items[i] = pair->items[i] + amount;
    return (Obj *)sum;
}

static ObjRef pair_call(Obj *self, Obj *const *args, ObjSize count) {
    return OBJ_NONE;
}

static ObjRef pair_call_keywords(Obj *self, Obj *const *args, ObjSize count, const ObjKeywords *keywords) {
    Obj *name, *value;
    obj_keywords_next(keywords, &(ObjSize){0}, &name, &value);
    return obj_str_format("%zd %U=%R", count, name, value);
}

static ObjType pair_type = {
    .head = OBJ_STATIC_HEAD(&obj_type_type),
    .name = "test.Pair",
    .basic_size = sizeof(Pair),
    .dealloc = obj_free,
    .create = obj_generic_create,
    .call = pair_call,
    .call_keywords = pair_call_keywords,
    .binary[OBJ_ADD] = pair_add,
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

static void operators_reach_a_slot_from_either_side(void **state) {
    ObjRef pair = obj_generic_alloc(&pair_type, 0);
    obj_replace(&pair, obj_binary(obj_int_new(2), pair, OBJ_ADD));
    obj_replace(&pair, obj_in_place(pair, obj_int_new(3), OBJ_ADD));
    obj_replace(&pair, obj_call_method(pair, obj_static_name("__radd__"), (Obj *[]){obj_int_new(4)}, 1));
    assert_repr(obj_list_from_iterable(pair), "[9, 9]");
    assert_null(obj_power(pair, OBJ_NONE, OBJ_NONE));
    assert_repr(obj_error_take(),
                "TypeError(\"unsupported operand type(s) for ** or pow(): 'test.Pair' and 'NoneType'\")");
    obj_decref(pair);
}

static void keywords_reach_only_a_slot_that_takes_them(void **state) {
    ObjRef pair = obj_generic_alloc(&pair_type, 0);
    ObjRef names = obj_tuple_from_array((Obj *[]){obj_static_name("size")}, 1);
    Obj *args[] = {OBJ_NONE, obj_int_new(3)};
    assert_repr(obj_call_keywords(pair, args, 1, names), "'1 size=3'");
    assert_repr(obj_call_keywords(pair, args, 2, NULL), "None");
    assert_null(obj_call_keywords(&pair_type.head, args, 1, names));
    assert_repr(obj_error_take(), "TypeError('test.Pair() takes no keyword arguments')");
    obj_decref(names);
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
        cmocka_unit_test(operators_reach_a_slot_from_either_side),
        cmocka_unit_test(keywords_reach_only_a_slot_that_takes_them),
        cmocka_unit_test(conversions_take_any_iterable),
    };
    return cmocka_run_group_tests(tests, start_runtime, NULL);
}
