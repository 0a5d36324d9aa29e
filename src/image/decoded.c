/* From a decoder's bytes to a finished bitmap. */
#include "image/decoded.h"

#include "base/error.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

RelumeStatus decoded_init(Decoded *decoded, int64_t width, int64_t height, RelumeError *error)
{
    if (width < 1 || height < 1)
        return FAIL(error, RELUME_ERR_BAD_DATA, "the file is damaged: its image has no pixels");
    RelumeStatus status = bitmap_check_size(width, height, "the image", error);
    if (!status)
        decoded->size = (PixelSize){(int32_t)width, (int32_t)height};
    return status;
}

void decoded_finish(Decoded *decoded)
{
    bitmap_finish(&decoded->rgba);
    free(decoded->profile.icc.data);
}

/* The size of the result before it is turned. */
static PixelSize target_size(const Decoded *decoded)
{
    PixelSize limit = decoded->limit;
    return size_fit(decoded->size, decoded->orientation >= 5 ? (PixelSize){limit.height, limit.width} : limit);
}

int decoded_reduction(const Decoded *decoded)
{
    PixelSize target = target_size(decoded);
    int most = MIN(decoded->size.width / target.width, decoded->size.height / target.height), reduction = 1;
    while (reduction * 2 <= most)
        reduction *= 2;
    return reduction;
}

RelumeStatus decoded_allocate(Decoded *decoded, PixelSize size, RelumeError *error)
{
    decoded->part = pixel_rect(0, 0, size.width, size.height);
    return bitmap_init(&decoded->rgba, size.width, size.height, error);
}

RelumeStatus decoded_allocate_part(Decoded *decoded, PixelRect part, RelumeError *error)
{
    PixelSize size = decoded->size;
    decoded->part = part;
    decoded->has_alpha |= part.x1 - part.x0 < size.width || part.y1 - part.y0 < size.height;
    decoded->rgba = (Bitmap){NULL, size.width, size.height, size.width};
    /* The pages of a large calloc take no memory until they are written. */
    decoded->rgba.pixels = calloc(bitmap_area(&decoded->rgba) + BITMAP_SLACK, sizeof(Pixel));
    return decoded->rgba.pixels ? RELUME_OK : FAIL_MEMORY(error);
}

void decoded_note(Decoded *decoded, bool applies, const char *words)
{
    size_t length = strlen(decoded->detail);
    if (applies)
        (void)snprintf(decoded->detail + length, sizeof decoded->detail - length, "%s%s", length ? ", " : "", words);
}

static RelumeStatus shrink(Decoded *decoded, RelumeError *error)
{
    Bitmap *rgba = &decoded->rgba;
    double reduction = decoded->reduction;
    RelumeStatus status =
        bitmap_resize(rgba, reduction ? decoded->size.width / reduction : rgba->width,
                      reduction ? decoded->size.height / reduction : rgba->height, target_size(decoded), error);
    decoded->part = pixel_rect(0, 0, rgba->width, rgba->height);
    return status;
}

RelumeStatus decoded_develop(Decoded *decoded, RelumeError *error)
{
    /* Opaque bytes are as good as premultiplied, and shrinking them first leaves fewer colours to convert. */
    bool shrinks_first = !decoded->has_alpha && decoded->profile.model != MODEL_CMYK;
    RelumeStatus status = shrinks_first ? shrink(decoded, error) : RELUME_OK;
    if (!status)
        status = profile_import(&decoded->profile, &decoded->rgba, decoded->part, decoded->premultiplied,
                                decoded->stays_rgba, error);
    if (!status && !shrinks_first)
        status = shrink(decoded, error);
    return status ? status : bitmap_orient(&decoded->rgba, decoded->orientation, error);
}
