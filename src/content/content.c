/* Versions of a texture's content. */
#include "content/content.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/id.h"
#include "base/slab.h"

#include <stdlib.h>

static Slab contents = SLAB_OF(Content);

static Content *content_create(int32_t width, int32_t height)
{
    Content *content = slab_allocate(&contents);
    if (!content)
        return NULL;
    atomic_init(&content->references, 1);
    content->id = id_next();
    pthread_mutex_init(&content->lock, NULL);
    content->width = width;
    content->height = height;
    return content;
}

static void take_image(Content *content, const Image *image)
{
    content->image = *image;
    for (int level = 0; level < image->level_count; level++)
        content->size += image_storage(image, level).size;
    content->loaded_size = content->size;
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
    content_drop_backup(content);
    pthread_mutex_destroy(&content->lock);
    slab_free(&contents, content);
}

void content_touch(Content *content)
{
    content_touch_at(content, clock_now());
}

RelumeStatus content_copy_pixels(Content *content, Bitmap *copy, RelumeError *error)
{
    RelumeStatus status = content_open(content, error);
    if (status)
        return status;
    if (!content_is_color(content))
        status = image_copy_level(&content->image, 0, copy, error);
    else if (!(status = bitmap_init(copy, content->width, content->height, error)))
        bitmap_fill(copy, content->color);
    content_close(content);
    return status;
}

RelumeStatus content_read(Content *content, int x, int y, const Bitmap *into, RelumeError *error)
{
    if (content_is_color(content)) {
        bitmap_fill(into, content->color);
        return RELUME_OK;
    }
    RelumeStatus status = content_open(content, error);
    if (status)
        return status;
    content_touch(content);
    const Bitmap *whole = content_level(content, 0);
    if (whole)
        bitmap_copy(into, 0, 0, &(Bitmap){bitmap_at(whole, x, y), into->width, into->height, whole->stride});
    content_close(content);
    return whole ? RELUME_OK : FAIL_MEMORY(error);
}

bool content_is_patchable(const Content *content)
{
    return content->references == 1 && content->loaded_size && content->image.format == IMAGE_PIXELS;
}

void content_patch(Content *content, int x, int y, const Bitmap *part)
{
    const ImageLevel *levels = content->image.levels;
    PixelRect changed = pixel_rect(x, y, x + part->width, y + part->height);
    content_drop_backup(content);
    content_touch(content);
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
