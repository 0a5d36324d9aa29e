/* A scene with its descriptors looked up. */
#include "host/binding.h"

#include "base/error.h"
#include "display/window.h"
#include "picture/scene.h"

#include <stdlib.h>

RelumeStatus binding_create(RelumeScene *scene, const TextureManager *manager, Binding **made, RelumeError *error)
{
    size_t count = scene->texture_count;
    Binding *binding = malloc(sizeof *binding + count * (sizeof(Texture *) + sizeof(BoundTexture)));
    if (!binding)
        return FAIL_MEMORY(error);
    *binding = (Binding){1, relume_scene_retain(scene), manager->usage,
                         (BoundTexture *)(void *)(binding->textures + count), 0};
    usage_add_pictures(binding->usage, scene);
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
    usage_remove_pictures(binding->usage, binding->scene);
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

bool binding_is_restoring(const Binding *binding)
{
    for (size_t i = 0; binding && i < binding->count; i++)
        if (binding->textures[i]->restorer)
            return true;
    return false;
}

const BoundTexture *binding_contents(Binding *binding)
{
    for (size_t i = 0; binding && i < binding->count; i++)
        binding->contents[i] = (BoundTexture){binding->textures[i]->content, binding->textures[i]->options.scale};
    return binding ? binding->contents : NULL;
}

bool binding_reserve_claims(const Binding *binding, Call *call)
{
    if (call_reserve_claims(call, 1 + (binding ? binding->count : 0)))
        return true;
    (void)FAIL_MEMORY(&call->result.error);
    return false;
}

void binding_claim(const Binding *binding, Call *call, ClaimMode mode, const Texture *claimed)
{
    for (size_t i = 0; binding && i < binding->count; i++)
        if (binding->textures[i] != claimed)
            call_claim(call, &binding->textures[i]->claims, mode);
}

RelumeStatus binding_plan(Binding *binding, RelumeSize size, Plan *plan, RelumeError *error)
{
    PlanFrame frame = {points_to_pixels(size.width, size.scale),
                       points_to_pixels(size.height, size.scale),
                       size.scale,
                       false,
                       NULL,
                       true};
    return plan_build(plan, binding_scene(binding), binding_contents(binding), frame, error);
}
