/* What every platform's windows have, and how their size follows from their settings and the compositor's offer. */
#pragma once

#include "backend/output.h"
#include "display/settings.h"

#include <math.h>

#define DEFAULT_REFRESH_RATE 60
#define MAX_SCALE 16

enum {
    WINDOW_CONFIGURED = 1 << 0, /* the compositor wants a new frame, perhaps of a new size */
    WINDOW_FRAME_DONE = 1 << 1,
    WINDOW_CLOSE_REQUESTED = 1 << 2,
    WINDOW_MOVED = 1 << 3, /* to another monitor */
};

/* A side of 0 is left to the window. */
typedef struct {
    int32_t width, height;
    bool maximized, fullscreen, tiled;
} Offer;

typedef void InputListener(void *owner, RelumeSignal signal);

/* A platform extends it. */
typedef struct {
    Output *output; /* NULL if frames stay in memory */
    WindowSettings *settings;
    Offer offer;      /* the last */
    bool has_floated; /* at the size that the application last set */
    RelumeSize size;
    char monitor[RELUME_NAME_SIZE];
    int64_t frame_interval;
    bool unconfigured; /* it has yet to be accepted, or to have a monitor, and until then nothing may be drawn */
    unsigned events;   /* since the host last cleared them */
    /* Since when it has waited for the compositor to ask for a frame, or 0. Drawing before then is wasted. */
    int64_t waiting_since;
    InputListener *listener; /* the host sets these two */
    void *owner;
} Window;

void window_init(Window *window, WindowSettings *settings);
void window_take_offer(Window *window, Offer offer);

/* The application has changed those of its settings. */
void window_take_settings(Window *window, unsigned fields);

/* The compositor has been given a frame of that size. */
void window_note_shown(Window *window, RelumeSize size);

/* Works out its size at that scale. */
void window_fit(Window *window, double scale);

/* `monitor` may be NULL. */
void window_set_monitor(Window *window, const RelumeMonitor *monitor);

static inline void window_emit(const Window *window, RelumeSignal signal)
{
    if (window->listener)
        window->listener(window->owner, signal);
}

/* As wp_fractional_scale_v1 rounds. */
static inline int32_t points_to_pixels(int32_t points, double scale)
{
    return MAX((int32_t)lround(points * scale), 1);
}

static inline bool size_equals(RelumeSize a, RelumeSize b)
{
    return a.width == b.width && a.height == b.height && a.scale == b.scale;
}
