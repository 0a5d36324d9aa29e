/* A mouse or a touchpad. */
#include "display/wayland/seat.h"

#include <linux/input-event-codes.h>

static void emit(const Seat *seat, RelumeSignalKind kind, int32_t button)
{
    const Pointer *pointer = &seat->pointer;
    RelumePointerInput input = {.x = pointer->x,
                                .y = pointer->y,
                                .button = button,
                                .pointer_id = pointer->id,
                                .modifiers = seat->keyboard.modifiers};
    if (pointer->over)
        window_emit(&pointer->over->base, (RelumeSignal){.kind = kind, .value.pointer = input});
}

static void leave(Seat *seat)
{
    emit(seat, RELUME_SIGNAL_POINTER_LEAVE, -1);
    seat->pointer.over = NULL;
}

static void on_enter(void *data, struct wl_pointer *handle, uint32_t serial, struct wl_surface *surface, wl_fixed_t x,
                     wl_fixed_t y)
{
    (void)handle;
    Seat *seat = data;
    Pointer *pointer = &seat->pointer;
    leave(seat);
    pointer->over = surface ? toplevel_of(seat->connection, surface) : NULL;
    pointer->serial = serial;
    pointer->x = wl_fixed_to_double(x);
    pointer->y = wl_fixed_to_double(y);
    emit(seat, RELUME_SIGNAL_POINTER_ENTER, -1);
    if (pointer->over)
        cursor_show(seat);
}

static void on_leave(void *data, struct wl_pointer *handle, uint32_t serial, struct wl_surface *surface)
{
    (void)handle, (void)serial, (void)surface;
    leave(data);
}

static void on_motion(void *data, struct wl_pointer *handle, uint32_t time, wl_fixed_t x, wl_fixed_t y)
{
    (void)handle, (void)time;
    Seat *seat = data;
    seat->pointer.x = wl_fixed_to_double(x);
    seat->pointer.y = wl_fixed_to_double(y);
    emit(seat, RELUME_SIGNAL_POINTER_MOVE, -1);
}

static void on_button(void *data, struct wl_pointer *handle, uint32_t serial, uint32_t time, uint32_t code,
                      uint32_t state)
{
    (void)handle, (void)serial, (void)time;
    int32_t button = code == BTN_RIGHT ? 2 : code == BTN_MIDDLE ? 1 : (int32_t)(code - BTN_LEFT);
    if (code >= BTN_LEFT && code < BTN_JOYSTICK)
        emit(data, state == WL_POINTER_BUTTON_STATE_PRESSED ? RELUME_SIGNAL_POINTER_DOWN : RELUME_SIGNAL_POINTER_UP,
             button);
}

/* Compositors give a notch any distance, so its steps count where there are any. */
static void on_frame(void *data, struct wl_pointer *handle)
{
    (void)handle;
    Seat *seat = data;
    Pointer *pointer = &seat->pointer;
    bool is_smooth = !pointer->steps[0] && !pointer->steps[1];
    const double *deltas = is_smooth ? pointer->distances : pointer->steps;
    RelumeWheelInput wheel = {pointer->x,
                              pointer->y,
                              deltas[WL_POINTER_AXIS_HORIZONTAL_SCROLL],
                              deltas[WL_POINTER_AXIS_VERTICAL_SCROLL],
                              seat->keyboard.modifiers,
                              is_smooth};
    if (pointer->over && (deltas[0] || deltas[1]))
        window_emit(&pointer->over->base, (RelumeSignal){.kind = RELUME_SIGNAL_WHEEL, .value.wheel = wheel});
    pointer->distances[0] = pointer->distances[1] = pointer->steps[0] = pointer->steps[1] = 0;
}

static void on_axis(void *data, struct wl_pointer *handle, uint32_t time, uint32_t axis, wl_fixed_t distance)
{
    (void)time;
    ((Seat *)data)->pointer.distances[axis & 1] += wl_fixed_to_double(distance);
    if (wl_pointer_get_version(handle) < WL_POINTER_FRAME_SINCE_VERSION)
        on_frame(data, handle);
}

static void on_axis_source(void *data, struct wl_pointer *handle, uint32_t source)
{
    (void)data, (void)handle, (void)source;
}

static void on_axis_stop(void *data, struct wl_pointer *handle, uint32_t time, uint32_t axis)
{
    (void)data, (void)handle, (void)time, (void)axis;
}

static void on_notches(void *data, struct wl_pointer *handle, uint32_t axis, int32_t notches)
{
    (void)handle;
    ((Seat *)data)->pointer.steps[axis & 1] += (double)notches * RELUME_WHEEL_STEP;
}

static void on_120ths(void *data, struct wl_pointer *handle, uint32_t axis, int32_t parts)
{
    (void)handle;
    ((Seat *)data)->pointer.steps[axis & 1] += parts / 120.0 * RELUME_WHEEL_STEP;
}

void pointer_attach(Seat *seat)
{
    static const struct wl_pointer_listener listener = {.enter = on_enter,
                                                        .leave = on_leave,
                                                        .motion = on_motion,
                                                        .button = on_button,
                                                        .axis = on_axis,
                                                        .frame = on_frame,
                                                        .axis_source = on_axis_source,
                                                        .axis_stop = on_axis_stop,
                                                        .axis_discrete = on_notches,
                                                        .axis_value120 = on_120ths};
    seat->pointer = (Pointer){.handle = wl_seat_get_pointer(seat->handle), .id = ++seat->connection->last_pointer_id};
    if (seat->pointer.handle)
        wl_pointer_add_listener(seat->pointer.handle, &listener, seat);
}

void pointer_detach(Seat *seat)
{
    leave(seat);
    (seat_releases(seat) ? wl_pointer_release : wl_pointer_destroy)(seat->pointer.handle);
    if (seat->pointer.cursor)
        wl_surface_destroy(seat->pointer.cursor);
    seat->pointer = (Pointer){0};
}
