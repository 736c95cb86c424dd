/* The small pieces that the scalar types share. */
#include "types/text/text.h"

#include "types/sequences/tuple.h"
#include "types/text/unicode.h"

void obj_fill_with_prefix(char *buffer, ObjSize size, ObjSize prefix_size) {
    for (ObjSize filled = prefix_size; filled < size; filled *= 2)
        memcpy(buffer + filled, buffer, (size_t)(filled < size - filled ? filled : size - filled));
}

ObjRef obj_text_item_by_key(Obj *self, Obj *key, ObjSize length, ObjRef (*item)(Obj *, ObjSize)) {
    ObjSize index = obj_index_as_size(key, &obj_exc_IndexError);
    if (index == -1 && obj_error_occurred())
        return NULL;
    return item(self, index < 0 ? index + length : index);
}

int obj_check_str_argument(const char *what, const Obj *argument) {
    if (obj_is_str(argument))
        return 0;
    obj_raise(&obj_exc_TypeError, "%s must be str, not %.50s", what,
              argument == OBJ_NONE ? "None" : argument->type->name);
    return -1;
}

ObjRef obj_new_args_of(ObjRef value) {
    ObjRef args = value ? obj_tuple_new(1) : NULL;
    if (args)
        obj_tuple_slots(args)[0] = value;
    else
        obj_xdecref(value);
    return args;
}

static char numeral_char(uint32_t code_point) {
    if (code_point < 0x80)
        return (char)code_point;
    int digit = obj_unicode_decimal(code_point);
    return digit >= 0 ? (char)('0' + digit) : obj_unicode_is_space(code_point) ? ' ' : '?';
}

static ObjRef numeral_as_ascii(Obj *text) {
    if (obj_as_str(text)->is_ascii)
        return obj_retain(text);
    ObjSize length = obj_str_length(text);
    ObjRef ascii = obj_str_alloc(length, 0);
    for (ObjSize i = 0; ascii && i < length; i++)
        ((char *)obj_as_str(ascii)->data)[i] = numeral_char(obj_str_char(text, i));
    return ascii;
}

static bool is_blank(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

int obj_numeral_open(Obj *text, ObjNumeral *numeral) {
    bool is_str = obj_is_str(text);
    ObjRef holder = is_str ? numeral_as_ascii(text) : NULL;
    if (is_str && !holder)
        return -1;
    const char *start = is_str ? obj_as_str(holder)->data : obj_bytes_buffer(text);
    const char *end = start + (is_str ? obj_str_length(holder) : obj_var_size(text));
    while (is_blank(*start))
        start++;
    while (end > start && is_blank(end[-1]))
        end--;
    bool has_sign = *start == '+' || *start == '-';
    *numeral =
        (ObjNumeral){.holder = holder, .start = start + has_sign, .end = end, .negative = *start == '-'};
    return 0;
}
