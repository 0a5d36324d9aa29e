/* A touch screen. */
#include "display/wayland/seat.h"

#include <stdlib.h>

static void emit(const Seat *seat, const Contact *contact, RelumeSignalKind kind)
{
    RelumeSignal signal = {.kind = kind, .value.pointer = contact->input};
    signal.value.pointer.modifiers = seat->keyboard.modifiers;
    window_emit(&contact->on->base, signal);
}

static Contact *find(Touch *touch, int32_t number)
{
    for (size_t i = 0; i < touch->contacts.count; i++)
        if (touch->contacts.items[i].number == number)
            return &touch->contacts.items[i];
    return NULL;
}

static void lift(Seat *seat, Contact *contact, bool is_cancelled)
{
    if (!contact)
        return;
    contact->input.cancelled = is_cancelled;
    emit(seat, contact, RELUME_SIGNAL_POINTER_UP);
    *contact = seat->touch.contacts.items[--seat->touch.contacts.count];
}

static void on_down(void *data, struct wl_touch *handle, uint32_t serial, uint32_t time, struct wl_surface *surface,
                    int32_t number, wl_fixed_t x, wl_fixed_t y)
{
    (void)handle, (void)serial, (void)time;
    Seat *seat = data;
    lift(seat, find(&seat->touch, number), true);
    Toplevel *toplevel = surface ? toplevel_of(seat->connection, surface) : NULL;
    Contact *contact = toplevel ? ARRAY_PUSH(&seat->touch.contacts) : NULL;
    if (!contact)
        return;
    *contact = (Contact){number,
                         toplevel,
                         {.x = wl_fixed_to_double(x),
                          .y = wl_fixed_to_double(y),
                          .pointer_id = ++seat->connection->last_pointer_id,
                          .type = RELUME_TOUCH}};
    emit(seat, contact, RELUME_SIGNAL_POINTER_DOWN);
}

static void on_up(void *data, struct wl_touch *handle, uint32_t serial, uint32_t time, int32_t number)
{
    (void)handle, (void)serial, (void)time;
    lift(data, find(&((Seat *)data)->touch, number), false);
}

static void on_motion(void *data, struct wl_touch *handle, uint32_t time, int32_t number, wl_fixed_t x, wl_fixed_t y)
{
    (void)handle, (void)time;
    Contact *contact = find(&((Seat *)data)->touch, number);
    if (!contact)
        return;
    contact->input.x = wl_fixed_to_double(x);
    contact->input.y = wl_fixed_to_double(y);
    emit(data, contact, RELUME_SIGNAL_POINTER_MOVE);
}

static void on_frame(void *data, struct wl_touch *handle)
{
    (void)data, (void)handle;
}

static void on_cancel(void *data, struct wl_touch *handle)
{
    (void)handle;
    Seat *seat = data;
    while (seat->touch.contacts.count)
        lift(seat, seat->touch.contacts.items, true);
}

static void on_shape(void *data, struct wl_touch *handle, int32_t number, wl_fixed_t major, wl_fixed_t minor)
{
    (void)data, (void)handle, (void)number, (void)major, (void)minor;
}

static void on_orientation(void *data, struct wl_touch *handle, int32_t number, wl_fixed_t angle)
{
    (void)data, (void)handle, (void)number, (void)angle;
}

void touch_forget(Touch *touch, const Toplevel *toplevel)
{
    for (size_t i = touch->contacts.count; i-- > 0;)
        if (touch->contacts.items[i].on == toplevel)
            touch->contacts.items[i] = touch->contacts.items[--touch->contacts.count];
}

void touch_attach(Seat *seat)
{
    static const struct wl_touch_listener listener = {on_down,   on_up,    on_motion,     on_frame,
                                                      on_cancel, on_shape, on_orientation};
    if ((seat->touch.handle = wl_seat_get_touch(seat->handle)))
        wl_touch_add_listener(seat->touch.handle, &listener, seat);
}

void touch_detach(Seat *seat)
{
    on_cancel(seat, NULL);
    (seat_releases(seat) ? wl_touch_release : wl_touch_destroy)(seat->touch.handle);
    free(seat->touch.contacts.items);
    seat->touch = (Touch){0};
}
