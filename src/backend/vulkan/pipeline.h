/* The render passes and pipelines that draw items. They are made once for each device. */
#pragma once

#include "backend/vulkan/device.h"

/* shaders/item.glsl has the same. */
#define STRAIGHT_TEXELS 1 /* in an instance's `image` field */
typedef struct {
    float origin[2], to_clip[2];
} PassConstants;

typedef struct {
    /* Both keep their image in the colour attachment layout, and either fits any framebuffer. */
    VkRenderPass clearing, resuming;
    VkSampler sampler;
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkPipeline over, mask;
} Pipelines;

bool pipelines_init(Pipelines *pipelines, Device *device);
void pipelines_finish(Pipelines *pipelines, Device *device);
