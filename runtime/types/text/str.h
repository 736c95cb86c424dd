/* The layout of str. Text is stored in the narrowest of 1, 2 or 4 bytes a code point that holds all of it, so
 * equal strs have equal bytes. An exact str keeps the text right after the struct. A subclass may have slots
 * there, so its instances keep the text in a block of its own.
 *
 * Unless it says otherwise, a function here takes subclasses and ignores what they override. */
#ifndef OBJ_TYPES_STR_H
#define OBJ_TYPES_STR_H

#include "core/core.h"

enum {
    OBJ_MAX_CHAR = 0x10FFFF,
    OBJ_SHARED_STR_COUNT = 257, /* each Latin-1 character, and the empty str */
};

/* Far more than any memory holds, and small enough that sizes in bytes cannot overflow. */
#define OBJ_STR_MAX_LENGTH (OBJ_SIZE_MAX / 16)

typedef struct ObjStr {
    Obj head;
    ObjSize length;
    OBJ_ATOMIC(ObjHash) hash;     /* -1 until asked for */
    void *data;                   /* ends with a zero code point */
    OBJ_ATOMIC(char *) utf8;      /* of text that is not ASCII; NULL until asked for */
    struct ObjStr *next_interned; /* in the same bucket of the intern table */
    uint64_t width : 3;
    uint64_t is_ascii : 1;
    uint64_t is_static : 1; /* not from the runtime's allocator */
#ifdef OBJ_FREE_THREADED
    _Atomic uint64_t intern_id;
#else
    uint64_t intern_id : 59;
#endif
} ObjStr;

extern ObjStr obj_empty_str_object;
#define OBJ_EMPTY_STR ((Obj *)&obj_empty_str_object)

extern ObjType obj_str_ascii_iterator_type, obj_str_iterator_type;

static inline bool obj_is_str(const Obj *object) {
    return obj_has_flag(object, OBJ_TYPE_IS_STR);
}

static inline ObjStr *obj_as_str(const Obj *text) {
    return (ObjStr *)text;
}

static inline uint32_t obj_chars_get(const void *data, int width, ObjSize index) {
    if (width == 1)
        return ((const uint8_t *)data)[index];
    return width == 2 ? ((const uint16_t *)data)[index] : ((const uint32_t *)data)[index];
}

static inline void obj_chars_set(void *data, int width, ObjSize index, uint32_t code_point) {
    if (width == 1)
        ((uint8_t *)data)[index] = (uint8_t)code_point;
    else if (width == 2)
        ((uint16_t *)data)[index] = (uint16_t)code_point;
    else
        ((uint32_t *)data)[index] = code_point;
}

void obj_chars_copy(void *target, int target_width, const void *source, int source_width, ObjSize count);
/* The bitwise or of the code points. Each limit of a width is a power of two, so it serves as their maximum.
 */
uint32_t obj_chars_bits(const void *data, int width, ObjSize count);

static inline uint32_t obj_str_char(const Obj *text, ObjSize index) {
    return obj_chars_get(obj_as_str(text)->data, obj_as_str(text)->width, index);
}

/* As obj_chars_bits, to the precision that decides width and is_ascii. */
static inline uint32_t obj_str_bits(const Obj *text) {
    const ObjStr *str = obj_as_str(text);
    return str->is_ascii ? 0x7F : str->width == 1 ? 0xFF : str->width == 2 ? 0xFFFF : OBJ_MAX_CHAR;
}

ObjHash obj_str_compute_hash(Obj *text);

static inline ObjHash obj_str_hash(Obj *text) {
    ObjHash hash = obj_as_str(text)->hash;
    return OBJ_LIKELY(hash != -1) ? hash : obj_str_compute_hash(text);
}

static inline bool obj_str_equal(const Obj *left, const Obj *right) {
    const ObjStr *a = obj_as_str(left), *b = obj_as_str(right);
    return a == b || (a->length == b->length && a->width == b->width &&
                      memcmp(a->data, b->data, (size_t)a->length * a->width) == 0);
}

/* 0 unless interned. An id is never reused, so a cache can key on it without holding the str. Two strs that
 * both have one are equal only if identical. A str loses its id if obj_static_name is later asked for the
 * same text, so a table of interned keys must still compare the text of a key that has none. */
static inline uint64_t obj_str_intern_id(const Obj *text) {
    return obj_as_str(text)->intern_id;
}

/* Negative, zero or positive, by code points. */
int obj_str_order(const Obj *left, const Obj *right);
/* The first position from `start` on where the needle is, or -1. */
ObjSize obj_str_find(const Obj *text, const Obj *needle, ObjSize start);
int obj_str_is_identifier(const Obj *text);

/* For start-up. */
void obj_make_shared_strs(void);
/* An exact str for the caller to fill with code points whose obj_chars_bits is `bits`. */
ObjRef obj_str_alloc(ObjSize length, uint32_t bits);
/* These give the shared strs for no text and for one Latin-1 character. */
ObjRef obj_str_from_chars(const void *data, int width, ObjSize length);
ObjRef obj_str_from_bits(const void *data, int width, ObjSize length, uint32_t bits);
ObjRef obj_str_from_char(uint32_t code_point);
/* Needs 0 <= start <= end <= length. The result is exact. */
ObjRef obj_str_substring(Obj *text, ObjSize start, ObjSize end);
/* The str itself, or an exact copy of an instance of a subclass. */
ObjRef obj_str_exact(Obj *text);
/* Always a new, exact str, unless it is empty. */
ObjRef obj_str_copy(const Obj *text);
ObjRef obj_str_concat(Obj *left, Obj *right);
/* What ascii() makes of a repr. An ASCII str is returned as it is. */
ObjRef obj_str_escape_non_ascii(Obj *text);

/* An instance of a subclass, with the same text. */
ObjRef obj_str_new_subclass(ObjType *type, const Obj *text);

/* From UTF-8. Allocates nothing for a name that is interned already. */
ObjRef obj_str_new_interned(const char *text);
/* For the dealloc slot: takes an interned str out of the table. */
void obj_str_unintern(Obj *text);
/* The interned str with the same text, or NULL. */
Obj *obj_str_find_interned(Obj *text);

#endif
