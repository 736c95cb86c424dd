/* The built-in functions that take or give a number. */
#include "builtins/functions.h"
#include "protocols/arguments.h"
#include "protocols/attribute.h"
#include "protocols/keywords.h"
#include "types/text/text.h"

static ObjRef builtin_abs(Obj *self, Obj *const *args, ObjSize count) {
    return obj_unary(args[0], OBJ_ABSOLUTE);
}

static ObjRef builtin_divmod(Obj *self, Obj *const *args, ObjSize count) {
    return obj_check_arity("divmod", count, 2, 2) < 0 ? NULL : obj_binary(args[0], args[1], OBJ_DIVMOD);
}

static ObjRef builtin_pow(Obj *self, Obj *const *args, ObjSize count, const ObjKeywords *keywords) {
    ObjSignature signature = {"pow", .names = {OBJ_NAME(base), OBJ_NAME(exp), OBJ_NAME(mod)}, .required = 2,
                              .positional = 3};
    Obj *given[3];
    if (obj_parse_arguments(&signature, args, count, keywords, given) < 0)
        return NULL;
    return obj_power(given[0], given[1], given[2] ? given[2] : OBJ_NONE);
}

static ObjRef builtin_round(Obj *self, Obj *const *args, ObjSize count, const ObjKeywords *keywords) {
    ObjSignature signature = {"round", .names = {OBJ_NAME(number), OBJ_NAME(ndigits)}, .required = 1,
                              .positional = 2};
    Obj *given[2];
    if (obj_parse_arguments(&signature, args, count, keywords, given) < 0)
        return NULL;
    ObjRef receiver, method = obj_lookup_special_method(given[0], OBJ_NAME(__round__), &receiver);
    if (!method)
        return obj_absent_or_error() < 0
                   ? NULL
                   : obj_raise(&obj_exc_TypeError, "type %.100s doesn't define __round__ method",
                               given[0]->type->name);
    bool wants_self = receiver != NULL;
    obj_xdecref(receiver);
    ObjRef result = obj_call(method, given + !wants_self, wants_self + (given[1] && given[1] != OBJ_NONE));
    obj_decref(method);
    return result;
}

static ObjRef write_in_base(Obj *number, int base, const char *prefix) {
    ObjRef text = obj_index(number);
    if (text)
        obj_replace(&text, obj_int_to_text(text, base));
    if (text) {
        const char *digits = obj_as_str(text)->data;
        obj_replace(&text,
                    obj_str_format("%s%s%s", *digits == '-' ? "-" : "", prefix, digits + (*digits == '-')));
    }
    return text;
}

static ObjRef builtin_bin(Obj *self, Obj *const *args, ObjSize count) {
    return write_in_base(args[0], 2, "0b");
}

static ObjRef builtin_oct(Obj *self, Obj *const *args, ObjSize count) {
    return write_in_base(args[0], 8, "0o");
}

static ObjRef builtin_hex(Obj *self, Obj *const *args, ObjSize count) {
    return write_in_base(args[0], 16, "0x");
}

static ObjRef builtin_chr(Obj *self, Obj *const *args, ObjSize count) {
    ObjSize code_point;
    if (obj_index_argument(args[0], NULL, &code_point) < 0)
        return NULL;
    if (code_point < 0 || code_point > OBJ_MAX_CHAR)
        return obj_raise(&obj_exc_ValueError, "chr() arg not in range(0x110000)");
    return obj_str_from_char((uint32_t)code_point);
}

static ObjRef builtin_ord(Obj *self, Obj *const *args, ObjSize count) {
    const Obj *text = args[0];
    if (!obj_is_str(text) && !obj_is_bytes(text))
        return obj_raise(&obj_exc_TypeError, "ord() expected string of length 1, but %.200s found",
                         text->type->name);
    ObjSize length = obj_is_str(text) ? obj_str_length(text) : obj_var_size(text);
    if (length != 1)
        return obj_raise(&obj_exc_TypeError, "ord() expected a character, but string of length %zd found",
                         length);
    return obj_int_new(obj_is_str(text) ? obj_str_char(text, 0) : (uint8_t)obj_bytes_buffer(text)[0]);
}

const ObjMethodDef obj_number_functions[] = {
    {.name = "abs", .call = builtin_abs, .arity = OBJ_ONE_ARG},
    {.name = "bin", .call = builtin_bin, .arity = OBJ_ONE_ARG},
    {.name = "chr", .call = builtin_chr, .arity = OBJ_ONE_ARG},
    {.name = "divmod", .call = builtin_divmod, .arity = OBJ_ANY_ARGS},
    {.name = "hex", .call = builtin_hex, .arity = OBJ_ONE_ARG},
    {.name = "oct", .call = builtin_oct, .arity = OBJ_ONE_ARG},
    {.name = "ord", .call = builtin_ord, .arity = OBJ_ONE_ARG},
    {.name = "pow", .call_keywords = builtin_pow, .arity = OBJ_ANY_ARGS},
    {.name = "round", .call_keywords = builtin_round, .arity = OBJ_ANY_ARGS},
    {0},
};
