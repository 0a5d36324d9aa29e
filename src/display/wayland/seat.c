/* Follows which devices a seat has. */
#include "display/wayland/seat.h"

#include "base/clock.h"

#include <stdlib.h>

#define SEAT_VERSION 8

static void on_capabilities(void *data, struct wl_seat *handle, uint32_t capabilities)
{
    (void)handle;
    Seat *seat = data;
    if (!(capabilities & WL_SEAT_CAPABILITY_POINTER) != !seat->pointer.handle)
        (seat->pointer.handle ? pointer_detach : pointer_attach)(seat);
    if (!(capabilities & WL_SEAT_CAPABILITY_TOUCH) != !seat->touch.handle)
        (seat->touch.handle ? touch_detach : touch_attach)(seat);
    if (!(capabilities & WL_SEAT_CAPABILITY_KEYBOARD) != !seat->keyboard.handle)
        (seat->keyboard.handle ? keyboard_detach : keyboard_attach)(seat);
}

static void on_name(void *data, struct wl_seat *handle, const char *name)
{
    (void)data, (void)handle, (void)name;
}

void seat_create(Connection *connection, uint32_t global, uint32_t version)
{
    static const struct wl_seat_listener listener = {on_capabilities, on_name};
    Seat *seat = calloc(1, sizeof *seat);
    if (!seat || !(seat->handle = wl_registry_bind(connection->registry, global, &wl_seat_interface,
                                                   MIN(version, SEAT_VERSION)))) {
        free(seat);
        return;
    }
    seat->connection = connection;
    seat->global = global;
    wl_seat_add_listener(seat->handle, &listener, seat);
    list_append(&connection->seats, &seat->link);
}

void seat_destroy(Seat *seat)
{
    on_capabilities(seat, seat->handle, 0);
    (wl_seat_get_version(seat->handle) >= WL_SEAT_RELEASE_SINCE_VERSION ? wl_seat_release
                                                                        : wl_seat_destroy)(seat->handle);
    list_remove(&seat->connection->seats, &seat->link);
    free(seat);
}

void seats_forget(const Toplevel *toplevel)
{
    LIST_EACH(link, &toplevel->connection->seats) {
        Seat *seat = seat_at(link);
        if (seat->pointer.over == toplevel)
            seat->pointer.over = NULL;
        if (seat->keyboard.focus == toplevel) {
            seat->keyboard.focus = NULL;
            seat->keyboard.repeat_at = 0;
        }
        touch_forget(&seat->touch, toplevel);
    }
}

void seats_show_cursor(const Toplevel *toplevel)
{
    LIST_EACH(link, &toplevel->connection->seats)
        if (seat_at(link)->pointer.over == toplevel)
            cursor_show(seat_at(link));
}

int64_t seats_next_repeat(const Connection *connection)
{
    int64_t soonest = NEVER;
    LIST_EACH(link, &connection->seats)
        if (seat_at(link)->keyboard.repeat_at)
            soonest = MIN(soonest, seat_at(link)->keyboard.repeat_at);
    return soonest;
}

void seats_repeat(Connection *connection)
{
    LIST_EACH(link, &connection->seats) {
        Keyboard *keyboard = &seat_at(link)->keyboard;
        if (keyboard->repeat_at && clock_now() >= keyboard->repeat_at)
            keyboard_repeat(keyboard);
    }
}
