/* The method `format` of str. It works from left to right, so a field's hooks run before a later one is read.
 *
 *     {[name or number]{.attribute | [key]}[!conversion][:spec]} */
#include "protocols/call.h"
#include "types/text/format.h"
#include "types/text/str.h"
#include "types/text/unicode.h"
#include "types/text/writer.h"

enum {
    MAX_NESTING = 2, /* a spec may have fields, but theirs may not */
    NO_NUMBER = -1,
};

/* What is left to read of a part of the template. */
typedef struct Span {
    Obj *text;
    ObjSize start, end;
} Span;

typedef struct Field {
    Span name, spec;
    uint32_t conversion; /* or 0 */
    bool spec_has_fields;
} Field;

typedef struct Arguments {
    Obj *const *args;
    ObjSize count;
    Obj *keywords; /* a dict or NULL */
    ObjSize next_automatic;
    bool has_manual;
} Arguments;

static int fail(const char *message) {
    obj_raise(&obj_exc_ValueError, "%s", message);
    return -1;
}

static bool is_empty(const Span *span) {
    return span->start >= span->end;
}

/* 0 at the end. */
static uint32_t take(Span *span) {
    return is_empty(span) ? 0 : obj_str_char(span->text, span->start++);
}

static bool starts_with(const Span *span, uint32_t character) {
    return !is_empty(span) && obj_str_char(span->text, span->start) == character;
}

/* Takes everything before the first of the ASCII characters `stops`. */
static Span take_until(Span *span, const char *stops) {
    Span taken = *span;
    for (; !is_empty(span); span->start++) {
        uint32_t character = obj_str_char(span->text, span->start);
        if (character != 0 && character < 0x80 && strchr(stops, (int)character))
            break;
    }
    taken.end = span->start;
    return taken;
}

static ObjRef str_of(const Span *span) {
    return obj_str_substring(span->text, span->start, span->end);
}

/* ---- Reading a field, after its opening brace ---- */

static int read_spec(Span *rest, Field *field) {
    field->spec = *rest;
    for (int depth = 1; depth > 0;) {
        if (is_empty(rest))
            return fail("unmatched '{' in format spec");
        uint32_t character = take(rest);
        field->spec_has_fields |= character == '{';
        depth += (character == '{') - (character == '}');
    }
    field->spec.end = rest->start - 1;
    return 0;
}

static int read_field(Span *rest, Field *field) {
    *field = (Field){.name = *rest, .spec = {.text = rest->text}};
    for (take_until(rest, "{}[!:"); starts_with(rest, '['); take_until(rest, "{}[!:"))
        take_until(rest, "]");
    field->name.end = rest->start;
    uint32_t stop = take(rest);
    if (stop == '{' || stop == 0)
        return fail(stop ? "unexpected '{' in field name" : "expected '}' before end of string");
    if (stop == '!') {
        if (is_empty(rest))
            return fail("end of string while looking for conversion specifier");
        field->conversion = take(rest);
        stop = is_empty(rest) ? ':' : take(rest);
    }
    if (stop != ':' && stop != '}')
        return fail("expected ':' after conversion specifier");
    return stop == ':' ? read_spec(rest, field) : 0;
}

/* ---- Finding its value ---- */

static int read_number(Span span, ObjSize *number) {
    *number = is_empty(&span) ? NO_NUMBER : 0;
    while (!is_empty(&span) && *number != NO_NUMBER) {
        int digit = obj_unicode_decimal(take(&span));
        if (digit >= 0 && *number > (OBJ_SIZE_MAX - digit) / 10)
            return fail("Too many decimal digits in format string");
        *number = digit < 0 ? NO_NUMBER : *number * 10 + digit;
    }
    return 0;
}

static ObjRef named_argument(const Arguments *arguments, const Span *name) {
    ObjRef key = str_of(name), value = NULL;
    if (key)
        value = arguments->keywords ? obj_get_item(arguments->keywords, key)
                                    : obj_raise_with(&obj_exc_KeyError, key);
    obj_xdecref(key);
    return value;
}

static ObjRef find_argument(Arguments *arguments, const Span *name) {
    ObjSize index;
    if (read_number(*name, &index) < 0)
        return NULL;
    if (index == NO_NUMBER && !is_empty(name))
        return named_argument(arguments, name);
    if (is_empty(name) ? arguments->has_manual : arguments->next_automatic > 0)
        return obj_raise(&obj_exc_ValueError,
                         is_empty(name)
                             ? "cannot switch from manual field specification to automatic field numbering"
                             : "cannot switch from automatic field numbering to manual field specification");
    if (is_empty(name))
        index = arguments->next_automatic++;
    else
        arguments->has_manual = true;
    if (index >= arguments->count)
        return obj_raise(&obj_exc_IndexError, "Replacement index %zd out of range for positional args tuple",
                         index);
    return obj_retain(arguments->args[index]);
}

/* Reads one `.attribute` or `[key]`. */
static ObjRef follow(Obj *value, Span *path) {
    uint32_t opening = take(path);
    if (opening != '.' && opening != '[')
        return obj_raise(&obj_exc_ValueError, "Only '.' or '[' may follow ']' in format field specifier");
    Span name = take_until(path, opening == '.' ? ".[" : "]");
    if (opening == '[' && take(path) != ']')
        return obj_raise(&obj_exc_ValueError, "Missing ']' in format string");
    if (is_empty(&name))
        return obj_raise(&obj_exc_ValueError, "Empty attribute in format string");
    ObjSize index = NO_NUMBER;
    if (opening == '[' && read_number(name, &index) < 0)
        return NULL;
    if (index != NO_NUMBER && obj_is_sequence(value))
        return obj_sequence_get_item(value, index);
    ObjRef key = index == NO_NUMBER ? str_of(&name) : obj_int_new(index);
    ObjRef part = !key ? NULL : opening == '.' ? obj_get_attr(value, key) : obj_get_item(value, key);
    obj_xdecref(key);
    return part;
}

static ObjRef convert(Obj *value, uint32_t conversion) {
    if (conversion == 'r' || conversion == 's' || conversion == 'a')
        return conversion == 'r' ? obj_repr(value) : conversion == 's' ? obj_str(value) : obj_ascii(value);
    return obj_raise(&obj_exc_ValueError,
                     conversion > ' ' && conversion <= '~' ? "Unknown conversion specifier %c"
                                                           : "Unknown conversion specifier \\x%x",
                     conversion);
}

/* ---- Writing ---- */

static ObjRef expand(Span template, Arguments *arguments, int nesting);

/* Gives the text of a field. It is made from `*value` and `*spec`, which the caller releases after it. */
static ObjRef render(Field *field, Arguments *arguments, int nesting, ObjRef *value, ObjRef *spec) {
    Span first = take_until(&field->name, ".[");
    *value = find_argument(arguments, &first);
    while (*value && !is_empty(&field->name))
        obj_replace(value, follow(*value, &field->name));
    if (*value && field->conversion)
        obj_replace(value, convert(*value, field->conversion));
    if (*value)
        *spec = field->spec_has_fields ? expand(field->spec, arguments, nesting + 1) : str_of(&field->spec);
    ObjRef exact = *spec ? obj_str_exact(*spec) : NULL;
    ObjRef text = exact ? obj_format(*value, exact) : NULL;
    obj_xdecref(exact);
    return text;
}

/* A str that is all of the result is returned as it is, as in CPython. */
static ObjRef expand(Span template, Arguments *arguments, int nesting) {
    if (nesting >= MAX_NESTING)
        return obj_raise(&obj_exc_ValueError, "Max string recursion exceeded");
    ObjWriter writer;
    obj_writer_init(&writer);
    ObjRef whole = NULL;
    while (!writer.failed && !is_empty(&template)) {
        uint32_t character = take(&template);
        bool is_brace = character == '{' || character == '}';
        Field field;
        if (!is_brace || starts_with(&template, character)) {
            template.start += is_brace;
            obj_writer_char(&writer, character);
        } else if (character == '}' || is_empty(&template)) {
            obj_raise(&obj_exc_ValueError, "Single '%c' encountered in format string", (int)character);
            obj_writer_fail(&writer);
        } else {
            ObjRef value = NULL, spec = NULL;
            ObjRef text =
                read_field(&template, &field) < 0 ? NULL : render(&field, arguments, nesting, &value, &spec);
            if (!text)
                obj_writer_fail(&writer);
            else if (writer.length == 0 && is_empty(&template) && obj_str_length(text) > 0)
                whole = obj_retain(text);
            else
                obj_writer_str(&writer, text);
            obj_xdecref(text);
            obj_xdecref(value);
            obj_xdecref(spec);
        }
    }
    return whole ? whole : obj_writer_finish(&writer);
}

ObjRef obj_str_fill_template(Obj *self, Obj *const *args, ObjSize count, const ObjKeywords *keywords) {
    Span template = {.text = self, .end = obj_str_length(self)}, rest = template;
    take_until(&rest, "{}");
    if (is_empty(&rest) && !is_empty(&template))
        return obj_retain(self);
    OBJ_PACKED(args, count);
    return expand(template,
                  &(Arguments){.args = args, .count = count, .keywords = keywords ? keywords->dict : NULL},
                  0);
}
