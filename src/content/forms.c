/* Moves a content between its forms: loaded, backed up in memory, and spilled. */
#include "content/content.h"

#include "base/error.h"
#include "content/packing.h"

#include <stdlib.h>

void content_keep_file(Content *content, RelumeBytes *file, const DecodeOptions *decoding)
{
    content->backup = *file;
    content->backup_size = file->size;
    content->backup_is_file = true;
    content->decoding = *decoding;
    *file = (RelumeBytes){0};
}

/* Others read the shape meanwhile, so only the storage is moved in. */
static RelumeStatus decode_again(Content *content, RelumeBytes file, RelumeError *error)
{
    Image image = {0};
    RelumeStatus status = image_decode(&file, &content->decoding, &image, error);
    if (status) {
        image_finish(&image);
        return status;
    }
    for (int level = 0; level < image.level_count; level++) {
        content->image.levels[level].bitmap.pixels = image.levels[level].bitmap.pixels;
        content->image.levels[level].blocks = image.levels[level].blocks;
    }
    return RELUME_OK;
}

static RelumeStatus load(Content *content, RelumeError *error)
{
    if (!content_has_backup(content))
        return FAIL(error, RELUME_ERR_TEXTURE_LOST, "a texture has no backup, and its pixels are gone");
    RelumeBytes bytes = content->backup;
    RelumeStatus status = bytes.data ? RELUME_OK : spill_read(content->spilled, &bytes, error);
    if (status)
        return status;
    if (content->backup_is_file)
        status = decode_again(content, bytes, error);
    else if (!(status = image_allocate_storage(&content->image, error)) &&
             (status = unpack_image(bytes, &content->image, error)))
        image_free_storage(&content->image);
    if (!content->backup.data)
        free(bytes.data);
    content->loaded_size = status ? 0 : content->size;
    return status;
}

RelumeStatus content_open(Content *content, RelumeError *error)
{
    pthread_mutex_lock(&content->lock);
    RelumeStatus status = content_is_unloaded(content) ? load(content, error) : RELUME_OK;
    content->opened += !status;
    pthread_mutex_unlock(&content->lock);
    return status;
}

void content_close(Content *content)
{
    content->opened--;
}

const Bitmap *content_level(Content *content, int level)
{
    const Bitmap *bitmap = &content->image.levels[level].bitmap;
    if (content->image.format == IMAGE_PIXELS)
        return bitmap;
    pthread_mutex_lock(&content->lock);
    if (!bitmap->pixels && !image_expand(&content->image, level, NULL))
        content->loaded_size += bitmap_area(bitmap) * sizeof(Pixel);
    bool expanded = bitmap->pixels;
    pthread_mutex_unlock(&content->lock);
    return expanded ? bitmap : NULL;
}

RelumeStatus content_load(Content *content, ImageFormats kept, RelumeError *error)
{
    RelumeStatus status = content_open(content, error);
    if (status)
        return status;
    bool expands = !formats_have(kept, content->image.format);
    for (int level = 0; expands && !status && level < content->image.level_count; level++)
        status = content_level(content, level) ? RELUME_OK : FAIL_MEMORY(error);
    content_close(content);
    return status;
}

bool content_pack(Content *content)
{
    if (content_has_backup(content))
        return true;
    if (content_open(content, NULL))
        return false;
    RelumeBytes packed;
    bool is_packed = !pack_image(&content->image, &packed, NULL);
    if (is_packed) {
        pthread_mutex_lock(&content->lock);
        content->backup = packed;
        content->backup_size = packed.size;
        pthread_mutex_unlock(&content->lock);
    }
    content_close(content);
    return is_packed;
}

bool content_spill(Content *content)
{
    Extent extent;
    if (!content->backup_size)
        return true;
    if (!spill_write(content->backup, &extent))
        return false;
    pthread_mutex_lock(&content->lock);
    content->spilled = extent;
    content->spilled_size = extent.size;
    content->backup_size = 0;
    free(content->backup.data);
    content->backup = (RelumeBytes){0};
    pthread_mutex_unlock(&content->lock);
    return true;
}

bool content_unload(Content *content)
{
    if (pthread_mutex_trylock(&content->lock) != 0)
        return false;
    bool unloads = !content->opened && content_has_backup(content);
    if (unloads) {
        image_free_storage(&content->image);
        content->loaded_size = 0;
    }
    pthread_mutex_unlock(&content->lock);
    return unloads;
}

void content_drop_backup(Content *content)
{
    free(content->backup.data);
    content->backup = (RelumeBytes){0};
    spill_free(&content->spilled);
    content->backup_is_file = false;
    content->backup_size = 0;
    content->spilled_size = 0;
}

void content_strand(Content *content)
{
    content_drop_backup(content);
    image_free_storage(&content->image);
    content->loaded_size = 0;
}

RelumeStatus content_prepare_rescue(Content *content, RelumeError *error)
{
    RelumeStatus status = image_allocate_storage(&content->image, error);
    content->loaded_size = status ? 0 : content->size;
    content_touch(content);
    return status;
}
