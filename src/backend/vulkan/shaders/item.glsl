// What both shaders know about an item. plan/plan.h defines it.

const uint ITEM_FILL = 0, ITEM_BOX = 1, ITEM_MASK = 2, ITEM_BLIT = 3, ITEM_NEAREST = 4, ITEM_LINEAR = 5,
           ITEM_GROUP_BEGIN = 6, ITEM_GROUP_END = 7;
const uint KIND_BITS = 15;
const uint STRAIGHT_TEXELS = 16; // the blocks' colour is not premultiplied
const uint ALPHA_BLOCKS = 32;    // they are BC3, not BC1

layout(push_constant) uniform Pass {
    vec2 origin;       // of the framebuffer, in device pixels
    vec2 to_clip;      // 2 / its size
} pass;

layout(location = 0) flat VARYING vec4 bounds;
layout(location = 1) flat VARYING ivec4 texels; // the corner, and the last texel from there
layout(location = 2) flat VARYING vec4 start;   // u and v, then pixels per unit of each
layout(location = 3) flat VARYING vec4 steps;
layout(location = 4) flat VARYING vec4 edges;
layout(location = 5) flat VARYING vec4 color;   // from 0 to 255
layout(location = 6) flat VARYING uint mode;
