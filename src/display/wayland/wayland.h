/* What the parts of the Wayland platform share. */
#pragma once

#include "display/platform.h"

#include <wayland-client.h>

/* Two are not enough: after a configure, a compositor may ask for a frame while it still holds both. */
#define MAX_SHM_BUFFERS 4

typedef struct {
    Platform base;
    int references; /* the host's, and one for each native surface: a hung swapchain may outlive the rest */
    struct wl_registry *registry;
    struct wl_callback *greeting; /* until the compositor has listed its globals */
    int64_t connected_at;
    struct wl_compositor *compositor;
    struct wl_subcompositor *subcompositor;
    struct wl_shm *shm;
    struct xdg_wm_base *shell;
    struct wp_viewporter *viewporter;                      /* optional */
    struct zxdg_decoration_manager_v1 *decoration_manager; /* optional */
} Connection;

/* Zeroed, it is empty. */
typedef struct {
    struct wl_buffer *handle;
    Bitmap bitmap;
    Tiles tiles;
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
    Native *native; /* which owns the surface */
} Plane;

/* Frames from the CPU go on the toplevel surface. With Vulkan that holds a clear backdrop, under a plane. */
typedef struct {
    Output base;
    Connection *connection;
    Window *window;
    struct wl_surface *surface;
    struct wp_viewport *viewport;
    struct wl_callback *frame;
    bool mapped;
    bool configured; /* the toplevel owes the compositor a commit */
    ShmBuffer buffers[MAX_SHM_BUFFERS], *locked;
    ShmBuffer backdrops[2]; /* the one that is shown, and the one for the next plane */
    int shown_backdrop;
    Plane shown, next;
    RelumeSize next_size;
} Presenter;

void connection_release(Connection *connection);

/* Waits until the compositor has answered all requests so far, or until the deadline. */
bool connection_roundtrip(Connection *connection, int64_t deadline);

RelumeStatus wayland_create_window(Platform *platform, const RelumeSurfaceOptions *options, Window **made,
                                   RelumeError *error);
void wayland_destroy_window(Window *base);
void wayland_request_frame(Window *base);

/* Makes the toplevel's wl_surface. False when memory has run out. */
bool presenter_init(Presenter *presenter, Connection *connection, Window *window);
void presenter_finish(Presenter *presenter);
void presenter_request_frame(Presenter *presenter);

/* The pixels start out transparent. The buffer must stay where it is until it is finished. */
RelumeStatus shm_buffer_init(ShmBuffer *buffer, struct wl_shm *shm, int32_t width, int32_t height, RelumeError *error);
void shm_buffer_finish(ShmBuffer *buffer);
