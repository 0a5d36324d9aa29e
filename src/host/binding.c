/* A scene with its descriptors looked up. */
#include "host/binding.h"

#include "base/error.h"
#include "picture/scene.h"

#include <stdlib.h>

RelumeStatus binding_create(RelumeScene *scene, const TextureManager *manager, Binding **made, RelumeError *error)
{
    size_t count = scene->texture_count;
    Binding *binding = malloc(sizeof *binding + count * (sizeof(Texture *) + sizeof(PlanTexture)));
    if (!binding)
        return FAIL_MEMORY(error);
    *binding = (Binding){1, relume_scene_retain(scene), (PlanTexture *)(void *)(binding->textures + count), 0};
    for (; binding->count < count; binding->count++) {
        Texture *texture;
        RelumeStatus status = manager_find(manager, scene->textures[binding->count], &texture, error);
        if (status) {
            binding_release(binding);
            return status;
        }
        binding->textures[binding->count] = texture_retain(texture);
    }
    *made = binding;
    return RELUME_OK;
}

Binding *binding_retain(Binding *binding)
{
    if (binding)
        binding->references++;
    return binding;
}

void binding_release(Binding *binding)
{
    if (!binding || --binding->references)
        return;
    for (size_t i = 0; i < binding->count; i++)
        texture_release(binding->textures[i]);
    relume_scene_release(binding->scene);
    free(binding);
}

bool binding_changed_since(const Binding *binding, uint64_t changes)
{
    for (size_t i = 0; binding && i < binding->count; i++)
        if (binding->textures[i]->changed_at > changes)
            return true;
    return false;
}

RelumeStatus binding_plan(Binding *binding, RelumeSize size, Plan *plan, RelumeError *error)
{
    for (size_t i = 0; binding && i < binding->count; i++)
        binding->contents[i] = (PlanTexture){binding->textures[i]->content, binding->textures[i]->options.scale};
    return plan_build(plan, binding ? binding->scene : NULL, binding ? binding->contents : NULL, size.width,
                      size.height, size.scale, error);
}
