/* A user's input devices, which come and go. pointer.c, touch.c and keyboard.c each follow one. */
#pragma once

#include "display/wayland/toplevel.h"

typedef struct {
    struct wl_pointer *handle;
    uint64_t id;
    Toplevel *over;
    uint32_t serial; /* with which it entered */
    double x, y;
    double distances[2], steps[2]; /* of the frame's scrolling, by wl_pointer_axis */
    struct wl_surface *cursor;
} Pointer;

typedef struct {
    int32_t number; /* the compositor's, which it reuses */
    Toplevel *on;
    RelumePointerInput input;
} Contact;

typedef struct {
    struct wl_touch *handle;
    ARRAY(Contact) contacts;
} Touch;

typedef struct {
    struct wl_keyboard *handle;
    Toplevel *focus;
    struct xkb_state *state; /* NULL until there is a keymap */
    struct xkb_compose_state *compose;
    uint32_t modifiers;
    uint8_t held[UINT8_MAX + 1];       /* the modifier of each key that is down, by scancode */
    int32_t repeat_rate, repeat_delay; /* a second, and in milliseconds */
    uint32_t repeating;
    int64_t repeat_at; /* or 0 */
} Keyboard;

/* Each device is zeroed while it is missing. */
typedef struct {
    Link link;
    Connection *connection;
    uint32_t global;
    struct wl_seat *handle;
    Pointer pointer;
    Touch touch;
    Keyboard keyboard;
} Seat;

static inline Seat *seat_at(Link *link)
{
    return CONTAINER_OF(link, Seat, link);
}

void seat_create(Connection *connection, uint32_t global, uint32_t version);
void seat_destroy(Seat *seat);

/* Whether its devices have a request that ends them, which otherwise only lose their proxies. */
static inline bool seat_releases(const Seat *seat)
{
    return wl_seat_get_version(seat->handle) >= WL_POINTER_RELEASE_SINCE_VERSION;
}

/* These are for all the seats of a connection. */
void seats_forget(const Toplevel *toplevel);
void seats_show_cursor(const Toplevel *toplevel);
int64_t seats_next_repeat(const Connection *connection);
void seats_repeat(Connection *connection);

/* A device that goes lets go of all that it holds. */
void pointer_attach(Seat *seat);
void pointer_detach(Seat *seat);
void touch_attach(Seat *seat);
void touch_detach(Seat *seat);
void keyboard_attach(Seat *seat);
void keyboard_detach(Seat *seat);

void touch_forget(Touch *touch, const Toplevel *toplevel);
void keyboard_repeat(Keyboard *keyboard);
void keymaps_finish(Connection *connection);

/* In cursor.c. The pointer is over a window. */
void cursor_show(Seat *seat);
void cursors_finish(Connection *connection);
