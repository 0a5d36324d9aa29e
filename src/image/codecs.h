/* The codecs behind image_decode and relume_encode_image. */
#pragma once

#include "image/decoded.h"
#include "image/image.h"

typedef RelumeStatus Decoder(const RelumeBytes *file, Decoded *decoded, RelumeError *error);

Decoder decode_png, decode_jpeg, decode_webp, decode_gif, decode_bmp;

/* These fill a bitmap from bitmap_init with RGBA bytes. */
void decode_bc(ImageFormat format, const uint8_t *blocks, const Bitmap *rgba);
void decode_etc(ImageFormat format, const uint8_t *blocks, const Bitmap *rgba);

/* The orientation in an EXIF block, with or without its "Exif" prefix, or 0. */
int exif_orientation(const uint8_t *block, size_t size);

RelumeStatus encode_png(const RelumePixels *pixels, RelumeBytes *file, RelumeError *error);
RelumeStatus encode_jpeg(const RelumePixels *pixels, int quality, RelumeBytes *file, RelumeError *error);
RelumeStatus encode_webp(const RelumePixels *pixels, int quality, RelumeBytes *file, RelumeError *error);
