/* UnicodeEncodeError, UnicodeDecodeError and UnicodeTranslateError. Every field can be assigned any object,
 * so each is checked where it is used. */
#include "protocols/arguments.h"
#include "types/exceptions/exception.h"
#include "types/text/str.h"

typedef enum Action {
    ENCODE,
    DECODE,
    TRANSLATE
} Action;

/* ---- Construction ---- */

static int require_str(Obj *const *args, ObjSize index) {
    if (obj_is_str(args[index]))
        return 0;
    obj_raise(&obj_exc_TypeError, "argument %zd must be str, not %.50s", index + 1,
              obj_argument_type_name(args[index]));
    return -1;
}

/* The arguments are the encoding, unless the action is to translate, then object, start, end and reason. */
static int init_for(Action action, Obj *self, Obj *const *args, ObjSize count) {
    ObjSize first = action == TRANSLATE ? 0 : 1, start, end;
    if (obj_exception_init(self, args, count) < 0 ||
        obj_exception_check_arity(count, first + 4, first + 4) < 0 || require_str(args, 0) < 0 ||
        (action == ENCODE && require_str(args, first) < 0) ||
        obj_size_argument(args[first + 1], &start) < 0 || obj_size_argument(args[first + 2], &end) < 0 ||
        require_str(args, first + 3) < 0)
        return -1;
    if (action == DECODE && !obj_has_flag(args[first], OBJ_TYPE_IS_BYTES)) {
        obj_raise(&obj_exc_TypeError, "a bytes-like object is required, not '%.100s'",
                  args[first]->type->name);
        return -1;
    }
    ObjUnicodeError *error = (ObjUnicodeError *)self;
    if (action != TRANSLATE)
        obj_replace(&error->encoding, obj_retain(args[0]));
    obj_replace(&error->object, obj_retain(args[first]));
    error->start = start;
    error->end = end;
    obj_replace(&error->reason, obj_retain(args[first + 3]));
    return 0;
}

static int encode_error_init(Obj *self, Obj *const *args, ObjSize count) {
    return init_for(ENCODE, self, args, count);
}

static int decode_error_init(Obj *self, Obj *const *args, ObjSize count) {
    return init_for(DECODE, self, args, count);
}

static int translate_error_init(Obj *self, Obj *const *args, ObjSize count) {
    return init_for(TRANSLATE, self, args, count);
}

ObjRef obj_raise_unicode_error(ObjType *type, const char *encoding, Obj *object, ObjSize start, ObjSize end,
                               const char *reason) {
    ObjRef args[] = {NULL, obj_retain(object), NULL, NULL, NULL};
    if ((args[0] = obj_str_new(encoding)) && (args[2] = obj_int_new(start)) && (args[3] = obj_int_new(end)) &&
        (args[4] = obj_str_new(reason)))
        obj_raise_with_args(type, args, OBJ_ARRAY_LENGTH(args));
    for (ObjSize i = 0; i < OBJ_ARRAY_LENGTH(args); i++)
        obj_xdecref(args[i]);
    return NULL;
}

/* ---- Text ---- */

enum {
    FAULT_SIZE = 96
};

static void describe_unit(char fault[FAULT_SIZE], Action action, Obj *object, ObjSize position) {
    if (action == DECODE) {
        ObjSize size;
        uint8_t byte = (uint8_t)obj_bytes_data(object, &size)[position];
        snprintf(fault, FAULT_SIZE, "byte 0x%02x in position %td", byte, position);
        return;
    }
    unsigned code_point = obj_str_char(object, position);
    snprintf(fault, FAULT_SIZE,
             code_point <= 0xFF     ? "character '\\x%02x' in position %td"
             : code_point <= 0xFFFF ? "character '\\u%04x' in position %td"
                                    : "character '\\U%08x' in position %td",
             code_point, position);
}

/* What could not be converted, and where. */
static int describe_fault(char fault[FAULT_SIZE], Action action, const ObjUnicodeError *error) {
    Obj *object = error->object;
    if (!object || !obj_has_flag(object, action == DECODE ? OBJ_TYPE_IS_BYTES : OBJ_TYPE_IS_STR)) {
        obj_raise(&obj_exc_TypeError, "UnicodeError 'object' attribute %s",
                  !object            ? "is not set"
                  : action == DECODE ? "must be a bytes"
                                     : "must be a string");
        return -1;
    }
    ObjSize length = action == DECODE ? obj_var_size(object) : obj_str_length(object);
    ObjSize last = (ObjSize)((size_t)error->end - 1);
    if (error->start >= 0 && error->start < length && error->start == last)
        describe_unit(fault, action, object, last);
    else
        snprintf(fault, FAULT_SIZE, "%s in position %td-%td", action == DECODE ? "bytes" : "characters",
                 error->start, last);
    return 0;
}

static ObjRef field_str(Obj *field) {
    if (!field)
        return obj_str_new("<NULL>");
    ObjPin pin;
    ObjRef text = obj_str(obj_exception_pin_part(&pin, field));
    obj_unpin(&pin);
    return text;
}

static ObjRef str_for(Action action, Obj *self) {
    ObjUnicodeError *error = (ObjUnicodeError *)self;
    if (!error->object)
        return OBJ_EMPTY_STR;
    ObjRef reason = field_str(error->reason), text = NULL;
    if (!reason)
        return NULL;
    ObjRef encoding = action == TRANSLATE ? OBJ_EMPTY_STR : field_str(error->encoding);
    char fault[FAULT_SIZE];
    if (encoding && describe_fault(fault, action, error) == 0)
        text = action == TRANSLATE ? obj_str_format("can't translate %s: %U", fault, reason)
                                   : obj_str_format("'%U' codec can't %s %s: %U", encoding,
                                                    action == DECODE ? "decode" : "encode", fault, reason);
    obj_decref(reason);
    obj_xdecref(encoding);
    return text;
}

static ObjRef encode_error_str(Obj *self) {
    return str_for(ENCODE, self);
}

static ObjRef decode_error_str(Obj *self) {
    return str_for(DECODE, self);
}

static ObjRef translate_error_str(Obj *self) {
    return str_for(TRANSLATE, self);
}

/* ---- Attributes ---- */

static int assign_position(ObjSize *field, Obj *value) {
    if (!value || !obj_is_int(value)) {
        obj_raise(&obj_exc_TypeError,
                  value ? "an integer is required" : "can't delete numeric/char attribute");
        return -1;
    }
    ObjSize position;
    if (obj_size_argument(value, &position) < 0)
        return -1;
    *field = position;
    return 0;
}

static ObjRef get_start(Obj *self) {
    return obj_int_new(((ObjUnicodeError *)self)->start);
}

static int set_start(Obj *self, Obj *value) {
    return assign_position(&((ObjUnicodeError *)self)->start, value);
}

static ObjRef get_end(Obj *self) {
    return obj_int_new(((ObjUnicodeError *)self)->end);
}

static int set_end(Obj *self, Obj *value) {
    return assign_position(&((ObjUnicodeError *)self)->end, value);
}

static const ObjMemberDef members[] = {
    {.name = "encoding", .offset = offsetof(ObjUnicodeError, encoding)},
    {.name = "object", .offset = offsetof(ObjUnicodeError, object)},
    {.name = "reason", .offset = offsetof(ObjUnicodeError, reason)},
    {0},
};

static const ObjGetSetDef getsets[] = {
    {.name = "start", .get = get_start, .set = set_start},
    {.name = "end", .get = get_end, .set = set_end},
    {0},
};

ObjType obj_exc_UnicodeEncodeError = {
    OBJ_EXCEPTION_HEAD("UnicodeEncodeError", &obj_exc_UnicodeError),
    .basic_size = sizeof(ObjUnicodeError),
    .create = obj_exception_create,
    .init = encode_error_init,
    .str = encode_error_str,
    .members = members,
    .getsets = getsets,
};

ObjType obj_exc_UnicodeDecodeError = {
    OBJ_EXCEPTION_HEAD("UnicodeDecodeError", &obj_exc_UnicodeError),
    .basic_size = sizeof(ObjUnicodeError),
    .create = obj_exception_create,
    .init = decode_error_init,
    .str = decode_error_str,
    .members = members,
    .getsets = getsets,
};

ObjType obj_exc_UnicodeTranslateError = {
    OBJ_EXCEPTION_HEAD("UnicodeTranslateError", &obj_exc_UnicodeError),
    .basic_size = sizeof(ObjUnicodeError),
    .create = obj_exception_create,
    .init = translate_error_init,
    .str = translate_error_str,
    .members = members,
    .getsets = getsets,
};
