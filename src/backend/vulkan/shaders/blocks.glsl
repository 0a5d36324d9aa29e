// Fetches one texel of a compressed image. The device decodes ETC. BC is decoded here as in image/bc.c, since a GPU's
// own decoder can be 5 levels from that; the image then holds the blocks' bytes, four to a texel.

uint word_at(ivec2 at)
{
    return packUnorm4x8(texelFetch(image, at, 0).bgra);
}

vec3 widen_565(uint color)
{
    uvec3 bits = uvec3(color) >> uvec3(11, 5, 0) & uvec3(31, 63, 31);
    return vec3(bits << uvec3(3, 2, 3) | bits >> uvec3(2, 4, 2));
}

// Indices 0 and 1 are the ends, and the others the steps from the first to the second.
vec3 palette(vec3 a, vec3 b, uint index, float steps)
{
    float along = index == 0 ? 0.0 : index == 1 ? steps : float(index - 1);
    return floor((a * (steps - along) + b * along + floor(steps * 0.5) + 0.5) / steps);
}

vec3 block_color(ivec2 block, uint texel, bool always_four)
{
    uint ends = word_at(block), index = word_at(block + ivec2(1, 0)) >> 2 * texel & 3;
    uint a = ends & 0xffff, b = ends >> 16;
    bool four = always_four || a > b;
    return !four && index == 3 ? vec3(0.0) : palette(widen_565(a), widen_565(b), index, four ? 3.0 : 2.0);
}

float block_alpha(ivec2 block, uint texel)
{
    uint low = word_at(block), high = word_at(block + ivec2(1, 0));
    uint indices = texel < 8 ? low >> 16 | high << 16 : high >> 8;
    uint a = low & 0xff, b = low >> 8 & 0xff, index = indices >> 3 * (texel & 7) & 7;
    return a <= b && index >= 6 ? float(index - 6) * 255.0 : palette(vec3(a), vec3(b), index, a > b ? 7.0 : 5.0).x;
}

vec4 fetch_from_bc(ivec2 at, bool has_alpha)
{
    uint texel = (at.y & 3) * 4 + (at.x & 3);
    ivec2 block = (at >> 2) * ivec2(has_alpha ? 4 : 2, 1);
    return vec4(block_color(block + ivec2(has_alpha ? 2 : 0, 0), texel, has_alpha),
                has_alpha ? block_alpha(block, texel) : 255.0);
}

vec4 fetch_from_etc(ivec2 at, bool is_pair)
{
    vec4 texel = texelFetch(image, at, 0);
    if (is_pair)
        texel.a = texelFetch(image, at + ivec2(0, textureSize(image, 0).y / 2), 0).g;
    return nearest(texel * 255.0);
}

// Premultiplied, from 0 to 255.
vec4 fetch_from_blocks(ivec2 at)
{
    uint format = mode >> FORMAT_SHIFT & FORMAT_BITS;
    vec4 texel = format <= IMAGE_BC3 ? fetch_from_bc(at, format == IMAGE_BC3)
                                     : fetch_from_etc(at, format == IMAGE_ETC2_PAIR);
    bool straight = (mode & STRAIGHT_TEXELS) != 0;
    return vec4(straight ? nearest(texel * texel.a * (1.0 / 255.0)).rgb : min(texel.rgb, texel.a), texel.a);
}
