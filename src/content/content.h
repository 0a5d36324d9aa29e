/*
 * One version of a texture's content, in system memory. It is the backup that every device copy is made from.
 * Whoever shares it sees it as immutable: only a sole owner may patch it.
 */
#pragma once

#include "image/image.h"

#include <pthread.h>
#include <stdatomic.h>

#define CONTENT_PATCH_HISTORY 16

typedef struct {
    atomic_int references;
    uint64_t id; /* never reused, so caches may be keyed by it */
    int32_t width, height;
    Image image; /* has no levels if the content is one colour */
    Pixel color;
    size_t size;                 /* the bytes that it was made with */
    atomic_size_t expanded_size; /* and those of the levels that have been expanded since */
    pthread_mutex_t expanding;
    atomic_int pictures; /* that hold it */
    uint64_t revision;   /* how many patches it has had */
    PixelRect patches[CONTENT_PATCH_HISTORY];
} Content;

/* Both give NULL when memory has run out. The first takes over the image, also then, and leaves it empty. */
Content *content_from_image(Image *image);
Content *content_from_color(int32_t width, int32_t height, Pixel color);

Content *content_retain(Content *content);
void content_release(Content *content);

static inline bool content_is_color(const Content *content)
{
    return content->image.level_count == 0;
}

/* Any thread that holds a reference may call these three. */

/* A level's pixels, which blocks are expanded to the first time. NULL when memory has run out. */
const Bitmap *content_level(Content *content, int level);

/* A new bitmap with the full-size pixels. */
RelumeStatus content_copy_pixels(const Content *content, Bitmap *copy, RelumeError *error);

/* Fills `into` with the part whose corner is at (x, y). */
RelumeStatus content_read(Content *content, int x, int y, const Bitmap *into, RelumeError *error);

/* Whether it is made of pixels and has one owner. */
bool content_is_patchable(const Content *content);

/* Replaces a part, which must fit, and what the mip levels derive from it. */
void content_patch(Content *content, int x, int y, const Bitmap *part);

/* A rectangle of `level` that holds all that has changed since `revision`. */
PixelRect content_changed_since(const Content *content, uint64_t revision, int level);
