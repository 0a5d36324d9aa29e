/* Chunks of slots. Each slot begins with the address of its chunk. */
#include "base/slab.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#ifdef __SANITIZE_ADDRESS__
#define SLOTS 1 /* so that it sees each item's end */
#else
#define SLOTS 64
#endif

#define ALL_FREE (UINT64_MAX >> (64 - SLOTS))

typedef struct {
    Link link;
    uint64_t free; /* a bit for each slot */
    max_align_t slots[];
} Chunk;

typedef struct {
    Chunk *chunk;
    uint64_t bit;
    max_align_t item[];
} Slot;

static size_t slot_size(const Slab *slab)
{
    return ROUND_UP(sizeof(Slot) + slab->item_size, sizeof(max_align_t));
}

static Slot *take_slot(Slab *slab)
{
    if (!slab->chunks.first) {
        Chunk *added = malloc(sizeof *added + SLOTS * slot_size(slab));
        if (!added)
            return NULL;
        added->free = ALL_FREE;
        list_append(&slab->chunks, &added->link);
    }
    Chunk *chunk = CONTAINER_OF(slab->chunks.first, Chunk, link);
    size_t index = (size_t)__builtin_ctzll(chunk->free);
    Slot *slot = (void *)((char *)chunk->slots + index * slot_size(slab));
    *slot = (Slot){chunk, (uint64_t)1 << index};
    chunk->free &= ~slot->bit;
    if (!chunk->free)
        list_remove(&slab->chunks, &chunk->link);
    return slot;
}

void *slab_allocate(Slab *slab)
{
    pthread_mutex_lock(&slab->lock);
    Slot *slot = take_slot(slab);
    pthread_mutex_unlock(&slab->lock);
    return slot ? memset(slot->item, 0, slab->item_size) : NULL;
}

void slab_free(Slab *slab, void *item)
{
    const Slot *slot = CONTAINER_OF(item, Slot, item);
    Chunk *chunk = slot->chunk;
    pthread_mutex_lock(&slab->lock);
    if (!chunk->free)
        list_append(&slab->chunks, &chunk->link);
    chunk->free |= slot->bit;
    if (chunk->free == ALL_FREE) {
        list_remove(&slab->chunks, &chunk->link);
        free(chunk);
    }
    pthread_mutex_unlock(&slab->lock);
}
