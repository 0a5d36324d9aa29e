/* A picture's lifetime. */
#include "picture/picture.h"

#include "base/id.h"

#include <stdlib.h>

static atomic_size_t memory_held;

size_t picture_size(const RelumePicture *picture)
{
    return sizeof *picture + picture->scene->texture_count * sizeof(BoundTexture);
}

size_t picture_bulk(const RelumePicture *picture)
{
    size_t bulk = picture->scene->bulk;
    for (size_t i = 0; i < picture->scene->texture_count; i++)
        bulk += picture->textures[i].content->size;
    return MIN(bulk, MAX_SCENE_WEIGHT);
}

RelumePicture *picture_create(RelumeScene *scene, const BoundTexture *textures, int32_t width, int32_t height)
{
    RelumePicture *picture = malloc(sizeof *picture + scene->texture_count * sizeof(BoundTexture));
    if (!picture)
        return NULL;
    *picture = (RelumePicture){1, id_next(), width, height, relume_scene_retain(scene)};
    size_t added = picture_size(picture) + (scene->holders++ ? 0 : scene_size(scene));
    for (size_t i = 0; i < scene->texture_count; i++) {
        Content *content = content_retain(textures[i].content);
        picture->textures[i] = textures[i];
        added += content->pictures++ ? 0 : sizeof *content + content->size;
    }
    memory_held += added;
    return picture;
}

RelumePicture *relume_picture_retain(RelumePicture *picture)
{
    if (picture)
        picture->references++;
    return picture;
}

void relume_picture_release(RelumePicture *picture)
{
    if (!picture || --picture->references)
        return;
    RelumeScene *scene = picture->scene;
    size_t removed = picture_size(picture) + (--scene->holders ? 0 : scene_size(scene));
    for (size_t i = 0; i < scene->texture_count; i++) {
        Content *content = picture->textures[i].content;
        removed += --content->pictures ? 0 : sizeof *content + content->size;
        content_release(content);
    }
    memory_held -= removed;
    relume_scene_release(scene);
    free(picture);
}

int32_t relume_picture_width(const RelumePicture *picture)
{
    return picture ? picture->width : 0;
}

int32_t relume_picture_height(const RelumePicture *picture)
{
    return picture ? picture->height : 0;
}

size_t relume_picture_memory(void)
{
    return memory_held;
}
