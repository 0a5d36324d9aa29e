/*
 * Keeps small, long-lived things of one size together. Made one by one between large blocks that are then freed, each
 * would keep a whole page of memory from going back to the system.
 */
#pragma once

#include "base/list.h"

#include <pthread.h>

/* Any thread may use it. It holds no memory while it has no items. */
typedef struct {
    size_t item_size;
    pthread_mutex_t lock;
    List chunks; /* those with a free slot */
} Slab;

#define SLAB_OF(Type)                                                                                                  \
    {                                                                                                                  \
        .item_size = sizeof(Type), .lock = PTHREAD_MUTEX_INITIALIZER                                                   \
    }

/* Zeroed, or NULL when memory has run out. */
void *slab_allocate(Slab *slab);
void slab_free(Slab *slab, void *item);
