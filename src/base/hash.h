/* 64-bit hashes, which stand for what they were made of. They never leave the process. */
#pragma once

#define XXH_INLINE_ALL
#include <xxhash.h>

static inline uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size)
{
    return XXH3_64bits_withSeed(bytes, size, seed);
}

/* For a constant count, up to 8. It is a multiplication for each pair, and leaves the words in registers. */
__attribute__((flatten, always_inline)) static inline uint64_t hash_words(const uint64_t *words, size_t count)
{
    return XXH3_64bits(words, count * sizeof *words);
}

/* Adds a value to a running hash. The order counts. */
static inline uint64_t hash_mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * 0x9e3779b97f4a7c15U;
    hash = (hash ^ hash >> 32) * 0xd6e8feb86659fd93U;
    return (hash ^ hash >> 32) + 1;
}

/* The same, and quicker, for a value that is a hash itself. */
static inline uint64_t hash_chain(uint64_t hash, uint64_t value)
{
    return (hash ^ hash >> 29) * 0x9e3779b97f4a7c15U + value;
}

/* A hash as the key of a Map, which cannot be 0. */
static inline uint64_t hash_key(uint64_t hash)
{
    return hash | 1;
}
