/* Windows that exist only in memory, on one make-believe monitor. They never wait, and get all that they ask for. */
#include "display/platform.h"

#include "base/error.h"

#include <stdlib.h>

enum { WIDTH = 1920, HEIGHT = 1080 };

static void destroy(Platform *platform)
{
    free(platform);
}

static void configure(Window *window, unsigned fields)
{
    const WindowSettings *settings = window->settings;
    bool fills = settings->maximized || settings->fullscreen;
    if (fields & (RELUME_SET_MAXIMIZED | RELUME_SET_FULLSCREEN))
        window_take_offer(
            window, (Offer){fills ? WIDTH : 0, fills ? HEIGHT : 0, settings->maximized, settings->fullscreen, false});
    window_take_settings(window, fields);
}

static RelumeStatus create_window(Platform *platform, WindowSettings *settings, Window **made, RelumeError *error)
{
    Window *window = *made = malloc(sizeof *window);
    if (!window)
        return FAIL_MEMORY(error);
    window_init(window, settings);
    window_set_monitor(window, platform->monitors);
    configure(window, ALL_SETTINGS);
    return RELUME_OK;
}

static void destroy_window(Window *window)
{
    free(window);
}

RelumeStatus headless_connect(double refresh_rate, Platform **platform, RelumeError *error)
{
    static const PlatformOps ops = {
        .destroy = destroy, .create_window = create_window, .destroy_window = destroy_window, .configure = configure};
    *platform = malloc(sizeof **platform);
    if (!*platform)
        return FAIL_MEMORY(error);
    **platform = (Platform){.ops = &ops, .monitor_count = 1};
    (*platform)->monitors[0] = (RelumeMonitor){.name = "headless",
                                               .description = "Surfaces in memory",
                                               .width = WIDTH,
                                               .height = HEIGHT,
                                               .pixel_width = WIDTH,
                                               .pixel_height = HEIGHT,
                                               .scale = 1,
                                               .refresh_rate = refresh_rate ? refresh_rate : DEFAULT_REFRESH_RATE};
    return RELUME_OK;
}
