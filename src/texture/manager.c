/* Textures and their descriptors. */
#include "texture/manager.h"

#include "base/error.h"

#include <inttypes.h>
#include <stdlib.h>

/* One counter for the process, so that no manager mistakes another's descriptor for its own. */
static _Atomic RelumeTextureId last_id;

RelumeStatus manager_add(TextureManager *manager, Content *content, const RelumeTextureOptions *options, Tag tag,
                         RelumeTextureId *id, RelumeError *error)
{
    *id = ++last_id;
    Texture *texture = malloc(sizeof *texture);
    MapEntry *entry = texture ? map_insert(&manager->textures, *id) : NULL;
    if (!entry) {
        free(texture);
        tag_finish(&tag);
        content_release(content);
        return FAIL_MEMORY(error);
    }
    *texture = (Texture){
        .references = 1, .id = *id, .options = *options, .tag = tag, .content = content, .usage = manager->usage};
    usage_add_content(manager->usage, content);
    entry->pointer = texture;
    return RELUME_OK;
}

RelumeStatus manager_find(const TextureManager *manager, RelumeTextureId id, Texture **texture, RelumeError *error)
{
    const MapEntry *entry = map_find(&manager->textures, id);
    if (!entry)
        return FAIL(error, RELUME_ERR_BAD_DESCRIPTOR, "texture %" PRIu64 " %s", id,
                    id && id <= last_id ? "was deleted, or belongs to another manager" : "was never issued");
    *texture = entry->pointer;
    return RELUME_OK;
}

void manager_retire(TextureManager *manager, Texture *texture)
{
    map_remove(&manager->textures, map_find(&manager->textures, texture->id));
    texture_release(texture);
}

void manager_finish(TextureManager *manager, void (*retired)(void *context, RelumeTextureId id), void *context)
{
    for (size_t i = 0; i < manager->textures.capacity; i++) {
        const MapEntry *entry = &manager->textures.entries[i];
        if (entry->key) {
            texture_release(entry->pointer);
            retired(context, entry->key);
        }
    }
    map_finish(&manager->textures);
}

Texture *texture_retain(Texture *texture)
{
    texture->references++;
    return texture;
}

static void drop_content(Texture *texture)
{
    usage_remove_content(texture->usage, texture->content);
    content_release(texture->content);
}

void texture_release(Texture *texture)
{
    if (!texture || --texture->references)
        return;
    drop_content(texture);
    tag_finish(&texture->tag);
    free(texture);
}

void texture_replace(Texture *texture, Content *content)
{
    drop_content(texture);
    texture->content = content;
    usage_add_content(texture->usage, content);
    texture->changed_at = ++texture->usage->changes;
}

void texture_patch(Texture *texture, RelumePoint at, const Bitmap *part)
{
    content_patch(texture->content, at.x, at.y, part);
    texture->changed_at = ++texture->usage->changes;
}

RelumeTextureInfo texture_info(const Texture *texture)
{
    static const char *const formats[] = {[IMAGE_PIXELS] = "rgba", [IMAGE_BC1] = "bc1", [IMAGE_BC3] = "bc3"};
    const Content *content = texture->content;
    return (RelumeTextureInfo){content->width, content->height, MAX(content->image.level_count, 1),
                               texture->options.scale, formats[content->image.format]};
}
