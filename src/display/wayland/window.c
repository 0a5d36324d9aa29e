/* An xdg-shell toplevel: its title, its size and the request to close it. */
#include "display/wayland/wayland.h"

#include "base/clock.h"
#include "base/error.h"

#include "xdg-decoration-unstable-v1.h"
#include "xdg-shell.h"

#include <stdlib.h>

/* Other windows wait meanwhile. A size that comes later is a resize. */
#define FIRST_SIZE_WAIT MILLISECONDS(200)

typedef struct {
    Window base;
    Presenter presenter;
    struct xdg_surface *shell_surface;
    struct xdg_toplevel *toplevel;
    struct zxdg_toplevel_decoration_v1 *decoration;
    RelumeSize proposed;
} WaylandWindow;

static void on_toplevel_configure(void *data, struct xdg_toplevel *toplevel, int32_t width, int32_t height,
                                  struct wl_array *states)
{
    (void)toplevel;
    WaylandWindow *window = data;
    window->proposed = window->base.floating;
    if (width > 0)
        window->proposed.width = MIN(width, RELUME_MAX_SIDE);
    if (height > 0)
        window->proposed.height = MIN(height, RELUME_MAX_SIDE);

    bool imposed = false;
    const uint32_t *state = states->data;
    for (size_t i = 0; i < states->size / sizeof *state; i++)
        imposed |= state[i] == XDG_TOPLEVEL_STATE_MAXIMIZED || state[i] == XDG_TOPLEVEL_STATE_FULLSCREEN;
    if (!imposed)
        window->base.floating = window->proposed;
}

static void on_close(void *data, struct xdg_toplevel *toplevel)
{
    (void)toplevel;
    ((WaylandWindow *)data)->base.events |= WINDOW_CLOSE_REQUESTED;
}

static void on_configure(void *data, struct xdg_surface *shell_surface, uint32_t serial)
{
    WaylandWindow *window = data;
    xdg_surface_ack_configure(shell_surface, serial);
    window->base.size = window->proposed;
    window->base.events |= WINDOW_CONFIGURED;
    window->presenter.configured = true;
    if (window->base.unconfigured)
        window->base.waiting_since = 0;
    window->base.unconfigured = false;
}

void wayland_destroy_window(Window *base)
{
    WaylandWindow *window = (WaylandWindow *)base;
    if (window->decoration)
        zxdg_toplevel_decoration_v1_destroy(window->decoration);
    if (window->toplevel)
        xdg_toplevel_destroy(window->toplevel);
    if (window->shell_surface)
        xdg_surface_destroy(window->shell_surface);
    presenter_finish(&window->presenter);
    free(window);
}

static bool create_toplevel(WaylandWindow *window, Connection *connection, const char *title)
{
    static const struct xdg_surface_listener surface_listener = {on_configure};
    static const struct xdg_toplevel_listener toplevel_listener = {.configure = on_toplevel_configure,
                                                                   .close = on_close};
    if (!presenter_init(&window->presenter, connection, &window->base))
        return false;
    window->shell_surface = xdg_wm_base_get_xdg_surface(connection->shell, window->presenter.surface);
    window->toplevel = window->shell_surface ? xdg_surface_get_toplevel(window->shell_surface) : NULL;
    if (!window->toplevel)
        return false;
    xdg_surface_add_listener(window->shell_surface, &surface_listener, window);
    xdg_toplevel_add_listener(window->toplevel, &toplevel_listener, window);
    xdg_toplevel_set_title(window->toplevel, title ? title : "Relume");
    if (connection->decoration_manager)
        window->decoration =
            zxdg_decoration_manager_v1_get_toplevel_decoration(connection->decoration_manager, window->toplevel);
    if (window->decoration)
        zxdg_toplevel_decoration_v1_set_mode(window->decoration, ZXDG_TOPLEVEL_DECORATION_V1_MODE_SERVER_SIDE);
    wl_surface_commit(window->presenter.surface);
    return true;
}

RelumeStatus wayland_create_window(Platform *platform, const RelumeSurfaceOptions *options, Window **made,
                                   RelumeError *error)
{
    Connection *connection = (Connection *)platform;
    WaylandWindow *window = calloc(1, sizeof *window);
    if (!window)
        return FAIL_MEMORY(error);
    window->proposed = (RelumeSize){options->width, options->height, 1};
    bool created = create_toplevel(window, connection, options->title);
    window->base = (Window){.output = &window->presenter.base,
                            .size = window->proposed,
                            .floating = window->proposed,
                            .unconfigured = true,
                            .waiting_since = clock_now()};
    /* Compositors send the first configure when they next go idle, which may be after their answer to the first
     * roundtrip. */
    int64_t deadline = clock_now() + FIRST_SIZE_WAIT;
    if (created && connection_roundtrip(connection, deadline) && window->base.unconfigured)
        connection_roundtrip(connection, deadline);
    if (created) {
        *made = &window->base;
        return RELUME_OK;
    }
    wayland_destroy_window(&window->base);
    return FAIL_MEMORY(error);
}

void wayland_request_frame(Window *base)
{
    presenter_request_frame(&((WaylandWindow *)base)->presenter);
}
