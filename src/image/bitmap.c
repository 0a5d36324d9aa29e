/* Pixel buffers in system memory. */
#include "image/bitmap.h"

#include "base/error.h"
#include "base/pages.h"
#include "image/conversions.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "RGBA bytes are read as little-endian words");

#define COLUMN_WIDTH 64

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
    pages_expect_writing(pixels, area * sizeof(Pixel));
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

static const Conversions *conversions(void)
{
    static ConversionsOf *const sets[] = {IN_EACH_SET(conversions)};
    return sets[processor_set()]();
}

void bitmap_limit_to_alpha(const Bitmap *bitmap)
{
    conversions()->limit(bitmap->pixels, bitmap->pixels, bitmap_area(bitmap));
}

void pixels_import(Pixel *into, const uint8_t *from, size_t count, bool premultiplied)
{
    (premultiplied ? conversions()->import_premultiplied : conversions()->import)(into, from, count);
}

void bitmap_import(Bitmap *bitmap, bool premultiplied)
{
    pixels_import(bitmap->pixels, (const uint8_t *)bitmap->pixels, bitmap_area(bitmap), premultiplied);
}

void pixels_export(uint8_t *into, const Pixel *from, size_t count)
{
    conversions()->export(into, from, count);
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
    for (int left = 0; left < upright.width; left += COLUMN_WIDTH)
        for (int y = 0; y < upright.height; y++)
            for (int x = left; x < MIN(left + COLUMN_WIDTH, upright.width); x++)
                *bitmap_at(&upright, x, y) = origin[x * step_x + y * step_y];
    bitmap_finish(bitmap);
    *bitmap = upright;
    return RELUME_OK;
}
