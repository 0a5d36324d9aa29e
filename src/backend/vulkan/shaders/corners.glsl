// What both vertex shaders pass on.
#define VARYING out
#include "item.glsl"

// Returns the units of u and of v in a pixel.
vec2 describe(ivec4 item_bounds, ivec4 item_texels, uvec2 color_mode, vec2 item_start, vec4 item_steps, vec4 item_edges)
{
    vec2 units_per_pixel = sqrt(max(item_steps.xy * item_steps.xy + item_steps.zw * item_steps.zw, 1e-30));
    bounds = vec4(item_bounds);
    texels = ivec4(item_texels.xy, item_texels.zw - item_texels.xy - 1);
    start = vec4(item_start, 1.0 / units_per_pixel);
    steps = item_steps;
    edges = item_edges;
    color = vec4(uvec4(color_mode.x) >> uvec4(16, 8, 0, 24) & 255u);
    mode = color_mode.y;
    return units_per_pixel;
}

vec2 corner_of(vec2 low, vec2 high)
{
    return mix(low, high, bvec2(gl_VertexIndex & 1, gl_VertexIndex >> 1));
}

void place(vec2 position)
{
    gl_Position = vec4((position - pass.origin) * pass.to_clip - 1.0, 0.0, 1.0);
}
