/* Follows the compositor's outputs. */
#include "display/wayland/screens.h"

#include "display/wayland/toplevel.h"

#include "xdg-output-unstable-v1.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define OUTPUT_VERSION 4

/* Compositors keep scales in these parts. */
#define SCALE_STEPS 120

static void on_geometry(void *data, struct wl_output *output, int32_t x, int32_t y, int32_t width_mm, int32_t height_mm,
                        int32_t subpixel, const char *make, const char *model, int32_t transform)
{
    (void)output, (void)subpixel;
    Screen *screen = data;
    RelumeMonitor *told = &screen->told;
    if (!screen->extension) {
        told->x = x;
        told->y = y;
    }
    told->width_mm = MAX(width_mm, 0);
    told->height_mm = MAX(height_mm, 0);
    screen->transform = transform;
    if (!told->description[0])
        snprintf(told->description, sizeof told->description, "%s %s", make, model);
}

static void on_done(void *data, struct wl_output *output)
{
    (void)output;
    Screen *screen = data;
    screen->is_described = screen->connection->screens_changed = true;
}

static void on_mode(void *data, struct wl_output *output, uint32_t flags, int32_t width, int32_t height, int32_t rate)
{
    RelumeMonitor *told = &((Screen *)data)->told;
    if (!(flags & WL_OUTPUT_MODE_CURRENT))
        return;
    told->pixel_width = width;
    told->pixel_height = height;
    told->refresh_rate = MAX(rate, 0) / 1000.0;
    if (wl_output_get_version(output) < WL_OUTPUT_DONE_SINCE_VERSION)
        on_done(data, output);
}

static void on_scale(void *data, struct wl_output *output, int32_t scale)
{
    (void)output;
    ((Screen *)data)->whole_scale = CLAMP(scale, 1, MAX_SCALE);
}

static void on_name(void *data, struct wl_output *output, const char *name)
{
    (void)output;
    strncpy(((Screen *)data)->told.name, name, RELUME_NAME_SIZE - 1);
}

static void on_description(void *data, struct wl_output *output, const char *description)
{
    (void)output;
    RelumeMonitor *told = &((Screen *)data)->told;
    strncpy(told->description, description, sizeof told->description - 1);
}

static void on_place(void *data, struct zxdg_output_v1 *extension, int32_t x, int32_t y)
{
    (void)extension;
    ((Screen *)data)->told.x = x;
    ((Screen *)data)->told.y = y;
}

static void on_size(void *data, struct zxdg_output_v1 *extension, int32_t width, int32_t height)
{
    (void)extension;
    ((Screen *)data)->told.width = width;
    ((Screen *)data)->told.height = height;
}

static void on_extension_done(void *data, struct zxdg_output_v1 *extension)
{
    (void)extension;
    ((Screen *)data)->connection->screens_changed = true;
}

static void on_extension_name(void *data, struct zxdg_output_v1 *extension, const char *name)
{
    (void)extension;
    on_name(data, NULL, name);
}

static void on_extension_description(void *data, struct zxdg_output_v1 *extension, const char *description)
{
    (void)extension;
    on_description(data, NULL, description);
}

void screens_extend(Connection *connection)
{
    static const struct zxdg_output_v1_listener listener = {on_place, on_size, on_extension_done, on_extension_name,
                                                            on_extension_description};
    LIST_EACH(link, &connection->screens) {
        Screen *screen = screen_at(link);
        if (connection->output_manager && !screen->extension &&
            (screen->extension = zxdg_output_manager_v1_get_xdg_output(connection->output_manager, screen->handle)))
            zxdg_output_v1_add_listener(screen->extension, &listener, screen);
    }
}

void screen_create(Connection *connection, uint32_t global, uint32_t version)
{
    static const struct wl_output_listener listener = {on_geometry, on_mode, on_done,
                                                       on_scale,    on_name, on_description};
    Screen *screen = calloc(1, sizeof *screen);
    if (!screen || !(screen->handle = wl_registry_bind(connection->registry, global, &wl_output_interface,
                                                       MIN(version, OUTPUT_VERSION)))) {
        free(screen);
        return;
    }
    screen->connection = connection;
    screen->global = global;
    screen->whole_scale = 1;
    snprintf(screen->told.name, sizeof screen->told.name, "output-%u", global);
    wl_output_add_listener(screen->handle, &listener, screen);
    list_append(&connection->screens, &screen->link);
}

void screen_destroy(Screen *screen)
{
    Connection *connection = screen->connection;
    LIST_EACH(link, &connection->windows)
        toplevel_leave(toplevel_at(link), screen);
    if (screen->extension)
        zxdg_output_v1_destroy(screen->extension);
    if (wl_output_get_version(screen->handle) >= WL_OUTPUT_RELEASE_SINCE_VERSION)
        wl_output_release(screen->handle);
    else
        wl_output_destroy(screen->handle);
    list_remove(&connection->screens, &screen->link);
    connection->screens_changed = true;
    free(screen);
}

/* wl_output rounds a scale up. The true one shows in the size in points, unless that is given in pixels. */
static void describe(Screen *screen)
{
    const RelumeMonitor *told = &screen->told;
    RelumeMonitor *monitor = memcpy(&screen->monitor, told, sizeof *told);
    monitor->rotation = (screen->transform & 3) * 90;
    monitor->flipped = screen->transform & WL_OUTPUT_TRANSFORM_FLIPPED;
    if (screen->transform & 1) {
        monitor->pixel_width = told->pixel_height;
        monitor->pixel_height = told->pixel_width;
        monitor->width_mm = told->height_mm;
        monitor->height_mm = told->width_mm;
    }
    monitor->scale = screen->whole_scale;
    if (told->width <= 0) {
        monitor->width = monitor->pixel_width / screen->whole_scale;
        monitor->height = monitor->pixel_height / screen->whole_scale;
        return;
    }
    double scale = round((double)monitor->pixel_width / told->width * SCALE_STEPS) / SCALE_STEPS;
    if (scale > 0 && ceil(scale) == screen->whole_scale)
        monitor->scale = scale;
}

void screens_publish(Connection *connection)
{
    Platform *platform = &connection->base;
    if (!connection->screens_changed)
        return;
    connection->screens_changed = false;
    size_t count = 0;
    LIST_EACH(link, &connection->screens) {
        Screen *screen = screen_at(link);
        if (!screen->is_described)
            continue;
        char name[RELUME_NAME_SIZE];
        memcpy(name, screen->monitor.name, sizeof name);
        describe(screen);
        screen->is_new = strcmp(name, screen->monitor.name) != 0;
        if (count == MAX_MONITORS)
            continue;
        /* NOLINTNEXTLINE(*-memory-comparison,cert-exp42-c,cert-flp37-c): both are whole copies of what calloc gave */
        platform->monitors_changed |= memcmp(&platform->monitors[count], &screen->monitor, sizeof(RelumeMonitor)) != 0;
        memcpy(&platform->monitors[count++], &screen->monitor, sizeof(RelumeMonitor));
    }
    platform->monitors_changed |= count != platform->monitor_count;
    platform->monitor_count = count;
    LIST_EACH(link, &connection->windows)
        toplevel_follow_screens(toplevel_at(link));
}
