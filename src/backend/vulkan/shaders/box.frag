// Shades colours, images and layers in boxes.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "texels.glsl"

#define HAS_UNFILTERED (TRAITS & 2)
#define HAS_FILTERED (TRAITS & 4)
#define HAS_EDGES (TRAITS & 8)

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
    vec2 pixel = this_pixel(), offset = pixel - bounds.xy, at = map(offset);

    vec4 paint = color;
#if HAS_FILTERED
    if (kind == ITEM_LINEAR)
        paint = tint(sample_linear(at));
#endif
#if HAS_UNFILTERED
    if (kind >= ITEM_BLIT && kind != ITEM_LINEAR)
        paint = tint(fetch(ivec2(clamp(at, vec2(0.0), vec2(texels.zw)))));
#endif
#if HAS_EDGES
    if (kind != ITEM_FILL && kind != ITEM_BLIT && kind != ITEM_GROUP_END) {
        vec2 inside = min(at - edges.xy, edges.zw - at) * start.zw + 0.5;
        vec2 coverage = min(max(inside, 0.0), min((edges.zw - edges.xy) * start.zw, 1.0));
        bool in_bounds = all(greaterThanEqual(offset, vec2(0.0))) && all(lessThan(pixel, bounds.zw));
        paint = in_bounds ? nearest(paint * (floor(coverage.x * coverage.y * 32767.0) * (1.0 / 32768.0))) : vec4(0.0);
    }
#endif
    result = paint * (1.0 / 255.0);
}
