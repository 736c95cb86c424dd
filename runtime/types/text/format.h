/* The format-spec language:
 *
 *     [[fill]align][sign][z][#][0][width][grouping][.[precision][grouping]][type] */
#ifndef OBJ_TYPES_FORMAT_H
#define OBJ_TYPES_FORMAT_H

#include "core/core.h"

/* A character that is left out of the spec is 0 here, unless it has a default. */
typedef struct ObjFormatSpec {
    uint32_t fill;
    char align;
    char sign;
    bool no_negative_zero;
    bool alternate;
    ObjSize width;
    char separator;
    ObjSize precision; /* -1 if left out */
    char fraction_separator;
    uint32_t type;
} ObjFormatSpec;

/* Parses the spec, a str, with the defaults that suit `value`: an int, a float or a str. */
int obj_format_spec_parse(Obj *text, const Obj *value, ObjFormatSpec *spec);
/* Raises "Unknown format code". Returns NULL. */
ObjRef obj_format_spec_refuse_type(const ObjFormatSpec *spec, const Obj *value);

/* Each type's `__format__`. */
ObjRef obj_format_int_method(Obj *self, Obj *const *args, ObjSize count);
ObjRef obj_format_float_method(Obj *self, Obj *const *args, ObjSize count);
ObjRef obj_format_str_method(Obj *self, Obj *const *args, ObjSize count);
/* The method `format` of str. It wants its keywords in a dict. */
ObjRef obj_str_fill_template(Obj *self, Obj *const *args, ObjSize count, const ObjKeywords *keywords);

#endif
