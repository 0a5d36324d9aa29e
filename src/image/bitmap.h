/* Pixel buffers in system memory, and their conversion from and to the public RGBA. */
#pragma once

#include "base/rect.h"
#include "image/pixel.h"

/* Vector loops may read, and drawing loops rewrite unchanged, this many pixels past the end of a run. */
#define BITMAP_SLACK 16

typedef struct {
    Pixel *pixels;
    int32_t width, height;
    int32_t stride; /* in pixels */
} Bitmap;

/* Whether a size that a caller or a file asks for is allowed. `what` names the thing, as in "the image". */
RelumeStatus bitmap_check_size(int64_t width, int64_t height, const char *what, RelumeError *error);

/* Whether pixels that a caller hands in are usable. */
RelumeStatus bitmap_check_pixels(const RelumePixels *pixels, RelumeError *error);

/* Uninitialised pixels, with no gap between rows and slack after the last. It checks the size. */
RelumeStatus bitmap_init(Bitmap *bitmap, int64_t width, int64_t height, RelumeError *error);
void bitmap_finish(Bitmap *bitmap);

/* The stride of a bitmap that is drawn into, which needs slack after every row. */
static inline int32_t bitmap_target_stride(int32_t width)
{
    return ROUND_UP(width + BITMAP_SLACK, BITMAP_SLACK);
}

/* Like bitmap_init, with that stride. bitmap_close_gaps then makes it a bitmap like any other. */
RelumeStatus bitmap_init_target(Bitmap *bitmap, int64_t width, int64_t height, RelumeError *error);
void bitmap_close_gaps(Bitmap *bitmap);

static inline Pixel *bitmap_at(const Bitmap *bitmap, int x, int y)
{
    return bitmap->pixels + (ptrdiff_t)y * bitmap->stride + x;
}

static inline size_t bitmap_area(const Bitmap *bitmap)
{
    return (size_t)bitmap->width * (size_t)bitmap->height;
}

/* Copies all of `from` to (x, y), where it must fit. */
void bitmap_copy(const Bitmap *to, int x, int y, const Bitmap *from);

void bitmap_fill(const Bitmap *bitmap, Pixel color);

/* Makes Pixels that come from outside safe to draw: no colour then exceeds its alpha. */
void bitmap_limit_to_alpha(const Bitmap *bitmap);

/* Writes RGBA bytes, which need no alignment and may be in the same place, as Pixels. */
void pixels_import(Pixel *into, const uint8_t *from, size_t count, bool premultiplied);

/* Turns the RGBA bytes that fill a bitmap from bitmap_init into Pixels, in place. */
void bitmap_import(Bitmap *bitmap, bool premultiplied);

/* The reverse, in place. The result takes over the memory, and the bitmap is left empty. */
RelumePixels bitmap_export(Bitmap *bitmap);

/* Writes Pixels as RGBA bytes with straight alpha, which need no alignment and may be in the same place. */
void pixels_export(uint8_t *into, const Pixel *from, size_t count);

/* Recomputes the part of the next mip level that depends on `changed`, and returns that part. */
PixelRect bitmap_halve(const Bitmap *half, const Bitmap *full, PixelRect changed);

/* Puts a bitmap upright, given its EXIF orientation from 1 to 8. */
RelumeStatus bitmap_orient(Bitmap *bitmap, int orientation, RelumeError *error);
