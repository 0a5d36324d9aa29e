/* Open addressing with linear probing, at most half full. */
#include "base/map.h"

#include <stdlib.h>

static size_t home_of(const Map *map, uint64_t key)
{
    return (size_t)((key * 0x9e3779b97f4a7c15U) >> 32) & (map->capacity - 1);
}

/* The entry that holds the key, or the free one where it belongs. */
static MapEntry *probe(const Map *map, uint64_t key)
{
    size_t at = home_of(map, key);
    while (map->entries[at].key && map->entries[at].key != key)
        at = (at + 1) & (map->capacity - 1);
    return &map->entries[at];
}

MapEntry *map_find(const Map *map, uint64_t key)
{
    MapEntry *entry = map->count ? probe(map, key) : NULL;
    return entry && entry->key ? entry : NULL;
}

MapEntry *map_insert(Map *map, uint64_t key)
{
    if (map->count * 2 >= map->capacity) {
        Map grown = {.count = map->count, .capacity = map->capacity ? map->capacity * 2 : 16};
        grown.entries = calloc(grown.capacity, sizeof *grown.entries);
        if (!grown.entries)
            return NULL;
        for (size_t i = 0; i < map->capacity; i++)
            if (map->entries[i].key)
                *probe(&grown, map->entries[i].key) = map->entries[i];
        free(map->entries);
        *map = grown;
    }
    MapEntry *entry = probe(map, key);
    *entry = (MapEntry){.key = key};
    map->count++;
    return entry;
}

void map_remove(Map *map, MapEntry *entry)
{
    size_t mask = map->capacity - 1, hole = (size_t)(entry - map->entries);
    /* Pull back each later entry of the run whose probe would otherwise stop at the hole. */
    for (size_t at = (hole + 1) & mask; map->entries[at].key; at = (at + 1) & mask) {
        if (((at - home_of(map, map->entries[at].key)) & mask) >= ((at - hole) & mask)) {
            map->entries[hole] = map->entries[at];
            hole = at;
        }
    }
    map->entries[hole].key = 0;
    map->count--;
}

void map_finish(Map *map)
{
    free(map->entries);
    *map = (Map){0};
}
