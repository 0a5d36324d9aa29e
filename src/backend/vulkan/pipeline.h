/* The render passes and pipelines that draw items. A pipeline is made when a frame first needs it. */
#pragma once

#include "backend/vulkan/device.h"

/* shaders/item.glsl has the same. */
enum { STRAIGHT_TEXELS = 1, ALPHA_BLOCKS = 2 }; /* in the `image` field of an instance that draws blocks */
typedef struct {
    float origin[2], to_clip[2];
} PassConstants;

/* A pipeline's traits. Those before the last are the fragment shader's constants. */
enum {
    TRAIT_BLOCKS = 1, /* apart on every device, so that other items do not pay for the decoding */
    TRAIT_UNFILTERED = 2,
    TRAIT_FILTERED = 4,
    TRAIT_EDGES = 8,
    TRAIT_MASK = 16, /* it multiplies the target, and does not draw over it */
    PIPELINE_VARIANTS = 32,
};

typedef struct {
    /* Both keep their image in the colour attachment layout, and either fits any framebuffer. */
    VkRenderPass clearing, resuming;
    VkSampler sampler;
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkPipelineShaderStageCreateInfo stages[2];
    VkPipeline variants[PIPELINE_VARIANTS];
} Pipelines;

bool pipelines_init(Pipelines *pipelines, Device *device);

/* Starts making those variants, a bit for each, on another thread. If any were missing, pipelines_await must follow. */
bool pipelines_begin(Pipelines *pipelines, Device *device, uint64_t variants);
bool pipelines_await(Device *device);

void pipelines_finish(Pipelines *pipelines, Device *device);
