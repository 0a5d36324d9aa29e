/* A window on a compositor. Its shell is xdg-shell, either by itself or through libdecor, which then owns the toplevel.
 */
#pragma once

#include "base/array.h"
#include "display/wayland/presenter.h"
#include "display/wayland/screens.h"

typedef struct Toplevel Toplevel;

typedef struct {
    /* Sets `handle`. After a failure it still needs closing. */
    bool (*open)(Toplevel *toplevel);
    void (*close)(Toplevel *toplevel);
    /* Acts on the title and the limits, if they are among the fields, and on the window's size. */
    void (*configure)(Toplevel *toplevel, unsigned fields);
    /* If it is set, it comes before each commit of a buffer of that size. */
    void (*outline)(Toplevel *toplevel, RelumeSize size);
} Shell;

extern const Shell plain_shell, decorated_shell;

struct Toplevel {
    Window base;
    Link link;
    Connection *connection;
    Presenter presenter;
    const Shell *shell;
    struct xdg_toplevel *handle;
    bool has_offer;
    unsigned unsent; /* the settings that the compositor has yet to be told */
    bool is_to_minimize;
    struct { /* the plain shell's */
        struct xdg_surface *surface;
        struct zxdg_toplevel_decoration_v1 *decoration;
        Offer offer;
        bool has_no_bar;
    } plain;
    struct libdecor_frame *frame; /* the decorated one's */

    ARRAY(Screen *) screens; /* that show it, in the order that it came to them */
    struct wp_fractional_scale_v1 *scaling;
    double preferred_scale; /* 0 until that has told it */
    struct zwp_idle_inhibitor_v1 *inhibitor;
    ShmBuffer cursor; /* if it has its own */
};

static inline Toplevel *toplevel_at(Link *link)
{
    return CONTAINER_OF(link, Toplevel, link);
}

/* The platform's calls. */
RelumeStatus toplevel_create(Platform *platform, WindowSettings *settings, Window **made, RelumeError *error);
void toplevel_destroy(Window *window);
void toplevel_configure(Window *window, unsigned fields);
void toplevel_minimize(Window *window);
void toplevel_request_frame(Window *window);

/* Gives whether there was anything to tell the compositor, even if that has to wait for room. */
bool toplevel_send_settings(Toplevel *toplevel);

/* NULL for any other surface, such as a title bar's. */
Toplevel *toplevel_of(const Connection *connection, const struct wl_surface *surface);

/* For the shells. The second has the toplevel committed with the next frame, which it asks for. */
void toplevel_take_offer(Toplevel *toplevel, Offer offer);
void toplevel_commit_soon(Toplevel *toplevel);

void toplevel_leave(Toplevel *toplevel, const Screen *screen);
void toplevel_follow_screens(Toplevel *toplevel);

/* In decorated_shell.c. */
void decorator_finish(Connection *connection);
