/* print. Each piece goes out before the next `__str__` runs, which may print too. */
#include "builtins/functions.h"
#include "classes/class.h"
#include "protocols/call.h"
#include "protocols/keywords.h"
#include "types/text/unicode.h"

/* CPython writes these as single bytes in some locales, and refuses them in others. */
static bool has_escaped_byte(const Obj *text) {
    for (ObjSize i = 0; i < obj_str_length(text); i++)
        if (obj_unicode_is_surrogate(obj_str_char(text, i)))
            return obj_str_char(text, i) >= 0xDC80 && obj_str_char(text, i) <= 0xDCFF;
    return false;
}

static int write_output(Obj *text) {
    if (!obj_as_str(text)->is_ascii && has_escaped_byte(text))
        return obj_discard(obj_raise_unsupported("printing an escaped byte, which depends on the locale"));
    ObjSize size;
    const char *utf8 = obj_str_utf8(text, &size);
    if (utf8 && obj_host.write)
        obj_host.write(utf8, (size_t)size);
    else if (utf8)
        fwrite(utf8, 1, (size_t)size, stdout);
    return utf8 ? 0 : -1;
}

/* A NULL file is the host's output. */
static int write_str_of(Obj *object, Obj *file) {
    ObjRef write = file ? obj_get_attr(file, OBJ_NAME(write)) : NULL;
    ObjRef text = file && !write ? NULL : obj_str(object);
    ObjRef result = !text                    ? NULL
                    : write                  ? obj_call(write, &text, 1)
                    : write_output(text) < 0 ? NULL
                                             : OBJ_NONE;
    obj_xdecref(text);
    obj_xdecref(write);
    return obj_discard(result);
}

static int choose_text(Obj **text, const char *parameter, char by_default) {
    if (!*text || *text == OBJ_NONE)
        *text = obj_str_from_char((uint32_t)by_default); /* a shared one */
    if (obj_is_str(*text))
        return 0;
    obj_raise(&obj_exc_TypeError, "%s must be None or a string, not %.200s", parameter, (*text)->type->name);
    return -1;
}

ObjRef obj_builtin_print(Obj *self, Obj *const *args, ObjSize count, const ObjKeywords *keywords) {
    enum {
        SEPARATOR,
        END,
        TARGET,
        FLUSH,
        PARAMETERS
    };
    ObjSignature signature = {"print",
                              .names = {OBJ_NAME(sep), OBJ_NAME(end), OBJ_NAME(file), OBJ_NAME(flush)}};
    Obj *given[PARAMETERS];
    if (obj_parse_arguments(&signature, NULL, 0, keywords, given) < 0)
        return NULL;
    int flushes = given[FLUSH] ? obj_is_true(given[FLUSH]) : 0;
    if (flushes < 0 || choose_text(&given[SEPARATOR], "sep", ' ') < 0 ||
        choose_text(&given[END], "end", '\n') < 0)
        return NULL;
    Obj *file = given[TARGET] == OBJ_NONE ? NULL : given[TARGET];
    obj_xincref(file);
    int status = 0;
    for (ObjSize i = 0; status == 0 && i < count; i++)
        status = i > 0 && write_str_of(given[SEPARATOR], file) < 0 ? -1 : write_str_of(args[i], file);
    if (status == 0)
        status = write_str_of(given[END], file);
    if (status == 0 && flushes && file)
        status = obj_discard(obj_call_method(file, OBJ_NAME(flush), NULL, 0));
    obj_xdecref(file);
    return status < 0 ? NULL : OBJ_NONE;
}
