// Places a quad on one strip of a shape and the gap after it.
#version 450
#extension GL_GOOGLE_include_directive : require
#define SHAPES
#include "corners.glsl"

layout(location = 0) in ivec4 in_strip;  // x, y, width and gap
layout(location = 1) in uvec3 in_source; // its alphas, those of its gap, and its item

const int STRIP_ROWS = 4;

uvec2 pair(uint at)
{
    return uvec2(words[at], words[at + 1]);
}

ivec4 rectangle(uint at)
{
    return ivec4(pair(at).xxyy << uvec4(16, 0, 16, 0)) >> 16;
}

vec4 floats(uint at)
{
    return uintBitsToFloat(uvec4(pair(at), pair(at + 2)));
}

void main()
{
    uint item = in_source.z * 16;
    describe(rectangle(item), rectangle(item + 2), pair(item + 4), uintBitsToFloat(pair(item + 6)), floats(item + 8),
             floats(item + 12));
    strip = in_strip.xyz;
    coverage = in_source.xy;
    vec2 position = corner_of(in_strip.xy, in_strip.xy + ivec2(in_strip.z + in_strip.w, STRIP_ROWS));
    place(clamp(position, bounds.xy, bounds.zw));
}
