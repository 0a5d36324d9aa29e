/* Versions of a texture's content. */
#include "content/content.h"

#include "base/error.h"
#include "base/id.h"

#include <stdlib.h>

static Content *content_create(int32_t width, int32_t height)
{
    Content *content = calloc(1, sizeof *content);
    if (!content)
        return NULL;
    atomic_init(&content->references, 1);
    content->id = id_next();
    content->size = sizeof *content;
    pthread_mutex_init(&content->expanding, NULL);
    content->width = width;
    content->height = height;
    return content;
}

static void take_image(Content *content, const Image *image)
{
    content->image = *image;
    for (const ImageLevel *level = image->levels; level < image->levels + image->level_count; level++) {
        content->size += image_level_size(image->format, level->bitmap.width, level->bitmap.height);
        if (level->blocks && level->bitmap.pixels)
            content->size += bitmap_area(&level->bitmap) * sizeof(Pixel);
    }
}

Content *content_from_image(Image *image)
{
    Content *content = content_create(image->levels[0].bitmap.width, image->levels[0].bitmap.height);
    if (content)
        take_image(content, image);
    else
        image_finish(image);
    *image = (Image){0};
    return content;
}

Content *content_from_color(int32_t width, int32_t height, Pixel color)
{
    Content *content = content_create(width, height);
    if (content)
        content->color = color;
    return content;
}

Content *content_retain(Content *content)
{
    content->references++;
    return content;
}

void content_release(Content *content)
{
    if (!content || --content->references)
        return;
    image_finish(&content->image);
    pthread_mutex_destroy(&content->expanding);
    free(content);
}

const Bitmap *content_level(Content *content, int level)
{
    const Bitmap *bitmap = &content->image.levels[level].bitmap;
    if (content->image.format == IMAGE_PIXELS)
        return bitmap;
    pthread_mutex_lock(&content->expanding);
    if (!bitmap->pixels && !image_expand(&content->image, level, NULL))
        content->expanded_size += bitmap_area(bitmap) * sizeof(Pixel);
    bool expanded = bitmap->pixels;
    pthread_mutex_unlock(&content->expanding);
    return expanded ? bitmap : NULL;
}

RelumeStatus content_copy_pixels(const Content *content, Bitmap *copy, RelumeError *error)
{
    if (!content_is_color(content))
        return image_copy_level(&content->image, 0, copy, error);
    RelumeStatus status = bitmap_init(copy, content->width, content->height, error);
    if (!status)
        bitmap_fill(copy, content->color);
    return status;
}

RelumeStatus content_read(Content *content, int x, int y, const Bitmap *into, RelumeError *error)
{
    if (content_is_color(content)) {
        bitmap_fill(into, content->color);
        return RELUME_OK;
    }
    const Bitmap *whole = content_level(content, 0);
    if (!whole)
        return FAIL_MEMORY(error);
    bitmap_copy(into, 0, 0, &(Bitmap){bitmap_at(whole, x, y), into->width, into->height, whole->stride});
    return RELUME_OK;
}

bool content_is_patchable(const Content *content)
{
    return content->references == 1 && !content_is_color(content) && content->image.format == IMAGE_PIXELS;
}

void content_patch(Content *content, int x, int y, const Bitmap *part)
{
    const ImageLevel *levels = content->image.levels;
    PixelRect changed = pixel_rect(x, y, x + part->width, y + part->height);
    content->patches[content->revision++ % CONTENT_PATCH_HISTORY] = changed;
    bitmap_copy(&levels[0].bitmap, x, y, part);
    for (int level = 1; level < content->image.level_count; level++)
        changed = bitmap_halve(&levels[level].bitmap, &levels[level - 1].bitmap, changed);
}

PixelRect content_changed_since(const Content *content, uint64_t revision, int level)
{
    PixelRect changed = {0};
    if (content->revision - revision > CONTENT_PATCH_HISTORY)
        changed = pixel_rect(0, 0, content->width, content->height);
    else
        for (; revision < content->revision; revision++)
            changed = pixel_rect_union(changed, content->patches[revision % CONTENT_PATCH_HISTORY]);
    int round_up = (1 << level) - 1;
    return pixel_rect(changed.x0 >> level, changed.y0 >> level, (changed.x1 + round_up) >> level,
                      (changed.y1 + round_up) >> level);
}
