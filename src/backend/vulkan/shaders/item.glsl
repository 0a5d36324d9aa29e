// What all the shaders know about an item. plan/item.h defines it.

const uint ITEM_FILL = 0, ITEM_BOX = 1, ITEM_BLIT = 2, ITEM_NEAREST = 3, ITEM_LINEAR = 4, ITEM_PATTERN = 5,
           ITEM_AXIAL = 6, ITEM_RADIAL = 7, ITEM_CONIC = 8, ITEM_RECOLOR_LINEAR = 11, ITEM_GROUP_END = 13;
const uint KIND_BITS = 15;
const uint FORMAT_SHIFT = 11, FORMAT_BITS = 7, IMAGE_BC3 = 2, IMAGE_ETC2_PAIR = 5; // of blocks
const uint STRAIGHT_TEXELS = 8 << FORMAT_SHIFT; // their colour is not premultiplied

layout(push_constant) uniform Pass {
    vec2 origin;       // of the framebuffer, in device pixels
    vec2 to_clip;      // 2 / its size
} pass;

layout(location = 0) flat VARYING vec4 bounds;
layout(location = 1) flat VARYING ivec4 texels; // the corner, and the last texel from there
layout(location = 2) flat VARYING vec4 start;   // u and v, then pixels per unit of each
layout(location = 3) flat VARYING vec4 steps;
layout(location = 4) flat VARYING vec4 edges;   // or the parameters
layout(location = 5) flat VARYING vec4 color;   // from 0 to 255
layout(location = 6) flat VARYING uint mode;

#ifdef SHAPES
layout(location = 7) flat VARYING ivec3 strip;    // its corner and its width
layout(location = 8) flat VARYING uvec2 coverage; // where its alphas start, and those of its gap

// The frame's items, and after them the alphas.
layout(set = 2, binding = 0) readonly buffer Frame {
    uint words[];
};
#endif
