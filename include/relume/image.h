/* Images for a canvas to draw. They need no host. */
#ifndef RELUME_IMAGE_H
#define RELUME_IMAGE_H

#include <relume/pixels.h>

typedef enum RelumeColorSpace { RELUME_SRGB, RELUME_DISPLAY_P3 } RelumeColorSpace;

/* Immutable and reference-counted. Any thread may use it, and it ends with its last release. */
typedef struct RelumeImage RelumeImage;

/* Each works on the calling thread, and gives an image to release, or NULL. A file's format is told by content. */
RELUME_API RelumeImage *relume_image_load(const char *path, RelumeError *error);
RELUME_API RelumeImage *relume_image_decode(const void *bytes, size_t size, RelumeError *error);
RELUME_API RelumeImage *relume_image_from_pixels(const RelumePixels *pixels, RelumeColorSpace space,
                                                 RelumeError *error);

/* All these accept NULL. */
RELUME_API RelumeImage *relume_image_retain(RelumeImage *image);
RELUME_API void relume_image_release(RelumeImage *image);
RELUME_API int32_t relume_image_width(const RelumeImage *image);
RELUME_API int32_t relume_image_height(const RelumeImage *image);

/* The bytes that it holds. */
RELUME_API size_t relume_image_memory(const RelumeImage *image);

#endif
