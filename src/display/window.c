/* A window's size and monitor. */
#include "display/window.h"

#include "base/clock.h"

#include <stdio.h>
#include <string.h>

void window_init(Window *window, WindowSettings *settings)
{
    *window = (Window){.settings = settings, .frame_interval = MILLISECONDS(1000) / DEFAULT_REFRESH_RATE};
    window_fit(window, 1);
    window->events = 0;
}

static bool floats(Offer offer)
{
    return !offer.maximized && !offer.fullscreen && !offer.tiled;
}

/*
 * Only a change counts: an offer that crossed the application's request must not undo it. A window that was maximised
 * or fullscreen, or has only ever been a tile, has its own size back, which compositors remember less well.
 */
void window_take_offer(Window *window, Offer offer)
{
    WindowSettings *settings = window->settings;
    Offer before = window->offer;
    if (offer.maximized != before.maximized)
        settings->maximized = offer.maximized;
    if (offer.fullscreen != before.fullscreen && offer.fullscreen != settings->fullscreen) {
        settings->fullscreen = offer.fullscreen;
        snprintf(settings->monitor, sizeof settings->monitor, "%s", offer.fullscreen ? window->monitor : "");
    }
    bool may_resize = floats(before) || (window->has_floated && !before.maximized && !before.fullscreen);
    if (floats(offer) && may_resize && (offer.width != before.width || offer.height != before.height)) {
        settings->width = offer.width > 0 ? offer.width : settings->width;
        settings->height = offer.height > 0 ? offer.height : settings->height;
    }
    window->offer = offer;
    window->events |= WINDOW_CONFIGURED;
    window_fit(window, window->size.scale);
}

void window_take_settings(Window *window, unsigned fields)
{
    if (fields & RELUME_SET_SIZE)
        window->has_floated = false;
    window_fit(window, window->size.scale);
}

/* From now on, an offer of the size before this one is a change again. */
void window_note_shown(Window *window, RelumeSize size)
{
    /* Before it offers a size, a compositor may not have decided whether the window floats. */
    if (!floats(window->offer) || window->offer.width <= 0 || !size_equals(size, window->size))
        return;
    window->has_floated = true;
    window->offer = (Offer){.width = size.width, .height = size.height};
}

static int32_t choose_side(int32_t imposed, int32_t wanted, int32_t low, int32_t high, double scale)
{
    int32_t side = imposed > 0 ? imposed : CLAMP(wanted, low, high ? high : INT32_MAX);
    return MIN(side, (int32_t)(RELUME_MAX_SIDE / MAX(scale, 1)));
}

void window_fit(Window *window, double scale)
{
    const WindowSettings *settings = window->settings;
    const RelumeSizeLimits *limits = &settings->limits;
    Offer imposed = floats(window->offer) ? (Offer){0} : window->offer;
    RelumeSize size = {choose_side(imposed.width, settings->width, limits->min_width, limits->max_width, scale),
                       choose_side(imposed.height, settings->height, limits->min_height, limits->max_height, scale),
                       scale};
    if (!size_equals(size, window->size))
        window->events |= WINDOW_CONFIGURED;
    window->size = size;
}

void window_set_monitor(Window *window, const RelumeMonitor *monitor)
{
    const char *name = monitor ? monitor->name : "";
    if (strcmp(window->monitor, name) != 0)
        window->events |= WINDOW_MOVED;
    snprintf(window->monitor, sizeof window->monitor, "%s", name);
    if (monitor && monitor->refresh_rate >= 1)
        window->frame_interval = (int64_t)(1e9 / monitor->refresh_rate);
}
