/* Programs as bytes; docs/format.md has the layout. */
#ifndef OBJFUZZ_CODEC_H
#define OBJFUZZ_CODEC_H

#include "fuzzers/program/buffer.h"
#include "fuzzers/program/program.h"

#define PROGRAM_MAGIC "\x89OBJFUZZ"
enum {
    PROGRAM_FORMAT = 2,
    PROGRAM_HEADER_SIZE = sizeof PROGRAM_MAGIC, /* the version stands in place of the NUL */
    PROGRAM_MAX_DEPTH = 1000,
    PROGRAM_FLAG_SCRIPT = 1,
    PROGRAM_FLAG_COLLECT = 2,
    PROGRAM_FLAG_ANY_MODULE = 4,
    PROGRAM_FLAGS = 7
};

/* NULL if the bytes start as a program that this version reads, else what is wrong. */
const char *program_header_fault(const uint8_t *data, size_t size);
/* Resets the program and fills it. Any bytes give a valid tree. Returns NULL, or why a stored file with these
 * bytes must be refused: it has a flag, an op, an operator or a word that this version does not know. */
const char *program_decode(Program *program, const uint8_t *data, size_t size);
/* Replaces the buffer's contents. */
void program_encode(const Program *program, Buffer *out);

#endif
