/* The lock and the account that fonts, faces and glyphs share. */
#include "text/store.h"

#include <pthread.h>
#include <stdlib.h>
#include <xxhash.h>

Store text_store;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void store_lock(void)
{
    pthread_mutex_lock(&lock);
}

bool store_try_lock(void)
{
    return pthread_mutex_trylock(&lock) == 0;
}

void store_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

void *store_allocate(size_t size)
{
    void *memory = calloc(1, size);
    text_store.growth += size;
    store_check(memory);
    return memory;
}

uint64_t store_hash(const void *bytes, size_t size, uint64_t seed)
{
    return XXH3_64bits_withSeed(bytes, size, seed) | 1;
}

bool store_insert(Map *map, uint64_t key, void *pointer)
{
    MapEntry *entry = map_insert(map, key);
    if (entry)
        entry->pointer = pointer;
    text_store.growth += 4 * sizeof *entry;
    return store_check(entry);
}

void store_sweep(Map *map, bool (*discard)(void *pointer))
{
    /* A removal may pull another entry into the same place. */
    for (size_t i = 0; i < map->capacity; i++)
        while (map->entries[i].key && discard(map->entries[i].pointer))
            map_remove(map, &map->entries[i]);
    if (!map->count)
        map_finish(map);
}
