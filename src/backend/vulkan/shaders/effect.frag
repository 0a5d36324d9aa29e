// Blurs, recolours, and blends where the device cannot, as cpu/kernels/effects.h and blends.h do.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "texels.glsl"

#define BLURS (TRAITS & 2)
#define RECOLORS (TRAITS & 4)

// For a blend: a copy of what the layer goes onto.
layout(set = 1, binding = 0) uniform sampler2D target;

// RelumeBlend's.
const uint MULTIPLY = 13, OVERLAY = 14, DARKEN = 15, LIGHTEN = 16, COLOR_DODGE = 17, COLOR_BURN = 18, HARD_LIGHT = 19,
           SOFT_LIGHT = 20, DIFFERENCE = 21, HUE = 23, SATURATION = 24, COLOR = 25, LUMINOSITY = 26;

vec4 blur(ivec2 at)
{
    float deviation = steps.x + steps.w, height = 1.0, total = 1.0;
    // Each height of the bell is the last times a ratio, which itself falls by a constant ratio.
    float ratio = exp(-0.5 / max(deviation * deviation, 1e-6)), fall = ratio * ratio;
    ivec2 stride = steps.w == 0.0 ? ivec2(1, 0) : ivec2(0, 1);
    vec4 sum = fetch(at);
    for (int i = 1, radius = int(ceil(3.0 * deviation)); i <= radius; i++) {
        height *= ratio;
        ratio *= fall;
        total += 2.0 * height;
        sum += height * (fetch(max(at - i * stride, 0)) + fetch(min(at + i * stride, texels.zw)));
    }
    return nearest((edges.x != 0.0 ? sum.aaaa : sum) / total) * (1.0 / 255.0);
}

vec4 straighten(vec4 pixel)
{
    return vec4(pixel.rgb / max(pixel.a, 1.0), pixel.a * (1.0 / 255.0));
}

vec4 pack(vec3 rgb, float alpha)
{
    return nearest(vec4(clamp(rgb, 0.0, alpha), alpha) * 255.0) * (1.0 / 255.0);
}

vec4 recolor(vec4 source)
{
    bool is_linear = (mode & KIND_BITS) == ITEM_RECOLOR_LINEAR;
    vec3 rgb = source.rgb;
    if (is_linear)
        rgb = mix(pow((rgb + 0.055) / 1.055, vec3(2.4)), rgb / 12.92, lessThanEqual(rgb, vec3(0.04045)));
    rgb = clamp(rgb * mat3(start.xy, steps, edges.xyz) + edges.w, 0.0, 1.0);
    if (is_linear)
        rgb = mix(1.055 * pow(rgb, vec3(1.0 / 2.4)) - 0.055, rgb * 12.92, lessThanEqual(rgb, vec3(0.0031308)));
    return pack(rgb * source.a, source.a);
}

vec3 hard_light(vec3 below, vec3 above)
{
    return mix(1.0 - 2.0 * (1.0 - below) * (1.0 - above), 2.0 * below * above, lessThanEqual(above, vec3(0.5)));
}

vec3 soft_light(vec3 below, vec3 above)
{
    vec3 lifted = mix(sqrt(below), ((16.0 * below - 12.0) * below + 4.0) * below, lessThanEqual(below, vec3(0.25)));
    return below + (2.0 * above - 1.0) * mix(lifted - below, below * (1.0 - below), lessThanEqual(above, vec3(0.5)));
}

// A device's division may make 0.9999999 of a full channel, where these two blends jump.
vec3 dodge(vec3 below, vec3 above)
{
    return min(below * step(1e-4, below) / max(1.0 - above, 1e-6), 1.0);
}

float luminosity(vec3 rgb)
{
    return dot(rgb, vec3(0.3, 0.59, 0.11));
}

float lowest(vec3 rgb)
{
    return min(min(rgb.r, rgb.g), rgb.b);
}

float saturation(vec3 rgb)
{
    return max(max(rgb.r, rgb.g), rgb.b) - lowest(rgb);
}

vec3 combine(vec3 hue, vec3 saturated, vec3 luminous)
{
    vec3 rgb = (hue - lowest(hue)) * (saturation(saturated) / max(saturation(hue), 1e-6));
    float own = luminosity(rgb), wanted = luminosity(luminous);
    return wanted + (rgb - own) * min(min(wanted / max(own, 1e-6), (1.0 - wanted) / max(saturation(rgb) - own, 1e-6)), 1.0);
}

vec3 mix_colors(uint blend, vec3 below, vec3 above)
{
    if (blend >= HUE)
        return combine(blend == HUE || blend == COLOR ? above : below,
                       blend == SATURATION || blend == COLOR ? above : below, blend == LUMINOSITY ? above : below);
    switch (blend) {
    case MULTIPLY: return below * above;
    case OVERLAY: return hard_light(above, below);
    case DARKEN: return min(below, above);
    case LIGHTEN: return max(below, above);
    case COLOR_DODGE: return dodge(below, above);
    case COLOR_BURN: return 1.0 - dodge(1.0 - below, 1.0 - above);
    case HARD_LIGHT: return hard_light(below, above);
    case SOFT_LIGHT: return soft_light(below, above);
    case DIFFERENCE: return abs(below - above);
    default: return below + above - 2.0 * below * above;
    }
}

vec4 blend(vec4 above, vec4 below)
{
    float both = above.a * below.a;
    vec3 mixed = mix_colors(mode >> 4 & 31, below.rgb, above.rgb);
    return pack((above.a - both) * above.rgb + (below.a - both) * below.rgb + both * mixed, above.a + below.a - both);
}

void main()
{
    ivec2 at = ivec2(this_pixel() - bounds.xy);
#if BLURS
    result = blur(at);
#elif RECOLORS
    result = recolor(straighten(fetch(at)));
#else
    result = blend(straighten(tint(fetch(at))), straighten(nearest(texelFetch(target, at, 0) * 255.0)));
#endif
}
