// Places a quad around the pixels that an item may touch.
#version 450
#extension GL_GOOGLE_include_directive : require
#define VARYING out
#include "item.glsl"

layout(location = 0) in ivec4 in_bounds;
layout(location = 1) in ivec4 in_texels;
layout(location = 2) in vec2 in_start;
layout(location = 3) in uvec2 in_color_mode;
layout(location = 4) in vec4 in_steps;
layout(location = 5) in vec4 in_edges;

void main()
{
    vec2 units_per_pixel = sqrt(max(in_steps.xy * in_steps.xy + in_steps.zw * in_steps.zw, 1e-30));
    bounds = vec4(in_bounds);
    texels = ivec4(in_texels.xy, in_texels.zw - in_texels.xy - 1);
    start = vec4(in_start, 1.0 / units_per_pixel);
    steps = in_steps;
    edges = in_edges;
    color = vec4(uvec4(in_color_mode.x) >> uvec4(16, 8, 0, 24) & 255u);
    mode = in_color_mode.y;

    vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1);
    vec2 position = mix(bounds.xy, bounds.zw, corner);

    // A turned box can be far smaller than its bounds. Then draw the box, widened to take in its fading edges.
    uint kind = mode & KIND_BITS;
    if (kind == ITEM_BOX || kind == ITEM_NEAREST || kind == ITEM_LINEAR) {
        mat2 to_box = mat2(steps);
        vec2 low = edges.xy - 0.625 * units_per_pixel, high = edges.zw + 0.625 * units_per_pixel;
        vec2 box = high - low, size = bounds.zw - bounds.xy;
        if (box.x * box.y < size.x * size.y * abs(determinant(to_box)))
            position = bounds.xy + 0.5 + inverse(to_box) * (mix(low, high, corner) - in_start);
    }
    gl_Position = vec4((position - pass.origin) * pass.to_clip - 1.0, 0.0, 1.0);
}
