/*
 * Shows image files on a turning ring, from a poll() loop, until the window is closed.
 *
 *     build/slideshow FILE...
 */
#include <relume/relume.h>

#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>

#define MAX_FILES 64

typedef struct {
    RelumeSurface *surface;
    RelumeBlender *blender;
    RelumeBuilder *builder;
    RelumeTextureId textures[MAX_FILES];
    int count;
    bool done;
} App;

static void on_frame(const RelumeSignal *signal, void *user)
{
    App *app = user;
    RelumeSize size = relume_surface_size(app->surface);
    double radius = fmin(size.width, size.height) / 3, side = radius * 0.8;
    relume_builder_add_color(app->builder, 0x101828ff);
    for (int i = 0; i < app->count; i++) {
        double angle = signal->value.time_ms / 4000 + 2 * M_PI * i / app->count;
        relume_builder_push_transform(app->builder, cos(angle), sin(angle), -sin(angle), cos(angle), size.width / 2.0,
                                      size.height / 2.0);
        relume_builder_add_texture_rect(app->builder, app->textures[i],
                                        (RelumeRect){-side / 2, -radius - side / 2, side, side}, NULL);
        relume_builder_pop(app->builder);
    }
    RelumeScene *scene = relume_builder_build(app->builder, NULL);
    relume_blender_update(app->blender, scene, (RelumeCompletion){0});
    relume_scene_release(scene);
}

static void on_loaded(const RelumeResult *result, void *user)
{
    App *app = user;
    if (result->error.code)
        fprintf(stderr, "%s\n", result->error.message);
    else
        app->textures[app->count++] = result->value.texture;
}

static void on_end(const RelumeSignal *signal, void *user)
{
    (void)signal;
    ((App *)user)->done = true;
}

static RelumeStatus open_window(RelumeHost *host, App *app, RelumeResult *result)
{
    relume_host_connect(host, NULL, NULL, relume_into(result));
    if (relume_await(host, result))
        return result->error.code;
    RelumeDisplay *display = result->value.display;

    relume_display_create_surface(display, &(RelumeSurfaceOptions){.width = 800, .height = 600, .title = "Slideshow"},
                                  relume_into(result));
    if (relume_await(host, result))
        return result->error.code;
    app->surface = result->value.surface;

    relume_surface_create_blender(app->surface, NULL, relume_into(result));
    if (relume_await(host, result))
        return result->error.code;
    app->blender = result->value.blender;
    relume_object_connect(RELUME_OBJECT(app->surface), RELUME_SIGNAL_FRAME, on_frame, app);
    relume_object_connect(RELUME_OBJECT(app->surface), RELUME_SIGNAL_CLOSE_REQUESTED, on_end, app);
    return relume_surface_request_next_frame(app->surface);
}

int main(int argc, char **argv)
{
    if (argc < 2 || argc > MAX_FILES + 1) {
        fprintf(stderr, "usage: slideshow FILE... (up to %d)\n", MAX_FILES);
        return 2;
    }
    App app = {.builder = relume_builder_create()};
    RelumeResult result = {0};
    RelumeHost *host = relume_host_create(NULL, &result.error);
    if (!host || open_window(host, &app, &result)) {
        fprintf(stderr, "%s\n", result.error.message);
    } else {
        for (int i = 1; i < argc; i++)
            relume_textures_from_bitmap(relume_blender_textures(app.blender), &(RelumeSource){.path = argv[i]},
                                        &(RelumeTextureOptions){.mipmaps = RELUME_MIPMAPS_ON},
                                        (RelumeCompletion){on_loaded, &app});
        while (!app.done) {
            poll(&(struct pollfd){.fd = relume_host_fd(host), .events = POLLIN}, 1, -1);
            relume_host_dispatch(host);
        }
    }
    relume_host_dispose(host);
    relume_builder_destroy(app.builder);
    return app.done ? EXIT_SUCCESS : EXIT_FAILURE;
}
