/* A scene's lifetime. */
#include "picture/scene.h"

#include <stdlib.h>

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
    free(scene->ops);
    free(scene->textures);
    free(scene);
}
