/* Textures and their descriptors. */
#include "texture/manager.h"

#include "base/error.h"

#include <inttypes.h>
#include <stdlib.h>

#define MAX_DESCRIPTOR ((UINT64_C(1) << 53) - 1)

_Atomic RelumeTextureId last_descriptor;

RelumeStatus manager_add(TextureManager *manager, Content *content, const RelumeTextureOptions *options, Tag tag,
                         Texture **made, RelumeError *error)
{
    RelumeTextureId id = ++last_descriptor;
    Texture *texture = id <= MAX_DESCRIPTOR ? malloc(sizeof *texture) : NULL;
    MapEntry *entry = texture ? map_insert(&manager->textures, id) : NULL;
    if (!entry) {
        free(texture);
        tag_finish(&tag);
        content_release(content);
        return id <= MAX_DESCRIPTOR ? FAIL_MEMORY(error)
                                    : FAIL(error, RELUME_ERR_LIMIT, "all 2^53 descriptors have been used");
    }
    *texture = (Texture){.references = 1,
                         .id = id,
                         .manager = manager,
                         .options = *options,
                         .tag = tag,
                         .content = content,
                         .usage = manager->usage,
                         .restore = options->handle_lost_context == RELUME_BACKUP_OFF ? FROM_NOTHING : FROM_BACKUP};
    usage_add_content(manager->usage, content);
    list_append(&manager->usage->textures, &texture->link);
    *made = entry->pointer = texture;
    return RELUME_OK;
}

RelumeStatus manager_find(const TextureManager *manager, RelumeTextureId id, Texture **texture, RelumeError *error)
{
    const MapEntry *entry = map_find(&manager->textures, id);
    if (!entry)
        return FAIL(error, RELUME_ERR_BAD_DESCRIPTOR, "texture %" PRIu64 " %s", id,
                    id && id <= last_descriptor ? "was deleted, or belongs to another manager" : "was never issued");
    *texture = entry->pointer;
    return RELUME_OK;
}

void manager_retire(TextureManager *manager, Texture *texture)
{
    map_remove(&manager->textures, map_find(&manager->textures, texture->id));
    texture->manager = NULL;
    texture_release(texture);
}

void manager_finish(TextureManager *manager, void (*retired)(void *context, RelumeTextureId id), void *context)
{
    for (size_t i = 0; i < manager->textures.capacity; i++) {
        const MapEntry *entry = &manager->textures.entries[i];
        if (entry->key) {
            ((Texture *)entry->pointer)->manager = NULL;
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

void texture_set_restore(Texture *texture, Restore restore, Content *given)
{
    content_release(texture->given);
    texture->given = given;
    texture->restore = restore;
}

void texture_set_pinned(Texture *texture, bool pinned)
{
    int change = pinned - texture->is_pinned;
    int before = atomic_fetch_add(&texture->content->pins, change);
    if (!before != !(before + change)) /* clones count once */
        texture->usage->pinned += (size_t)change * texture->content->size;
    texture->is_pinned = pinned;
}

bool texture_prepare_blank(Texture *texture)
{
    if (!texture->blank)
        texture->blank = content_from_color(texture->content->width, texture->content->height, 0);
    return texture->blank;
}

static void drop_content(Texture *texture)
{
    texture_set_pinned(texture, false);
    usage_remove_content(texture->usage, texture->content);
    content_release(texture->content);
    content_release(texture->blank);
    texture->blank = NULL;
}

void texture_release(Texture *texture)
{
    if (!texture || --texture->references)
        return;
    drop_content(texture);
    content_release(texture->given);
    list_remove(&texture->usage->textures, &texture->link);
    tag_finish(&texture->tag);
    free(texture);
}

void texture_replace(Texture *texture, Content *content)
{
    bool pinned = texture->is_pinned;
    drop_content(texture);
    texture->content = content;
    usage_add_content(texture->usage, content);
    texture_set_pinned(texture, pinned);
    texture->is_lost = texture->is_refused = false;
    texture->changed_at = ++texture->usage->changes;
}

void texture_patch(Texture *texture, RelumeOffset at, const Bitmap *part)
{
    content_patch(texture->content, at.x, at.y, part);
    texture->changed_at = ++texture->usage->changes;
}

RelumeTextureInfo texture_info(const Texture *texture)
{
    static const char *const formats[] = {
        [IMAGE_PIXELS] = "rgba", [IMAGE_BC1] = "bc1",          [IMAGE_BC3] = "bc3",
        [IMAGE_ETC2] = "etc2",   [IMAGE_ETC2_ALPHA] = "etc2a", [IMAGE_ETC2_PAIR] = "etc2a"};
    const Content *content = texture->content;
    return (RelumeTextureInfo){content->width, content->height, MAX(content->image.level_count, 1),
                               texture->options.scale, formats[content->image.format]};
}
