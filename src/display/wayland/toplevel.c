/* A window's settings, monitors and scale. */
#include "display/wayland/toplevel.h"

#include "base/clock.h"
#include "base/error.h"
#include "display/wayland/seat.h"

#include "fractional-scale-v1.h"
#include "idle-inhibit-unstable-v1.h"
#include "xdg-shell.h"

#include <stdlib.h>
#include <string.h>

/* Other windows wait meanwhile. A size that comes later is a resize. */
#define FIRST_SIZE_WAIT MILLISECONDS(200)

Toplevel *toplevel_of(const Connection *connection, const struct wl_surface *surface)
{
    LIST_EACH(link, &connection->windows)
        if (toplevel_at(link)->presenter.surface == surface)
            return toplevel_at(link);
    return NULL;
}

void toplevel_commit_soon(Toplevel *toplevel)
{
    toplevel->base.events |= WINDOW_CONFIGURED;
    toplevel->presenter.owes_commit = true;
}

/* The first frame also waits for a monitor: sway 1.7 aborts if a window appears before there has been one. */
static void allow_drawing(Toplevel *toplevel)
{
    Window *window = &toplevel->base;
    if (!window->unconfigured || !toplevel->has_offer || !toplevel->connection->base.monitor_count)
        return;
    window->unconfigured = false;
    window->waiting_since = 0;
    window->events |= WINDOW_CONFIGURED;
}

void toplevel_take_offer(Toplevel *toplevel, Offer offer)
{
    window_take_offer(&toplevel->base, offer);
    toplevel_commit_soon(toplevel);
    toplevel->has_offer = true;
    allow_drawing(toplevel);
}

/* The one that it is to fill. */
static const Screen *find_wanted_screen(const Toplevel *toplevel)
{
    const WindowSettings *settings = toplevel->base.settings;
    LIST_EACH(link, &toplevel->connection->screens)
        if (settings->fullscreen && settings->monitor[0] &&
            strcmp(screen_at(link)->monitor.name, settings->monitor) == 0)
            return screen_at(link);
    return NULL;
}

/* A window that no monitor shows keeps its scale. A new one starts with that of the monitor that it will likely get. */
static double choose_scale(const Toplevel *toplevel)
{
    const Connection *connection = toplevel->connection;
    const Screen *wanted = find_wanted_screen(toplevel);
    double scale = toplevel->preferred_scale;
    for (size_t i = 0; !toplevel->preferred_scale && i < toplevel->screens.count; i++)
        scale = MAX(scale, toplevel->screens.items[i]->monitor.scale);
    if (!scale && !toplevel->presenter.mapped)
        scale = wanted                           ? wanted->monitor.scale
                : connection->base.monitor_count ? connection->base.monitors[0].scale
                                                 : 0;
    if (!scale)
        return toplevel->base.size.scale;
    bool scales = wl_compositor_get_version(connection->compositor) >= WL_SURFACE_SET_BUFFER_SCALE_SINCE_VERSION;
    return connection->viewporter ? scale : scales ? ceil(scale) : 1;
}

static void rescale(Toplevel *toplevel)
{
    Window *window = &toplevel->base;
    double before = window->size.scale;
    window_set_monitor(window, toplevel->screens.count ? &toplevel->screens.items[0]->monitor : NULL);
    window_fit(window, choose_scale(toplevel));
    if (window->size.scale != before)
        seats_show_cursor(toplevel);
}

static void ask_for_fullscreen(Toplevel *toplevel)
{
    const Screen *screen = find_wanted_screen(toplevel);
    if (toplevel->base.settings->fullscreen)
        xdg_toplevel_set_fullscreen(toplevel->handle, screen ? screen->handle : NULL);
    else
        xdg_toplevel_unset_fullscreen(toplevel->handle);
}

void toplevel_follow_screens(Toplevel *toplevel)
{
    const Screen *wanted = find_wanted_screen(toplevel);
    if (wanted && wanted->is_new && toplevel->handle)
        ask_for_fullscreen(toplevel);
    rescale(toplevel);
    allow_drawing(toplevel);
}

void toplevel_leave(Toplevel *toplevel, const Screen *screen)
{
    size_t kept = 0;
    for (size_t i = 0; i < toplevel->screens.count; i++)
        if (toplevel->screens.items[i] != screen)
            toplevel->screens.items[kept++] = toplevel->screens.items[i];
    toplevel->screens.count = kept;
    toplevel->connection->screens_changed = true;
}

/* libdecor binds outputs of its own, for which the same events come. */
static Screen *screen_of(const Toplevel *toplevel, const struct wl_output *output)
{
    LIST_EACH(link, &toplevel->connection->screens)
        if (screen_at(link)->handle == output)
            return screen_at(link);
    return NULL;
}

static void on_leave(void *data, struct wl_surface *surface, struct wl_output *output)
{
    (void)surface;
    toplevel_leave(data, screen_of(data, output));
}

static void on_enter(void *data, struct wl_surface *surface, struct wl_output *output)
{
    Toplevel *toplevel = data;
    Screen *screen = screen_of(toplevel, output);
    on_leave(data, surface, output);
    if (screen && ARRAY_RESERVE(&toplevel->screens, toplevel->screens.count + 1))
        toplevel->screens.items[toplevel->screens.count++] = screen;
}

static void on_preferred_scale(void *data, struct wp_fractional_scale_v1 *scaling, uint32_t in_120ths)
{
    (void)scaling;
    Toplevel *toplevel = data;
    toplevel->preferred_scale = MIN(in_120ths / 120.0, MAX_SCALE);
    rescale(toplevel);
}

static void set_inhibitor(Toplevel *toplevel, bool inhibits)
{
    struct zwp_idle_inhibit_manager_v1 *manager = toplevel->connection->idle_manager;
    if (inhibits && manager && !toplevel->inhibitor) {
        toplevel->inhibitor = zwp_idle_inhibit_manager_v1_create_inhibitor(manager, toplevel->presenter.surface);
    } else if (!inhibits && toplevel->inhibitor) {
        zwp_idle_inhibitor_v1_destroy(toplevel->inhibitor);
        toplevel->inhibitor = NULL;
    }
}

static void send_fields(Toplevel *toplevel, unsigned fields)
{
    const WindowSettings *settings = toplevel->base.settings;
    toplevel->unsent &= ~fields;
    toplevel->shell->configure(toplevel, fields);
    if (fields & RELUME_SET_APP_ID)
        xdg_toplevel_set_app_id(toplevel->handle, settings->app_id);
    if (fields & RELUME_SET_MAXIMIZED)
        (settings->maximized ? xdg_toplevel_set_maximized : xdg_toplevel_unset_maximized)(toplevel->handle);
    if (fields & RELUME_SET_FULLSCREEN)
        ask_for_fullscreen(toplevel);
    if (fields & RELUME_SET_CURSOR)
        seats_show_cursor(toplevel);
    if (fields & RELUME_SET_INHIBITS_IDLE)
        set_inhibitor(toplevel, settings->inhibits_idle);
}

/* libwayland drops a connection whose socket overflows, so only the newest settings are sent, and only into room. */
bool toplevel_send_settings(Toplevel *toplevel)
{
    if (!toplevel->unsent && !toplevel->is_to_minimize)
        return false;
    if (wl_display_flush(toplevel->connection->base.compositor) < 0)
        return true;
    send_fields(toplevel, toplevel->unsent);
    if (toplevel->is_to_minimize)
        xdg_toplevel_set_minimized(toplevel->handle);
    toplevel->is_to_minimize = false;
    return true;
}

static void before_commit(Window *window, RelumeSize size)
{
    Toplevel *toplevel = (Toplevel *)window;
    send_fields(toplevel, toplevel->unsent & (RELUME_SET_SIZE | RELUME_SET_LIMITS));
    if (toplevel->shell->outline)
        toplevel->shell->outline(toplevel, size);
    window_note_shown(window, size);
}

void toplevel_configure(Window *window, unsigned fields)
{
    Toplevel *toplevel = (Toplevel *)window;
    window_take_settings(window, fields);
    toplevel->unsent |= fields;
    if (fields & RELUME_SET_CURSOR)
        shm_buffer_finish(&toplevel->cursor);
    if (fields & (RELUME_SET_SIZE | RELUME_SET_LIMITS | RELUME_SET_INHIBITS_IDLE))
        toplevel_commit_soon(toplevel);
    toplevel->presenter.base.is_opaque = window->settings->opaque;
}

void toplevel_minimize(Window *window)
{
    ((Toplevel *)window)->is_to_minimize = true;
}

void toplevel_request_frame(Window *window)
{
    presenter_request_frame(&((Toplevel *)window)->presenter);
}

void toplevel_destroy(Window *window)
{
    Toplevel *toplevel = (Toplevel *)window;
    seats_forget(toplevel);
    set_inhibitor(toplevel, false);
    if (toplevel->scaling)
        wp_fractional_scale_v1_destroy(toplevel->scaling);
    if (toplevel->shell)
        toplevel->shell->close(toplevel);
    presenter_finish(&toplevel->presenter);
    shm_buffer_finish(&toplevel->cursor);
    list_remove(&toplevel->connection->windows, &toplevel->link);
    free(toplevel->screens.items);
    free(toplevel);
}

static bool may_use_libdecor(const Toplevel *toplevel)
{
    const Connection *connection = toplevel->connection;
    return !toplevel->base.settings->undecorated && !connection->has_old_globals && !connection->base.disconnected;
}

/* Makes the surface a window, and waits a moment for its first size. After a failure the shell is closed. */
static bool open_shell(Toplevel *toplevel, const Shell *shell)
{
    Connection *connection = toplevel->connection;
    const WindowSettings *settings = toplevel->base.settings;
    toplevel->shell = NULL;
    toplevel->handle = NULL;
    toplevel->has_offer = false;
    toplevel->base.unconfigured = true;
    if (!shell->open(toplevel)) {
        shell->close(toplevel);
        return false;
    }
    toplevel->shell = shell;
    rescale(toplevel);
    unsigned needless = (settings->app_id[0] ? 0 : RELUME_SET_APP_ID) |
                        (settings->maximized ? 0 : RELUME_SET_MAXIMIZED) |
                        (settings->fullscreen ? 0 : RELUME_SET_FULLSCREEN);
    toplevel_configure(&toplevel->base, ALL_SETTINGS & ~needless);
    send_fields(toplevel, toplevel->unsent);
    wl_surface_commit(toplevel->presenter.surface);
    toplevel->base.waiting_since = clock_now();
    /* The first configure comes when the compositor next goes idle, which may be after its answer to one roundtrip. */
    int64_t deadline = clock_now() + FIRST_SIZE_WAIT;
    if (connection_roundtrip(connection, deadline) && !toplevel->has_offer)
        connection_roundtrip(connection, deadline);
    return true;
}

static bool open_toplevel(Toplevel *toplevel)
{
    static const struct wl_surface_listener listener = {.enter = on_enter, .leave = on_leave};
    static const struct wp_fractional_scale_v1_listener scale_listener = {on_preferred_scale};
    Connection *connection = toplevel->connection;
    if (!presenter_init(&toplevel->presenter, connection, &toplevel->base))
        return false;
    toplevel->presenter.before_commit = before_commit;
    struct wl_surface *surface = toplevel->presenter.surface;
    wl_surface_add_listener(surface, &listener, toplevel);
    if (connection->scale_manager &&
        (toplevel->scaling = wp_fractional_scale_manager_v1_get_fractional_scale(connection->scale_manager, surface)))
        wp_fractional_scale_v1_add_listener(toplevel->scaling, &scale_listener, toplevel);
    if (connection->decoration_manager || !may_use_libdecor(toplevel)) {
        if (!open_shell(toplevel, &plain_shell))
            return false;
        /* A compositor that could draw a bar may still leave it to the window. */
        if (!toplevel->plain.has_no_bar || !may_use_libdecor(toplevel))
            return true;
        plain_shell.close(toplevel);
    }
    return open_shell(toplevel, &decorated_shell) || open_shell(toplevel, &plain_shell);
}

RelumeStatus toplevel_create(Platform *platform, WindowSettings *settings, Window **made, RelumeError *error)
{
    Connection *connection = (Connection *)platform;
    Toplevel *toplevel = calloc(1, sizeof *toplevel);
    if (!toplevel)
        return FAIL_MEMORY(error);
    Window *window = &toplevel->base;
    window_init(window, settings);
    window->output = &toplevel->presenter.base;
    toplevel->connection = connection;
    list_append(&connection->windows, &toplevel->link);
    if (!open_toplevel(toplevel)) {
        toplevel_destroy(window);
        return FAIL_MEMORY(error);
    }
    *made = window;
    return RELUME_OK;
}
