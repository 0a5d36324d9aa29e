/* The main job, as a program outside the project does it: shows a file, loses the context, and prints a pixel. */
#include <relume/relume.h>

#include <stdio.h>
#include <stdlib.h>

static RelumeHost *host;
static RelumeResult result;

static RelumeResult await(void)
{
    if (relume_await(host, &result)) {
        puts(result.error.message);
        exit(EXIT_FAILURE);
    }
    return result;
}

#define AWAIT(function, ...) (function(__VA_ARGS__, relume_into(&result)), await().value)

int main(void)
{
    host = relume_host_create(NULL, NULL);
    RelumeConnectOptions options = {.backend = RELUME_BACKEND_VULKAN};
    RelumeDisplay *display = AWAIT(relume_host_connect, host, "headless", &options).display;
    RelumeSurfaceOptions size = {.width = 8, .height = 8};
    RelumeSurface *surface = AWAIT(relume_display_create_surface, display, &size).surface;
    RelumeBlender *blender = AWAIT(relume_surface_create_blender, surface, NULL).blender;
    RelumeSource file = {.path = "image.atf"};
    RelumeTextureId id = AWAIT(relume_textures_from_bitmap, relume_blender_textures(blender), &file, NULL).texture;

    RelumeBuilder *builder = relume_builder_create();
    relume_builder_add_texture(builder, id, 0, 0);
    RelumeScene *scene = relume_builder_build(builder, NULL);
    relume_blender_update(blender, scene, (RelumeCompletion){0});
    (void)AWAIT(relume_display_lose_context, display);
    uint8_t *data = AWAIT(relume_blender_read_pixels, blender).pixels.data;
    printf("%d %d %d %d\n", data[0], data[1], data[2], data[3]);

    relume_free(data);
    relume_scene_release(scene);
    relume_builder_destroy(builder);
    relume_host_dispose(host);
    return EXIT_SUCCESS;
}
