/* A title bar and borders from libdecor, for compositors that draw none. */
#include "display/wayland/toplevel.h"

#include "base/clock.h"
#include "display/wayland/plugins.h"

#include <libdecor.h>

#define START_WAIT MILLISECONDS(1000)

/* A plugin raises the minimum size to fit its buttons, and libdecor does not survive a maximum below that. */
#define SMALLEST_MAXIMUM 160

/* With a configuration, it also acknowledges that. Either shows with the toplevel's next commit. */
static void commit_size(Toplevel *toplevel, struct libdecor_configuration *configuration)
{
    struct libdecor_state *state = libdecor_state_new(toplevel->base.size.width, toplevel->base.size.height);
    if (state)
        libdecor_frame_commit(toplevel->frame, state, configuration);
    libdecor_state_free(state);
}

static Offer read_offer(struct libdecor_frame *frame, struct libdecor_configuration *configuration)
{
    const unsigned tiled = LIBDECOR_WINDOW_STATE_TILED_LEFT | LIBDECOR_WINDOW_STATE_TILED_RIGHT |
                           LIBDECOR_WINDOW_STATE_TILED_TOP | LIBDECOR_WINDOW_STATE_TILED_BOTTOM;
    enum libdecor_window_state state = LIBDECOR_WINDOW_STATE_NONE;
    int width = 0, height = 0;
    libdecor_configuration_get_window_state(configuration, &state);
    libdecor_configuration_get_content_size(configuration, frame, &width, &height);
    return (Offer){width, height, state & LIBDECOR_WINDOW_STATE_MAXIMIZED, state & LIBDECOR_WINDOW_STATE_FULLSCREEN,
                   state & tiled};
}

static void on_configure(struct libdecor_frame *frame, struct libdecor_configuration *configuration, void *data)
{
    Window *window = &((Toplevel *)data)->base;
    Offer before = window->offer, offer = read_offer(frame, configuration);
    toplevel_take_offer(data, offer);
    /* Weston 10 centres a fullscreen window with the subsurfaces that it had before the commit, so they go at once. */
    bool drops_bar = offer.fullscreen && !before.fullscreen && ((Toplevel *)data)->presenter.mapped;
    if (drops_bar)
        libdecor_frame_set_visibility(frame, false);
    commit_size(data, configuration);
    if (drops_bar)
        libdecor_frame_set_visibility(frame, true);
    /* libdecor takes off the bar that the window has, and the commit may have added or removed it. */
    Offer exact = read_offer(frame, configuration);
    if (exact.width != offer.width || exact.height != offer.height) {
        window->offer = before;
        toplevel_take_offer(data, exact);
        commit_size(data, NULL);
    }
}

static void on_close(struct libdecor_frame *frame, void *data)
{
    (void)frame;
    ((Toplevel *)data)->base.events |= WINDOW_CLOSE_REQUESTED;
}

static void on_commit(struct libdecor_frame *frame, void *data)
{
    (void)frame;
    toplevel_commit_soon(data);
}

static void on_dismiss_popup(struct libdecor_frame *frame, const char *seat, void *data)
{
    (void)frame, (void)seat, (void)data;
}

/* A context that fails as it starts decorates nothing, and the plain shell takes over. */
static void on_error(struct libdecor *context, enum libdecor_error error, const char *message)
{
    (void)context, (void)error, (void)message;
}

static bool open_decorated(Toplevel *toplevel)
{
    static struct libdecor_interface listener = {.error = on_error};
    static struct libdecor_frame_interface frame_listener = {
        .configure = on_configure, .close = on_close, .commit = on_commit, .dismiss_popup = on_dismiss_popup};
    Connection *connection = toplevel->connection;
    if (!connection->decorator) {
        if (!plugins_restrict())
            return false;
        connection->decorator = libdecor_new(connection->base.compositor, &listener);
        plugins_restore();
        if (!connection->decorator)
            return false;
        /* Its plugin waits for its globals, and then for what those tell it. */
        int64_t deadline = clock_now() + START_WAIT;
        if (connection_roundtrip(connection, deadline))
            connection_roundtrip(connection, deadline);
    }
    toplevel->frame = libdecor_decorate(connection->decorator, toplevel->presenter.surface, &frame_listener, toplevel);
    toplevel->handle = toplevel->frame ? libdecor_frame_get_xdg_toplevel(toplevel->frame) : NULL;
    return toplevel->handle;
}

static void close_decorated(Toplevel *toplevel)
{
    if (toplevel->frame)
        libdecor_frame_unref(toplevel->frame);
    toplevel->frame = NULL;
}

static void configure(Toplevel *toplevel, unsigned fields)
{
    const WindowSettings *settings = toplevel->base.settings;
    RelumeSizeLimits limits = settings->limits;
    if (fields & RELUME_SET_TITLE)
        libdecor_frame_set_title(toplevel->frame, settings->title);
    if (fields & RELUME_SET_LIMITS) {
        limits.max_width = limits.max_width ? MAX(limits.max_width, SMALLEST_MAXIMUM) : 0;
        limits.max_height = limits.max_height ? MAX(limits.max_height, SMALLEST_MAXIMUM) : 0;
        bool is_fixed = limits.max_width && limits.min_width == limits.max_width && limits.max_height &&
                        limits.min_height == limits.max_height;
        /* A frame that is not resizable keeps the size of each commit as its limits. */
        libdecor_frame_set_capabilities(toplevel->frame, LIBDECOR_ACTION_RESIZE);
        libdecor_frame_set_min_content_size(toplevel->frame, limits.min_width, limits.min_height);
        libdecor_frame_set_max_content_size(toplevel->frame, limits.max_width, limits.max_height);
        if (is_fixed)
            libdecor_frame_unset_capabilities(toplevel->frame, LIBDECOR_ACTION_RESIZE);
    }
    if (fields & (RELUME_SET_SIZE | RELUME_SET_LIMITS) && toplevel->has_offer)
        commit_size(toplevel, NULL);
}

void decorator_finish(Connection *connection)
{
    if (connection->decorator)
        libdecor_unref(connection->decorator);
}

const Shell decorated_shell = {open_decorated, close_decorated, configure, NULL};
