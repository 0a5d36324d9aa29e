/* The one lock of this folder, and the account of what it keeps. All its other private calls need that lock. */
#pragma once

#include "base/map.h"

typedef struct {
    size_t growth; /* about how many bytes the fonts, faces and glyphs have gained since they were last trimmed */
    /* Whether an allocation has failed, so that what was worked out since may be wrong, and must not be kept. */
    bool is_starved;
    bool has_new_fonts;
} Store;

extern Store text_store;

void store_lock(void);
bool store_try_lock(void);
void store_unlock(void);

/* Passes on whether an allocation succeeded, and notes if it did not. */
static inline bool store_check(bool succeeded)
{
    text_store.is_starved |= !succeeded;
    return succeeded;
}

/* Zeroed and counted memory, or NULL. */
void *store_allocate(size_t size);

/* A key for a Map. */
uint64_t store_hash(const void *bytes, size_t size, uint64_t seed);

/* NULL if the map lacks it. */
static inline void *store_find(const Map *map, uint64_t key)
{
    MapEntry *entry = map_find(map, key);
    return entry ? entry->pointer : NULL;
}

/* For a key that is not yet in the map. */
bool store_insert(Map *map, uint64_t key, void *pointer);

/* Removes the entries that `discard` accepts. It may be asked about an entry twice. */
void store_sweep(Map *map, bool (*discard)(void *pointer));
