/* Pixel buffers in system memory. */
#include "image/bitmap.h"

#include "base/error.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "RGBA bytes are read as little-endian words");

/* Conversions go by runs of this many pixels, so that opaque runs can skip the arithmetic. */
#define RUN 64

RelumeStatus bitmap_check_size(int64_t width, int64_t height, const char *what, RelumeError *error)
{
    /* A side that an int32_t cannot hold may have been clamped on its way here, so its value is not shown. */
    if (MAX(width, height) >= INT32_MAX)
        return FAIL(error, RELUME_ERR_LIMIT, "%s is far past the limit of %d pixels a side", what, RELUME_MAX_SIDE);
    if (width < 1 || height < 1)
        return FAIL_ARGUMENT(error, "%s is %" PRId64 "x%" PRId64 "; each side must be at least 1", what, width, height);
    if (width > RELUME_MAX_SIDE || height > RELUME_MAX_SIDE)
        return FAIL(error, RELUME_ERR_LIMIT, "%s is %" PRId64 "x%" PRId64 "; the limit is %d pixels a side", what,
                    width, height, RELUME_MAX_SIDE);
    return RELUME_OK;
}

RelumeStatus bitmap_check_pixels(const RelumePixels *pixels, RelumeError *error)
{
    if (!pixels)
        return FAIL_ARGUMENT(error, "the pixels are NULL");
    RelumeStatus status = bitmap_check_size(pixels->width, pixels->height, "the image", error);
    return status || pixels->data ? status : FAIL_ARGUMENT(error, "the pixels' data is NULL");
}

static RelumeStatus allocate(Bitmap *bitmap, int64_t width, int64_t height, bool is_target, RelumeError *error)
{
    RelumeStatus status = bitmap_check_size(width, height, "the image", error);
    if (status)
        return status;
    int32_t stride = is_target ? bitmap_target_stride((int32_t)width) : (int32_t)width;
    size_t area = (size_t)(stride * height);
    /* Not aligned_alloc: glibc cannot reuse such a block for another of its size, so a video would fill the memory. */
    Pixel *pixels = malloc((area + BITMAP_SLACK) * sizeof(Pixel));
    if (!pixels)
        return FAIL_MEMORY(error);
    memset(pixels + area, 0, BITMAP_SLACK * sizeof(Pixel));
    *bitmap = (Bitmap){pixels, (int32_t)width, (int32_t)height, stride};
    return RELUME_OK;
}

RelumeStatus bitmap_init(Bitmap *bitmap, int64_t width, int64_t height, RelumeError *error)
{
    return allocate(bitmap, width, height, false, error);
}

RelumeStatus bitmap_init_target(Bitmap *bitmap, int64_t width, int64_t height, RelumeError *error)
{
    return allocate(bitmap, width, height, true, error);
}

void bitmap_close_gaps(Bitmap *bitmap)
{
    for (int y = 1; y < bitmap->height; y++)
        memmove(bitmap->pixels + (ptrdiff_t)y * bitmap->width, bitmap_at(bitmap, 0, y),
                (size_t)bitmap->width * sizeof(Pixel));
    bitmap->stride = bitmap->width;
    /* Shrinking keeps the slack, and if it fails the block is merely larger than it need be. */
    Pixel *shrunk = realloc(bitmap->pixels, (bitmap_area(bitmap) + BITMAP_SLACK) * sizeof(Pixel));
    bitmap->pixels = shrunk ? shrunk : bitmap->pixels;
}

void bitmap_finish(Bitmap *bitmap)
{
    free(bitmap->pixels);
    bitmap->pixels = NULL;
}

void bitmap_copy(const Bitmap *to, int x, int y, const Bitmap *from)
{
    for (int row = 0; row < from->height; row++)
        memcpy(bitmap_at(to, x, y + row), bitmap_at(from, 0, row), (size_t)from->width * sizeof(Pixel));
}

void bitmap_fill(const Bitmap *bitmap, Pixel color)
{
    for (int y = 0, width = bitmap->width; y < bitmap->height; y++)
        for (Pixel *at = bitmap_at(bitmap, 0, y), *end = at + width; at < end; at++)
            *at = color;
}

static Pixel swap_red_and_blue(Pixel pixel)
{
    Pixel ends = pixel & 0x00ff00ff;
    return (pixel & 0xff00ff00) | ends << 16 | ends >> 16;
}

/* Swaps red and blue, and tells whether the run is opaque. */
static bool swap_run(Pixel *run, size_t count)
{
    Pixel all = PIXEL_WHITE;
    for (size_t i = 0; i < count; i++) {
        all &= run[i];
        run[i] = swap_red_and_blue(run[i]);
    }
    return all >> 24 == 0xff;
}

static Pixel limit_to_alpha(Pixel pixel)
{
    uint32_t alpha = pixel >> 24;
    return alpha << 24 | MIN(pixel >> 16 & 0xff, alpha) << 16 | MIN(pixel >> 8 & 0xff, alpha) << 8 |
           MIN(pixel & 0xff, alpha);
}

void bitmap_limit_to_alpha(const Bitmap *bitmap)
{
    for (Pixel *at = bitmap->pixels, *end = at + bitmap_area(bitmap); at < end; at++)
        *at = limit_to_alpha(*at);
}

void bitmap_import(Bitmap *bitmap, bool premultiplied)
{
    for (size_t start = 0, area = bitmap_area(bitmap); start < area; start += RUN) {
        Pixel *run = bitmap->pixels + start;
        size_t count = MIN(RUN, area - start);
        if (swap_run(run, count))
            continue;
        for (size_t i = 0; i < count; i++)
            run[i] = premultiplied ? limit_to_alpha(run[i]) : pixel_scale(run[i] | 0xff000000, run[i] >> 24);
    }
}

ALWAYS_INLINE Pixel unpremultiply(Pixel pixel)
{
    /* The half is a hair over, so that exact ties round up whatever the division's own rounding. */
    float alpha = (float)(int32_t)(pixel >> 24), factor = 255.0F / (alpha + (float)(alpha == 0));
    Pixel result = pixel & 0xff000000;
    for (int shift = 0; shift < 24; shift += 8) {
        int32_t value = (int32_t)((float)(int32_t)(pixel >> shift & 0xff) * factor + 0.5005F);
        result |= (uint32_t)MIN(value, 255) << shift;
    }
    return result;
}

/* Most runs have only opaque and transparent pixels, which need no division. */
ALWAYS_INLINE void export_run(uint8_t *into, const Pixel *from, size_t count)
{
    Pixel run[RUN], translucency = 0;
    for (size_t i = 0; i < count; i++) {
        translucency |= from[i] + 0x01000000;
        run[i] = swap_red_and_blue(from[i]);
    }
    if (translucency & 0xfe000000)
        for (size_t i = 0; i < count; i++)
            run[i] = unpremultiply(run[i]);
    memcpy(into, run, count * sizeof(Pixel));
}

ALWAYS_INLINE void export_runs(uint8_t *into, const Pixel *from, size_t count)
{
    for (; count >= RUN; count -= RUN, from += RUN, into += RUN * sizeof(Pixel))
        export_run(into, from, RUN);
    export_run(into, from, count);
}

#ifdef __x86_64__
__attribute__((target("avx2"))) static void export_runs_avx2(uint8_t *into, const Pixel *from, size_t count)
{
    export_runs(into, from, count);
}
#endif

void pixels_export(uint8_t *into, const Pixel *from, size_t count)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) {
        export_runs_avx2(into, from, count);
        return;
    }
#endif
    export_runs(into, from, count);
}

RelumePixels bitmap_export(Bitmap *bitmap)
{
    pixels_export((uint8_t *)bitmap->pixels, bitmap->pixels, bitmap_area(bitmap));
    RelumePixels pixels = {(uint8_t *)bitmap->pixels, bitmap->width, bitmap->height};
    bitmap->pixels = NULL;
    return pixels;
}

static Pixel average(Pixel a, Pixel b, Pixel c, Pixel d)
{
    const uint32_t mask = 0xff00ff;
    uint32_t even = (a & mask) + (b & mask) + (c & mask) + (d & mask) + 0x20002;
    uint32_t odd = (a >> 8 & mask) + (b >> 8 & mask) + (c >> 8 & mask) + (d >> 8 & mask) + 0x20002;
    return (even >> 2 & mask) | (odd >> 2 & mask) << 8;
}

PixelRect bitmap_halve(const Bitmap *half, const Bitmap *full, PixelRect changed)
{
    PixelRect part = pixel_rect(changed.x0 / 2, changed.y0 / 2, (changed.x1 + 1) / 2, (changed.y1 + 1) / 2);
    ptrdiff_t pairs = MIN(part.x1, full->width / 2), last = full->width - 1;
    for (int y = part.y0; y < part.y1; y++) {
        const Pixel *top = bitmap_at(full, 0, 2 * y), *bottom = bitmap_at(full, 0, MIN(2 * y + 1, full->height - 1));
        Pixel *out = bitmap_at(half, 0, y);
        for (ptrdiff_t x = part.x0; x < pairs; x++)
            out[x] = average(top[2 * x], top[2 * x + 1], bottom[2 * x], bottom[2 * x + 1]);
        if (pairs < part.x1)
            out[pairs] = average(top[last], top[last], bottom[last], bottom[last]);
    }
    return part;
}

RelumeStatus bitmap_orient(Bitmap *bitmap, int orientation, RelumeError *error)
{
    if (orientation < 2 || orientation > 8)
        return RELUME_OK;
    bool transposed = orientation >= 5;
    bool from_right = orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
    bool from_bottom = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    Bitmap upright;
    RelumeStatus status = bitmap_init(&upright, transposed ? bitmap->height : bitmap->width,
                                      transposed ? bitmap->width : bitmap->height, error);
    if (status)
        return status;

    const Pixel *origin = bitmap_at(bitmap, from_right ? bitmap->width - 1 : 0, from_bottom ? bitmap->height - 1 : 0);
    ptrdiff_t across = from_right ? -1 : 1, down = from_bottom ? -bitmap->stride : bitmap->stride;
    ptrdiff_t step_x = transposed ? down : across, step_y = transposed ? across : down;
    /* In narrow columns, so that a transposed read stays in the cache. */
    for (int left = 0; left < upright.width; left += RUN)
        for (int y = 0; y < upright.height; y++)
            for (int x = left; x < MIN(left + RUN, upright.width); x++)
                *bitmap_at(&upright, x, y) = origin[x * step_x + y * step_y];
    bitmap_finish(bitmap);
    *bitmap = upright;
    return RELUME_OK;
}
