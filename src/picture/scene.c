/* A scene's lifetime. */
#include "picture/scene.h"

#include <relume/picture.h>

#include <stdlib.h>

RelumeScene *scene_empty(void)
{
    static RelumeScene empty = {.references = 1, .id = UINT64_MAX};
    return &empty;
}

size_t scene_size(const RelumeScene *scene)
{
    return sizeof *scene + scene->size + scene->texture_count * sizeof(RelumeTextureId) +
           scene->picture_count * sizeof(RelumePicture *);
}

RelumeScene *relume_scene_retain(RelumeScene *scene)
{
    if (scene)
        scene->references++;
    return scene;
}

void relume_scene_release(RelumeScene *scene)
{
    if (!scene || --scene->references)
        return;
    for (size_t i = 0; i < scene->picture_count; i++)
        relume_picture_release(scene->pictures[i]);
    free(scene->pictures);
    free(scene->ops);
    free(scene->textures);
    free(scene);
}
