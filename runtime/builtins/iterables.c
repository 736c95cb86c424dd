/* The built-in functions that run through an iterable. */
#include "builtins/functions.h"
#include "classes/class.h"
#include "protocols/call.h"
#include "protocols/iteration.h"
#include "protocols/keywords.h"
#include "types/numbers/float.h"
#include "types/numbers/int.h"
#include "types/text/bytes.h"

#include <math.h>

/* ---- any, all and sorted ---- */

/* Whether some item has that truth. */
static int find_truth(Obj *iterable, bool wanted) {
    ObjRef iterator = obj_iter(iterable);
    if (!iterator)
        return -1;
    ObjRef (*next)(Obj *) = iterator->type->next;
    int found = 0;
    for (ObjRef item; found == 0 && (item = next(iterator));) {
        int truth = obj_is_true(item);
        found = truth < 0 ? -1 : truth == wanted;
        obj_decref(item);
    }
    obj_decref(iterator);
    return found == 0 ? obj_end_iteration() : found;
}

static ObjRef builtin_any(Obj *self, Obj *const *args, ObjSize count) {
    return obj_bool_or_failure(find_truth(args[0], true));
}

static ObjRef builtin_all(Obj *self, Obj *const *args, ObjSize count) {
    int found = find_truth(args[0], false);
    return found < 0 ? NULL : obj_bool(!found);
}

static ObjRef builtin_sorted(Obj *self, Obj *const *args, ObjSize count, const ObjKeywords *keywords) {
    ObjRef list = obj_check_arity("sorted", count, 1, 1) < 0 ? NULL : obj_list_from_iterable(args[0]);
    ObjRef sort = list ? obj_get_attr(list, OBJ_NAME(sort)) : NULL;
    ObjRef result = sort ? obj_call_general(sort, NULL, 0, keywords) : NULL;
    obj_xdecref(sort);
    if (obj_discard(result) < 0)
        obj_clear(&list);
    return list;
}

/* ---- min and max ---- */

typedef struct Extreme {
    ObjCompareOp beats;
    Obj *function; /* or NULL */
    ObjRef item, key;
} Extreme;

static int consider(Extreme *best, ObjRef item) {
    ObjRef key = best->function ? obj_call(best->function, &item, 1) : obj_retain(item);
    int wins = !key ? -1 : best->key ? obj_compare_bool(key, best->key, best->beats) : 1;
    if (wins > 0) {
        obj_replace(&best->key, key);
        obj_replace(&best->item, item);
    } else if (wins == 0) {
        obj_decref(item);
        obj_decref(key);
    } else {
        obj_xdecref(key);
        obj_decref(item);
    }
    return wins;
}

static ObjRef find_extreme(const char *name, ObjCompareOp beats, Obj *const *args, ObjSize count,
                           const ObjKeywords *keywords) {
    Obj *given[2];
    if (obj_check_arity(name, count, 1, OBJ_SIZE_MAX) < 0 ||
        obj_parse_arguments(&(ObjSignature){name, .names = {OBJ_NAME(key), OBJ_NAME(default)}}, NULL, 0,
                            keywords, given) < 0)
        return NULL;
    Obj *fallback = given[1];
    if (count > 1 && fallback)
        return obj_raise(&obj_exc_TypeError,
                         "Cannot specify a default for %s() with multiple positional arguments", name);
    ObjRef iterator = count == 1 ? obj_iter(args[0]) : NULL;
    if (count == 1 && !iterator)
        return NULL;
    Extreme best = {.beats = beats, .function = given[0] == OBJ_NONE ? NULL : given[0]};
    for (ObjSize i = 0;; i++) {
        ObjRef item = iterator ? obj_next(iterator) : i < count ? obj_retain(args[i]) : NULL;
        if (!item || consider(&best, item) < 0)
            break;
    }
    obj_xdecref(best.key);
    if (obj_error_occurred())
        obj_clear(&best.item);
    else if (!best.item)
        best.item = fallback ? obj_retain(fallback)
                             : obj_raise(&obj_exc_ValueError, "%s() iterable argument is empty", name);
    obj_xdecref(iterator);
    return best.item;
}

static ObjRef builtin_min(Obj *self, Obj *const *args, ObjSize count, const ObjKeywords *keywords) {
    return find_extreme("min", OBJ_LT, args, count, keywords);
}

static ObjRef builtin_max(Obj *self, Obj *const *args, ObjSize count, const ObjKeywords *keywords) {
    return find_extreme("max", OBJ_GT, args, count, keywords);
}

/* ---- sum. It adds small ints, then floats, then anything, and never goes back a stage. Each stage consumes
 * the total, and gives NULL on failure. ---- */

typedef struct Summation {
    Obj *iterator;
    bool is_finished;
} Summation;

static ObjRef next_term(Summation *summation) {
    ObjRef term = obj_next(summation->iterator);
    summation->is_finished = !term;
    return term;
}

/* Either may be NULL: the total for a failure, the term also for the end. */
static ObjRef add_term(ObjRef total, ObjRef term) {
    if (!term && !obj_error_occurred())
        return total;
    ObjRef sum = total && term ? obj_binary(total, term, OBJ_ADD) : NULL;
    obj_xdecref(total);
    obj_xdecref(term);
    return sum;
}

static bool is_small_int(const Obj *number) {
    return number->type == &obj_int_type && obj_int_is_compact(number);
}

static ObjRef add_small_ints(Summation *summation, ObjRef start) {
    int64_t total = obj_int_clamped(start), sum;
    obj_decref(start);
    ObjRef term;
    while ((term = next_term(summation)) && (is_small_int(term) || term->type == &obj_bool_type) &&
           !__builtin_add_overflow(total, obj_int_clamped(term), &sum)) {
        total = sum;
        obj_decref(term);
    }
    return add_term(obj_error_occurred() ? NULL : obj_int_new(total), term);
}

/* Neumaier's summation, which keeps what rounding has lost apart and adds it at the end. */
static ObjRef add_floats(Summation *summation, ObjRef start) {
    double total = obj_float_value(start), lost = 0, value;
    obj_decref(start);
    ObjRef term;
    while ((term = next_term(summation)) && (term->type == &obj_float_type || obj_is_int(term))) {
        if (!obj_is_int(term))
            value = obj_float_value(term);
        else if (obj_int_to_double(term, &value) < 0)
            break;
        double sum = total + value;
        lost += fabs(total) >= fabs(value) ? (total - sum) + value : (value - sum) + total;
        total = sum;
        obj_decref(term);
    }
    return add_term(obj_error_occurred() ? NULL
                                         : obj_float_new(lost != 0 && isfinite(lost) ? total + lost : total),
                    term);
}

static ObjRef starting_total(Obj *start) {
    if (obj_is_str(start))
        return obj_raise(&obj_exc_TypeError, "sum() can't sum strings [use ''.join(seq) instead]");
    if (obj_is_bytes(start))
        return obj_raise(&obj_exc_TypeError, "sum() can't sum bytes [use b''.join(seq) instead]");
    return obj_retain(start);
}

static ObjRef builtin_sum(Obj *self, Obj *const *args, ObjSize count, const ObjKeywords *keywords) {
    ObjSignature signature = {"sum", .unnamed = 1, .names = {OBJ_NAME(start)}, .required = 1,
                              .positional = 2};
    Obj *given[2];
    ObjRef iterator =
        obj_parse_arguments(&signature, args, count, keywords, given) < 0 ? NULL : obj_iter(given[0]);
    if (!iterator)
        return NULL;
    Summation summation = {.iterator = iterator};
    ObjRef total = given[1] ? starting_total(given[1]) : obj_int_new(0);
    if (total && is_small_int(total))
        total = add_small_ints(&summation, total);
    if (total && !summation.is_finished && total->type == &obj_float_type)
        total = add_floats(&summation, total);
    while (total && !summation.is_finished)
        total = add_term(total, next_term(&summation));
    obj_decref(iterator);
    return total;
}

const ObjMethodDef obj_iterable_functions[] = {
    {.name = "all", .call = builtin_all, .arity = OBJ_ONE_ARG},
    {.name = "any", .call = builtin_any, .arity = OBJ_ONE_ARG},
    {.name = "max", .call_keywords = builtin_max, .arity = OBJ_ANY_ARGS},
    {.name = "min", .call_keywords = builtin_min, .arity = OBJ_ANY_ARGS},
    {.name = "sorted", .call_keywords = builtin_sorted, .arity = OBJ_ANY_ARGS},
    {.name = "sum", .call_keywords = builtin_sum, .arity = OBJ_ANY_ARGS},
    {0},
};
