/* The functions of the operator module. */
#include "builtins/functions.h"
#include "protocols/arguments.h"
#include "protocols/call.h"
#include "protocols/iteration.h"
#include "protocols/number.h"

static ObjRef operator_length_hint(Obj *self, Obj *const *args, ObjSize count) {
    ObjSize fallback = 0;
    if (obj_check_arity("length_hint", count, 1, 2) < 0 ||
        (count == 2 && obj_size_argument(args[1], &fallback) < 0))
        return NULL;
    ObjSize hint = obj_length_hint(args[0], fallback);
    return hint == -1 && obj_error_occurred() ? NULL : obj_int_new(hint);
}

static ObjRef operator_call(Obj *self, Obj *const *args, ObjSize count, const ObjKeywords *keywords) {
    if (obj_check_arity("call", count, 1, OBJ_SIZE_MAX) < 0)
        return NULL;
    return obj_call_general(args[0], args + 1, count - 1, keywords);
}

/* The number of equal items, or the position of the first. */
static ObjRef search(Obj *iterable, Obj *value, bool counts) {
    ObjRef iterator = obj_iter(iterable);
    if (!iterator && obj_error_matches(&obj_exc_TypeError))
        return obj_raise(&obj_exc_TypeError, "argument of type '%.200s' is not iterable",
                         iterable->type->name);
    ObjSize skipped = 0, matches = 0;
    int found = -1;
    while (iterator && (found = obj_iterator_find(iterator, value, &skipped)) > 0 && counts)
        matches++;
    if (found == 0 && !counts)
        obj_raise(&obj_exc_ValueError, "sequence.index(x): x not in sequence");
    obj_xdecref(iterator);
    return obj_error_occurred() ? NULL : obj_int_new(counts ? matches : skipped);
}

/* X(name, number of arguments, result) */
#define SIMPLE_FUNCTIONS(X)                                                                                  \
    X(add, 2, obj_binary(args[0], args[1], OBJ_ADD))                                                         \
    X(iadd, 2, obj_in_place(args[0], args[1], OBJ_ADD))                                                      \
    X(sub, 2, obj_binary(args[0], args[1], OBJ_SUBTRACT))                                                    \
    X(isub, 2, obj_in_place(args[0], args[1], OBJ_SUBTRACT))                                                 \
    X(mul, 2, obj_binary(args[0], args[1], OBJ_MULTIPLY))                                                    \
    X(imul, 2, obj_in_place(args[0], args[1], OBJ_MULTIPLY))                                                 \
    X(matmul, 2, obj_binary(args[0], args[1], OBJ_MATRIX_MULTIPLY))                                          \
    X(imatmul, 2, obj_in_place(args[0], args[1], OBJ_MATRIX_MULTIPLY))                                       \
    X(truediv, 2, obj_binary(args[0], args[1], OBJ_TRUE_DIVIDE))                                             \
    X(itruediv, 2, obj_in_place(args[0], args[1], OBJ_TRUE_DIVIDE))                                          \
    X(floordiv, 2, obj_binary(args[0], args[1], OBJ_FLOOR_DIVIDE))                                           \
    X(ifloordiv, 2, obj_in_place(args[0], args[1], OBJ_FLOOR_DIVIDE))                                        \
    X(mod, 2, obj_binary(args[0], args[1], OBJ_REMAINDER))                                                   \
    X(imod, 2, obj_in_place(args[0], args[1], OBJ_REMAINDER))                                                \
    X(pow, 2, obj_binary(args[0], args[1], OBJ_POWER))                                                       \
    X(ipow, 2, obj_in_place(args[0], args[1], OBJ_POWER))                                                    \
    X(lshift, 2, obj_binary(args[0], args[1], OBJ_LSHIFT))                                                   \
    X(ilshift, 2, obj_in_place(args[0], args[1], OBJ_LSHIFT))                                                \
    X(rshift, 2, obj_binary(args[0], args[1], OBJ_RSHIFT))                                                   \
    X(irshift, 2, obj_in_place(args[0], args[1], OBJ_RSHIFT))                                                \
    X(and_, 2, obj_binary(args[0], args[1], OBJ_AND))                                                        \
    X(iand, 2, obj_in_place(args[0], args[1], OBJ_AND))                                                      \
    X(xor, 2, obj_binary(args[0], args[1], OBJ_XOR))                                                         \
    X(ixor, 2, obj_in_place(args[0], args[1], OBJ_XOR))                                                      \
    X(or_, 2, obj_binary(args[0], args[1], OBJ_OR))                                                          \
    X(ior, 2, obj_in_place(args[0], args[1], OBJ_OR))                                                        \
    X(neg, 1, obj_unary(args[0], OBJ_NEGATIVE))                                                              \
    X(pos, 1, obj_unary(args[0], OBJ_POSITIVE))                                                              \
    X(abs, 1, obj_unary(args[0], OBJ_ABSOLUTE))                                                              \
    X(inv, 1, obj_unary(args[0], OBJ_INVERT))                                                                \
    X(invert, 1, obj_unary(args[0], OBJ_INVERT))                                                             \
    X(lt, 2, obj_compare(args[0], args[1], OBJ_LT))                                                          \
    X(le, 2, obj_compare(args[0], args[1], OBJ_LE))                                                          \
    X(eq, 2, obj_compare(args[0], args[1], OBJ_EQ))                                                          \
    X(ne, 2, obj_compare(args[0], args[1], OBJ_NE))                                                          \
    X(gt, 2, obj_compare(args[0], args[1], OBJ_GT))                                                          \
    X(ge, 2, obj_compare(args[0], args[1], OBJ_GE))                                                          \
    X(concat, 2, obj_concat(args[0], args[1], false))                                                        \
    X(iconcat, 2, obj_concat(args[0], args[1], true))                                                        \
    X(index, 1, obj_exact_int_argument(args[0]))                                                             \
    X(truth, 1, obj_bool_or_failure(obj_is_true(args[0])))                                                   \
    X(not_, 1, obj_bool_or_failure(obj_not(args[0])))                                                        \
    X(is_, 2, obj_bool(args[0] == args[1]))                                                                  \
    X(is_not, 2, obj_bool(args[0] != args[1]))                                                               \
    X(is_none, 1, obj_bool(args[0] == OBJ_NONE))                                                             \
    X(is_not_none, 1, obj_bool(args[0] != OBJ_NONE))                                                         \
    X(contains, 2, obj_bool_or_failure(obj_contains(args[0], args[1])))                                      \
    X(countOf, 2, search(args[0], args[1], true))                                                            \
    X(indexOf, 2, search(args[0], args[1], false))                                                           \
    X(getitem, 2, obj_get_item(args[0], args[1]))                                                            \
    X(setitem, 3, obj_set_item(args[0], args[1], args[2]) < 0 ? NULL : OBJ_NONE)                             \
    X(delitem, 2, obj_del_item(args[0], args[1]) < 0 ? NULL : OBJ_NONE)

#define DEFINE(function, wanted, result)                                                                     \
    static ObjRef operator_##function(Obj *self, Obj *const *args, ObjSize count) {                          \
        return obj_check_arity(#function, count, wanted, wanted) < 0 ? NULL : (result);                      \
    }
SIMPLE_FUNCTIONS(DEFINE)

#define ROW(function, wanted, result)                                                                        \
    {.name = #function, .call = operator_##function, .arity = (wanted) == 1 ? OBJ_ONE_ARG : OBJ_ANY_ARGS},

const ObjMethodDef obj_operator_functions[] = {
    {.name = "length_hint", .call = operator_length_hint, .arity = OBJ_ANY_ARGS},
    {.name = "call", .call_keywords = operator_call, .arity = OBJ_ANY_ARGS},
    SIMPLE_FUNCTIONS(ROW){0},
};
