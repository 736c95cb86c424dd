/* The parts of the number protocol that only built-ins use. */
#ifndef OBJ_PROTOCOLS_NUMBER_H
#define OBJ_PROTOCOLS_NUMBER_H

#include "core/core.h"

/* Initialisers for a type that has one function for every operator of a kind. */
#define OBJ_EVERY_BINARY(function) .binary = {[0 ... OBJ_POWER - 1] = (function)}
#define OBJ_EVERY_IN_PLACE(function) .in_place = {[0 ... OBJ_DIVMOD - 1] = (function)}
#define OBJ_EVERY_UNARY(function) .unary = {[0 ... OBJ_INVERT] = (function)}
#define OBJ_SET_OPERATORS(function)                                                                          \
    { [OBJ_SUBTRACT] = (function), [OBJ_AND] = (function), [OBJ_XOR] = (function), [OBJ_OR] = (function) }

ObjRef obj_in_place_power(Obj *base, Obj *exponent, Obj *modulus);
/* `operator.concat` and `iconcat`, which try the sequence's slot before the number's. */
ObjRef obj_concat(Obj *left, Obj *right, bool in_place);

/* Whether CPython's type has a table of sequence slots, as every class does. */
static inline bool obj_has_sequence_table(const ObjType *type) {
    return (type->flags & OBJ_TYPE_HEAP) || type->sequence_length || type->item || type->contains;
}

#endif
