/* The methods of str. Whether a result is the receiver, a shared str or a new one follows CPython. */
#define _GNU_SOURCE /* memmem */
#include "protocols/arguments.h"
#include "protocols/keywords.h"
#include "types/sequences/list.h"
#include "types/text/format.h"
#include "types/text/text.h"
#include "types/text/unicode.h"
#include "types/text/writer.h"

static const char *data_at(const Obj *text, ObjSize index) {
    return (const char *)obj_as_str(text)->data + index * obj_as_str(text)->width;
}

static void write_part(ObjWriter *writer, const Obj *text, ObjSize start, ObjSize end) {
    for (ObjSize i = start; i < end; i++)
        obj_writer_char(writer, obj_str_char(text, i));
}

/* Unlike obj_writer_finish, this never gives the shared str of one character. */
static ObjRef finish_as_new(ObjWriter *writer) {
    ObjRef text = obj_writer_finish(writer);
    return text && obj_str_length(text) == 1 && obj_is_immortal(text) ? obj_str_copy(text) : text;
}

/* ---- Searching ---- */

/* The needle must fit. */
static bool matches_at(const Obj *text, const Obj *needle, ObjSize start) {
    for (ObjSize i = 0; i < obj_str_length(needle); i++)
        if (obj_str_char(text, start + i) != obj_str_char(needle, i))
            return false;
    return true;
}

ObjSize obj_str_find(const Obj *text, const Obj *needle, ObjSize start) {
    int width = obj_as_str(text)->width;
    if (obj_as_str(needle)->width != width) {
        for (; start + obj_str_length(needle) <= obj_str_length(text); start++)
            if (matches_at(text, needle, start))
                return start;
        return -1;
    }
    /* A match of the bytes counts only if it starts on a code point. */
    const char *first = data_at(text, 0), *end = data_at(text, obj_str_length(text));
    size_t size = (size_t)obj_str_length(needle) * width;
    for (const char *at = data_at(text, start);
         (at = memmem(at, (size_t)(end - at), data_at(needle, 0), size)); at++)
        if ((at - first) % width == 0)
            return (at - first) / width;
    return -1;
}

static int read_bound(Obj *argument, ObjSize length, ObjSize *bound) {
    if (argument == OBJ_NONE)
        return 0;
    if (!obj_has_index(argument)) {
        obj_raise(&obj_exc_TypeError, "slice indices must be integers or None or have an __index__ method");
        return -1;
    }
    if (obj_index_argument(argument, NULL, bound) < 0)
        return -1;
    if (*bound < 0)
        *bound = *bound + length < 0 ? 0 : *bound + length;
    return 0;
}

/* The second and third arguments. The start may lie past the end. */
static int read_bounds(const Obj *text, Obj *const *args, ObjSize count, ObjSize *start, ObjSize *end) {
    ObjSize length = obj_str_length(text);
    *start = 0;
    *end = length;
    if ((count > 1 && read_bound(args[1], length, start) < 0) ||
        (count > 2 && read_bound(args[2], length, end) < 0))
        return -1;
    *end = *end < length ? *end : length;
    return 0;
}

static ObjRef locate(const char *name, bool from_end, bool must_exist, Obj *self, Obj *const *args,
                     ObjSize count) {
    if (obj_check_arity(name, count, 1, 3) < 0)
        return NULL;
    if (!obj_is_str(args[0]))
        return obj_raise(&obj_exc_TypeError, "%s() argument 1 must be str, not %.50s", name,
                         obj_argument_type_name(args[0]));
    ObjSize start, end;
    if (read_bounds(self, args, count, &start, &end) < 0)
        return NULL;
    ObjSize last = end - obj_str_length(args[0]);
    ObjSize at = start > last ? -1 : from_end ? last : obj_str_find(self, args[0], start);
    while (from_end && at >= start && !matches_at(self, args[0], at))
        at--;
    if (at >= start && at <= last)
        return obj_int_new(at);
    return must_exist ? obj_raise(&obj_exc_ValueError, "substring not found") : obj_int_new(-1);
}

static ObjRef str_find(Obj *self, Obj *const *args, ObjSize count) {
    return locate("find", false, false, self, args, count);
}

static ObjRef str_rfind(Obj *self, Obj *const *args, ObjSize count) {
    return locate("rfind", true, false, self, args, count);
}

static ObjRef str_index(Obj *self, Obj *const *args, ObjSize count) {
    return locate("index", false, true, self, args, count);
}

static ObjRef str_rindex(Obj *self, Obj *const *args, ObjSize count) {
    return locate("rindex", true, true, self, args, count);
}

static ObjRef has_affix(const char *name, bool at_end, Obj *self, Obj *const *args, ObjSize count) {
    ObjSize start, end, affix_count = 1;
    if (obj_check_arity(name, count, 1, 3) < 0 || read_bounds(self, args, count, &start, &end) < 0)
        return NULL;
    bool is_tuple = obj_has_flag(args[0], OBJ_TYPE_IS_TUPLE);
    Obj *const *affixes = is_tuple ? obj_tuple_items(args[0], &affix_count) : args;
    for (ObjSize i = 0; i < affix_count; i++) {
        if (!obj_is_str(affixes[i]))
            return obj_raise(&obj_exc_TypeError,
                             is_tuple ? "tuple for %s must only contain str, not %.100s"
                                      : "%s first arg must be str or a tuple of str, not %.100s",
                             name, affixes[i]->type->name);
        ObjSize last = end - obj_str_length(affixes[i]);
        if (start <= last && matches_at(self, affixes[i], at_end ? last : start))
            return OBJ_TRUE;
    }
    return OBJ_FALSE;
}

static ObjRef str_startswith(Obj *self, Obj *const *args, ObjSize count) {
    return has_affix("startswith", false, self, args, count);
}

static ObjRef str_endswith(Obj *self, Obj *const *args, ObjSize count) {
    return has_affix("endswith", true, self, args, count);
}

/* ---- Joining and splitting ---- */

ObjRef obj_str_join(Obj *separator, Obj *const *items, ObjSize count) {
    if (count == 1 && items[0]->type == &obj_str_type)
        return obj_retain(items[0]);
    ObjWriter writer;
    obj_writer_init(&writer);
    for (ObjSize i = 0; i < count && !writer.failed; i++) {
        if (obj_is_str(items[i])) {
            obj_writer_str(&writer, i > 0 ? separator : OBJ_EMPTY_STR);
            obj_writer_str(&writer, items[i]);
        } else {
            obj_raise(&obj_exc_TypeError, "sequence item %zd: expected str instance, %.80s found", i,
                      items[i]->type->name);
            obj_writer_fail(&writer);
        }
    }
    return finish_as_new(&writer);
}

static ObjRef join_sequence(Obj *separator, Obj *sequence) {
    OBJ_LOCKED(sequence);
    ObjSize count;
    Obj *const *items = obj_fast_items(sequence, &count);
    return obj_str_join(separator, items, count);
}

static ObjRef str_join(Obj *self, Obj *const *args, ObjSize count) {
    ObjRef sequence = obj_sequence_fast(args[0], "can only join an iterable");
    ObjRef text = sequence ? join_sequence(self, sequence) : NULL;
    obj_xdecref(sequence);
    return text;
}

/* Takes NULL as a failure to pass on. */
static int append_piece(Obj *list, ObjRef piece) {
    int status = piece ? obj_list_append(list, piece) : -1;
    obj_xdecref(piece);
    return status;
}

static ObjSize skip_while(const Obj *text, ObjSize at, bool is_space) {
    while (at < obj_str_length(text) && obj_unicode_is_space(obj_str_char(text, at)) == is_space)
        at++;
    return at;
}

/* In these two a negative limit never runs out. */
static int split_at_spaces(Obj *list, Obj *text, ObjSize limit) {
    ObjSize length = obj_str_length(text);
    for (ObjSize start = 0, end; (start = skip_while(text, start, true)) < length; start = end) {
        if (obj_list_size(list) == limit)
            return append_piece(
                list, obj_str_from_chars(data_at(text, start), obj_as_str(text)->width, length - start));
        end = skip_while(text, start, false);
        if (append_piece(list, obj_str_substring(text, start, end)) < 0)
            return -1;
    }
    return 0;
}

static int split_at(Obj *list, Obj *text, const Obj *separator, ObjSize limit) {
    if (obj_as_str(separator)->width > obj_as_str(text)->width ||
        obj_str_length(separator) > obj_str_length(text))
        return obj_list_append(list, text);
    ObjSize start = 0;
    for (ObjSize end; obj_list_size(list) != limit && (end = obj_str_find(text, separator, start)) >= 0;
         start = end + obj_str_length(separator))
        if (append_piece(list, obj_str_substring(text, start, end)) < 0)
            return -1;
    return append_piece(list, obj_str_substring(text, start, obj_str_length(text)));
}

static ObjRef str_split(Obj *self, Obj *const *args, ObjSize count, const ObjKeywords *keywords) {
    ObjSignature signature = {"split", .names = {OBJ_NAME(sep), OBJ_NAME(maxsplit)}, .positional = 2};
    Obj *given[2];
    ObjSize limit = -1;
    if (obj_parse_arguments(&signature, args, count, keywords, given) < 0 ||
        (given[1] && obj_size_argument(given[1], &limit) < 0))
        return NULL;
    const Obj *separator = given[0] == OBJ_NONE ? NULL : given[0];
    if (separator && !obj_is_str(separator))
        return obj_raise(&obj_exc_TypeError, "must be str or None, not %.100s", separator->type->name);
    if (separator && obj_str_length(separator) == 0)
        return obj_raise(&obj_exc_ValueError, "empty separator");
    ObjRef list = obj_list_new();
    if (list && (separator ? split_at(list, self, separator, limit) : split_at_spaces(list, self, limit)) < 0)
        obj_clear(&list);
    return list;
}

/* ---- Replacing and stripping ---- */

static ObjRef replace(Obj *text, Obj *old, Obj *new, ObjSize limit) {
    ObjSize length = obj_str_length(text), old_length = obj_str_length(old), done = 0, copied = 0;
    ObjWriter writer;
    obj_writer_init(&writer);
    for (ObjSize at = 0;
         done != limit && !writer.failed && at <= length && (at = obj_str_find(text, old, at)) >= 0; done++) {
        write_part(&writer, text, copied, at);
        obj_writer_str(&writer, new);
        copied = at + old_length;
        at = copied + (old_length == 0);
    }
    if (done == 0)
        return obj_str_exact(text);
    write_part(&writer, text, copied, length);
    return finish_as_new(&writer);
}

static ObjRef str_replace(Obj *self, Obj *const *args, ObjSize count, const ObjKeywords *keywords) {
    ObjSignature signature = {"replace", .unnamed = 2, .names = {OBJ_NAME(count)}, .required = 2,
                              .positional = 3};
    Obj *given[3];
    ObjSize limit = -1;
    if (obj_parse_arguments(&signature, args, count, keywords, given) < 0 ||
        obj_check_str_argument("replace() argument 1", given[0]) < 0 ||
        obj_check_str_argument("replace() argument 2", given[1]) < 0 ||
        (given[2] && obj_size_argument(given[2], &limit) < 0))
        return NULL;
    bool changes_nothing = given[0] == given[1] || obj_str_length(given[0]) + obj_str_length(given[1]) == 0;
    return replace(self, given[0], given[1], changes_nothing ? 0 : limit);
}

static bool is_stripped(uint32_t code_point, const Obj *characters) {
    if (!characters)
        return obj_unicode_is_space(code_point);
    for (ObjSize i = 0; i < obj_str_length(characters); i++)
        if (obj_str_char(characters, i) == code_point)
            return true;
    return false;
}

static ObjRef strip(const char *name, bool left, bool right, Obj *self, Obj *const *args, ObjSize count) {
    if (obj_check_arity(name, count, 0, 1) < 0)
        return NULL;
    const Obj *characters = count > 0 && args[0] != OBJ_NONE ? args[0] : NULL;
    if (characters && !obj_is_str(characters))
        return obj_raise(&obj_exc_TypeError, "%s arg must be None or str", name);
    ObjSize start = 0, end = obj_str_length(self);
    while (left && start < end && is_stripped(obj_str_char(self, start), characters))
        start++;
    while (right && start < end && is_stripped(obj_str_char(self, end - 1), characters))
        end--;
    return obj_str_substring(self, start, end);
}

static ObjRef str_strip(Obj *self, Obj *const *args, ObjSize count) {
    return strip("strip", true, true, self, args, count);
}

static ObjRef str_lstrip(Obj *self, Obj *const *args, ObjSize count) {
    return strip("lstrip", true, false, self, args, count);
}

static ObjRef str_rstrip(Obj *self, Obj *const *args, ObjSize count) {
    return strip("rstrip", false, true, self, args, count);
}

/* ---- Case ---- */

enum {
    CAPITAL_SIGMA = 0x3A3,
    FINAL_SIGMA = 0x3C2
};

/* Whether the nearest character in that direction, passing over marks and their kin, has a case. */
static bool has_cased_neighbour(const Obj *text, ObjSize at, int step) {
    for (at += step; at >= 0 && at < obj_str_length(text); at += step)
        if (!obj_unicode_is_case_ignorable(obj_str_char(text, at)))
            return obj_unicode_is_cased(obj_str_char(text, at));
    return false;
}

static ObjRef change_case(const Obj *text, bool to_upper) {
    ObjWriter writer;
    obj_writer_init(&writer);
    for (ObjSize i = 0; i < obj_str_length(text); i++) {
        uint32_t code_point = obj_str_char(text, i), changed[OBJ_MAX_CASE_LENGTH];
        int count = obj_unicode_change_case(code_point, to_upper, changed);
        if (code_point == CAPITAL_SIGMA && !to_upper && has_cased_neighbour(text, i, -1) &&
            !has_cased_neighbour(text, i, 1))
            changed[0] = FINAL_SIGMA;
        for (int k = 0; k < count; k++)
            obj_writer_char(&writer, changed[k]);
    }
    return finish_as_new(&writer);
}

static ObjRef str_lower(Obj *self, Obj *const *args, ObjSize count) {
    return change_case(self, false);
}

static ObjRef str_upper(Obj *self, Obj *const *args, ObjSize count) {
    return change_case(self, true);
}

static ObjRef str_get_new_args(Obj *self, Obj *const *args, ObjSize count) {
    return obj_new_args_of(obj_str_copy(self));
}

const ObjMethodDef obj_str_methods[] = {
    {.name = "endswith", .call = str_endswith, .arity = OBJ_ANY_ARGS},
    {.name = "find", .call = str_find, .arity = OBJ_ANY_ARGS},
    {.name = "format", .call_keywords = obj_str_fill_template, .arity = OBJ_ANY_ARGS, .wants_dict = true},
    {.name = "index", .call = str_index, .arity = OBJ_ANY_ARGS},
    {.name = "join", .call = str_join, .arity = OBJ_ONE_ARG},
    {.name = "lower", .call = str_lower, .arity = OBJ_NO_ARGS},
    {.name = "lstrip", .call = str_lstrip, .arity = OBJ_ANY_ARGS},
    {.name = "replace", .call_keywords = str_replace, .arity = OBJ_ANY_ARGS},
    {.name = "rfind", .call = str_rfind, .arity = OBJ_ANY_ARGS},
    {.name = "rindex", .call = str_rindex, .arity = OBJ_ANY_ARGS},
    {.name = "rstrip", .call = str_rstrip, .arity = OBJ_ANY_ARGS},
    {.name = "split", .call_keywords = str_split, .arity = OBJ_ANY_ARGS},
    {.name = "startswith", .call = str_startswith, .arity = OBJ_ANY_ARGS},
    {.name = "strip", .call = str_strip, .arity = OBJ_ANY_ARGS},
    {.name = "upper", .call = str_upper, .arity = OBJ_NO_ARGS},
    {.name = "__format__", .call = obj_format_str_method, .arity = OBJ_ONE_ARG},
    {.name = "__getnewargs__", .call = str_get_new_args, .arity = OBJ_NO_ARGS},
    {0},
};
