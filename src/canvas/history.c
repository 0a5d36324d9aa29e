/* What a canvas has drawn. */
#include "canvas/history.h"

#include "base/error.h"
#include "geometry/areas.h"
#include "geometry/vector.h"

#include <string.h>

/* Past either of these it is flattened. Layers and dashes take the memory of whoever draws the picture. */
#define MAX_BYTES ((size_t)32 << 20)
#define MAX_WORK 64e6

/*
 * Each frame of an animation that never clears costs as much as all those before it. So a history that has given this
 * many pictures, and has painted its area this many times, is flattened before a draw that has a large share of that
 * area. If none comes, a small one will do after some times as much.
 */
#define MANY_FRAMES 4
#define MAX_COATS 24
#define MAX_COATS_OF_SMALL_DRAWS 96
#define LARGE_SHARE 0.25

/* However small an image is, it costs about as much as this many pixels. */
#define LEAST_COPY 1024

/* Looking through the images takes time, so it waits for this much growth. */
#define COUNT_STEP ((size_t)1 << 20)

/* About what the allocator adds to a chunk, and what joining it to the others takes. */
#define CHUNK_OVERHEAD 192

/* A chunk is planned whole, which takes several times its own memory. */
#define CHUNK_BYTES ((size_t)1 << 20)

/* A canvas that gives a picture after each small change has many chunks, and each picture would list them all. */
#define BUNDLE 256

static const CanvasClip no_clip;

static size_t pixel_bytes(const History *history)
{
    return (size_t)history->width * (size_t)history->height * sizeof(Pixel);
}

static void forget_results(History *history)
{
    relume_picture_release(history->picture);
    relume_image_release(history->snapshot);
    history->picture = NULL;
    history->snapshot = NULL;
    history->copied = 0;
}

static void forget_bundles(History *history)
{
    while (history->bundles.count)
        relume_picture_release(history->bundles.items[--history->bundles.count]);
}

void history_clear(History *history)
{
    forget_results(history);
    forget_bundles(history);
    shared_release(history->open.paths);
    history->open = no_clip;
    builder_reset(history->builder);
    while (history->chunks.count)
        relume_picture_release(history->chunks.items[--history->chunks.count]);
    while (history->images.count) {
        RelumeImage *image = history->images.items[--history->images.count];
        image->histories--;
        relume_image_release(image);
    }
    map_finish(&history->image_ids);
    history->bytes = history->image_bytes = history->counted_at = 0;
    history->work = history->painted = 0;
    history->frames = 0;
    history->ink = (Area){0};
    history->has_valid_raster = false;
}

void history_resize(History *history, int32_t width, int32_t height)
{
    history_clear(history);
    if (width != history->width || height != history->height)
        bitmap_finish(&history->raster);
    history->width = width;
    history->height = height;
}

void history_finish(History *history)
{
    history_clear(history);
    relume_builder_destroy(history->builder);
    painter_leave(&history->painter);
    bitmap_finish(&history->raster);
    free(history->chunks.items);
    free(history->bundles.items);
    free(history->images.items);
}

RelumeBuilder *history_begin(History *history, const CanvasClip *clip)
{
    if (history->picture || history->snapshot || history->copied)
        forget_results(history);
    if (!canvas_clip_is_none(clip) || !canvas_clip_is_none(&history->open))
        canvas_clip_switch(&history->open, clip, history->builder);
    return history->builder;
}

RelumeTextureId history_bind(History *history, RelumeImage *image, const RelumeImage *variant)
{
    if (builder_used_last(history->builder, variant->content->id) && variant == image)
        return image->content->id;
    if (!map_find(&history->image_ids, image->content->id)) {
        size_t size = relume_image_memory(image);
        if (ARRAY_RESERVE(&history->images, history->images.count + 1) &&
            map_insert(&history->image_ids, image->content->id)) {
            history->images.items[history->images.count++] = relume_image_retain(image);
            image->histories++;
            history->image_bytes += size;
        } else {
            history->bytes += size;
        }
    }
    return builder_bind(history->builder, variant->content);
}

RelumeStatus history_seal(History *history, RelumeError *error)
{
    if (!builder_size(history->builder) && !builder_has_failed(history->builder))
        return RELUME_OK;
    if (!ARRAY_RESERVE(&history->chunks, history->chunks.count + 1))
        return FAIL_MEMORY(error);
    canvas_clip_switch(&history->open, &no_clip, history->builder);
    RelumeError failure;
    RelumePicture *chunk = builder_build_picture(history->builder, history->width, history->height, &failure);
    if (!chunk)
        return error_pass_on(error, &failure);
    history->chunks.items[history->chunks.count++] = chunk;
    history->bytes += scene_size(chunk->scene) + picture_size(chunk) + CHUNK_OVERHEAD;
    return RELUME_OK;
}

RelumeStatus history_set_apart(History *history, RelumeError *error)
{
    history->is_apart = true;
    return history_seal(history, error);
}

static void splice(RelumeBuilder *builder, RelumePicture *const *pictures, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++)
        builder_splice_picture(builder, pictures[i]);
}

/* Chunks that a failure leaves out of a bundle are listed one by one. */
static void make_bundles(History *history)
{
    for (size_t first = history->bundles.count * BUNDLE; first + BUNDLE <= history->chunks.count; first += BUNDLE) {
        if (!ARRAY_RESERVE(&history->bundles, history->bundles.count + 1))
            return;
        splice(history->builder, history->chunks.items, first, first + BUNDLE);
        RelumePicture *bundle = builder_build_picture(history->builder, history->width, history->height, NULL);
        if (!bundle)
            return;
        history->bundles.items[history->bundles.count++] = bundle;
    }
}

RelumePicture *history_picture(History *history, RelumeError *error)
{
    if (history->picture || history_seal(history, error))
        return history->picture;
    history->frames++;
    history->has_drawn = history->has_drawn_large = false;
    make_bundles(history);
    if (history->chunks.count == 1 && history->space == RELUME_SRGB)
        return history->picture = relume_picture_retain(history->chunks.items[0]);
    if (history->space != RELUME_SRGB)
        canvas_push_conversion(history->builder, RELUME_SRGB);
    splice(history->builder, history->bundles.items, 0, history->bundles.count);
    splice(history->builder, history->chunks.items, history->bundles.count * BUNDLE, history->chunks.count);
    return history->picture = builder_build_picture(history->builder, history->width, history->height, error);
}

/* A chunk that is past the rasteriser's limits would fail every later reading too, and could never be flattened. */
static void drop_chunk(History *history, size_t index)
{
    RelumePicture **chunks = history->chunks.items;
    forget_results(history);
    forget_bundles(history);
    relume_picture_release(chunks[index]);
    memmove(chunks + index, chunks + index + 1, (--history->chunks.count - index) * sizeof(RelumePicture *));
}

static RelumeStatus update_raster(History *history, RelumeError *error)
{
    RelumeStatus status = history_seal(history, error);
    if (!status && !history->raster.pixels)
        status = bitmap_init_target(&history->raster, history->width, history->height, error);
    if (status)
        return status;
    if (!history->has_valid_raster) {
        if (!history->chunks.count)
            bitmap_fill(&history->raster, 0);
        history->has_valid_raster = true;
        history->drawn = 0;
    }
    for (; history->drawn < history->chunks.count; history->drawn++) {
        status = painter_draw(&history->painter, history->chunks.items[history->drawn], &history->raster,
                              !history->drawn, error);
        if (status == RELUME_ERR_LIMIT)
            drop_chunk(history, history->drawn);
        if (status) {
            history->has_valid_raster = false;
            return status;
        }
    }
    return RELUME_OK;
}

const Bitmap *history_raster(History *history, RelumeError *error)
{
    return update_raster(history, error) ? NULL : &history->raster;
}

RelumeImage *history_snapshot(History *history, RelumeError *error)
{
    if (!history->snapshot && history_raster(history, error))
        history->snapshot = canvas_image_copy(&history->raster, history->space, error);
    return history->snapshot;
}

/* Once the parts of one state add up to half of it, one copy of the whole serves all the rest. */
RelumeImage *history_copy(History *history, PixelRect *part, RelumeError *error)
{
    history->copied += (size_t)MAX(pixel_rect_area(*part), LEAST_COPY);
    if (history->snapshot || history->copied * sizeof(Pixel) > pixel_bytes(history) / 2) {
        *part = pixel_rect(0, 0, history->width, history->height);
        return relume_image_retain(history_snapshot(history, error));
    }
    const Bitmap *raster = history_raster(history, error);
    if (!raster)
        return NULL;
    Bitmap view = {bitmap_at(raster, part->x0, part->y0), part->x1 - part->x0, part->y1 - part->y0, raster->stride};
    return canvas_image_copy(&view, history->space, error);
}

/* The new chunk is made before the old ones go, so that a failure loses nothing. */
static RelumeStatus flatten(History *history, RelumeError *error)
{
    RelumeError failure;
    RelumeImage *image = history_snapshot(history, &failure);
    RelumePicture *chunk = NULL;
    if (image) {
        relume_builder_add_texture(history->builder, builder_bind(history->builder, image->content), 0, 0);
        chunk = builder_build_picture(history->builder, history->width, history->height, &failure);
    }
    if (!chunk)
        return error_pass_on(error, &failure);
    Area ink = history->ink;
    history_clear(history);
    history->ink = ink;
    history->chunks.items[history->chunks.count++] = chunk;
    history->has_valid_raster = true;
    history->drawn = 1;
    return RELUME_OK;
}

bool history_is_hidden_by(const History *history, Area cover)
{
    Area whole = {0, 0, history->width, history->height};
    if (area_contains(cover, whole))
        return true;
    /* Clearing costs a canvas that is read a pass over all its pixels, so that waits until as many were painted. */
    if (area_is_empty(history->ink) || (history->has_valid_raster && history->painted < area_size(whole)))
        return false;
    /* A cover's soft edge lets some of a pixel stay. */
    return area_contains(cover, area_round_out(history->ink));
}

RelumeStatus history_expect(History *history, Area ink, double pixels, RelumeError *error)
{
    /* Only the first such draw of a frame will do, so that the frame itself stays vector. */
    double coat = (double)history->width * history->height;
    bool is_large = pixels >= LARGE_SHARE * coat;
    bool is_due = (is_large && !history->has_drawn_large && history->painted > MAX_COATS * coat) ||
                  (!history->has_drawn && history->painted > MAX_COATS_OF_SMALL_DRAWS * coat);
    RelumeStatus status = is_due && history->frames >= MANY_FRAMES ? flatten(history, error) : RELUME_OK;
    history->has_drawn = true;
    history->has_drawn_large |= is_large;
    history->painted += pixels;
    if (!area_is_empty(ink))
        history->ink = area_is_empty(history->ink) ? ink : area_join(history->ink, ink);
    return status;
}

/* Flattening would make one image of the canvas's size, so that much is no reason to do it. */
static size_t bytes_of_abandoned_images(const History *history)
{
    size_t bytes = 0;
    for (size_t i = 0; i < history->images.count; i++) {
        const RelumeImage *image = history->images.items[i];
        bytes += image->references == image->histories ? relume_image_memory(image) : 0;
    }
    return bytes - MIN(bytes, pixel_bytes(history));
}

RelumeStatus history_end(History *history, RelumeError *error)
{
    const CanvasClip *open = &history->open;
    if (open->paths && canvas_clip_is_light(open))
        canvas_clip_switch(&history->open, &no_clip, history->builder);
    if (history->is_apart || builder_has_failed(history->builder) ||
        (!open->paths && builder_size(history->builder) > CHUNK_BYTES)) {
        history->is_apart = false;
        RelumeStatus status = history_seal(history, error);
        if (status)
            return status;
    }
    size_t bytes = history->bytes + builder_size(history->builder), total = bytes + history->image_bytes;
    if (total > MAX_BYTES && total > history->counted_at + COUNT_STEP) {
        history->counted_at = total;
        bytes += bytes_of_abandoned_images(history);
    }
    return bytes > MAX_BYTES || history->work > MAX_WORK ? flatten(history, error) : RELUME_OK;
}

size_t history_memory(const History *history)
{
    return history->bytes + builder_size(history->builder) + history->image_bytes +
           (history->raster.pixels ? pixel_bytes(history) : 0) + relume_image_memory(history->snapshot);
}
