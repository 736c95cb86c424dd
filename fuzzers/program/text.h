/* Small operations on bytes and text. */
#ifndef OBJFUZZ_TEXT_H
#define OBJFUZZ_TEXT_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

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

#endif
