/*
 * Shows a folder's images in two windows, with cross-fades and a clock. The second runs one image behind the first, and
 * they share the textures. With two monitors each window fills one. It ends when a window is closed.
 *
 *     build/signage FOLDER [SECONDS]
 */
#include <relume/relume.h>

#include <glob.h>
#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { WINDOWS = 2, MAX_IMAGES = 1000, TICK_MS = 50 };
#define FADE 0.25 /* of an image's time */

typedef struct {
    RelumeTextureId id;
    double aspect;
} Slide;

typedef struct {
    RelumeSurface *surface;
    RelumeBlender *blender;
    time_t shown_at; /* the second of its last scene, if that was still */
    size_t shown;
} Screen;

static RelumeHost *host;
static RelumeResult result;
static RelumeBuilder *builder;
static RelumeCanvas *clock_face;
static Screen screens[WINDOWS];
static Slide slides[MAX_IMAGES];
static size_t slide_count;
static double slide_ms = 5000;
static bool is_done;

static bool succeeds(RelumeStatus queued)
{
    if (queued || relume_await(host, &result))
        fprintf(stderr, "%s\n", result.error.message);
    return !result.error.code;
}

/* It covers the window, and keeps its shape. */
static void add_slide(Slide slide, RelumeSize size, double alpha)
{
    double width = fmax(size.width, size.height * slide.aspect), height = width / slide.aspect;
    relume_builder_push_opacity(builder, alpha);
    relume_builder_add_texture_rect(
        builder, slide.id, (RelumeRect){(size.width - width) / 2, (size.height - height) / 2, width, height}, NULL);
    relume_builder_pop(builder);
}

static void add_clock(time_t now, RelumeSize size)
{
    char text[16];
    size_t length = strftime(text, sizeof text, "%H:%M:%S", localtime(&now));
    relume_canvas_clear_rect(clock_face, (RelumeRect){0, 0, 150, 48});
    relume_canvas_draw_text(clock_face, RELUME_FILL, text, length, (RelumePoint){16, 35}, 120);
    RelumePicture *picture = relume_canvas_to_picture(clock_face, NULL);
    relume_builder_push_offset(builder, size.width - 166, size.height - 64);
    relume_builder_push_clip_round_rect(builder, (RelumeRect){0, 0, 150, 48}, 12);
    relume_builder_add_backdrop_filter(builder, "blur(8px) brightness(0.5)");
    relume_builder_add_picture(builder, picture, 0, 0);
    relume_picture_release(picture);
}

/* Each scene brings another frame, so it sends none while nothing changes. The loop in main then asks again. */
static void on_frame(const RelumeSignal *signal, void *user)
{
    Screen *screen = user;
    double position = signal->value.time_ms / slide_ms, fade = (fmod(position, 1) - 1 + FADE) / FADE;
    size_t index = (size_t)position + (screen == screens);
    time_t now = time(NULL);
    if (fade <= 0 && screen->shown_at == now && screen->shown == index)
        return;
    screen->shown_at = fade > 0 ? 0 : now;
    screen->shown = index;
    RelumeSize size = relume_surface_size(screen->surface);
    add_slide(slides[index % slide_count], size, 1);
    add_slide(slides[(index + 1) % slide_count], size, fade);
    add_clock(now, size);
    RelumeScene *scene = relume_builder_build(builder, NULL);
    relume_blender_update(screen->blender, scene, (RelumeCompletion){0});
    relume_scene_release(scene);
}

static void on_resize(const RelumeSignal *signal, void *user)
{
    (void)signal;
    ((Screen *)user)->shown_at = 0;
}

/* Monitors may come up after the player. */
static void fill_monitors(const RelumeSignal *signal, void *display)
{
    (void)signal;
    RelumeMonitors monitors = relume_display_monitors(display);
    for (size_t i = 0; monitors.count >= WINDOWS && i < WINDOWS; i++)
        relume_surface_configure(screens[i].surface, RELUME_SET_FULLSCREEN,
                                 &(RelumeSurfaceOptions){.fullscreen = true, .monitor = monitors.items[i].name},
                                 (RelumeCompletion){0});
}

static void on_close(const RelumeSignal *signal, void *user)
{
    (void)signal, (void)user;
    is_done = true;
}

static bool load_slides(RelumeTextures *textures)
{
    glob_t files = {0};
    glob("*", 0, NULL, &files);
    for (size_t i = 0; i < files.gl_pathc && slide_count < MAX_IMAGES; i++) {
        RelumeTextureOptions options = {.mipmaps = RELUME_MIPMAPS_ON};
        if (!succeeds(relume_textures_from_bitmap(textures, &(RelumeSource){.path = files.gl_pathv[i]}, &options,
                                                  relume_into(&result))))
            continue;
        RelumeTextureId id = result.value.texture;
        if (succeeds(relume_textures_info(textures, id, relume_into(&result))))
            slides[slide_count++] = (Slide){id, (double)result.value.info.width / result.value.info.height};
    }
    globfree(&files);
    if (!slide_count)
        fputs("the folder has no images\n", stderr);
    return slide_count;
}

static bool open_screen(RelumeDisplay *display, RelumeTextures *textures, Screen *screen)
{
    RelumeSurfaceOptions options = {
        .width = 640, .height = 360, .title = "Signage", .opaque = true, .inhibits_idle = true, .cursor.name = "none"};
    if (!succeeds(relume_display_create_surface(display, &options, relume_into(&result))))
        return false;
    screen->surface = result.value.surface;
    if (!succeeds(relume_surface_create_blender(screen->surface, &(RelumeBlenderOptions){.textures = textures},
                                                relume_into(&result))))
        return false;
    screen->blender = result.value.blender;
    relume_object_connect(RELUME_OBJECT(screen->surface), RELUME_SIGNAL_FRAME, on_frame, screen);
    relume_object_connect(RELUME_OBJECT(screen->surface), RELUME_SIGNAL_RESIZE, on_resize, screen);
    relume_object_connect(RELUME_OBJECT(screen->surface), RELUME_SIGNAL_CLOSE_REQUESTED, on_close, NULL);
    return true;
}

static bool start(void)
{
    if (!succeeds(relume_host_connect(host, NULL, &(RelumeConnectOptions){.wait_ms = 10000}, relume_into(&result))))
        return false;
    RelumeDisplay *display = result.value.display;
    if (!succeeds(relume_display_create_textures(display, relume_into(&result))))
        return false;
    RelumeTextures *textures = result.value.textures;
    if (!load_slides(textures) || !open_screen(display, textures, &screens[0]) ||
        !open_screen(display, textures, &screens[1]))
        return false;
    relume_object_connect(RELUME_OBJECT(display), RELUME_SIGNAL_MONITORS_CHANGED, fill_monitors, display);
    fill_monitors(NULL, display);
    return true;
}

/* Twenty times a second, however much input comes between. */
static void ask_for_frames(void)
{
    static long last_tick;
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    long tick = now.tv_nsec / (TICK_MS * 1000000L);
    for (int i = 0; tick != last_tick && i < WINDOWS; i++)
        relume_surface_request_next_frame(screens[i].surface);
    last_tick = tick;
}

int main(int argc, char **argv)
{
    slide_ms = argc > 2 ? strtod(argv[2], NULL) * 1000 : slide_ms;
    if (argc < 2 || !(slide_ms >= 100) || chdir(argv[1])) {
        fputs("usage: signage FOLDER [SECONDS]\n", stderr);
        return 2;
    }
    host = relume_host_create(NULL, NULL);
    builder = relume_builder_create();
    clock_face = relume_canvas_create(150, 48, NULL, NULL);
    relume_canvas_set_string(clock_face, RELUME_FONT, "30px sans-serif");
    relume_canvas_set_color(clock_face, RELUME_FILL, 0xffffffff);
    for (bool runs = start(); runs && !is_done; relume_host_dispatch(host)) {
        ask_for_frames();
        poll(&(struct pollfd){.fd = relume_host_fd(host), .events = POLLIN}, 1, TICK_MS);
    }
    relume_host_dispose(host);
    relume_builder_destroy(builder);
    relume_canvas_destroy(clock_face);
    return is_done ? EXIT_SUCCESS : EXIT_FAILURE;
}
