/*
 * What a canvas has drawn: a run of pictures, its chunks, and a builder that is writing the next. The pixels are a
 * cache of them, which is brought up to date only when it is read.
 */
#pragma once

#include "base/map.h"
#include "canvas/clip.h"
#include "canvas/image.h"
#include "canvas/painter.h"

/* Zeroed but for its builder and its first three fields, it is empty. */
typedef struct {
    int32_t width, height;
    RelumeColorSpace space;

    ARRAY(RelumePicture *) chunks;
    ARRAY(RelumePicture *) bundles; /* each splices a fixed count of chunks, from the first on */
    RelumeBuilder *builder;
    CanvasClip open; /* as the builder's pushes stand */
    bool is_apart;   /* the change under way gets a chunk to itself */

    /* What tells when to flatten it. */
    ARRAY(RelumeImage *) images;
    Map image_ids;
    size_t bytes, image_bytes;       /* the first leaves out the builder's */
    size_t counted_at;               /* their sum when the images were last looked through */
    double work;                     /* pixels of layers, or what takes as much memory to draw */
    double painted;                  /* pixels, each as often as it was drawn on */
    size_t frames;                   /* how many different pictures it has given */
    bool has_drawn, has_drawn_large; /* since the last of them */

    Area ink; /* outside it, the canvas is as it was when it was cleared */

    Bitmap raster;
    bool has_valid_raster;
    size_t drawn; /* how many chunks a valid raster shows */
    Painter painter;

    /* Kept until the next change. */
    RelumePicture *picture;
    RelumeImage *snapshot;
    size_t copied; /* pixels, in parts of the raster */
} History;

void history_finish(History *history);

/* Leaves it transparent. */
void history_clear(History *history);
void history_resize(History *history, int32_t width, int32_t height);

/* Whether to clear it before a change that leaves nothing of what is in `cover`. */
bool history_is_hidden_by(const History *history, Area cover);

/* Announces a change that paints so many pixels, and leaves ink only in `ink`. It may flatten what came before. */
RelumeStatus history_expect(History *history, Area ink, double pixels, RelumeError *error);

/* Each change lies between these two. It may count itself in `bytes` and `work`, and must balance its pushes. */
RelumeBuilder *history_begin(History *history, const CanvasClip *clip);
RelumeStatus history_end(History *history, RelumeError *error);

/* Just before a change, or within it: a descriptor for `variant`, which is `image` or belongs to it. */
RelumeTextureId history_bind(History *history, RelumeImage *image, const RelumeImage *variant);

/* Ends the builder's chunk, so that no failure of a later change can harm it. */
RelumeStatus history_seal(History *history, RelumeError *error);

/* The same, and it ends the next change's too, which may be past the rasteriser's limits. */
RelumeStatus history_set_apart(History *history, RelumeError *error);

/* These need a history that has pixels. What they give is the history's, until its next change, or NULL. */
RelumePicture *history_picture(History *history, RelumeError *error);
const Bitmap *history_raster(History *history, RelumeError *error);
RelumeImage *history_snapshot(History *history, RelumeError *error);

/* The caller's own reference to the pixels in `part`, or in more of the canvas, which `part` then becomes. */
RelumeImage *history_copy(History *history, PixelRect *part, RelumeError *error);

size_t history_memory(const History *history);
