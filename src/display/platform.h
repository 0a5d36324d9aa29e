/* A source of windows, behind one table: a Wayland compositor, or memory. Only the render thread uses it. */
#pragma once

#include "display/window.h"

#include <relume/display.h>

#include <poll.h>

typedef struct Platform Platform;

#define MAX_MONITORS 64

/* A platform with no connection leaves all but the first four NULL. */
typedef struct {
    void (*destroy)(Platform *platform);
    RelumeStatus (*create_window)(Platform *platform, WindowSettings *settings, Window **window, RelumeError *error);
    void (*destroy_window)(Window *window);
    /* Acts on those of the window's settings, which have changed. */
    void (*configure)(Window *window, unsigned fields);
    void (*minimize)(Window *window);
    /* Makes the window wait for WINDOW_FRAME_DONE without drawing, if the compositor would send it. */
    void (*request_frame)(Window *window);
    /* These two go around each poll, with no other use of the platform between them. The first gives a deadline. */
    int64_t (*before_poll)(Platform *platform, struct pollfd *entry);
    void (*after_poll)(Platform *platform, const struct pollfd *entry);
    /* Finds out now whether the compositor is still there. */
    void (*check)(Platform *platform);
} PlatformOps;

struct Platform {
    const PlatformOps *ops;
    struct wl_display *compositor; /* for choosing a GPU that can present to it */
    RelumeMonitor monitors[MAX_MONITORS];
    size_t monitor_count;
    bool monitors_changed; /* since the host last cleared it */
    bool disconnected;
    bool is_lent; /* a driver call that is stuck may still use the connection, which is then never freed */
};

RelumeStatus headless_connect(double refresh_rate, Platform **platform, RelumeError *error);

/* Opens the socket. The platform is of use once wayland_greet says so. */
RelumeStatus wayland_connect(const char *name, Platform **platform, RelumeError *error);

/* Waits for the compositor's first answer until the deadline. With no error and no answer, call it again. */
RelumeStatus wayland_greet(Platform *platform, const char *name, int64_t deadline, bool *answered, RelumeError *error);
