/* Relume through its C API, on the CPU. */
#include "painter.h"
#include "replay.h"

#include <stdlib.h>
#include <string.h>

typedef struct Relume {
    Setup setup;
    RelumeHost *host;
    RelumeBlender *blender;
    RelumeTextureId *textures;
    RelumeBuilder *builder;
    RelumeCanvas *canvas;
    RelumePicture *last_piece; /* until the first frame, the builder has the pieces before it */
    RelumePoint last_place;
    RelumeScene *other_pieces;
    RelumeResult result;
} Relume;

static const char *await(Relume *relume)
{
    return relume_await(relume->host, &relume->result) ? relume->result.error.message : NULL;
}

static const char *init(void *self, const Setup *setup)
{
    Relume *relume = self;
    RelumeResult *result = &relume->result;
    relume->setup = *setup;
    relume->host = relume_host_create(NULL, NULL);
    relume->builder = relume_builder_create();
    relume->canvas = relume_canvas_create(setup->width, setup->height, NULL, NULL);
    relume->textures = calloc(setup->image_count + 1, sizeof(RelumeTextureId));
    if (!relume->host || !relume->canvas || !relume->textures)
        return "out of memory";

    RelumeConnectOptions options = {.backend = RELUME_BACKEND_CPU, .threads = setup->threads};
    relume_host_connect(relume->host, "headless", &options, relume_into(result));
    if (await(relume))
        return result->error.message;
    RelumeDisplay *display = result->value.display;
    relume_display_create_surface(display, &(RelumeSurfaceOptions){.width = setup->width, .height = setup->height},
                                  relume_into(result));
    if (await(relume))
        return result->error.message;
    RelumeSurface *surface = result->value.surface;
    relume_surface_create_blender(surface, NULL, relume_into(result));
    if (await(relume))
        return result->error.message;
    relume->blender = result->value.blender;
    for (size_t i = 0; i < setup->image_count; i++) {
        relume_textures_from_bitmap_data(relume_blender_textures(relume->blender), &setup->images[i], NULL,
                                         relume_into(result));
        if (await(relume))
            return result->error.message;
        relume->textures[i] = result->value.texture;
    }
    return NULL;
}

static void finish(void *self)
{
    Relume *relume = self;
    relume_host_dispose(relume->host);
    relume_scene_release(relume->other_pieces);
    relume_picture_release(relume->last_piece);
    relume_canvas_destroy(relume->canvas);
    relume_builder_destroy(relume->builder);
    free(relume->textures);
}

static const char *keep(void *self, Tape tape, RelumeRect place)
{
    Relume *relume = self;
    if (relume->last_piece)
        relume_builder_add_picture(relume->builder, relume->last_piece, relume->last_place.x, relume->last_place.y);
    relume_picture_release(relume->last_piece);
    relume_canvas_resize(relume->canvas, (int32_t)place.width, (int32_t)place.height);
    replay_on_canvas(relume->canvas, tape);
    relume->last_piece = relume_canvas_to_picture(relume->canvas, &relume->result.error);
    relume->last_place = (RelumePoint){place.x, place.y};
    return relume->last_piece ? NULL : relume->result.error.message;
}

static void add_pieces(Relume *relume, RelumePoint last)
{
    if (!relume->other_pieces)
        relume->other_pieces = relume_builder_build(relume->builder, NULL);
    relume_builder_add_color(relume->builder, relume->setup.background);
    relume_builder_add_scene(relume->builder, relume->other_pieces);
    relume_builder_add_picture(relume->builder, relume->last_piece, last.x, last.y);
}

static void add_batches(const Relume *relume, const Frame *frame)
{
    relume_builder_add_color(relume->builder, relume->setup.background);
    if (frame->filter)
        relume_builder_push_filter(relume->builder, frame->filter);
    for (const Batch *batch = frame->batches; batch < frame->batches + frame->batch_count; batch++) {
        relume_builder_add_sprites(relume->builder, relume->textures[batch->image],
                                   &(RelumeSprites){.count = batch->count, .transforms = batch->transforms});
    }
}

static void add_canvas(const Relume *relume, Tape tape)
{
    relume_canvas_set_color(relume->canvas, RELUME_FILL, relume->setup.background);
    relume_canvas_fill_rect(relume->canvas, (RelumeRect){0, 0, relume->setup.width, relume->setup.height});
    replay_on_canvas(relume->canvas, tape);
    RelumePicture *picture = relume_canvas_to_picture(relume->canvas, NULL);
    relume_builder_add_picture(relume->builder, picture, 0, 0);
    relume_picture_release(picture);
}

static void issue(void *self, const Frame *frame)
{
    Relume *relume = self;
    if (relume->last_piece)
        add_pieces(relume, frame->last_piece);
    else if (frame->batch_count)
        add_batches(relume, frame);
    else
        add_canvas(relume, frame->tape);
    RelumeScene *scene = relume_builder_build(relume->builder, NULL);
    relume_blender_update(relume->blender, scene, relume_into(&relume->result));
    relume_scene_release(scene);
}

static const char *wait_for_frame(void *self)
{
    Relume *relume = self;
    if (await(relume) || relume_canvas_check(relume->canvas, &relume->result.error))
        return relume->result.error.message;
    return relume->result.value.dropped ? "a frame was dropped" : NULL;
}

static const char *read_pixels(void *self, const RelumePixels *into)
{
    Relume *relume = self;
    relume_blender_read_pixels(relume->blender, relume_into(&relume->result));
    if (await(relume))
        return relume->result.error.message;
    memcpy(into->data, relume->result.value.pixels.data, (size_t)into->width * (size_t)into->height * 4);
    relume_free(relume->result.value.pixels.data);
    return NULL;
}

const Painter relume_painter = {
    "relume", sizeof(Relume), init, finish, keep, issue, wait_for_frame, .read = read_pixels,
};
