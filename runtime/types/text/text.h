/* What str and bytes have in common, and what int and float need to read and write either. */
#ifndef OBJ_TYPES_TEXT_H
#define OBJ_TYPES_TEXT_H

#include "types/text/bytes.h"
#include "types/text/str.h"

/* ---- Sequences ---- */

/* Fills a buffer with copies of its first `prefix_size` bytes. */
void obj_fill_with_prefix(char *buffer, ObjSize size, ObjSize prefix_size);
/* The `item` slot for a key that has `__index__`, counting from the end if that is negative. */
ObjRef obj_text_item_by_key(Obj *self, Obj *key, ObjSize length, ObjRef (*item)(Obj *, ObjSize));

/* ---- Slots kept in files of their own ---- */

ObjRef obj_str_repr(Obj *self);
ObjRef obj_bytes_repr(Obj *self);
ObjRef obj_str_iter(Obj *self);
extern const ObjMethodDef obj_str_methods[];
ObjRef obj_bytes_iter(Obj *self);
ObjRef obj_str_remainder(Obj *left, Obj *right, ObjBinaryOp op);
ObjRef obj_bytes_remainder(Obj *left, Obj *right, ObjBinaryOp op);

/* ---- Arguments ---- */

/* Raises "WHAT must be str, not int" unless it is one. */
int obj_check_str_argument(const char *what, const Obj *argument);
/* The result of `__getnewargs__`. Takes NULL as a failure to pass on. */
ObjRef obj_new_args_of(ObjRef value);

/* ---- Codecs: UTF-8, ASCII and Latin-1, with strict errors ---- */

typedef struct ObjCodecNames {
    const char *encoding;
    const char *errors;
} ObjCodecNames;

/* The text of a str that names a codec or an error handler. */
const char *obj_codec_name(Obj *name);
/* Reads the arguments of the constructor of `type`, which is str or bytes. What is left out becomes NULL. */
int obj_codec_arguments(const ObjType *type, Obj *const *args, ObjSize count, const ObjKeywords *keywords,
                        Obj **source, ObjCodecNames *names);
ObjRef obj_decode(Obj *source, const ObjCodecNames *names);
ObjRef obj_encode(Obj *text, const ObjCodecNames *names);

/* ---- Numerals ---- */

enum {
    OBJ_MAX_WORD_DIGITS = 64
};

#define OBJ_DIGIT_CHARS "0123456789abcdef"

/* Writes the digits backwards from `end`, and returns the first. The base is 10 or a power of two. */
static inline char *obj_word_digits(char *end, uint64_t value, int base) {
    do {
        *--end = OBJ_DIGIT_CHARS[base == 10 ? value % 10 : value & (base - 1)];
        value = base == 10 ? value / 10 : value >> __builtin_ctz(base);
    } while (value > 0);
    return end;
}

/* What int() or float() has to parse: one byte a character, without the blanks around it or the sign. */
typedef struct ObjNumeral {
    ObjRef holder;
    const char *start;
    const char *end; /* may be read, and is no part of any numeral */
    bool negative;
} ObjNumeral;

/* Takes a str or bytes. Digits and spaces of other scripts become ASCII ones. */
int obj_numeral_open(Obj *text, ObjNumeral *numeral);

#endif
