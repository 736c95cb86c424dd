/* What the runtime knows of code points: their properties and their UTF-8 form. */
#ifndef OBJ_TYPES_UNICODE_H
#define OBJ_TYPES_UNICODE_H

#include "core/core.h"

bool obj_unicode_is_printable(uint32_t code_point);
bool obj_unicode_starts_identifier(uint32_t code_point);
bool obj_unicode_continues_identifier(uint32_t code_point);
bool obj_unicode_is_space(uint32_t code_point);
/* The value of a decimal digit of any script, or -1. */
int obj_unicode_decimal(uint32_t code_point);

enum {
    OBJ_MAX_CASE_LENGTH = 3
};

bool obj_unicode_is_case_ignorable(uint32_t code_point);
bool obj_unicode_is_cased(uint32_t code_point); /* and not ignorable */
/* Returns the number of code points that it stored. */
int obj_unicode_change_case(uint32_t code_point, bool to_upper, uint32_t changed[OBJ_MAX_CASE_LENGTH]);

static inline bool obj_unicode_is_surrogate(uint32_t code_point) {
    return code_point >= 0xD800 && code_point <= 0xDFFF;
}

static inline bool obj_ascii_is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline char obj_ascii_lower(char c) {
    return c >= 'A' && c <= 'Z' ? (char)(c - 'A' + 'a') : c;
}

static inline char obj_ascii_upper(char c) {
    return c >= 'a' && c <= 'z' ? (char)(c - 'a' + 'A') : c;
}

static inline int obj_utf8_size(uint32_t code_point) {
    return code_point < 0x80 ? 1 : code_point < 0x800 ? 2 : code_point < 0x10000 ? 3 : 4;
}

/* Returns the end of what it wrote. */
char *obj_utf8_encode(char *target, uint32_t code_point);

typedef struct ObjUtf8Step {
    uint32_t code_point; /* U+FFFD after a fault */
    int size;            /* bytes consumed: the sequence, or as much of it as was well formed; at least 1 */
    const char *fault;   /* NULL, or the reason in UnicodeDecodeError's words */
} ObjUtf8Step;

/* Decodes the first code point of text that is not empty. */
ObjUtf8Step obj_utf8_decode(const char *text, ObjSize size, bool allow_surrogates);

#endif
