/* A source of windows, behind one table: a Wayland compositor, or memory. Only the render thread uses it. */
#pragma once

#include "backend/output.h"

#include <relume/display.h>

#include <poll.h>

typedef struct Platform Platform;

enum {
    WINDOW_CONFIGURED = 1 << 0, /* the compositor wants a new frame, perhaps of a new size */
    WINDOW_FRAME_DONE = 1 << 1,
    WINDOW_CLOSE_REQUESTED = 1 << 2,
};

/* A platform extends it. */
typedef struct {
    Output *output; /* NULL if frames stay in memory */
    RelumeSize size;
    RelumeSize floating; /* what it returns to when the compositor leaves the size to it */
    bool unconfigured;   /* the compositor has yet to accept it, and until then nothing may be drawn */
    unsigned events;     /* since the host last cleared them */
    /* Since when it has waited for the compositor to ask for a frame, or 0. Drawing before then is wasted. */
    int64_t waiting_since;
} Window;

/* A platform with no connection leaves all but the first three NULL. */
typedef struct {
    void (*destroy)(Platform *platform);
    RelumeStatus (*create_window)(Platform *platform, const RelumeSurfaceOptions *options, Window **window,
                                  RelumeError *error);
    void (*destroy_window)(Window *window);
    /* Makes the window wait for WINDOW_FRAME_DONE without drawing, if the compositor would send it. */
    void (*request_frame)(Window *window);
    /* These two go around each poll, with no other use of the platform between them. */
    void (*before_poll)(Platform *platform, struct pollfd *entry);
    void (*after_poll)(Platform *platform, const struct pollfd *entry);
    /* Finds out now whether the compositor is still there. */
    void (*check)(Platform *platform);
} PlatformOps;

struct Platform {
    const PlatformOps *ops;
    struct wl_display *compositor; /* for choosing a GPU that can present to it */
    bool disconnected;
    bool is_lent; /* a driver call that is stuck may still use the connection, which is then never freed */
};

RelumeStatus headless_connect(Platform **platform, RelumeError *error);

/* Opens the socket. The platform is of use once wayland_greet says so. */
RelumeStatus wayland_connect(const char *name, Platform **platform, RelumeError *error);

/* Waits for the compositor's first answer until the deadline. With no error and no answer, call it again. */
RelumeStatus wayland_greet(Platform *platform, const char *name, int64_t deadline, bool *answered, RelumeError *error);
