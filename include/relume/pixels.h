/* Pixels, colours, and image files. These need no host and may be used on any thread. */
#ifndef RELUME_PIXELS_H
#define RELUME_PIXELS_H

#include <relume/error.h>

/* The longest side, in pixels, of an image, a texture or a surface. */
#define RELUME_MAX_SIDE 16384

/*
 * RGBA, 8 bits a channel, straight alpha, top row first, with no gap between rows. Pixels that are passed in stay the
 * caller's, and are not used once the call has returned. Those that Relume gives are freed with relume_free.
 */
typedef struct RelumePixels {
    uint8_t *data;
    int32_t width, height;
} RelumePixels;

/* 0xRRGGBBAA, with straight alpha. */
typedef uint32_t RelumeColor;

typedef enum RelumeImageFormat { RELUME_PNG, RELUME_JPEG, RELUME_WEBP } RelumeImageFormat;

/* A file's bytes. Their receiver owns them, and frees `data` with relume_free. */
typedef struct RelumeBytes {
    uint8_t *data;
    size_t size;
} RelumeBytes;

/* Reads a colour in any notation of CSS Color 4, or a color-mix(), and clips it to sRGB. */
RELUME_API RelumeStatus relume_parse_color(const char *css, RelumeColor *color, RelumeError *error);

/*
 * Decodes an image file on the calling thread, upright and in sRGB; free `pixels->data` with relume_free. Unlike an
 * image or a texture, it keeps the colour of a translucent pixel exact. `face` is 0 but for an ATF cube map.
 */
RELUME_API RelumeStatus relume_decode_image(const void *bytes, size_t size, int32_t face, RelumePixels *pixels,
                                            RelumeError *error);

/*
 * Makes an image file on the calling thread; free `file->data` with relume_free. `quality` runs from 1 to 100, and 0
 * means 90. PNG ignores it, and WebP is lossless at 100. JPEG has no alpha: the picture is put on black.
 */
RELUME_API RelumeStatus relume_encode_image(const RelumePixels *pixels, RelumeImageFormat format, int quality,
                                            RelumeBytes *file, RelumeError *error);

/* Frees pixels or bytes that Relume handed over. Accepts NULL. */
RELUME_API void relume_free(void *data);

#endif
