/* Changing the size of a bitmap. */
#pragma once

#include "image/bitmap.h"

typedef struct {
    int32_t width, height;
} PixelSize;

/* The largest size of the same aspect that is within both `size` and `limit`. A side of 0 sets no limit. */
PixelSize size_fit(PixelSize size, PixelSize limit);

/* Makes `to` a new bitmap, which after a failure has no pixels. It checks the size. */
RelumeStatus bitmap_resample(Bitmap *to, const Bitmap *from, int32_t width, int32_t height, RelumeError *error);

/*
 * The same in place, from the first `across` by `down` pixels. Those need not be whole numbers: a reduced JPEG's last
 * column and row stand only partly for the picture.
 */
RelumeStatus bitmap_resize(Bitmap *bitmap, double across, double down, PixelSize size, RelumeError *error);
