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
           scene->picture_count * sizeof(RelumePicture *) + scene->child_count * sizeof(ChildScene) +
           scene->outline_count * sizeof(Outline *);
}

RelumeScene *relume_scene_retain(RelumeScene *scene)
{
    if (scene)
        scene->references++;
    return scene;
}

void scene_finish(RelumeScene *scene)
{
    for (size_t i = 0; i < scene->picture_count; i++)
        relume_picture_release(scene->pictures[i]);
    for (size_t i = 0; i < scene->child_count; i++) {
        relume_scene_release(scene->children[i].scene);
        free(scene->children[i].slots);
    }
    for (size_t i = 0; i < scene->outline_count; i++)
        outline_release(scene->outlines[i]);
    for (size_t i = 0; i < scene->loan_count; i++)
        scene->loans[i].give_back(scene->loans[i].user);
    free(scene->loans);
    free(scene->pictures);
    free(scene->children);
    free(scene->outlines);
    free(scene->ops);
    free(scene->textures);
}

void relume_scene_release(RelumeScene *scene)
{
    if (!scene || --scene->references)
        return;
    scene_finish(scene);
    free(scene);
}
