// Shades an item with the CPU kernels' arithmetic, on values from 0 to 255. Filtering is done here and not by the
// sampler, so that it is the same on every device, stops at the source's edge and ignores the place in the atlas.
#version 450
#extension GL_GOOGLE_include_directive : require
#define VARYING in
#include "item.glsl"

layout(set = 0, binding = 0) uniform sampler2D image;
layout(location = 0) out vec4 result;

// What the pipeline's items may need. pipeline.h has them in the same order.
layout(constant_id = 0) const bool IMAGE_HOLDS_BLOCKS = false;
layout(constant_id = 1) const bool HAS_UNFILTERED = true;
layout(constant_id = 2) const bool HAS_FILTERED = true;
layout(constant_id = 3) const bool HAS_EDGES = true;

vec4 nearest(vec4 value)
{
    return floor(value + 0.5);
}

#include "blocks.glsl"

vec4 fetch(ivec2 at)
{
    if (IMAGE_HOLDS_BLOCKS)
        return fetch_from_blocks(texels.xy + at);
    return nearest(texelFetch(image, texels.xy + at, 0) * 255.0);
}

vec4 between(vec4 a, vec4 b, float fraction)
{
    return a + nearest((b - a) * fraction);
}

vec4 sample_linear(vec2 at)
{
    vec2 place = floor(clamp(at - 0.5, vec2(0.0), vec2(texels.zw)) * 32768.0) * (1.0 / 32768.0);
    vec2 weight = fract(place);
    ivec2 first = ivec2(place), second = min(first + 1, texels.zw);
    return between(between(fetch(first), fetch(ivec2(second.x, first.y)), weight.x),
                   between(fetch(ivec2(first.x, second.y)), fetch(second), weight.x), weight.y);
}

void main()
{
    uint kind = mode & KIND_BITS;
    vec2 pixel = floor(gl_FragCoord.xy) + pass.origin, offset = pixel - bounds.xy;
    precise vec2 at = (start.xy + offset.y * steps.zw) + offset.x * steps.xy;

    vec4 paint = color;
    if (HAS_FILTERED && kind == ITEM_LINEAR)
        paint = nearest(sample_linear(at) * color * (1.0 / 255.0));
    else if (HAS_UNFILTERED && kind >= ITEM_BLIT)
        paint = nearest(fetch(ivec2(clamp(at, vec2(0.0), vec2(texels.zw)))) * color * (1.0 / 255.0));

    if (HAS_EDGES && kind != ITEM_FILL && kind != ITEM_BLIT && kind != ITEM_GROUP_END) {
        vec2 inside = min(at - edges.xy, edges.zw - at) * start.zw + 0.5;
        vec2 coverage = min(max(inside, 0.0), min((edges.zw - edges.xy) * start.zw, 1.0));
        bool in_bounds = all(greaterThanEqual(offset, vec2(0.0))) && all(lessThan(pixel, bounds.zw));
        paint = in_bounds ? nearest(paint * (floor(coverage.x * coverage.y * 32767.0) * (1.0 / 32768.0))) : vec4(0.0);
    }
    result = paint * (1.0 / 255.0);
}
