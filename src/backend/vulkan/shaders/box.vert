// Places a quad around the pixels that an item may touch.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "corners.glsl"

layout(location = 0) in ivec4 in_bounds;
layout(location = 1) in ivec4 in_texels;
layout(location = 2) in vec2 in_start;
layout(location = 3) in uvec2 in_color_mode;
layout(location = 4) in vec4 in_steps;
layout(location = 5) in vec4 in_edges;

void main()
{
    vec2 units_per_pixel = describe(in_bounds, in_texels, in_color_mode, in_start, in_steps, in_edges);
    vec2 position = corner_of(bounds.xy, bounds.zw);

    // A turned box can be far smaller than its bounds. Then draw the box, widened to take in its fading edges.
    uint kind = mode & KIND_BITS;
    if (kind == ITEM_BOX || kind == ITEM_NEAREST || kind == ITEM_LINEAR) {
        mat2 to_box = mat2(steps);
        vec2 low = edges.xy - 0.625 * units_per_pixel, high = edges.zw + 0.625 * units_per_pixel;
        vec2 box = high - low, size = bounds.zw - bounds.xy;
        if (box.x * box.y < size.x * size.y * abs(determinant(to_box)))
            position = bounds.xy + 0.5 + inverse(to_box) * (corner_of(low, high) - in_start);
    }
    place(position);
}
