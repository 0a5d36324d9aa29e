/* Open addressing with linear probing, at most half full. */
#include "base/map.h"

#include <stdlib.h>
#include <string.h>

MapEntry *map_insert(Map *map, uint64_t key)
{
    if (map->count * 2 >= map->capacity) {
        Map grown = {.count = map->count, .capacity = map->capacity ? map->capacity * 2 : 16};
        grown.entries = calloc(grown.capacity, sizeof *grown.entries);
        if (!grown.entries)
            return NULL;
        for (size_t i = 0; i < map->capacity; i++)
            if (map->entries[i].key)
                *map_probe(&grown, map->entries[i].key) = map->entries[i];
        free(map->entries);
        *map = grown;
    }
    MapEntry *entry = map_probe(map, key);
    *entry = (MapEntry){.key = key};
    map->count++;
    return entry;
}

void map_remove(Map *map, MapEntry *entry)
{
    size_t mask = map->capacity - 1, hole = (size_t)(entry - map->entries);
    /* Pull back each later entry of the run whose probe would otherwise stop at the hole. */
    for (size_t at = (hole + 1) & mask; map->entries[at].key; at = (at + 1) & mask) {
        if (((at - map_home_of(map, map->entries[at].key)) & mask) >= ((at - hole) & mask)) {
            map->entries[hole] = map->entries[at];
            hole = at;
        }
    }
    map->entries[hole].key = 0;
    map->count--;
}

void map_clear(Map *map)
{
    if (map->count)
        memset(map->entries, 0, map->capacity * sizeof *map->entries);
    map->count = 0;
}

void map_finish(Map *map)
{
    free(map->entries);
    *map = (Map){0};
}
