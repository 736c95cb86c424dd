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

/* Takes in what has been written since buffer_reserve. */
static inline void buffer_end_at(Buffer *buffer, const char *end) {
    buffer->size = (size_t)(end - buffer->data);
}

enum {
    LONGEST_DECIMAL = 20
};

/* Returns the end of the digits. */
static inline char *put_decimal(char *out, uint64_t number) {
    char *end = out + 1 + (number >= 10) + (number >= 100);
    for (uint64_t rest = number / 1000; rest; rest /= 10)
        end++;
    for (char *digit = end; digit > out; number /= 10)
        *--digit = (char)('0' + number % 10);
    return end;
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
