/* Character properties and UTF-8. A property is a sorted list of the code points at which it switches, so it
 * holds where an odd number of them have been passed. */
#include "types/text/unicode.h"

#include <stdlib.h>

/* A character, and the ones that stand for it in the other case. */
typedef struct CaseChange {
    uint32_t code_point;
    uint32_t changed[OBJ_MAX_CASE_LENGTH];
} CaseChange;

#include "types/text/unicode_tables.inc"

static ObjSize switches_passed(const uint32_t *switches, ObjSize count, uint32_t code_point) {
    ObjSize low = 0, high = count;
    while (low < high) {
        ObjSize middle = (low + high) / 2;
        if (switches[middle] <= code_point)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool obj_unicode_is_printable(uint32_t code_point) {
    return switches_passed(printable_switches, OBJ_ARRAY_LENGTH(printable_switches), code_point) % 2;
}

bool obj_unicode_starts_identifier(uint32_t code_point) {
    return switches_passed(identifier_start_switches, OBJ_ARRAY_LENGTH(identifier_start_switches),
                           code_point) %
           2;
}

bool obj_unicode_continues_identifier(uint32_t code_point) {
    return switches_passed(identifier_part_switches, OBJ_ARRAY_LENGTH(identifier_part_switches), code_point) %
           2;
}

bool obj_unicode_is_space(uint32_t code_point) {
    return switches_passed(space_switches, OBJ_ARRAY_LENGTH(space_switches), code_point) % 2;
}

bool obj_unicode_is_case_ignorable(uint32_t code_point) {
    return switches_passed(case_ignorable_switches, OBJ_ARRAY_LENGTH(case_ignorable_switches), code_point) %
           2;
}

bool obj_unicode_is_cased(uint32_t code_point) {
    return switches_passed(cased_switches, OBJ_ARRAY_LENGTH(cased_switches), code_point) % 2;
}

static int order_change(const void *code_point, const void *change) {
    return (int)*(const uint32_t *)code_point - (int)((const CaseChange *)change)->code_point;
}

int obj_unicode_change_case(uint32_t code_point, bool to_upper, uint32_t changed[OBJ_MAX_CASE_LENGTH]) {
    size_t size = to_upper ? OBJ_ARRAY_LENGTH(upper_changes) : OBJ_ARRAY_LENGTH(lower_changes);
    const CaseChange *change =
        bsearch(&code_point, to_upper ? upper_changes : lower_changes, size, sizeof *change, order_change);
    changed[0] = change ? change->changed[0] : code_point;
    int count = 1;
    for (; change && count < OBJ_MAX_CASE_LENGTH && change->changed[count]; count++)
        changed[count] = change->changed[count];
    return count;
}

int obj_unicode_decimal(uint32_t code_point) {
    if (code_point < 0x80)
        return obj_ascii_is_digit((char)code_point) ? (int)code_point - '0' : -1;
    ObjSize passed = switches_passed(decimal_switches, OBJ_ARRAY_LENGTH(decimal_switches), code_point);
    return passed % 2 ? (int)((code_point - decimal_switches[passed - 1]) % 10) : -1;
}

char *obj_utf8_encode(char *target, uint32_t code_point) {
    static const uint8_t lead_marks[] = {[1] = 0x00, [2] = 0xC0, [3] = 0xE0, [4] = 0xF0};
    int size = obj_utf8_size(code_point);
    for (int i = size - 1; i > 0; i--, code_point >>= 6)
        target[i] = (char)(0x80 | (code_point & 0x3F));
    target[0] = (char)(lead_marks[size] | code_point);
    return target + size;
}

static ObjUtf8Step utf8_fault(int size, const char *reason) {
    return (ObjUtf8Step){.code_point = 0xFFFD, .size = size, .fault = reason};
}

ObjUtf8Step obj_utf8_decode(const char *text, ObjSize size, bool allow_surrogates) {
    uint8_t lead = (uint8_t)text[0];
    if (lead < 0x80)
        return (ObjUtf8Step){.code_point = lead, .size = 1};
    if (lead < 0xC2 || lead > 0xF4)
        return utf8_fault(1, "invalid start byte");
    int needed = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    /* The range of the second byte rules out overlong forms, surrogates and what lies past U+10FFFF. */
    uint8_t lowest = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    uint8_t highest = lead == 0xF4 ? 0x8F : lead == 0xED && !allow_surrogates ? 0x9F : 0xBF;
    uint32_t code_point = lead & (0x7F >> needed);
    for (int i = 1; i < needed; i++, lowest = 0x80, highest = 0xBF) {
        if (i == size)
            return utf8_fault(i, "unexpected end of data");
        uint8_t byte = (uint8_t)text[i];
        if (byte < lowest || byte > highest)
            return utf8_fault(i, "invalid continuation byte");
        code_point = code_point << 6 | (byte & 0x3F);
    }
    return (ObjUtf8Step){.code_point = code_point, .size = needed};
}
