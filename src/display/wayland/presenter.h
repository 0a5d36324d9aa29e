/* What gets a window's frames to the compositor. */
#pragma once

#include "display/wayland/connection.h"

/* Two are not enough: after a configure, a compositor may ask for a frame while it still holds both. */
#define MAX_SHM_BUFFERS 4

/* Zeroed, it is empty. */
typedef struct {
    struct wl_buffer *handle;
    Bitmap bitmap;
    Tiles tiles;
    bool is_opaque;
    bool busy; /* the compositor may read it */
} ShmBuffer;

/* Its plane has one reference, and its swapchain the other. */
typedef struct {
    NativeSurface base;
    Connection *connection;
    int references;
} Native;

/* A subsurface that carries one swapchain, and after that its last frame. */
typedef struct {
    struct wl_surface *surface;
    struct wl_subsurface *subsurface;
    struct wp_viewport *viewport;
    Native *native; /* which owns the surface */
    bool is_below;  /* the toplevel */
} Plane;

/* Frames from the CPU go on the toplevel surface. With Vulkan that holds a clear backdrop, under a plane. */
typedef struct {
    Output base;
    Connection *connection;
    Window *window;
    void (*before_commit)(Window *window, RelumeSize size); /* of the toplevel, with a buffer */
    struct wl_surface *surface;
    struct wp_viewport *viewport;
    struct wl_callback *frame;
    bool mapped;
    bool owes_commit; /* of the toplevel, with the next frame */
    ShmBuffer buffers[MAX_SHM_BUFFERS], *locked;
    ShmBuffer backdrops[2]; /* the one that is shown, and the one for the next plane */
    int shown_backdrop;
    Plane shown, next;
    RelumeSize next_size;
} Presenter;

/* Makes the toplevel's wl_surface. False when memory has run out. */
bool presenter_init(Presenter *presenter, Connection *connection, Window *window);
void presenter_finish(Presenter *presenter);
void presenter_request_frame(Presenter *presenter);

/* In shm.c. The pixels start out transparent. The buffer must stay where it is until it is finished. */
RelumeStatus shm_buffer_init(ShmBuffer *buffer, struct wl_shm *shm, int32_t width, int32_t height, bool is_opaque,
                             RelumeError *error);
void shm_buffer_finish(ShmBuffer *buffer);
