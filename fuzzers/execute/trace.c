#include "fuzzers/execute/trace.h"

#include "fuzzers/program/utf8.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_ESCAPE = sizeof "\\10ffff;",
    LONGEST_EVENT = 32,
    SHORT_NAME = 32
};

void trace_event(Buffer *trace, uint32_t site, const char *event) {
    char *out = put_decimal(buffer_reserve(trace, LONGEST_DECIMAL + LONGEST_EVENT + 2), site);
    *out++ = ' ';
    while (*event)
        *out++ = *event++;
    *out++ = ' ';
    buffer_end_at(trace, out);
}

void trace_counts(Buffer *trace, uint32_t refcount, uint32_t length) {
    char *out = put_decimal(buffer_reserve(trace, 2 * LONGEST_DECIMAL + 2), refcount);
    *out++ = ' ';
    out = put_decimal(out, length);
    *out++ = '\n';
    buffer_end_at(trace, out);
}

static inline bool is_shown_as_it_is(uint32_t code_point) {
    return code_point >= ' ' && code_point <= '~' && code_point != '\'' && code_point != '\\';
}

static inline char *put_code_point(char *out, uint32_t code_point) {
    if (is_shown_as_it_is(code_point)) {
        *out++ = (char)code_point;
        return out;
    }
    *out++ = '\\';
    for (int shift = 20; shift >= 0; shift -= 4)
        if (code_point >> shift || !shift)
            *out++ = "0123456789abcdef"[code_point >> shift & 15];
    *out++ = ';';
    return out;
}

static inline bool is_hex_digit(uint32_t code_point) {
    return code_point - '0' < 10 || code_point - 'a' < 6;
}

void trace_quoted(Buffer *trace, const void *text, int width, size_t length) {
    const uint64_t address_mark = 0x206174203078, mark_mask = 0xffffffffffff; /* " at 0x" */
    uint64_t recent = 0;
    char *out = buffer_reserve(trace, length * LONGEST_ESCAPE + 2);
    *out++ = '\'';
    for (size_t i = 0; i < length; i++) {
        uint32_t code_point = width == 1   ? ((const uint8_t *)text)[i]
                              : width == 2 ? ((const uint16_t *)text)[i]
                                           : ((const uint32_t *)text)[i];
        if ((recent & mark_mask) == address_mark && is_hex_digit(code_point))
            continue;
        recent = recent << 8 | (code_point < 0x80 ? code_point : 0);
        out = put_code_point(out, code_point);
    }
    *out++ = '\'';
    buffer_end_at(trace, out);
}

void trace_name(Buffer *trace, const char *name) {
    for (const uint8_t *at = (const uint8_t *)name; *at;) {
        char *out = buffer_reserve(trace, SHORT_NAME + LONGEST_ESCAPE);
        for (const char *end = out + SHORT_NAME; out < end && is_shown_as_it_is(*at);)
            *out++ = (char)*at++;
        uint32_t code_point;
        if (*at && utf8_take(&at, &code_point))
            out = put_code_point(out, code_point);
        buffer_end_at(trace, out);
    }
}

void trace_holder(Buffer *trace, const void *object, const void *const *globals,
                  const Resolution *resolution) {
    for (uint32_t slot = 0; slot < resolution->global_count; slot++) {
        if (globals[slot] == object) {
            buffer_byte(trace, '@');
            trace_name(trace, resolution->globals[slot]->text);
            return;
        }
    }
}

void trace_checkpoint(Run *run, uint64_t bound_classes) {
    Checkpoint *checkpoint = (void *)buffer_reserve(&run->checkpoints, sizeof(Checkpoint));
    *checkpoint =
        (Checkpoint){.trace_size = run->trace.size, .ops = run->ops, .bound_classes = bound_classes};
    run->checkpoints.size += sizeof(Checkpoint);
}

/* A sanitizer makes strrchr dear. */
const char *after_last_dot(const char *name) {
    const char *rest = name;
    while (*name)
        if (*name++ == '.')
            rest = name;
    return rest;
}

void trace_real(Buffer *trace, double real) {
    buffer_printf(trace, "%.17gf", isnan(real) ? NAN : real);
}

static int compare_lines(const void *left, const void *right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

bool trace_sort_lines(Buffer *trace, size_t start) {
    if (start == trace->size)
        return false;
    Buffer text = {0}, lines = {0};
    buffer_bytes(&text, trace->data + start, trace->size - start);
    char *rest = (char *)buffer_string(&text);
    do {
        char *line = strsep(&rest, "\n");
        buffer_bytes(&lines, &line, sizeof line);
    } while (*rest);
    char **sorted = (char **)(void *)lines.data;
    size_t count = lines.size / sizeof *sorted;
    qsort(sorted, count, sizeof *sorted, compare_lines);
    trace->size = start;
    for (size_t i = 0; i < count; i++)
        buffer_printf(trace, "%s\n", sorted[i]);
    buffer_free(&text);
    buffer_free(&lines);
    return count > 1;
}
