/* Windows that exist only in memory. They never wait and never change size. */
#include "display/platform.h"

#include "base/error.h"

#include <stdlib.h>

static void destroy(Platform *platform)
{
    free(platform);
}

static RelumeStatus create_window(Platform *platform, const RelumeSurfaceOptions *options, Window **window,
                                  RelumeError *error)
{
    (void)platform;
    *window = malloc(sizeof **window);
    if (!*window)
        return FAIL_MEMORY(error);
    **window = (Window){.size = {options->width, options->height, 1}};
    return RELUME_OK;
}

static void destroy_window(Window *window)
{
    free(window);
}

RelumeStatus headless_connect(Platform **platform, RelumeError *error)
{
    static const PlatformOps ops = {
        .destroy = destroy, .create_window = create_window, .destroy_window = destroy_window};
    *platform = malloc(sizeof **platform);
    if (!*platform)
        return FAIL_MEMORY(error);
    **platform = (Platform){.ops = &ops};
    return RELUME_OK;
}
