/* The render passes and pipelines that draw items. A pipeline is made when a frame first needs it. */
#pragma once

#include "backend/vulkan/device.h"

/* shaders/item.glsl has the same. An instance that draws blocks has their ImageFormat in its `image` field. */
enum { STRAIGHT_TEXELS = 8 }; /* added to it */
typedef struct {
    float origin[2], to_clip[2];
} PassConstants;

/* Neighbouring tiles of a shape's edge, and the gap after them, in device pixels. */
typedef struct {
    int16_t x, y, width, gap;
    uint32_t alphas; /* where those of its tiles start */
    uint8_t in_gap[4];
} Strip;

/* An instance of the shapes' pipelines. The others take items. */
typedef struct {
    Strip strip; /* with its alphas counted from the start of the frame's buffer */
    uint32_t item;
} Span;

enum { SET_IMAGE, SET_TARGET, SET_FRAME };
enum { BINDING_ITEMS, BINDING_SPANS };

typedef enum { SHADER_BOXES, SHADER_SHAPES, SHADER_EFFECTS, SHADER_COUNT } Shader;

/* What a fragment shader can do. It is compiled for each set of these, which it knows as TRAITS. */
enum { TRAIT_BLOCKS = 1, ALL_OTHER_TRAITS = 14, TRAIT_SETS = 16 };
enum { TRAIT_UNFILTERED = 2, TRAIT_FILTERED = 4, TRAIT_EDGES = 8 }; /* of boxes */
enum { TRAIT_LAYERS = 2, TRAIT_PATTERNS = 4, TRAIT_RAMPS = 8 };     /* of shapes */
enum { TRAIT_BLURS = 2, TRAIT_RECOLORS = 4 };                       /* of effects, which otherwise blend */

/* Names a pipeline. */
typedef unsigned Variant;
#define VARIANT_COUNT (RELUME_MULTIPLY * SHADER_COUNT * TRAIT_SETS)

/* The blend is one that has factors. */
static inline Variant variant_of(Shader shader, unsigned traits, RelumeBlend blend)
{
    return (blend * SHADER_COUNT + shader) * TRAIT_SETS + traits;
}

/*
 * A pass on a target finds it and leaves it ready to be drawn into, and one on a layer ready to be sampled. Clearing a
 * layer discards all of it, so that may come after any use.
 */
enum { PASS_CLEARS = 1, PASS_ON_LAYER = 2, PASS_KINDS = 4 };

typedef struct {
    VkRenderPass passes[PASS_KINDS]; /* each fits any framebuffer and any pipeline */
    VkSampler sampler;
    VkDescriptorSetLayout image_layout, frame_layout;
    VkPipelineLayout layout;
    VkPipeline variants[VARIANT_COUNT];
    bool is_wanted[VARIANT_COUNT];
} Pipelines;

bool pipelines_init(Pipelines *pipelines, Device *device);

/* Starts making those that are wanted, on another thread. If any were missing, pipelines_await must follow. */
bool pipelines_begin(Pipelines *pipelines, Device *device);
bool pipelines_await(Device *device);

void pipelines_finish(Pipelines *pipelines, Device *device);
