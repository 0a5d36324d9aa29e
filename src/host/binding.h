/* A scene with its descriptors looked up. It keeps those textures alive, so deleting one leaves the picture whole. */
#pragma once

#include "plan/plan.h"
#include "texture/manager.h"

/* Only the render thread uses it. NULL stands for the empty scene. */
typedef struct {
    int references;
    RelumeScene *scene;
    PlanTexture *contents; /* room for planning */
    size_t count;
    Texture *textures[];
} Binding;

RelumeStatus binding_create(RelumeScene *scene, const TextureManager *manager, Binding **made, RelumeError *error);
Binding *binding_retain(Binding *binding);
void binding_release(Binding *binding);

/* Whether one of its textures has changed since their observer counted `changes`. */
bool binding_changed_since(const Binding *binding, uint64_t changes);

/* Plans the scene with the content that its textures have now. */
RelumeStatus binding_plan(Binding *binding, RelumeSize size, Plan *plan, RelumeError *error);
