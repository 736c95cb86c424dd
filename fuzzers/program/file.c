#include "fuzzers/program/file.h"

#include "fuzzers/program/codec.h"
#include "fuzzers/program/text.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_PROGRAM_SIZE = 64 << 20,
    READ_SIZE = 16384
};

static const char *read_bytes(Buffer *encoded, const char *path) {
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    if (!file)
        return strerror(errno);
    const char *fault = NULL;
    encoded->size = 0;
    while (!fault && !feof(file)) {
        encoded->size += fread(buffer_reserve(encoded, READ_SIZE), 1, READ_SIZE, file);
        if (ferror(file))
            fault = strerror(errno);
        else if (encoded->size > MAX_PROGRAM_SIZE)
            fault = "larger than the limit of 64 MB for a program";
        else
            fault = program_header_fault((const uint8_t *)encoded->data, encoded->size);
    }
    if (file != stdin)
        fclose(file);
    return fault;
}

static const char *read_and_decode(Program *program, Buffer *encoded, const char *path) {
    const char *fault = read_bytes(encoded, path);
    return fault ? fault : program_decode(program, (const uint8_t *)encoded->data, encoded->size);
}

const char *program_read(Buffer *encoded, const char *path) {
    Program *program = program_new();
    const char *fault = read_and_decode(program, encoded, path);
    program_free(program);
    return fault;
}

bool program_load(Program *program, const char *path) {
    Buffer encoded = {0};
    const char *fault = read_and_decode(program, &encoded, path);
    if (fault)
        fprintf(stderr, "%s: %s\n", path, fault);
    buffer_free(&encoded);
    return !fault;
}

bool file_write_whole(const char *path, const void *data, size_t size) {
    const char *slash = strrchr(path, '/');
    Buffer draft = {0};
    buffer_printf(&draft, "%.*s.draft-%d", slash ? (int)(slash + 1 - path) : 0, path, getpid());
    FILE *file = fopen(draft.data, "wb");
    bool written = file && fwrite(data, 1, size, file) == size;
    written = file && fclose(file) == 0 && written && rename(draft.data, path) == 0;
    int cause = errno;
    if (!written)
        unlink(draft.data);
    buffer_free(&draft);
    errno = cause;
    return written;
}

bool file_write_pair(const char *folder, const char *kind, const void *data, size_t size, const char *suffix,
                     const char *note, size_t note_size) {
    static Buffer path;
    path.size = 0;
    buffer_printf(&path, "%s/%s-%016llx", folder, kind, (unsigned long long)hash_bytes(data, size));
    size_t stem = path.size;
    buffer_text(&path, suffix);
    file_write_whole(buffer_string(&path), note, note_size);
    path.size = stem;
    return file_write_whole(buffer_string(&path), data, size);
}
