/* UTF-8 as Python strings need it. */
#ifndef OBJFUZZ_UTF8_H
#define OBJFUZZ_UTF8_H

#include <stdbool.h>
#include <stdint.h>

/* Reads one code point, in its shortest UTF-8 form; a surrogate is one too. Returns false if there is none.
 */
static inline bool utf8_take(const uint8_t **at, uint32_t *code_point) {
    static const uint32_t minimum[] = {0, 0x80, 0x800, 0x10000};
    uint8_t lead = *(*at)++;
    unsigned following = (lead >= 0xc0) + (lead >= 0xe0) + (lead >= 0xf0);
    *code_point = following ? lead & (0x3f >> following) : lead;
    for (unsigned i = 0; i < following; i++) {
        if ((**at & 0xc0) != 0x80) /* the closing NUL stops here */
            return false;
        *code_point = *code_point << 6 | (*(*at)++ & 0x3f);
    }
    return (lead & 0xc0) != 0x80 && lead < 0xf8 && *code_point >= minimum[following] &&
           *code_point <= 0x10ffff;
}

#endif
