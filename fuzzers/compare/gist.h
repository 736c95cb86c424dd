/* The parts of a signature that several kinds of finding have. */
#ifndef OBJFUZZ_GIST_H
#define OBJFUZZ_GIST_H

#include "fuzzers/program/buffer.h"
#include "fuzzers/program/program.h"

#include <string.h>

static inline bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* Keeps the words of a message and leaves out its particulars: quoted names, and words with digits. */
void put_gist(Buffer *out, const char *text, const char *quote);
/* " at OP", for the statement at that site, unless it is 0. */
void put_place(Buffer *out, const Program *program, uint32_t site);
/* ", after OP". A reduced program needs its last statement, which is as near as a teardown can point. */
void put_last_op(Buffer *out, const Program *program);

#endif
