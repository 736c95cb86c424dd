/* The shortest digits of a double, from std::to_chars. */
#include "types/numbers/float_digits.h"

#include <charconv>

void obj_float_shortest(char *buffer, size_t size, double value) {
    *std::to_chars(buffer, buffer + size - 1, value, std::chars_format::scientific).ptr = '\0';
}

size_t obj_float_shortest_plain(char *buffer, size_t size, double value) {
    return std::to_chars(buffer, buffer + size, value, std::chars_format::fixed).ptr - buffer;
}
