/* The hash functions that the scalar types share. */
#ifndef OBJ_TYPES_HASH_H
#define OBJ_TYPES_HASH_H

#include "core/core.h"

/* A number hashes to its value modulo this prime, so equal numbers of any type hash alike. */
#define OBJ_HASH_BITS 61
#define OBJ_HASH_MODULUS ((UINT64_C(1) << OBJ_HASH_BITS) - 1)

/* -1 is kept for failure. */
static inline ObjHash obj_hash_avoid_error(ObjHash hash) {
    return hash == -1 ? -2 : hash;
}

static inline ObjHash obj_hash_of_residue(uint64_t residue, bool negative) {
    return obj_hash_avoid_error(negative ? -(ObjHash)residue : (ObjHash)residue);
}

/* SipHash-1-3 with a zero key, but 0 for no bytes. */
ObjHash obj_hash_bytes(const void *data, size_t size);

#endif
