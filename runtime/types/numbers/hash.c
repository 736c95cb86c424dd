/* SipHash-1-3 (Aumasson and Bernstein), with the zero key that PYTHONHASHSEED=0 selects. */
#include "types/numbers/hash.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "words are read as little-endian");

typedef struct SipState {
    uint64_t v0, v1, v2, v3;
} SipState;

static inline uint64_t rotate_left(uint64_t word, int bits) {
    return word << bits | word >> (64 - bits);
}

static inline void sip_round(SipState *state) {
    state->v0 += state->v1;
    state->v1 = rotate_left(state->v1, 13) ^ state->v0;
    state->v0 = rotate_left(state->v0, 32);
    state->v2 += state->v3;
    state->v3 = rotate_left(state->v3, 16) ^ state->v2;
    state->v0 += state->v3;
    state->v3 = rotate_left(state->v3, 21) ^ state->v0;
    state->v2 += state->v1;
    state->v1 = rotate_left(state->v1, 17) ^ state->v2;
    state->v2 = rotate_left(state->v2, 32);
}

static inline void sip_absorb(SipState *state, uint64_t word) {
    state->v3 ^= word;
    sip_round(state);
    state->v0 ^= word;
}

ObjHash obj_hash_bytes(const void *data, size_t size) {
    if (size == 0)
        return 0;
    SipState state = {.v0 = 0x736f6d6570736575,
                      .v1 = 0x646f72616e646f6d,
                      .v2 = 0x6c7967656e657261,
                      .v3 = 0x7465646279746573};
    const uint8_t *bytes = data;
    uint64_t word;
    for (size_t words = size / sizeof word; words > 0; words--, bytes += sizeof word) {
        memcpy(&word, bytes, sizeof word);
        sip_absorb(&state, word);
    }
    word = (uint64_t)size << 56;
    for (size_t i = 0; i < size % sizeof word; i++)
        word |= (uint64_t)bytes[i] << 8 * i;
    sip_absorb(&state, word);
    state.v2 ^= 0xFF;
    for (int i = 0; i < 3; i++)
        sip_round(&state);
    return obj_hash_avoid_error((ObjHash)(state.v0 ^ state.v1 ^ state.v2 ^ state.v3));
}
