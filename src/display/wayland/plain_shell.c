/* xdg-shell by itself, with the compositor's title bar or none. */
#include "display/wayland/toplevel.h"

#include "xdg-decoration-unstable-v1.h"
#include "xdg-shell.h"

#include <string.h>

static void on_offer(void *data, struct xdg_toplevel *handle, int32_t width, int32_t height, struct wl_array *states)
{
    (void)handle;
    Offer offer = {.width = width, .height = height};
    const uint32_t *state = states->data;
    for (size_t i = 0; i < states->size / sizeof *state; i++) {
        offer.maximized |= state[i] == XDG_TOPLEVEL_STATE_MAXIMIZED;
        offer.fullscreen |= state[i] == XDG_TOPLEVEL_STATE_FULLSCREEN;
        offer.tiled |= state[i] >= XDG_TOPLEVEL_STATE_TILED_LEFT && state[i] <= XDG_TOPLEVEL_STATE_TILED_BOTTOM;
    }
    ((Toplevel *)data)->plain.offer = offer;
}

static void on_close(void *data, struct xdg_toplevel *handle)
{
    (void)handle;
    ((Toplevel *)data)->base.events |= WINDOW_CLOSE_REQUESTED;
}

static void on_configure(void *data, struct xdg_surface *surface, uint32_t serial)
{
    Toplevel *toplevel = data;
    xdg_surface_ack_configure(surface, serial);
    toplevel_take_offer(toplevel, toplevel->plain.offer);
}

static void on_decoration(void *data, struct zxdg_toplevel_decoration_v1 *decoration, uint32_t mode)
{
    (void)decoration;
    ((Toplevel *)data)->plain.has_no_bar = mode == ZXDG_TOPLEVEL_DECORATION_V1_MODE_CLIENT_SIDE;
}

static bool open_plain(Toplevel *toplevel)
{
    static const struct xdg_surface_listener surface_listener = {on_configure};
    static const struct xdg_toplevel_listener listener = {.configure = on_offer, .close = on_close};
    static const struct zxdg_toplevel_decoration_v1_listener decoration_listener = {on_decoration};
    const Connection *connection = toplevel->connection;
    toplevel->plain.surface = xdg_wm_base_get_xdg_surface(connection->shell, toplevel->presenter.surface);
    toplevel->handle = toplevel->plain.surface ? xdg_surface_get_toplevel(toplevel->plain.surface) : NULL;
    if (!toplevel->handle)
        return false;
    xdg_surface_add_listener(toplevel->plain.surface, &surface_listener, toplevel);
    xdg_toplevel_add_listener(toplevel->handle, &listener, toplevel);
    if (connection->decoration_manager)
        toplevel->plain.decoration =
            zxdg_decoration_manager_v1_get_toplevel_decoration(connection->decoration_manager, toplevel->handle);
    if (!toplevel->plain.decoration)
        return true;
    zxdg_toplevel_decoration_v1_add_listener(toplevel->plain.decoration, &decoration_listener, toplevel);
    zxdg_toplevel_decoration_v1_set_mode(toplevel->plain.decoration,
                                         toplevel->base.settings->undecorated
                                             ? ZXDG_TOPLEVEL_DECORATION_V1_MODE_CLIENT_SIDE
                                             : ZXDG_TOPLEVEL_DECORATION_V1_MODE_SERVER_SIDE);
    return true;
}

static void close_plain(Toplevel *toplevel)
{
    if (toplevel->plain.decoration)
        zxdg_toplevel_decoration_v1_destroy(toplevel->plain.decoration);
    if (toplevel->handle)
        xdg_toplevel_destroy(toplevel->handle);
    if (toplevel->plain.surface)
        xdg_surface_destroy(toplevel->plain.surface);
    memset(&toplevel->plain, 0, sizeof toplevel->plain);
}

static void configure(Toplevel *toplevel, unsigned fields)
{
    const WindowSettings *settings = toplevel->base.settings;
    if (fields & RELUME_SET_TITLE)
        xdg_toplevel_set_title(toplevel->handle, settings->title);
    if (fields & RELUME_SET_LIMITS) {
        xdg_toplevel_set_min_size(toplevel->handle, settings->limits.min_width, settings->limits.min_height);
        xdg_toplevel_set_max_size(toplevel->handle, settings->limits.max_width, settings->limits.max_height);
    }
}

/* Otherwise the window would be as large as the plane that it is about to drop. */
static void outline(Toplevel *toplevel, RelumeSize size)
{
    xdg_surface_set_window_geometry(toplevel->plain.surface, 0, 0, size.width, size.height);
}

const Shell plain_shell = {open_plain, close_plain, configure, outline};
