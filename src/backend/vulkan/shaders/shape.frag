// Shades the strips of a shape with a colour, a layer, a pattern or a gradient, as cpu/kernels/paints.h does.
#version 450
#extension GL_GOOGLE_include_directive : require
#define SHAPES
#include "texels.glsl"

#define HAS_LAYERS (TRAITS & 2)
#define HAS_PATTERNS (TRAITS & 4)
#define HAS_RAMPS (TRAITS & 8)

const float FURTHEST_TEXEL = 16777216.0;

// False where no circle passes through.
bool along_circles(vec2 at, out float t)
{
    float reach = edges.x, radius = edges.y, growth = edges.z;
    precise float a = (reach - growth) * (reach + growth), b = at.x * reach + radius * growth;
    precise float c = at.x * at.x + at.y * at.y - radius * radius, discriminant = b * b - a * c;
    float root = sqrt(max(discriminant, 0.0)), q = b < 0.0 ? b - root : b + root;
    float first = q != 0.0 ? c / q : 0.0, second = a != 0.0 ? q * (1.0 / a) : first, high = max(first, second);
    t = radius + high * growth >= 0.0 ? high : min(first, second);
    return discriminant >= 0.0 && radius + t * growth >= 0.0 && (q != 0.0 || a != 0.0);
}

float turns_of(vec2 at)
{
    vec2 size = abs(at);
    float slope = min(size.x, size.y) / max(max(size.x, size.y), 1e-20), s = slope * slope;
    precise float turns =
        slope * (0.999866 + s * (-0.3302995 + s * (0.180141 + s * (-0.085133 + s * 0.0208351)))) * 0.15915494;
    turns = size.y > size.x ? 0.25 - turns : turns;
    turns = at.x < 0.0 ? 0.5 - turns : turns;
    return at.y < 0.0 ? 1.0 - turns : turns;
}

vec4 sample_ramp(uint kind, vec2 at)
{
    float t = kind == ITEM_CONIC ? turns_of(at) : at.x;
    if (kind == ITEM_RADIAL && !along_circles(at, t))
        return vec4(0.0);
    const int RAMP_WIDTH = 128;
    float size = float(RAMP_WIDTH * (texels.w + 1));
    precise float place = t * (size - 2.0) + 1.0;
    int index = int(clamp(place, 0.0, size - 1.0));
    return fetch(ivec2(index % RAMP_WIDTH, index / RAMP_WIDTH));
}

// `at` is whole.
vec4 texel_at(vec2 at)
{
    vec2 size = vec2(texels.zw + 1);
    at -= floor((at + 0.5) / size) * size * edges.xy;
    vec2 inside = clamp(at, vec2(0.0), size - 1.0);
    return (inside - at) * (1.0 - edges.xy) == vec2(0.0) ? fetch(ivec2(inside)) : vec4(0.0);
}

vec4 sample_pattern(vec2 at)
{
    at = clamp(edges.z != 0.0 ? at : at - 0.5, -FURTHEST_TEXEL, FURTHEST_TEXEL);
    vec2 first = floor(at), weight = floor((at - first) * 32767.0) * (1.0 / 32768.0);
    if (edges.z != 0.0)
        return texel_at(first);
    return between(between(texel_at(first), texel_at(first + vec2(1.0, 0.0)), weight.x),
                   between(texel_at(first + vec2(0.0, 1.0)), texel_at(first + 1.0), weight.x), weight.y);
}

void main()
{
    uint kind = mode & KIND_BITS;
    vec2 pixel = this_pixel(), at = map(pixel - bounds.xy);

    vec4 paint = color;
#if HAS_LAYERS
    if (kind == ITEM_GROUP_END)
        paint = fetch(ivec2(at));
#endif
#if HAS_PATTERNS
    if (kind == ITEM_PATTERN)
        paint = tint(sample_pattern(at));
#endif
#if HAS_RAMPS
    if (kind >= ITEM_AXIAL && kind <= ITEM_CONIC)
        paint = tint(sample_ramp(kind, at));
#endif

    uvec2 in_strip = uvec2(pixel - strip.xy);
    uint word = (coverage.x >> 2) + (in_strip.x & ~3u) + in_strip.y;
    uint alpha = in_strip.x < strip.z ? words[word] >> 8 * (in_strip.x & 3) : coverage.y >> 8 * in_strip.y;
    result = nearest(paint * float(alpha & 255) * (1.0 / 255.0)) * (1.0 / 255.0);
}
