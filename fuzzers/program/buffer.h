/* Growing bytes. Start from zeros. */
#ifndef OBJFUZZ_BUFFER_H
#define OBJFUZZ_BUFFER_H

#include <stddef.h>
#include <stdint.h>

typedef struct Buffer {
    char *data;
    size_t size;
    size_t capacity;
} Buffer;

void buffer_grow(Buffer *buffer, size_t extra);
void buffer_free(Buffer *buffer);

/* Makes room for `extra` more bytes and returns where they start. */
static inline char *buffer_reserve(Buffer *buffer, size_t extra) {
    if (buffer->capacity - buffer->size <= extra)
        buffer_grow(buffer, extra);
    return buffer->data + buffer->size;
}

static inline void buffer_byte(Buffer *buffer, char byte) {
    *buffer_reserve(buffer, 1) = byte;
    buffer->size++;
}

void buffer_bytes(Buffer *buffer, const void *bytes, size_t size);
void buffer_text(Buffer *buffer, const char *text);
void buffer_number(Buffer *buffer, int64_t number);
void buffer_printf(Buffer *buffer, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* The contents with a NUL after them, valid until the buffer changes. */
const char *buffer_string(Buffer *buffer);

#endif
