/* The connection to a compositor: its globals, and reading its events without ever blocking for long. */
#include "display/wayland/connection.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/thread.h"
#include "display/wayland/seat.h"

#include "fractional-scale-v1.h"
#include "idle-inhibit-unstable-v1.h"
#include "viewporter.h"
#include "xdg-decoration-unstable-v1.h"
#include "xdg-output-unstable-v1.h"
#include "xdg-shell.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>

#define ANSWER_TIME MILLISECONDS(5000)
#define WAIT_SLICE MILLISECONDS(250) /* after each, a wait can be interrupted */
#define REMEDY "start a Wayland compositor and set WAYLAND_DISPLAY, or connect to 'headless'"

static bool dispatch(Platform *platform)
{
    platform->disconnected = wl_display_dispatch_pending(platform->compositor) < 0;
    screens_publish((Connection *)platform);
    return !platform->disconnected;
}

static int64_t before_poll(Platform *platform, struct pollfd *entry)
{
    struct wl_display *display = platform->compositor;
    *entry = (struct pollfd){.fd = -1};
    if (platform->disconnected)
        return NEVER;
    /* A driver may have read our events along with its own. A poll for writing returns at once, to deal with them. */
    short events = POLLIN;
    /* Sending settings may also give a window events. */
    LIST_EACH(link, &((Connection *)platform)->windows)
        if (toplevel_send_settings(toplevel_at(link)))
            events |= POLLOUT;
    while (wl_display_prepare_read(display) != 0) {
        events |= POLLOUT;
        if (!dispatch(platform))
            return NEVER;
    }
    if (wl_display_flush(display) < 0)
        events |= POLLOUT;
    *entry = (struct pollfd){.fd = wl_display_get_fd(display), .events = events};
    return seats_next_repeat((Connection *)platform);
}

static void after_poll(Platform *platform, const struct pollfd *entry)
{
    if (entry->fd < 0)
        return;
    if (entry->revents & ~POLLOUT)
        wl_display_read_events(platform->compositor);
    else
        wl_display_cancel_read(platform->compositor);
    /* A key repeats only straight after a read, which would have brought its release. */
    if (dispatch(platform))
        seats_repeat((Connection *)platform);
}

static void on_synced(void *data, struct wl_callback *callback, uint32_t serial)
{
    (void)callback, (void)serial;
    *(bool *)data = true;
}

static void dispatch_until(Platform *platform, int64_t deadline)
{
    struct pollfd entry;
    before_poll(platform, &entry);
    if (entry.fd >= 0)
        poll(&entry, 1, clock_poll_timeout(MIN(deadline, clock_now() + WAIT_SLICE)));
    after_poll(platform, &entry);
}

bool connection_roundtrip(Connection *connection, int64_t deadline)
{
    static const struct wl_callback_listener listener = {on_synced};
    Platform *platform = &connection->base;
    struct wl_callback *callback = wl_display_sync(platform->compositor);
    if (!callback)
        return false;
    bool answered = false;
    wl_callback_add_listener(callback, &listener, &answered);
    while (!answered && !platform->disconnected && clock_now() < deadline && !thread_is_interrupted())
        dispatch_until(platform, deadline);
    wl_callback_destroy(callback);
    return answered;
}

static void check(Platform *platform)
{
    connection_roundtrip((Connection *)platform, clock_now() + ANSWER_TIME);
}

static void on_ping(void *data, struct xdg_wm_base *shell, uint32_t serial)
{
    (void)data;
    xdg_wm_base_pong(shell, serial);
}

static void on_global(void *data, struct wl_registry *registry, uint32_t name, const char *interface, uint32_t version)
{
    static const struct xdg_wm_base_listener shell_listener = {on_ping};
    Connection *connection = data;
    bool had_shell = connection->shell;
#define BIND(member, type, newest)                                                                                     \
    if (!connection->member && strcmp(interface, type##_interface.name) == 0)                                          \
    connection->member = wl_registry_bind(registry, name, &type##_interface, MIN(version, newest))
    BIND(compositor, wl_compositor, 4);
    BIND(subcompositor, wl_subcompositor, 1);
    BIND(shm, wl_shm, 1);
    BIND(shell, xdg_wm_base, 2);
    BIND(viewporter, wp_viewporter, 1);
    BIND(scale_manager, wp_fractional_scale_manager_v1, 1);
    BIND(decoration_manager, zxdg_decoration_manager_v1, 1);
    BIND(output_manager, zxdg_output_manager_v1, 2);
    BIND(idle_manager, zwp_idle_inhibit_manager_v1, 1);
#undef BIND
    if (connection->shell && !had_shell)
        xdg_wm_base_add_listener(connection->shell, &shell_listener, NULL);
#define IS_BELOW(type, oldest) (strcmp(interface, type##_interface.name) == 0 && version < (oldest))
    connection->has_old_globals |= IS_BELOW(wl_compositor, 4) || IS_BELOW(wl_seat, 3) || IS_BELOW(wl_output, 2);
#undef IS_BELOW
    if (strcmp(interface, wl_seat_interface.name) == 0)
        seat_create(connection, name, version);
    if (strcmp(interface, wl_output_interface.name) == 0)
        screen_create(connection, name, version);
    screens_extend(connection);
}

static void on_global_removed(void *data, struct wl_registry *registry, uint32_t name)
{
    (void)registry;
    Connection *connection = data;
    LIST_EACH(link, &connection->seats)
        if (seat_at(link)->global == name)
            seat_destroy(seat_at(link));
    LIST_EACH(link, &connection->screens)
        if (screen_at(link)->global == name)
            screen_destroy(screen_at(link));
}

void connection_release(Connection *connection)
{
    if (--connection->references)
        return;
    if (!connection->base.is_lent)
        wl_display_disconnect(connection->base.compositor);
    free(connection);
}

static void destroy(Platform *platform)
{
    Connection *connection = (Connection *)platform;
    LIST_EACH(link, &connection->seats)
        seat_destroy(seat_at(link));
    LIST_EACH(link, &connection->screens)
        screen_destroy(screen_at(link));
    decorator_finish(connection);
    cursors_finish(connection);
    keymaps_finish(connection);
    /* Disconnecting ends them all in the compositor, so only the proxies are left to free. */
    void *proxies[] = {
        connection->scale_manager, connection->output_manager, connection->idle_manager, connection->decoration_manager,
        connection->viewporter,    connection->shell,          connection->shm,          connection->subcompositor,
        connection->compositor,    connection->registry,       connection->greeting};
    for (size_t i = 0; i < COUNT_OF(proxies); i++)
        if (proxies[i])
            wl_proxy_destroy(proxies[i]);
    shutdown(wl_display_get_fd(platform->compositor), SHUT_RDWR);
    connection_release(connection);
}

static void await_greeting(Connection *connection);

/* The first answer ends the list of globals, and the second what those say of themselves. */
static void on_greeted(void *data, struct wl_callback *callback, uint32_t serial)
{
    (void)serial;
    Connection *connection = data;
    wl_callback_destroy(callback);
    connection->greeting = NULL;
    if (!connection->has_globals)
        await_greeting(connection);
    connection->has_globals = true;
}

static void await_greeting(Connection *connection)
{
    static const struct wl_callback_listener listener = {on_greeted};
    if ((connection->greeting = wl_display_sync(connection->base.compositor)))
        wl_callback_add_listener(connection->greeting, &listener, connection);
}

static RelumeStatus ask_for_globals(Connection *connection, RelumeError *error)
{
    static const struct wl_registry_listener listener = {on_global, on_global_removed};
    connection->registry = wl_display_get_registry(connection->base.compositor);
    await_greeting(connection);
    if (!connection->registry || !connection->greeting)
        return FAIL_MEMORY(error);
    wl_registry_add_listener(connection->registry, &listener, connection);
    connection->connected_at = clock_now();
    return RELUME_OK;
}

RelumeStatus wayland_greet(Platform *platform, const char *name, int64_t deadline, bool *answered, RelumeError *error)
{
    Connection *connection = (Connection *)platform;
    do
        dispatch_until(platform, deadline);
    while (connection->greeting && !platform->disconnected && clock_now() < deadline);
    *answered = !connection->greeting;
    if (platform->disconnected || (!*answered && clock_now() > connection->connected_at + ANSWER_TIME))
        return FAIL(error, RELUME_ERR_NO_DISPLAY, "the socket '%.110s' %s; " REMEDY, name,
                    platform->disconnected ? "hung up" : "does not answer");
    if (!*answered)
        return RELUME_OK;
    const char *missing = !connection->compositor      ? "wl_compositor"
                          : !connection->subcompositor ? "wl_subcompositor"
                          : !connection->shm           ? "wl_shm"
                          : !connection->shell         ? "xdg-shell"
                                                       : NULL;
    if (missing)
        return FAIL(error, RELUME_ERR_NO_DISPLAY, "the compositor at '%.110s' lacks %s, which Relume needs", name,
                    missing);
    return RELUME_OK;
}

static RelumeStatus open_display(const char *name, struct wl_display **display, RelumeError *error)
{
    /* libwayland prints about these two, besides failing. */
    const char *folder = name[0] == '/' || getenv("WAYLAND_SOCKET") ? "/" : getenv("XDG_RUNTIME_DIR");
    if (!folder || folder[0] != '/')
        return FAIL(error, RELUME_ERR_NO_DISPLAY, "no compositor at '%.110s': XDG_RUNTIME_DIR is not set; " REMEDY,
                    name);
    errno = ENAMETOOLONG;
    if (strlen(name) + (name[0] == '/' ? 0 : strlen(folder) + 1) < sizeof((struct sockaddr_un){0}).sun_path)
        *display = wl_display_connect(name);
    char text[128];
    return *display ? RELUME_OK
                    : FAIL(error, RELUME_ERR_NO_DISPLAY, "no compositor at '%.110s': %s; " REMEDY, name,
                           strerror_r(errno, text, sizeof text));
}

RelumeStatus wayland_connect(const char *name, Platform **platform, RelumeError *error)
{
    static const PlatformOps ops = {destroy,
                                    toplevel_create,
                                    toplevel_destroy,
                                    toplevel_configure,
                                    toplevel_minimize,
                                    toplevel_request_frame,
                                    before_poll,
                                    after_poll,
                                    check};
    struct wl_display *display = NULL;
    RelumeStatus status = open_display(name, &display, error);
    if (status)
        return status;
    Connection *connection = calloc(1, sizeof *connection);
    if (!connection) {
        wl_display_disconnect(display);
        return FAIL_MEMORY(error);
    }
    connection->base = (Platform){.ops = &ops, .compositor = display};
    connection->references = 1;
    status = ask_for_globals(connection, error);
    if (status)
        destroy(&connection->base);
    else
        *platform = &connection->base;
    return status;
}
