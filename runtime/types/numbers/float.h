/* The layout of float, and its conversions to and from text. */
#ifndef OBJ_TYPES_FLOAT_H
#define OBJ_TYPES_FLOAT_H

#include "types/text/writer.h"

typedef struct ObjFloat {
    Obj head;
    double value;
} ObjFloat;

static inline bool obj_is_float(const Obj *object) {
    return obj_passes_for(object, OBJ_TYPE_IS_FLOAT);
}

/* `float(object)`. The result is exact. */
ObjRef obj_number_float(Obj *object);
/* The value of a float, or of what `__float__` or `__index__` gives. Unlike `float`, it refuses text. */
int obj_float_argument(Obj *object, double *value);
/* Parses a str or bytes as `float(text)` does. */
ObjRef obj_float_parse(Obj *text);

/* Slots and a method, in float_arithmetic.c. */
ObjRef obj_float_binary(Obj *left, Obj *right, ObjBinaryOp op);
ObjRef obj_float_power(Obj *base, Obj *exponent, Obj *modulus);
ObjRef obj_float_unary(Obj *self, ObjUnaryOp op);
ObjRef obj_float_round_method(Obj *self, Obj *const *args, ObjSize count);

typedef struct ObjFloatStyle {
    char notation; /* printf's e, f or g, or r for the shortest digits that read back the same */
    ObjSize precision;
    bool upper_case;
    bool keep_point;       /* printf's # */
    bool show_as_float;    /* a whole number ends with ".0" */
    bool no_negative_zero; /* drop the sign of what rounds to zero */
} ObjFloatStyle;

int obj_float_write(ObjWriter *writer, double value, const ObjFloatStyle *style);

#endif
