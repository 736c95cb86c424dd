/* Builds a str piece by piece. Short text stays on the stack, so the result is the only allocation.
 *
 * Each write returns 0 or -1. Failure is also sticky: later writes do nothing and run no hook, and
 * obj_writer_finish returns NULL, so a run of writes needs no check of its own. */
#ifndef OBJ_TYPES_WRITER_H
#define OBJ_TYPES_WRITER_H

#include "core/core.h"

/* Points into itself, so it must not be copied. */
typedef struct ObjWriter {
    void *data;
    ObjSize length;
    ObjSize capacity; /* in code points */
    uint32_t bits;    /* obj_chars_bits of the text */
    int width;        /* 1 until a code point needs more, then 4 */
    bool failed;
    uint32_t first_buffer[48];
} ObjWriter;

static inline void obj_writer_init(ObjWriter *writer) {
    writer->data = writer->first_buffer;
    writer->length = 0;
    writer->capacity = sizeof writer->first_buffer;
    writer->bits = 0;
    writer->width = 1;
    writer->failed = false;
}

/* Makes room for `count` more code points, and notes that their obj_chars_bits is `bits`. */
int obj_writer_reserve(ObjWriter *writer, ObjSize count, uint32_t bits);
/* Marks the writer as failed, with an exception pending. Returns -1. */
int obj_writer_fail(ObjWriter *writer);

int obj_writer_ascii_sized(ObjWriter *writer, const char *ascii, ObjSize size);
int obj_writer_char(ObjWriter *writer, uint32_t code_point);
int obj_writer_repeat(ObjWriter *writer, uint32_t code_point, ObjSize count);
int obj_writer_unsigned(ObjWriter *writer, uint64_t value, int base, ObjSize minimum_digits);
/* Decodes as obj_str_from_utf8 does. */
int obj_writer_utf8(ObjWriter *writer, const char *text, ObjSize size);
int obj_writer_str(ObjWriter *writer, Obj *text);
/* The first `length` code points, or all if there are fewer. */
int obj_writer_prefix(ObjWriter *writer, Obj *text, ObjSize length);
int obj_writer_repr(ObjWriter *writer, Obj *object);
/* A prefix of the str that `convert`, such as obj_str, makes of the object. */
int obj_writer_converted(ObjWriter *writer, ObjRef (*convert)(Obj *), Obj *object, ObjSize length);
/* The format is obj_str_format's. */
int obj_writer_format(ObjWriter *writer, const char *format, ...);

static inline int obj_writer_ascii(ObjWriter *writer, const char *ascii) {
    return obj_writer_ascii_sized(writer, ascii, (ObjSize)strlen(ascii));
}

/* Every writer ends with exactly one of these two. */
ObjRef obj_writer_finish(ObjWriter *writer);
void obj_writer_discard(ObjWriter *writer);

#endif
