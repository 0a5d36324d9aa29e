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

/* Entries move when the map changes. */
MapEntry *map_find(const Map *map, uint64_t key);

/* The entry for a key that is not yet in the map, or NULL when memory has run out. */
MapEntry *map_insert(Map *map, uint64_t key);

void map_remove(Map *map, MapEntry *entry);

/* Frees the storage and leaves the map empty. */
void map_finish(Map *map);
