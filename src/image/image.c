/* An image's levels. */
#include "image/codecs.h"

#include <stdlib.h>

void image_keep_levels(Image *image, int count)
{
    while (image->level_count > count) {
        ImageLevel *level = &image->levels[--image->level_count];
        bitmap_finish(&level->bitmap);
        free(level->blocks);
        level->blocks = NULL;
    }
}

void image_finish(Image *image)
{
    image_keep_levels(image, 0);
}

RelumeStatus image_copy_level(const Image *image, int level, Bitmap *copy, RelumeError *error)
{
    const ImageLevel *from = &image->levels[level];
    RelumeStatus status = bitmap_init(copy, from->bitmap.width, from->bitmap.height, error);
    if (status)
        return status;
    if (from->blocks) {
        decode_blocks(image->format, from->blocks, copy);
        bitmap_import(copy, image->premultiplied);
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

RelumeStatus image_make_mipmaps(Image *image, RelumeError *error)
{
    image_keep_levels(image, 1);
    RelumeStatus status = image_expand(image, 0, error);
    if (status)
        return status;
    free(image->levels[0].blocks);
    image->levels[0].blocks = NULL;
    image->format = IMAGE_PIXELS;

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
