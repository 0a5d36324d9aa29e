/* A scene with its descriptors looked up. It keeps those textures alive, so deleting one leaves the picture whole. */
#pragma once

#include "host/call.h"
#include "plan/plan.h"
#include "texture/manager.h"

/* Only the render thread uses it. NULL stands for the empty scene. */
typedef struct {
    int references;
    RelumeScene *scene;
    Usage *usage;
    BoundTexture *contents; /* room for binding_contents */
    size_t count;
    Texture *textures[];
} Binding;

RelumeStatus binding_create(RelumeScene *scene, const TextureManager *manager, Binding **made, RelumeError *error);
Binding *binding_retain(Binding *binding);
void binding_release(Binding *binding);

/* Whether one of its textures has changed since their usage counted `changes`. */
bool binding_changed_since(const Binding *binding, uint64_t changes);

/* Whether the application has yet to supply one of its textures. */
bool binding_is_restoring(const Binding *binding);

/* The content that its textures have now. The array is its own, and valid until the next such call. */
const BoundTexture *binding_contents(Binding *binding);

static inline RelumeScene *binding_scene(const Binding *binding)
{
    return binding ? binding->scene : scene_empty();
}

/* Makes room for a claim on each of its textures and one more, or else sets the call's error. */
bool binding_reserve_claims(const Binding *binding, Call *call);

/* Gets the call in line for each of its textures, apart from `claimed`, which may be NULL. */
void binding_claim(const Binding *binding, Call *call, ClaimMode mode, const Texture *claimed);

/* Plans the scene with the content that its textures have now. */
RelumeStatus binding_plan(Binding *binding, RelumeSize size, Plan *plan, RelumeError *error);
