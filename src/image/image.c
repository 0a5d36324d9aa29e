/* An image's levels. */
#include "image/codecs.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

static void free_level(ImageLevel *level)
{
    bitmap_finish(&level->bitmap);
    free(level->blocks);
    level->blocks = NULL;
}

static void keep_levels(Image *image, int count)
{
    while (image->level_count > count)
        free_level(&image->levels[--image->level_count]);
}

void image_finish(Image *image)
{
    keep_levels(image, 0);
}

void image_free_storage(Image *image)
{
    for (int level = 0; level < image->level_count; level++)
        free_level(&image->levels[level]);
}

RelumeStatus image_allocate_storage(Image *image, RelumeError *error)
{
    for (ImageLevel *level = image->levels; level < image->levels + image->level_count; level++) {
        Bitmap made = {0};
        if (image->format != IMAGE_PIXELS)
            level->blocks = malloc(image_level_size(image->format, level->bitmap.width, level->bitmap.height));
        else if (!bitmap_init(&made, level->bitmap.width, level->bitmap.height, NULL))
            level->bitmap.pixels = made.pixels;
        if (!level->blocks && !made.pixels) {
            image_free_storage(image);
            return FAIL_MEMORY(error);
        }
    }
    return RELUME_OK;
}

RelumeBytes image_storage(const Image *image, int level)
{
    const ImageLevel *at = &image->levels[level];
    return (RelumeBytes){image->format == IMAGE_PIXELS ? (uint8_t *)at->bitmap.pixels : at->blocks,
                         image_level_size(image->format, at->bitmap.width, at->bitmap.height)};
}

void image_import(const Image *image, Bitmap *bitmap)
{
    if (!image->stays_rgba)
        bitmap_import(bitmap, image->premultiplied);
}

RelumeStatus image_copy_level(const Image *image, int level, Bitmap *copy, RelumeError *error)
{
    const ImageLevel *from = &image->levels[level];
    RelumeStatus status = bitmap_init(copy, from->bitmap.width, from->bitmap.height, error);
    if (status)
        return status;
    if (from->blocks) {
        (formats_have(FORMATS_BC, image->format) ? decode_bc : decode_etc)(image->format, from->blocks, copy);
        image_import(image, copy);
    } else {
        bitmap_copy(copy, 0, 0, &from->bitmap);
    }
    return RELUME_OK;
}

RelumeStatus image_expand(Image *image, int level, RelumeError *error)
{
    Bitmap *bitmap = &image->levels[level].bitmap, copy = {0};
    if (bitmap->pixels)
        return RELUME_OK;
    RelumeStatus status = image_copy_level(image, level, &copy, error);
    bitmap->pixels = copy.pixels;
    return status;
}

/* Leaves only the first level, as pixels. */
static RelumeStatus flatten(Image *image, RelumeError *error)
{
    keep_levels(image, 1);
    RelumeStatus status = image_expand(image, 0, error);
    if (status)
        return status;
    free(image->levels[0].blocks);
    image->levels[0].blocks = NULL;
    image->format = IMAGE_PIXELS;
    return RELUME_OK;
}

static RelumeStatus make_mipmaps(Image *image, RelumeError *error)
{
    RelumeStatus status = flatten(image, error);
    if (status)
        return status;
    for (const Bitmap *full = &image->levels[0].bitmap; full->width > 1 || full->height > 1;) {
        Bitmap *half = &image->levels[image->level_count].bitmap;
        status = bitmap_init(half, (full->width + 1) / 2, (full->height + 1) / 2, error);
        if (status)
            return status;
        image->level_count++;
        bitmap_halve(half, full, pixel_rect(0, 0, full->width, full->height));
        full = half;
    }
    return RELUME_OK;
}

RelumeStatus image_apply_mipmaps(Image *image, RelumeMipmaps mipmaps, RelumeError *error)
{
    if (mipmaps == RELUME_MIPMAPS_OFF)
        keep_levels(image, 1);
    return mipmaps == RELUME_MIPMAPS_ON && image->level_count == 1 ? make_mipmaps(image, error) : RELUME_OK;
}

static void drop_first_level(Image *image)
{
    free_level(&image->levels[0]);
    memmove(image->levels, image->levels + 1, (size_t)--image->level_count * sizeof(ImageLevel));
    image->levels[image->level_count] = (ImageLevel){0};
}

RelumeStatus image_fit(Image *image, PixelSize limit, RelumeMipmaps mipmaps, RelumeError *error)
{
    Bitmap *first = &image->levels[0].bitmap;
    const Bitmap *second = &image->levels[1].bitmap;
    PixelSize size = size_fit((PixelSize){first->width, first->height}, limit);
    bool had_levels = image->level_count > 1;
    while (image->level_count > 1 && second->width >= size.width && second->height >= size.height)
        drop_first_level(image);
    if (first->width == size.width && first->height == size.height)
        return image_apply_mipmaps(image, mipmaps, error);
    RelumeStatus status = flatten(image, error);
    if (!status)
        status = bitmap_resize(first, first->width, first->height, size, error);
    if (had_levels && mipmaps == RELUME_MIPMAPS_DEFAULT)
        mipmaps = RELUME_MIPMAPS_ON;
    return status ? status : image_apply_mipmaps(image, mipmaps, error);
}
