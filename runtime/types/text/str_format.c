/* obj_str_format: the printf that makes the runtime's messages. Formats are the program's own, so a bad one
 * is a failed assertion. */
#include "classes/type.h"
#include "types/text/writer.h"

typedef struct Directive {
    ObjSize zero_padded_width;
    ObjSize precision;
    bool is_wide; /* the integer has 64 bits */
    char conversion;
} Directive;

static ObjSize read_number(const char **cursor) {
    ObjSize number = 0;
    for (; **cursor >= '0' && **cursor <= '9'; ++*cursor)
        number = number * 10 + (**cursor - '0');
    return number;
}

/* Reads what follows a percent sign, and returns what follows that. */
static const char *read_directive(const char *cursor, Directive *directive) {
    directive->zero_padded_width = *cursor == '0' ? read_number(&cursor) : 0;
    directive->precision = OBJ_SIZE_MAX;
    if (*cursor == '.') {
        cursor++;
        directive->precision = read_number(&cursor);
    }
    directive->is_wide = *cursor == 'z';
    cursor += directive->is_wide;
    directive->conversion = *cursor;
    return cursor + 1;
}

static void write_integer(ObjWriter *writer, const Directive *directive, va_list *arguments) {
    uint64_t magnitude;
    if (directive->conversion == 'd') {
        int64_t value = directive->is_wide ? va_arg(*arguments, int64_t) : va_arg(*arguments, int);
        if (value < 0)
            obj_writer_char(writer, '-');
        magnitude = value < 0 ? -(uint64_t)value : (uint64_t)value;
    } else {
        magnitude = directive->is_wide ? va_arg(*arguments, uint64_t) : va_arg(*arguments, unsigned);
    }
    obj_writer_unsigned(writer, magnitude, directive->conversion == 'x' ? 16 : 10,
                        directive->zero_padded_width);
}

/* The precision counts bytes. A character that it would cut in two is left out. */
static void write_c_string(ObjWriter *writer, const char *text, ObjSize precision) {
    ObjSize size = (ObjSize)strlen(text);
    if (size > precision) {
        for (size = precision; size > 0 && (text[size] & 0xC0) == 0x80;)
            size--;
    }
    obj_writer_utf8(writer, text, size);
}

static ObjRef full_name(Obj *type) {
    return obj_type_full_name((ObjType *)type);
}

/* Looking the name up can run a hook that gives the object another class. */
static ObjRef full_name_of_type(Obj *object) {
    ObjRef type = obj_retain(&object->type->head);
    ObjRef name = full_name(type);
    obj_decref(type);
    return name;
}

static void write_object(ObjWriter *writer, const Directive *directive, Obj *object) {
    static ObjRef (*const converters[])(Obj *) = {
        ['A'] = obj_ascii, ['N'] = full_name,         ['R'] = obj_repr,
        ['S'] = obj_str,   ['T'] = full_name_of_type, ['U'] = obj_retain,
    };
    int conversion = (unsigned char)directive->conversion;
    assert(conversion < OBJ_ARRAY_LENGTH(converters) && converters[conversion]);
    obj_writer_converted(writer, converters[conversion], object, directive->precision);
}

static void write_directive(ObjWriter *writer, const Directive *directive, va_list *arguments) {
    switch (directive->conversion) {
    case '%':
        obj_writer_char(writer, '%');
        break;
    case 'c':
        obj_writer_char(writer, va_arg(*arguments, unsigned));
        break;
    case 'd':
    case 'u':
    case 'x':
        write_integer(writer, directive, arguments);
        break;
    case 'p':
        obj_writer_ascii(writer, "0x");
        obj_writer_unsigned(writer, obj_address(va_arg(*arguments, void *)), 16, 0);
        break;
    case 's':
        write_c_string(writer, va_arg(*arguments, const char *), directive->precision);
        break;
    default:
        write_object(writer, directive, va_arg(*arguments, Obj *));
    }
}

static int write_format(ObjWriter *writer, const char *format, va_list *arguments) {
    for (const char *percent; !writer->failed && (percent = strchr(format, '%'));) {
        obj_writer_ascii_sized(writer, format, percent - format);
        Directive directive;
        format = read_directive(percent + 1, &directive);
        write_directive(writer, &directive, arguments);
    }
    return obj_writer_ascii(writer, format);
}

int obj_writer_format(ObjWriter *writer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int status = write_format(writer, format, &arguments);
    va_end(arguments);
    return status;
}

ObjRef obj_str_vformat(const char *format, va_list arguments) {
    ObjWriter writer;
    obj_writer_init(&writer);
    va_list copy;
    va_copy(copy, arguments);
    write_format(&writer, format, &copy);
    va_end(copy);
    return obj_writer_finish(&writer);
}

ObjRef obj_str_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    ObjRef text = obj_str_vformat(format, arguments);
    va_end(arguments);
    return text;
}
