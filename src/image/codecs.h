/* The codecs behind image_decode and relume_encode_image. */
#pragma once

#include "image/image.h"

/* What the decoder of an ordinary image file gives. After a failure the bitmap may still need finishing. */
typedef struct {
    Bitmap rgba;     /* bytes as in the file, not yet Pixels */
    int orientation; /* as in EXIF, or 0 */
} Decoded;

RelumeStatus decode_png(const RelumeBytes *file, Decoded *decoded, RelumeError *error);
RelumeStatus decode_jpeg(const RelumeBytes *file, Decoded *decoded, RelumeError *error);
RelumeStatus decode_webp(const RelumeBytes *file, Decoded *decoded, RelumeError *error);

/* Fills a bitmap from bitmap_init with RGBA bytes. */
void decode_blocks(ImageFormat format, const uint8_t *blocks, const Bitmap *rgba);

/* The orientation in an EXIF block, with or without its "Exif" prefix, or 0. */
int exif_orientation(const uint8_t *block, size_t size);

RelumeStatus encode_png(const RelumePixels *pixels, RelumeBytes *file, RelumeError *error);
RelumeStatus encode_jpeg(const RelumePixels *pixels, int quality, RelumeBytes *file, RelumeError *error);
RelumeStatus encode_webp(const RelumePixels *pixels, int quality, RelumeBytes *file, RelumeError *error);
