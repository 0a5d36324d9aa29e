/* relume view: opens the window, and runs until the user ends it. */
#include "command.h"
#include "viewer.h"

#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>

static const char help[] = "Usage: relume view [OPTION...] FILE...\n"
                           "\n"
                           "Shows images and captured pictures in a window, shrunk to fit.\n"
                           "\n"
                           "Options:\n"
                           "      --backend NAME   auto, cpu or vulkan\n"
                           "  -e, --enlarge        also enlarge small ones to fit\n"
                           "  -f, --fullscreen     start fullscreen\n"
                           "  -h, --help           show this help\n"
                           "\n"
                           "Controls:\n"
                           "  Right, Down, Space, Page Down, click        the next file\n"
                           "  Left, Up, Backspace, Page Up, right click   the previous file\n"
                           "  Home, End                                   the first, the last\n"
                           "  +, -, wheel                                 zoom\n"
                           "  0, 1                                        fit, its own size\n"
                           "  Shift with an arrow, drag                   pan\n"
                           "  f, F11                                      fullscreen\n"
                           "  q, Escape                                   quit\n";

/* Of the window as it opens. */
#define MIN_WIDTH 320
#define MIN_HEIGHT 240
#define SHARE_OF_MONITOR 0.8

static RelumeBackend backend;
static bool enlarges, is_fullscreen;

static bool succeeds(Viewer *viewer, RelumeResult *result)
{
    if (relume_await(viewer->host, result))
        report("%s", result->error.message);
    return !result->error.code;
}

static bool has_memory(bool has)
{
    if (!has)
        report("out of memory");
    return has;
}

static bool open_display(Viewer *viewer, char *const *paths, size_t count)
{
    RelumeResult result;
    relume_host_connect(viewer->host, NULL, &(RelumeConnectOptions){.backend = backend}, relume_into(&result));
    if (!succeeds(viewer, &result))
        return false;
    viewer->display = result.value.display;
    relume_display_create_textures(viewer->display, relume_into(&result));
    if (!succeeds(viewer, &result))
        return false;
    RelumeTextures *textures = result.value.textures;
    stage_load_checkerboard(textures, relume_into(&result));
    if (!succeeds(viewer, &result))
        return false;
    viewer->checkerboard = result.value.texture;
    return has_memory(gallery_init(&viewer->gallery, paths, count, textures));
}

/* The compositor has yet to choose a monitor, so the first stands in for it. */
static RelumeSurfaceOptions window_for(const Slide *slide, RelumeMonitors monitors)
{
    RelumeMonitor monitor =
        monitors.count ? *monitors.items : (RelumeMonitor){.width = 1280, .height = 720, .scale = 1};
    double own = slide->picture ? 1 : 1 / monitor.scale;
    double fit = SHARE_OF_MONITOR * fmin((double)monitor.width / slide->width, (double)monitor.height / slide->height);
    double zoom = enlarges ? fit : fmin(own, fit);
    return (RelumeSurfaceOptions){.width = (int32_t)fmax(ceil(slide->width * zoom), MIN_WIDTH),
                                  .height = (int32_t)fmax(ceil(slide->height * zoom), MIN_HEIGHT),
                                  .app_id = "relume",
                                  .fullscreen = is_fullscreen,
                                  .opaque = true};
}

static bool open_window(Viewer *viewer, const Slide *first)
{
    RelumeResult result;
    RelumeSurfaceOptions options = window_for(first, relume_display_monitors(viewer->display));
    relume_display_create_surface(viewer->display, &options, relume_into(&result));
    if (!succeeds(viewer, &result))
        return false;
    viewer->surface = result.value.surface;
    relume_surface_create_blender(viewer->surface, &(RelumeBlenderOptions){.textures = viewer->gallery.textures},
                                  relume_into(&result));
    if (!succeeds(viewer, &result))
        return false;
    viewer->blender = result.value.blender;
    viewer->is_stale = true;
    return has_memory(controls_connect(viewer));
}

/* The window opens with the first good file, whose size it takes. */
static bool show_until_done(Viewer *viewer)
{
    Gallery *gallery = &viewer->gallery;
    while (!viewer->is_done) {
        gallery_tend(gallery);
        if (gallery->bad_count == gallery->count)
            return false;
        if (!viewer->surface && gallery_current(gallery)) {
            if (!open_window(viewer, gallery_current(gallery)))
                return false;
            /* That dispatched, so there may be more to load. */
            continue;
        }
        stage_show(viewer);
        poll(&(struct pollfd){.fd = relume_host_fd(viewer->host), .events = POLLIN}, 1, -1);
        relume_host_dispatch(viewer->host);
    }
    return !gallery->bad_count && !viewer->has_failed;
}

static const char *take(int option, const char *value)
{
    static const char *const names[] = {
        [RELUME_BACKEND_AUTO] = "auto", [RELUME_BACKEND_VULKAN] = "vulkan", [RELUME_BACKEND_CPU] = "cpu"};
    enlarges |= option == 'e';
    is_fullscreen |= option == 'f';
    if (option != LONG_OPTION)
        return NULL;
    for (backend = RELUME_BACKEND_AUTO; backend <= RELUME_BACKEND_CPU; backend++)
        if (strcmp(value, names[backend]) == 0)
            return NULL;
    return "auto, cpu or vulkan";
}

static int run(char *const *paths, size_t count)
{
    if (!count)
        return bad_usage(&view_command, "a file to show is needed");
    RelumeError error;
    Viewer viewer = {.host = relume_host_create(NULL, &error), .framing.enlarges = enlarges};
    if (!viewer.host) {
        report("%s", error.message);
        return EXIT_FAILURE;
    }
    viewer.builder = relume_builder_create();
    bool is_good = open_display(&viewer, paths, count) && show_until_done(&viewer);
    relume_host_dispose(viewer.host);
    gallery_finish(&viewer.gallery);
    relume_builder_destroy(viewer.builder);
    return is_good ? EXIT_SUCCESS : EXIT_FAILURE;
}

static const struct option options[] = {
    {"help", no_argument, NULL, 'h'},
    {"backend", required_argument, NULL, LONG_OPTION},
    {"enlarge", no_argument, NULL, 'e'},
    {"fullscreen", no_argument, NULL, 'f'},
    {0},
};

const Command view_command = {"view", help, ":hef", options, take, run};
