#include "fuzzers/execute/trace.h"

#include "fuzzers/program/utf8.h"

#include <math.h>

enum {
    LONGEST_ESCAPE = sizeof "\\10ffff;"
};

void trace_event(Buffer *trace, uint32_t site, const char *event) {
    buffer_number(trace, site);
    buffer_byte(trace, ' ');
    buffer_text(trace, event);
    buffer_byte(trace, ' ');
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
    trace->size = (size_t)(out - trace->data);
}

void trace_name(Buffer *trace, const char *name) {
    for (const uint8_t *at = (const uint8_t *)name; *at;) {
        uint32_t code_point = *at;
        if (is_shown_as_it_is(code_point))
            buffer_byte(trace, (char)*at++);
        else if (utf8_take(&at, &code_point))
            trace->size =
                (size_t)(put_code_point(buffer_reserve(trace, LONGEST_ESCAPE), code_point) - trace->data);
    }
}

void trace_real(Buffer *trace, double real) {
    buffer_printf(trace, "%.17gf", isnan(real) ? NAN : real);
}
