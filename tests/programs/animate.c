/* The C twin of animate.js, which says what both do. scene.js has the same scene. */
#include <relume/relume.h>

#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { WIDTH = 480, HEIGHT = 320, FRAMES = 10, PATCHED_FROM = 6, MAX_FILES = 5 };

static RelumeHost *host;
static RelumeResult result;
static double scale;

static void await_or_exit(RelumeStatus queued)
{
    if (queued || relume_await(host, &result)) {
        fprintf(stderr, "%s\n", result.error.message);
        _exit(EXIT_FAILURE);
    }
}

static const char *name_of(RelumeBackend backend)
{
    return backend == RELUME_BACKEND_VULKAN ? "vulkan" : "cpu";
}

static void on_signal(const RelumeSignal *signal, void *frame_due)
{
    if (signal->kind == RELUME_SIGNAL_CONTEXT_LOST)
        printf("lost: %s\n", signal->value.reason);
    else if (signal->kind == RELUME_SIGNAL_CONTEXT_CREATED)
        printf("created: %s\n", name_of(signal->value.context.backend));
    else
        *(bool *)frame_due = true;
}

static RelumeScene *build_scene(RelumeBuilder *builder, const RelumeTextureId *ids, int count, int frame)
{
    relume_builder_push_transform(builder, scale, 0, 0, scale, 0, 0);
    relume_builder_add_color(builder, 0x203040ff);
    for (int i = 0; i < count; i++) {
        double turn = (frame - 3 * i) / 64.0;
        int column = i % 3, row = i / 3;
        relume_builder_push_transform(builder, 1, turn, -turn, 1, 20 + 150 * column + frame, 10 + 160 * row);
        relume_builder_push_clip_rect(builder, (RelumeRect){0, 0, 130, 130});
        relume_builder_add_texture(builder, ids[i], 0, 0);
        relume_builder_pop(builder);
        relume_builder_pop(builder);
    }
    relume_builder_push_opacity(builder, 0.75);
    relume_builder_push_clip_rect(builder, (RelumeRect){330.5, 200, 140, 110});
    relume_builder_add_color(builder, 0xc04020ff);
    const float transforms[] = {2, 0, 0, 2, (float)(340 + frame), 210, 1, 0.5F, -0.5F, 1, 420, (float)(220 + frame)};
    relume_builder_add_sprites(builder, ids[0],
                               &(RelumeSprites){2, transforms, NULL, (RelumeColor[]){0xffffffff, 0x80ff80c0}});
    return relume_builder_build(builder, NULL);
}

static void put_patch(RelumeTextures *textures, RelumeTextureId id)
{
    uint8_t white[8 * 8 * 4];
    memset(white, 255, sizeof white);
    await_or_exit(relume_textures_update(textures, id, &(RelumeSource){.pixels = &(RelumePixels){white, 8, 8}},
                                         &(RelumeOffset){4, 4}, relume_into(&result)));
}

/* An application's own event loop. False once `input`, if it is not -1, is readable. */
static bool turn_loop(int input)
{
    struct pollfd entries[] = {{.fd = relume_host_fd(host), .events = POLLIN}, {.fd = input, .events = POLLIN}};
    poll(entries, 2, -1);
    relume_host_dispatch(host);
    return !entries[1].revents;
}

static void animate(RelumeSurface *surface, char **files, int count, FILE *out)
{
    await_or_exit(relume_surface_create_blender(surface, NULL, relume_into(&result)));
    RelumeBlender *blender = result.value.blender;
    RelumeTextures *textures = relume_blender_textures(blender);
    RelumeTextureId ids[MAX_FILES] = {0};
    for (int i = 0; i < count; i++) {
        await_or_exit(
            relume_textures_from_bitmap(textures, &(RelumeSource){.path = files[i]}, NULL, relume_into(&result)));
        ids[i] = result.value.texture;
    }

    static bool frame_due;
    relume_object_connect(RELUME_OBJECT(surface), RELUME_SIGNAL_FRAME, on_signal, &frame_due);
    RelumeBuilder *builder = relume_builder_create();
    for (int frame = 1; frame <= FRAMES; frame++) {
        if (frame == PATCHED_FROM)
            put_patch(textures, ids[0]);
        frame_due = false;
        RelumeScene *scene = build_scene(builder, ids, count, frame);
        await_or_exit(relume_blender_update(blender, scene, relume_into(&result)));
        relume_scene_release(scene);
        while (!frame_due)
            turn_loop(-1);
        if (frame % 4 == FRAMES % 4) {
            await_or_exit(relume_blender_read_pixels(blender, relume_into(&result)));
            RelumePixels pixels = result.value.pixels;
            fwrite(pixels.data, 4, (size_t)pixels.width * (size_t)pixels.height, out);
            relume_free(pixels.data);
        }
    }
    relume_builder_destroy(builder);
}

int main(int argc, char **argv)
{
    FILE *out = argc > 3 && argc - 3 <= MAX_FILES ? fopen(argv[2], "ab") : NULL;
    if (!out)
        return 2;
    const char *given = getenv("SCALE");
    scale = given ? strtod(given, NULL) : 1;
    host = relume_host_create(NULL, NULL);
    RelumeConnectOptions options = {.backend =
                                        strcmp(argv[1], "cpu") == 0 ? RELUME_BACKEND_CPU : RELUME_BACKEND_VULKAN};
    await_or_exit(relume_host_connect(host, NULL, &options, relume_into(&result)));
    RelumeDisplay *display = result.value.display;
    relume_object_connect(RELUME_OBJECT(display), RELUME_SIGNAL_CONTEXT_LOST, on_signal, NULL);
    relume_object_connect(RELUME_OBJECT(display), RELUME_SIGNAL_CONTEXT_CREATED, on_signal, NULL);
    RelumeSurfaceOptions size = {.width = (int32_t)(WIDTH * scale), .height = (int32_t)(HEIGHT * scale)};
    await_or_exit(relume_display_create_surface(display, &size, relume_into(&result)));
    animate(result.value.surface, argv + 3, argc - 3, out);
    fclose(out);
    printf("shown: %s\n", name_of(relume_display_backend(display)));
    fflush(stdout);
    while (turn_loop(STDIN_FILENO)) {
    }
    relume_host_dispose(host);
    return EXIT_SUCCESS;
}
