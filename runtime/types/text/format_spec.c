/* Parses a format spec, and refuses what is wrong for every type. */
#include "types/numbers/int.h"
#include "types/text/format.h"
#include "types/text/str.h"
#include "types/text/unicode.h"

typedef struct Scanner {
    const Obj *text;
    ObjSize at;
    ObjSize length;
} Scanner;

/* 0 past the end. */
static uint32_t peek(const Scanner *scanner, ObjSize ahead) {
    return scanner->at + ahead < scanner->length ? obj_str_char(scanner->text, scanner->at + ahead) : 0;
}

static bool is_one_of(uint32_t code_point, const char *choices) {
    for (; *choices; choices++) {
        if (code_point == (uint32_t)*choices)
            return true;
    }
    return false;
}

/* Takes the next character if it is among the choices. Returns it, or 0. */
static char accept(Scanner *scanner, const char *choices) {
    uint32_t next = peek(scanner, 0);
    if (!is_one_of(next, choices))
        return 0;
    scanner->at++;
    return (char)next;
}

static int refuse(const char *message) {
    obj_raise(&obj_exc_ValueError, "%s", message);
    return -1;
}

/* Leaves `*number` alone if there are no digits. */
static int scan_number(Scanner *scanner, ObjSize *number) {
    ObjSize value = 0;
    for (int digit; (digit = obj_unicode_decimal(peek(scanner, 0))) >= 0; scanner->at++) {
        if (__builtin_mul_overflow(value, 10, &value) || __builtin_add_overflow(value, digit, &value))
            return refuse("Too many decimal digits in format string");
        *number = value;
    }
    return 0;
}

static int scan_separator(Scanner *scanner, char *separator) {
    *separator = accept(scanner, ",_");
    if (*separator && accept(scanner, *separator == ',' ? "_" : ","))
        return refuse("Cannot specify both ',' and '_'.");
    return 0;
}

static void scan_flags(Scanner *scanner, bool is_number, ObjFormatSpec *spec) {
    static const char alignments[] = "<>=^";
    bool has_fill = is_one_of(peek(scanner, 1), alignments);
    spec->fill = has_fill ? peek(scanner, 0) : ' ';
    scanner->at += has_fill;
    spec->align = accept(scanner, alignments);
    spec->sign = accept(scanner, "+- ");
    spec->no_negative_zero = accept(scanner, "z");
    spec->alternate = accept(scanner, "#");
    bool pads_with_zeros = !has_fill && accept(scanner, "0");
    if (pads_with_zeros)
        spec->fill = '0';
    if (!spec->align)
        spec->align = !is_number ? '<' : pads_with_zeros ? '=' : '>';
}

static int scan_precision(Scanner *scanner, ObjFormatSpec *spec) {
    if (!accept(scanner, "."))
        return 0;
    if (scan_number(scanner, &spec->precision) < 0 || scan_separator(scanner, &spec->fraction_separator) < 0)
        return -1;
    return spec->precision < 0 && !spec->fraction_separator ? refuse("Format specifier missing precision")
                                                            : 0;
}

static bool is_shown_plainly(uint32_t type) {
    return type > ' ' && type < 0x80;
}

static int refuse_separator(char separator, uint32_t type) {
    obj_raise(&obj_exc_ValueError,
              is_shown_plainly(type) ? "Cannot specify '%c' with '%c'." : "Cannot specify '%c' with '\\x%x'.",
              separator, type);
    return -1;
}

static int check_separators(const ObjFormatSpec *spec) {
    if (spec->separator && spec->type != 0 && !is_one_of(spec->type, "deEfFgG%") &&
        !(spec->separator == '_' && is_one_of(spec->type, "boxX")))
        return refuse_separator(spec->separator, spec->type);
    if (spec->fraction_separator && spec->type == 'n')
        return refuse_separator(spec->fraction_separator, spec->type);
    return 0;
}

int obj_format_spec_parse(Obj *text, const Obj *value, ObjFormatSpec *spec) {
    Scanner scanner = {.text = text, .length = obj_str_length(text)};
    *spec = (ObjFormatSpec){.precision = -1, .type = obj_is_str(value) ? 's' : obj_is_int(value) ? 'd' : 0};
    scan_flags(&scanner, !obj_is_str(value), spec);
    if (scan_number(&scanner, &spec->width) < 0 || scan_separator(&scanner, &spec->separator) < 0 ||
        scan_precision(&scanner, spec) < 0)
        return -1;
    if (scanner.length - scanner.at > 1) {
        obj_raise(&obj_exc_ValueError, "Invalid format specifier '%U' for object of type '%.200s'", text,
                  value->type->name);
        return -1;
    }
    if (scanner.at < scanner.length)
        spec->type = peek(&scanner, 0);
    return check_separators(spec);
}

ObjRef obj_format_spec_refuse_type(const ObjFormatSpec *spec, const Obj *value) {
    return obj_raise(&obj_exc_ValueError,
                     is_shown_plainly(spec->type) ? "Unknown format code '%c' for object of type '%.200s'"
                                                  : "Unknown format code '\\x%x' for object of type '%.200s'",
                     spec->type, value->type->name);
}
