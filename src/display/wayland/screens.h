/* The compositor's outputs. Each that it has described is one of the platform's monitors. */
#pragma once

#include "display/wayland/connection.h"

typedef struct {
    Link link;
    Connection *connection;
    uint32_t global;
    struct wl_output *handle;
    struct zxdg_output_v1 *extension;
    bool is_described;
    bool is_new;           /* in the last change, at least under its name */
    RelumeMonitor monitor; /* as published */

    /* As the events have it. Their sizes are not turned, apart from those in points, which may be missing. */
    RelumeMonitor told;
    int32_t transform, whole_scale;
} Screen;

static inline Screen *screen_at(Link *link)
{
    return CONTAINER_OF(link, Screen, link);
}

void screen_create(Connection *connection, uint32_t global, uint32_t version);
void screen_destroy(Screen *screen);

/* Asks for the names and true sizes of those that lack them, if the compositor can tell. */
void screens_extend(Connection *connection);

/* Updates the platform's monitors and the windows. It runs between batches of events, and so sees whole changes. */
void screens_publish(Connection *connection);
