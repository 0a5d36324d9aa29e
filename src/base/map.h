/* A hash map from 64-bit keys other than 0 to pointers or indices. Zeroed, it is empty. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t key; /* 0 in a free entry */
    union {
        void *pointer;
        size_t index;
    };
} MapEntry;

typedef struct {
    MapEntry *entries;
    size_t count, capacity;
} Map;

static inline size_t map_home_of(const Map *map, uint64_t key)
{
    /* No bit of a product depends on higher ones, so those are folded in first. */
    return (size_t)(((key ^ key >> 32) * 0x9e3779b97f4a7c15U) >> 32) & (map->capacity - 1);
}

/* The entry that holds the key, or the free one where it belongs. */
static inline MapEntry *map_probe(const Map *map, uint64_t key)
{
    size_t at = map_home_of(map, key);
    while (map->entries[at].key != key && map->entries[at].key)
        at = (at + 1) & (map->capacity - 1);
    return &map->entries[at];
}

/* Entries move when the map changes. */
static inline MapEntry *map_find(const Map *map, uint64_t key)
{
    MapEntry *entry = map->count ? map_probe(map, key) : NULL;
    return entry && entry->key ? entry : NULL;
}

/* The entry for a key that is not yet in the map, or NULL when memory has run out. */
MapEntry *map_insert(Map *map, uint64_t key);

void map_remove(Map *map, MapEntry *entry);

/* Keeps the storage. */
void map_clear(Map *map);

/* Frees the storage and leaves the map empty. */
void map_finish(Map *map);
