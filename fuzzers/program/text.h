/* Small operations on bytes and text. */
#ifndef OBJFUZZ_TEXT_H
#define OBJFUZZ_TEXT_H

#include <ctype.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Defines the array `name` as a file's text. */
#define EMBED_TEXT(name, file)                                                                               \
    __asm__(".pushsection .rodata\n"                                                                         \
            ".global " #name "\n" #name ": .incbin \"" file "\"\n"                                           \
            ".byte 0\n"                                                                                      \
            ".popsection");                                                                                  \
    extern const char(name)[] __attribute__((visibility("hidden")));

/* FNV-1a. */
static inline uint64_t hash_bytes(const void *bytes, size_t size) {
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3;
    return hash;
}

/* Whether a comma-separated list, which may be NULL, has the name. */
static inline bool list_has(const char *list, const char *name) {
    size_t size = strlen(name);
    for (const char *entry = list; entry; entry = strchr(entry, ',')) {
        entry += *entry == ',';
        if (strcspn(entry, ",") == size && strncmp(entry, name, size) == 0)
            return true;
    }
    return false;
}

/* The same for a list with white space between its words. */
static inline bool words_have(const char *list, const char *word) {
    size_t size = strlen(word);
    for (const char *at = list; size && (at = strstr(at, word)); at++)
        if ((at == list || isspace(at[-1])) && (!at[size] || isspace(at[size])))
            return true;
    return false;
}

#endif
