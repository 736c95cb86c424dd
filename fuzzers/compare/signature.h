/* The parts of a signature that several kinds of finding have. */
#ifndef OBJFUZZ_SIGNATURE_H
#define OBJFUZZ_SIGNATURE_H

#include "fuzzers/program/buffer.h"
#include "fuzzers/program/program.h"

#include <string.h>

static inline bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* Keeps the words of a message and leaves out its particulars: quoted names, and words with digits. */
void put_normalised(Buffer *out, const char *text, const char *quote);
/* "at OP", for the statement at that site. For site 0 it is "after OP", for the last statement: a reduced
 * program needs that one, which is as near as a teardown can point. */
void put_place(Buffer *out, const Program *program, uint32_t site);

#endif
