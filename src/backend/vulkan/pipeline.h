/* The render passes and pipelines that draw items. They are made once for each device. */
#pragma once

#include "backend/vulkan/device.h"

/* shaders/item.glsl has the same. */
enum { STRAIGHT_TEXELS = 1, ALPHA_BLOCKS = 2 }; /* in the `image` field of an instance that draws blocks */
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
    VkPipeline over_blocks; /* apart, so that other items do not pay for the decoding */
} Pipelines;

bool pipelines_init(Pipelines *pipelines, Device *device);
void pipelines_finish(Pipelines *pipelines, Device *device);
