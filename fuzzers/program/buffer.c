#include "fuzzers/program/buffer.h"

#include "fuzzers/program/memory.h"

#include <stdarg.h>
#include <string.h>

void buffer_grow(Buffer *buffer, size_t extra) {
    buffer->capacity = 2 * (buffer->size + extra) + 64;
    buffer->data = must_have(realloc(buffer->data, buffer->capacity));
}

void buffer_free(Buffer *buffer) {
    free(buffer->data);
    *buffer = (Buffer){0};
}

void buffer_bytes(Buffer *buffer, const void *bytes, size_t size) {
    char *end = buffer_reserve(buffer, size);
    if (size)
        memcpy(end, bytes, size);
    buffer->size += size;
}

/* The texts are a few bytes long, and a sanitizer makes strlen and memcpy dear. */
void buffer_text(Buffer *buffer, const char *text) {
    for (; *text; text++)
        buffer_byte(buffer, *text);
}

void buffer_number(Buffer *buffer, int64_t number) {
    char *out = buffer_reserve(buffer, 1 + LONGEST_DECIMAL);
    *out = '-';
    buffer_end_at(buffer, put_decimal(out + (number < 0), number < 0 ? -(uint64_t)number : (uint64_t)number));
}

void buffer_printf(Buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    va_start(arguments, format);
    vsnprintf(buffer_reserve(buffer, size), size + 1, format, arguments);
    va_end(arguments);
    buffer->size += size;
}

const char *buffer_string(Buffer *buffer) {
    *buffer_reserve(buffer, 1) = '\0';
    return buffer->data;
}
