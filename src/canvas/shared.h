/* Immutable parts of a canvas's state, which its saved states share. They never leave the canvas's thread. */
#pragma once

#include <stdlib.h>

/* Each such part begins with this. */
typedef struct {
    size_t references;
    void (*finish)(void *part); /* may be NULL */
} Shared;

/* The rest of it is uninitialised. NULL when memory has run out. */
static inline void *shared_create(size_t size, void (*finish)(void *part))
{
    Shared *shared = malloc(size);
    if (shared)
        *shared = (Shared){1, finish};
    return shared;
}

/* Both accept NULL. */
static inline void *shared_retain(void *part)
{
    if (part)
        ((Shared *)part)->references++;
    return part;
}

static inline void shared_release(void *part)
{
    Shared *shared = part;
    if (!shared || --shared->references)
        return;
    if (shared->finish)
        shared->finish(part);
    free(part);
}
