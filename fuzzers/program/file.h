/* Programs and other bytes in files. */
#ifndef OBJFUZZ_FILE_H
#define OBJFUZZ_FILE_H

#include "fuzzers/program/buffer.h"
#include "fuzzers/program/program.h"

/* Replaces the buffer's contents with a program's bytes; "-" is standard input. Returns NULL, or the cause of
 * the failure. */
const char *program_read(Buffer *encoded, const char *path);
/* Reads and decodes. On failure it prints one line that names the file and the cause. */
bool program_load(Program *program, const char *path);
/* Writes beside the path and renames, so that a reader sees all or nothing. False, with errno, on failure. */
bool file_write_whole(const char *path, const void *data, size_t size);
/* Writes the note as KIND-HEX with the suffix, and then the program as KIND-HEX, which is the sign that the
 * pair is whole. Returns whether the program was written. */
bool file_write_pair(const char *folder, const char *kind, const void *data, size_t size, const char *suffix,
                     const char *note, size_t note_size);

#endif
