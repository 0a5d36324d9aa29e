/* A decoded image: its mip levels, as pixels or as the compressed blocks that a GPU samples. */
#pragma once

#include "image/resample.h"

#include <relume/textures.h>

#define IMAGE_MAX_LEVELS 15

/* Picture files store these numbers. */
typedef enum {
    IMAGE_PIXELS,
    IMAGE_BC1,
    IMAGE_BC3,
    IMAGE_ETC2,       /* opaque; ETC1 is a part of it */
    IMAGE_ETC2_ALPHA, /* each block is one of EAC and then one of colour */
    IMAGE_ETC2_PAIR,  /* two opaque pictures; the green of the second is the alpha of the first */
    IMAGE_FORMAT_COUNT,
} ImageFormat;

/* A bit for each format. */
typedef unsigned ImageFormats;
enum {
    FORMATS_BC = 1 << IMAGE_BC1 | 1 << IMAGE_BC3,
    FORMATS_ETC = 1 << IMAGE_ETC2 | 1 << IMAGE_ETC2_ALPHA | 1 << IMAGE_ETC2_PAIR,
    FORMATS_ALL_BLOCKS = FORMATS_BC | FORMATS_ETC,
};

static inline bool formats_have(ImageFormats formats, ImageFormat format)
{
    return formats >> format & 1;
}

/* Each level is half the size of the one before, rounded up, so its texel i starts at pixel i << level. */
typedef struct {
    Bitmap bitmap;   /* always has the size; with blocks it has pixels only once they are expanded */
    uint8_t *blocks; /* rows of 4x4 blocks */
} ImageLevel;

/* Zeroed, it is empty. */
typedef struct {
    ImageFormat format;
    bool premultiplied; /* of the blocks; pixels always are */
    bool stays_rgba;    /* its bitmaps hold the file's straight RGBA bytes, and cannot be drawn */
    int level_count;
    ImageLevel levels[IMAGE_MAX_LEVELS];
} Image;

typedef struct {
    bool premultiplied;
    bool stays_rgba; /* as in Image; only with no mipmaps and no max_size */
    bool only_atf;
    int face;
    RelumeMipmaps mipmaps;
    PixelSize max_size; /* a side of 0 sets no limit */
    bool wants_poster;  /* the picture that an animated PNG file has for where nothing moves, not its first frame */
} DecodeOptions;

/* Whether a caller may ask for it. */
RelumeStatus image_check_face(int face, RelumeError *error);

/* Tells the format by content, and applies the options. After a failure the image still needs image_finish. */
RelumeStatus image_decode(const RelumeBytes *file, const DecodeOptions *options, Image *image, RelumeError *error);
void image_finish(Image *image);

/* Drops or makes levels as the option says. */
RelumeStatus image_apply_mipmaps(Image *image, RelumeMipmaps mipmaps, RelumeError *error);

/* Shrinks the image to be within `limit`, and then does the same. Blocks stay if a level has just that size. */
RelumeStatus image_fit(Image *image, PixelSize limit, RelumeMipmaps mipmaps, RelumeError *error);

/* These free and allocate the blocks or pixels of all levels, and leave the image its shape. */
void image_free_storage(Image *image);
RelumeStatus image_allocate_storage(Image *image, RelumeError *error);

/* A level's blocks, or its pixels if the format has none. */
RelumeBytes image_storage(const Image *image, int level);

/* Turns the RGBA bytes that fill a bitmap into what the image's levels hold. */
void image_import(const Image *image, Bitmap *bitmap);

/* Gives a level of blocks its pixels too. */
RelumeStatus image_expand(Image *image, int level, RelumeError *error);

/* A new bitmap with a level's pixels. It reads nothing that image_expand writes. */
RelumeStatus image_copy_level(const Image *image, int level, Bitmap *copy, RelumeError *error);

/* The texels of a level that hold nothing from outside `texels`, a rectangle of the first level. */
static inline PixelRect image_texels_within(const Image *image, PixelRect texels, int level)
{
    const Bitmap *first = &image->levels[0].bitmap;
    int rest = (1 << level) - 1;
    return pixel_rect((texels.x0 + rest) >> level, (texels.y0 + rest) >> level,
                      (texels.x1 + (texels.x1 == first->width ? rest : 0)) >> level,
                      (texels.y1 + (texels.y1 == first->height ? rest : 0)) >> level);
}

/* The bytes for 4x4 pixels. */
static inline size_t image_block_size(ImageFormat format)
{
    return format == IMAGE_BC1 || format == IMAGE_ETC2 ? 8 : 16;
}

/* The bytes of a level's blocks, or of its pixels if the format has none. */
static inline size_t image_level_size(ImageFormat format, int32_t width, int32_t height)
{
    return format == IMAGE_PIXELS ? (size_t)width * (size_t)height * sizeof(Pixel)
                                  : (size_t)((width + 3) / 4) * (size_t)((height + 3) / 4) * image_block_size(format);
}
