/* Critical pictures. Only the application's thread uses them. */
#pragma once

#include "base/tag.h"
#include "host/host.h"

#include <relume/critical.h>

/* The critical pictures of one display. Zeroed, it is empty. */
typedef struct {
    Link link;
    RelumeObject *display; /* set while it is among the host's keepers */
    List armed, plain;     /* those with a callback still to be called, and the others */
} Keeper;

struct RelumeCriticalPicture {
    int references; /* with none it is freed, unless it is armed */
    RelumeSize size;
    uint64_t serial;
    Tag tag;

    /* These are set while it is valid. */
    RelumePicture *picture;
    Keeper *keeper;
    Link link;
    RelumeCollectionCallback *callback; /* while it is armed */
    void *user;
    bool was_called;
};

static inline Keeper *keeper_at(Link *link)
{
    return CONTAINER_OF(link, Keeper, link);
}

static inline RelumeCriticalPicture *critical_at(Link *link)
{
    return CONTAINER_OF(link, RelumeCriticalPicture, link);
}

/* An empty one, or NULL. */
RelumeCriticalPicture *critical_create(void);

/* Makes it valid. It takes over the picture. */
void critical_fill(RelumeCriticalPicture *critical, RelumePicture *picture, Keeper *keeper, RelumeObject *display);

/* The caller has entered the host, and has a reference to the display. */
void keeper_collect(Keeper *keeper);
