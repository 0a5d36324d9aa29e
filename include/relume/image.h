/* Images for a canvas to draw. They need no host. */
#ifndef RELUME_IMAGE_H
#define RELUME_IMAGE_H

#include <relume/pixels.h>

/* What the numbers of pixels and colours mean. The two share sRGB's curve. */
typedef enum RelumeColorSpace { RELUME_SRGB, RELUME_DISPLAY_P3 } RelumeColorSpace;

/* Immutable and reference-counted. Any thread may use it, and it ends with its last release. */
typedef struct RelumeImage RelumeImage;

/*
 * Reads and decodes a file on the calling thread, and gives an image to release, or NULL. Its format is told by
 * content.
 */
RELUME_API RelumeImage *relume_image_load(const char *path, RelumeError *error);
/* The same for a file's bytes, which are the caller's again when it returns. */
RELUME_API RelumeImage *relume_image_decode(const void *bytes, size_t size, RelumeError *error);
/* Copies pixels that are in `space`, and gives an image to release, or NULL. */
RELUME_API RelumeImage *relume_image_from_pixels(const RelumePixels *pixels, RelumeColorSpace space,
                                                 RelumeError *error);

/* All these accept NULL. */
RELUME_API RelumeImage *relume_image_retain(RelumeImage *image);
RELUME_API void relume_image_release(RelumeImage *image);
RELUME_API int32_t relume_image_width(const RelumeImage *image);
RELUME_API int32_t relume_image_height(const RelumeImage *image);

/* The bytes that it holds. */
RELUME_API size_t relume_image_memory(const RelumeImage *image);

/*
 * Gives the image in sRGB, resampled to any size; free `pixels->data` with relume_free. Pass the image's own size for
 * its pixels as they are.
 */
RELUME_API RelumeStatus relume_image_to_pixels(const RelumeImage *image, int32_t width, int32_t height,
                                               RelumePixels *pixels, RelumeError *error);

/* What an image file holds, as a plain value. */
typedef struct RelumeImageInfo {
    const char *format;    /* static: "png", "jpeg", "webp", "gif", "bmp" or "atf" */
    int32_t width, height; /* upright */
    int32_t levels, faces; /* 1, unless it is an ATF file with mip levels or a cube map */
    int32_t orientation;   /* as in EXIF, from 1 to 8 */
    bool has_alpha;        /* the file has a way to say that a pixel is not opaque */
    bool has_profile;      /* an ICC profile */
    bool is_animated;
    char detail[96]; /* for people, such as "progressive, CMYK" */
    uint64_t reserved[4];
} RelumeImageInfo;

/* Describes a file. It decodes it on the calling thread, and so fails just when loading it would. */
RELUME_API RelumeStatus relume_image_describe(const void *bytes, size_t size, RelumeImageInfo *info,
                                              RelumeError *error);

#endif
