// What all the fragment shaders share. They repeat the CPU kernels' arithmetic, on values from 0 to 255. Filtering is
// done here and not by the sampler, so that it is the same on every device and ignores the place in the atlas.
#define VARYING in
#include "item.glsl"

layout(set = 0, binding = 0) uniform sampler2D image;
layout(location = 0) out vec4 result;

vec4 nearest(vec4 value)
{
    return floor(value + 0.5);
}

// The bits of TRAITS are those of pipeline.h.
#define READS_BLOCKS (TRAITS & 1)
#if READS_BLOCKS
#include "blocks.glsl"
#endif

vec4 fetch(ivec2 at)
{
#if READS_BLOCKS
    return fetch_from_blocks(texels.xy + at);
#else
    return nearest(texelFetch(image, texels.xy + at, 0) * 255.0);
#endif
}

vec4 between(vec4 a, vec4 b, float fraction)
{
    return a + nearest((b - a) * fraction);
}

vec4 tint(vec4 paint)
{
    return nearest(paint * color * (1.0 / 255.0));
}

vec2 this_pixel()
{
    return floor(gl_FragCoord.xy) + pass.origin;
}

// U and V, at an offset in the bounds.
vec2 map(vec2 offset)
{
    precise vec2 at = (start.xy + offset.y * steps.zw) + offset.x * steps.xy;
    return at;
}
