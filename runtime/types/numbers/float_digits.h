/* The one thing that the runtime takes from the C++ library, since libc lacks it. */
#ifndef OBJ_TYPES_FLOAT_DIGITS_H
#define OBJ_TYPES_FLOAT_DIGITS_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Writes, in the form of printf's %e, the fewest digits that read back as `value`. 32 bytes are enough. */
void obj_float_shortest(char *buffer, size_t size, double value);
/* The same in the form of %f, with no NUL. Returns their size. */
size_t obj_float_shortest_plain(char *buffer, size_t size, double value);

#ifdef __cplusplus
}
#endif

#endif
