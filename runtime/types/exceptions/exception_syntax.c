/* SyntaxError, with the place in the source that it names. */
#include "types/exceptions/exception.h"
#include "types/numbers/int.h"
#include "types/sequences/tuple.h"
#include "types/text/str.h"

enum {
    REQUIRED_DETAILS = 4
};

static int store_details(ObjSyntaxError *error, Obj *details) {
    ObjRef *fields[] = {&error->filename, &error->line,       &error->offset,  &error->text,
                        &error->end_line, &error->end_offset, &error->metadata};
    ObjSize count = obj_tuple_size(details);
    if (obj_exception_check_arity(count, REQUIRED_DETAILS, OBJ_ARRAY_LENGTH(fields)) < 0)
        return -1;
    for (ObjSize i = 0; i < OBJ_ARRAY_LENGTH(fields); i++)
        obj_replace(fields[i], i < count ? obj_retain(obj_tuple_item(details, i)) : NULL);
    if (error->end_line && !error->end_offset) {
        obj_raise(&obj_exc_TypeError, "end_offset must be provided when end_lineno is provided");
        return -1;
    }
    return 0;
}

static int syntax_error_init(Obj *self, Obj *const *args, ObjSize count) {
    if (obj_exception_init(self, args, count) < 0)
        return -1;
    ObjSyntaxError *error = (ObjSyntaxError *)self;
    if (count > 0)
        obj_replace(&error->message, obj_retain(args[0]));
    if (count != 2)
        return 0;
    ObjRef details = obj_tuple_from_iterable(args[1]);
    if (!details)
        return -1;
    int status = store_details(error, details);
    obj_decref(details);
    return status;
}

static ObjRef base_name(Obj *path) {
    ObjSize end = obj_str_length(path), start = end;
    while (start > 0 && obj_str_char(path, start - 1) != '/')
        start--;
    return start > 0 ? obj_str_substring(path, start, end) : obj_retain(path);
}

/* The file is a str or NULL. */
static ObjRef describe(Obj *message, Obj *file, Obj *line) {
    if (!line || line->type != &obj_int_type)
        return file ? obj_str_format("%S (%U)", message, file) : obj_str(message);
    ObjSize number = obj_int_is_compact(line) ? obj_int_clamped(line) : -1;
    return file ? obj_str_format("%S (%U, line %zd)", message, file, number)
                : obj_str_format("%S (line %zd)", message, number);
}

static ObjRef syntax_error_str(Obj *self) {
    ObjSyntaxError *error = (ObjSyntaxError *)self;
    ObjRef file = NULL;
    if (error->filename && obj_is_str(error->filename) && !(file = base_name(error->filename)))
        return NULL;
    ObjPin pin;
    Obj *message = obj_exception_pin_part(&pin, error->message ? error->message : OBJ_NONE);
    ObjRef text = describe(message, file, error->line);
    obj_unpin(&pin);
    obj_xdecref(file);
    return text;
}

static const ObjMemberDef members[] = {
    {.name = "msg", .offset = offsetof(ObjSyntaxError, message)},
    {.name = "filename", .offset = offsetof(ObjSyntaxError, filename)},
    {.name = "lineno", .offset = offsetof(ObjSyntaxError, line)},
    {.name = "offset", .offset = offsetof(ObjSyntaxError, offset)},
    {.name = "end_lineno", .offset = offsetof(ObjSyntaxError, end_line)},
    {.name = "end_offset", .offset = offsetof(ObjSyntaxError, end_offset)},
    {.name = "text", .offset = offsetof(ObjSyntaxError, text)},
    {.name = "print_file_and_line", .offset = offsetof(ObjSyntaxError, print_file_and_line)},
    {.name = "_metadata", .offset = offsetof(ObjSyntaxError, metadata)},
    {0},
};

ObjType obj_exc_SyntaxError = {
    OBJ_EXCEPTION_HEAD("SyntaxError", &obj_exc_Exception),
    .basic_size = sizeof(ObjSyntaxError),
    .init = syntax_error_init,
    .str = syntax_error_str,
    .members = members,
};
