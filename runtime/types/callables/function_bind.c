/* Matching the arguments of a call to a function's parameters. The steps and their errors come in CPython's
 * order. A keyword may be of a subclass of str, so comparing, hashing or showing it can run a hook. */
#include "core/pin.h"
#include "protocols/keywords.h"
#include "types/callables/function.h"
#include "types/sequences/sequence.h"
#include "types/text/str.h"
#include "types/text/writer.h"

static ObjSize named_count(const ObjCode *code) {
    return code->parameter_count + code->keyword_only_count;
}

static ObjSize default_count(const ObjFunction *function) {
    return function->defaults ? obj_tuple_size(function->defaults) : 0;
}

static ObjSize count_unbound(const ObjRef *locals, ObjSize start, ObjSize end) {
    ObjSize unbound = 0;
    for (ObjSize i = start; i < end; i++)
        unbound += !locals[i];
    return unbound;
}

static const char *plural(ObjSize count) {
    return count == 1 ? "" : "s";
}

/* ---- Defaults ---- */

static OBJ_SLOW_PATH int raise_too_many(const ObjFunction *function, const ObjRef *locals, ObjSize given) {
    const ObjCode *code = function->code;
    ObjSize most = code->parameter_count;
    ObjSize named = code->keyword_only_count - count_unbound(locals, most, named_count(code));
    ObjWriter writer;
    obj_writer_init(&writer);
    if (default_count(function) > 0)
        obj_writer_format(&writer, "from %zd to %zd positional arguments", most - default_count(function),
                          most);
    else
        obj_writer_format(&writer, "%zd positional argument%s", most, plural(most));
    obj_writer_format(&writer, " but %zd", given);
    if (named > 0)
        obj_writer_format(&writer, " positional argument%s (and %zd keyword-only argument%s)", plural(given),
                          named, plural(named));
    ObjRef counts = obj_writer_finish(&writer);
    if (counts)
        obj_raise(&obj_exc_TypeError, "%U() takes %U %s given", function->qualname, counts,
                  given == 1 && named == 0 ? "was" : "were");
    obj_xdecref(counts);
    return -1;
}

/* Names the unbound parameters of a range: 'a', 'b', and 'c'. */
static OBJ_SLOW_PATH int raise_missing(const ObjFunction *function, const ObjRef *locals, ObjSize start,
                                       ObjSize end, const char *kind) {
    ObjSize missing = count_unbound(locals, start, end), written = 0;
    ObjWriter writer;
    obj_writer_init(&writer);
    for (ObjSize i = start; i < end; i++) {
        if (locals[i])
            continue;
        written++;
        obj_writer_ascii(&writer, written == 1        ? ""
                                  : written < missing ? ", "
                                  : missing == 2      ? " and "
                                                      : ", and ");
        obj_writer_repr(&writer, function->code->parameter_names[i]);
    }
    ObjRef names = obj_writer_finish(&writer);
    if (names)
        obj_raise(&obj_exc_TypeError, "%U() missing %zd required %s argument%s: %U", function->qualname,
                  missing, kind, plural(missing), names);
    obj_xdecref(names);
    return -1;
}

static int require_bound(const ObjFunction *function, const ObjRef *locals, ObjSize start, ObjSize end,
                         const char *kind) {
    return count_unbound(locals, start, end) ? raise_missing(function, locals, start, end, kind) : 0;
}

static int apply_keyword_defaults(const ObjFunction *function, ObjRef *locals) {
    const ObjCode *code = function->code;
    for (ObjSize i = code->parameter_count; i < named_count(code); i++) {
        if (locals[i] || !function->keyword_defaults)
            continue;
        ObjPin pin; /* a key's `__eq__` can replace the dict */
        int found = obj_dict_get(obj_pin(&pin, function->keyword_defaults, NULL), code->parameter_names[i],
                                 &locals[i]);
        obj_unpin(&pin);
        if (found < 0)
            return -1;
    }
    return require_bound(function, locals, code->parameter_count, named_count(code), "keyword-only");
}

int obj_function_apply_defaults(ObjFunction *function, ObjRef *locals, ObjSize given) {
    OBJ_LOCKED(function);
    const ObjCode *code = function->code;
    ObjSize wanted = code->parameter_count, required = wanted - default_count(function);
    if (given > wanted && !code->has_star_args)
        return raise_too_many(function, locals, given);
    if (given < required && require_bound(function, locals, given, required, "positional") < 0)
        return -1;
    for (ObjSize i = given; i < wanted; i++)
        if (!locals[i])
            locals[i] = obj_retain(obj_tuple_item(function->defaults, i - required));
    return code->keyword_only_count > 0 ? apply_keyword_defaults(function, locals) : 0;
}

/* ---- Keywords ---- */

static int find_parameter(const ObjCode *code, Obj *keyword, ObjSize *index) {
    for (*index = code->positional_only_count; *index < named_count(code); ++*index)
        if (code->parameter_names[*index] == keyword)
            return 1;
    for (*index = code->positional_only_count; *index < named_count(code); ++*index) {
        int equal = obj_compare_bool(keyword, code->parameter_names[*index], OBJ_EQ);
        if (equal != 0)
            return equal;
    }
    return 0;
}

static int list_positional_only(Obj *list, const ObjCode *code, const Obj *keywords) {
    for (ObjSize i = 0; i < code->positional_only_count; i++) {
        for (ObjSize k = 0; k < obj_tuple_size(keywords); k++) {
            int equal = obj_compare_bool(code->parameter_names[i], obj_tuple_item(keywords, k), OBJ_EQ);
            if (equal < 0 || (equal && obj_list_append(list, obj_tuple_item(keywords, k)) < 0))
                return -1;
        }
    }
    return 0;
}

static void raise_positional_only(ObjFunction *function, const Obj *list) {
    ObjRef separator = obj_str_new(", ");
    ObjRef names =
        separator ? obj_str_join(separator, ((const ObjList *)list)->items, obj_list_size(list)) : NULL;
    obj_xdecref(separator);
    OBJ_LOCKED(function);
    if (names)
        obj_raise(&obj_exc_TypeError,
                  "%U() got some positional-only arguments passed as keyword arguments: '%U'",
                  function->qualname, names);
    obj_xdecref(names);
}

/* Raises if any of the keywords names a parameter that is positional only. */
static OBJ_SLOW_PATH int check_no_positional_only(ObjFunction *function, const Obj *keywords) {
    ObjRef list = obj_list_new();
    int status = list ? list_positional_only(list, function->code, keywords) : -1;
    if (status == 0 && obj_list_size(list) > 0) {
        raise_positional_only(function, list);
        status = -1;
    }
    obj_xdecref(list);
    return status;
}

/* Takes a reference of its own to the value. */
static int place_keyword(ObjFunction *function, ObjRef *locals, const ObjKeywords *keywords,
                         ObjSize position) {
    const ObjCode *code = function->code;
    Obj *keyword = obj_tuple_item(keywords->names, position), *value = keywords->values[position];
    ObjSize index;
    int found = find_parameter(code, keyword, &index);
    if (found > 0 && !locals[index]) {
        locals[index] = obj_retain(value);
        return 0;
    }
    if (found == 0 && code->has_star_keywords)
        return obj_dict_set(locals[named_count(code) + code->has_star_args], keyword, value);
    if (found < 0 || (found == 0 && check_no_positional_only(function, keywords->names) < 0))
        return -1;
    ObjRef name = obj_field_get(&function->head, &function->qualname);
    if (found)
        obj_raise(&obj_exc_TypeError, "%U() got multiple values for argument '%S'", name, keyword);
    else
        obj_raise_unexpected_keyword(name, keyword, code->parameter_names + code->positional_only_count,
                                     named_count(code) - code->positional_only_count);
    obj_decref(name);
    return -1;
}

int obj_function_bind(ObjFunction *function, ObjRef *locals, const ObjRef *args, ObjSize count,
                      const ObjKeywords *keywords) {
    const ObjCode *code = function->code;
    ObjSize fitting = count < code->parameter_count ? count : code->parameter_count;
    ObjRef *starred = locals + named_count(code);
    for (ObjSize i = 0; i < fitting; i++)
        locals[i] = args[i];
    bool is_bound = !code->has_star_keywords || (starred[code->has_star_args] = obj_dict_new());
    if (is_bound && code->has_star_args)
        is_bound = (*starred = count > fitting ? obj_tuple_from_array(args + fitting, count - fitting)
                                               : OBJ_EMPTY_TUPLE);
    for (ObjSize i = fitting; i < count; i++)
        obj_decref(args[i]);
    for (ObjSize i = 0, end = obj_keywords_count(keywords); i < end; i++) {
        is_bound = is_bound && place_keyword(function, locals, keywords, i) == 0;
        obj_decref(keywords->values[i]);
    }
    return is_bound ? obj_function_apply_defaults(function, locals, count) : -1;
}
