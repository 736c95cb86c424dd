/* The two forms of keyword arguments, and matching them to the parameters of a built-in. */
#include "protocols/keywords.h"

#include "protocols/call.h"
#include "types/exceptions/exception.h"
#include "types/sequences/tuple.h"
#include "types/tables/dict.h"
#include "types/text/str.h"

enum {
    KEYWORDS_ON_STACK = 4
};

/* ---- Forms ---- */

ObjSize obj_keywords_count(const ObjKeywords *keywords) {
    return !keywords ? 0 : keywords->dict ? obj_dict_size(keywords->dict) : obj_tuple_size(keywords->names);
}

bool obj_keywords_next(const ObjKeywords *keywords, ObjSize *position, Obj **name, Obj **value) {
    if (keywords && keywords->dict)
        return obj_dict_next(keywords->dict, position, name, value);
    if (*position >= obj_keywords_count(keywords))
        return false;
    *name = obj_tuple_item(keywords->names, *position);
    *value = keywords->values[(*position)++];
    return true;
}

const ObjKeywords *obj_keywords_named(Obj *names, Obj *const *values, ObjKeywords *storage) {
    *storage = (ObjKeywords){.names = names, .values = values};
    return names && obj_tuple_size(names) > 0 ? storage : NULL;
}

ObjRef obj_keywords_to_dict(const ObjKeywords *keywords) {
    ObjSize count = obj_keywords_count(keywords);
    Obj *on_stack[2 * KEYWORDS_ON_STACK];
    Obj **pairs = count <= KEYWORDS_ON_STACK ? on_stack : obj_memory_calloc((size_t)count, 2 * sizeof(Obj *));
    if (!pairs)
        return NULL;
    for (ObjSize position = 0, i = 0; i < count; i++)
        obj_keywords_next(keywords, &position, &pairs[2 * i], &pairs[2 * i + 1]);
    ObjRef dict = obj_dict_from_pairs(pairs, count);
    if (pairs != on_stack)
        obj_memory_free(pairs);
    return dict;
}

ObjRef obj_pass_as_dict(ObjKeywordCallFn function, Obj *self, Obj *const *args, ObjSize count,
                        const ObjKeywords *keywords) {
    OBJ_PACKED(args, count);
    if (keywords->dict)
        return function(self, args, count, keywords);
    ObjRef dict = obj_keywords_to_dict(keywords);
    ObjRef result = dict ? function(self, args, count, &(ObjKeywords){.dict = dict}) : NULL;
    obj_xdecref(dict);
    return result;
}

/* Gives a tuple of the names, and a reference to each value: on the stack if they fit, or else in a block. */
static ObjRef *split_dict(Obj *dict, ObjRef *names, ObjRef *on_stack) {
    OBJ_LOCKED(dict);
    ObjSize count = obj_dict_size(dict);
    if (!(*names = obj_tuple_new(count)))
        return NULL;
    ObjRef *values = count <= KEYWORDS_ON_STACK ? on_stack : obj_memory_calloc((size_t)count, sizeof(ObjRef));
    Obj *name, *value;
    for (ObjSize position = 0, i = 0; values && obj_dict_next(dict, &position, &name, &value); i++) {
        obj_tuple_slots(*names)[i] = obj_retain(name);
        values[i] = obj_retain(value);
    }
    return values;
}

int obj_check_keywords_are_strs(const ObjKeywords *keywords) {
    Obj *name, *value;
    for (ObjSize position = 0; obj_keywords_next(keywords, &position, &name, &value);)
        if (!obj_is_str(name)) {
            obj_raise(&obj_exc_TypeError, "keywords must be strings");
            return -1;
        }
    return 0;
}

ObjRef obj_pass_as_names(ObjKeywordCallFn function, Obj *self, Obj *const *args, ObjSize count,
                         const ObjKeywords *keywords) {
    if (!keywords->dict)
        return function(self, args, count, keywords);
    for (ObjSize i = 0; i < count; i++)
        obj_incref(args[i]);
    ObjRef on_stack[KEYWORDS_ON_STACK];
    ObjRef names, result = NULL, *values = split_dict(keywords->dict, &names, on_stack);
    ObjKeywords named = {.names = names, .values = values};
    if (values && obj_check_keywords_are_strs(&named) == 0)
        result = function(self, args, count, &named);
    for (ObjSize i = 0; i < count; i++)
        obj_decref(args[i]);
    for (ObjSize i = 0; values && i < obj_tuple_size(names); i++)
        obj_decref(values[i]);
    if (values != on_stack)
        obj_memory_free(values);
    obj_xdecref(names);
    return result;
}

/* Any KeyError with one argument is taken for a name that is there already. */
static void explain_failed_merge(Obj *callable, const Obj *mapping) {
    bool is_duplicate = obj_error_matches(&obj_exc_KeyError);
    if (!is_duplicate && !obj_error_matches(&obj_exc_AttributeError))
        return;
    ObjRef error = obj_error_take();
    ObjRef args = is_duplicate ? obj_field_get(error, &obj_as_exception(error)->args) : NULL;
    if (is_duplicate && (!args || obj_tuple_size(args) != 1)) {
        obj_xdecref(args);
        obj_error_restore(error);
        return;
    }
    if (!is_duplicate)
        obj_clear(&error);
    ObjRef description = obj_callable_description(callable);
    if (description && is_duplicate)
        obj_raise(&obj_exc_TypeError, "%U got multiple values for keyword argument '%S'", description,
                  obj_tuple_item(args, 0));
    else if (description)
        obj_raise(&obj_exc_TypeError, "%U argument after ** must be a mapping, not %.200s", description,
                  mapping->type->name);
    obj_xdecref(description);
    obj_xdecref(error);
    obj_xdecref(args);
}

int obj_keywords_merge(Obj *callable, Obj *keywords, Obj *mapping) {
    int status = obj_dict_merge(keywords, mapping, OBJ_REFUSE_DUPLICATES);
    if (status < 0)
        explain_failed_merge(callable, mapping);
    return status;
}

ObjRef obj_refuse_keywords(const char *name) {
    return obj_raise(&obj_exc_TypeError, "%.200s() takes no keyword arguments", name);
}

/* ---- The parameters of a built-in ---- */

static const char *plural(ObjSize count) {
    return count == 1 ? "" : "s";
}

static int check_counts(const ObjSignature *signature, int total, ObjSize count, ObjSize keyword_count) {
    const char *function = signature->function;
    int most = signature->positional;
    int fewest = signature->unnamed < signature->required ? signature->unnamed : signature->required;
    if (count + keyword_count > total)
        obj_raise(&obj_exc_TypeError, "%s() takes at most %d %sargument%s (%zd given)", function, total,
                  count == 0 ? "keyword " : "", plural(total), count + keyword_count);
    else if (count > most && most == 0)
        obj_raise(&obj_exc_TypeError, "%s() takes no positional arguments", function);
    else if (count > most)
        obj_raise(&obj_exc_TypeError, "%s() takes %s %d positional argument%s (%zd given)", function,
                  signature->required < most ? "at most" : "exactly", most, plural(most), count);
    else if (count < fewest)
        obj_raise(&obj_exc_TypeError, "%s() takes %s %d positional argument%s (%zd given)", function,
                  fewest < most ? "at least" : "exactly", fewest, plural(fewest), count);
    else
        return 0;
    return -1;
}

/* A name that is of a subclass of str runs its hooks only in a dict. */
static OBJ_FAST_PATH int find_keyword(const ObjKeywords *keywords, Obj *wanted, Obj **value) {
    if (keywords->dict) {
        int found = obj_dict_get(keywords->dict, wanted, value);
        obj_xdecref(*value); /* the dict is the call's own */
        return found;
    }
    ObjSize position = 0, count = obj_tuple_size(keywords->names);
    while (position < count && !obj_str_equal(obj_tuple_item(keywords->names, position), wanted))
        position++;
    *value = position < count ? keywords->values[position] : NULL;
    return position < count;
}

static int is_parameter(Obj *keyword, const ObjSignature *signature) {
    int equal = 0;
    for (Obj *const *name = signature->names; equal == 0 && *name; name++)
        equal = signature->is_old_style ? obj_str_equal(*name, keyword)
                                        : obj_compare_bool(*name, keyword, OBJ_EQ);
    return equal;
}

static OBJ_SLOW_PATH void explain_unused_keyword(const ObjSignature *signature, int named, ObjSize count,
                                                 const ObjKeywords *keywords) {
    Obj *keyword, *value;
    for (int i = signature->unnamed; i < count; i++) {
        Obj *name = signature->names[i - signature->unnamed];
        int found = find_keyword(keywords, name, &value);
        if (found > 0)
            obj_raise(&obj_exc_TypeError, "argument for %s() given by name ('%U') and position (%d)",
                      signature->function, name, i + 1);
        if (found != 0)
            return;
    }
    for (ObjSize position = 0; obj_keywords_next(keywords, &position, &keyword, &value);) {
        if (!obj_is_str(keyword)) {
            obj_check_keywords_are_strs(keywords);
            return;
        }
        int is_known = is_parameter(keyword, signature);
        ObjRef function = is_known == 0 ? obj_str_new(signature->function) : NULL;
        if (function)
            obj_raise_unexpected_keyword(function, keyword, signature->names, named);
        obj_xdecref(function);
        if (is_known <= 0)
            return;
    }
    obj_raise(&obj_exc_TypeError, "invalid keyword argument for %s()", signature->function);
}

int obj_parse_arguments(const ObjSignature *signature, Obj *const *args, ObjSize count,
                        const ObjKeywords *keywords, Obj **values) {
    int total = signature->unnamed;
    while (signature->names[total - signature->unnamed])
        total++;
    ObjSize unused = obj_keywords_count(keywords);
    if (check_counts(signature, total, count, unused) < 0)
        return -1;
    for (int i = 0; i < total; i++) {
        values[i] = i < count ? args[i] : NULL;
        if (i < count || i < signature->unnamed)
            continue;
        Obj *name = signature->names[i - signature->unnamed];
        int found = unused > 0 ? find_keyword(keywords, name, &values[i]) : 0;
        if (found == 0 && i < signature->required)
            obj_raise(&obj_exc_TypeError, "%s() missing required argument '%U' (pos %d)", signature->function,
                      name, i + 1);
        if (found < 0 || (found == 0 && i < signature->required))
            return -1;
        unused -= found;
    }
    if (unused > 0)
        explain_unused_keyword(signature, total - signature->unnamed, count, keywords);
    return unused > 0 ? -1 : 0;
}
