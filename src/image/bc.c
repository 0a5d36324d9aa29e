/* Decodes BC1 (DXT1, opaque) and BC3 (DXT5) blocks. */
#include "image/codecs.h"

#include <string.h>

static uint32_t widen_565(uint32_t color)
{
    uint32_t red = color >> 11, green = color >> 5 & 63, blue = color & 31;
    return (red << 3 | red >> 2) | (green << 2 | green >> 4) << 8 | (blue << 3 | blue >> 2) << 16;
}

/* `step` parts of the way from a to b, out of `steps`. */
static uint32_t between(uint32_t a, uint32_t b, uint32_t step, uint32_t steps)
{
    return (a * (steps - step) + b * step + steps / 2) / steps;
}

static uint32_t color_between(uint32_t a, uint32_t b, uint32_t step, uint32_t steps)
{
    uint32_t color = 0;
    for (int shift = 0; shift < 24; shift += 8)
        color |= between(a >> shift & 0xff, b >> shift & 0xff, step, steps) << shift;
    return color;
}

static void decode_colors(const uint8_t *block, bool always_four, uint32_t texels[16])
{
    uint16_t ends[2];
    uint32_t indices;
    memcpy(ends, block, sizeof ends);
    memcpy(&indices, block + 4, sizeof indices);
    uint32_t a = widen_565(ends[0]), b = widen_565(ends[1]);
    bool four = always_four || ends[0] > ends[1];
    uint32_t palette[4] = {a, b, four ? color_between(a, b, 1, 3) : color_between(a, b, 1, 2),
                           four ? color_between(a, b, 2, 3) : 0};
    for (int i = 0; i < 16; i++)
        texels[i] = palette[indices >> 2 * i & 3] | 0xff000000;
}

static void decode_alphas(const uint8_t *block, uint32_t texels[16])
{
    uint32_t a = block[0], b = block[1], palette[8] = {a, b, [6] = 0, [7] = 0xff};
    for (uint32_t step = 1; step < (a > b ? 7 : 5); step++)
        palette[step + 1] = a > b ? between(a, b, step, 7) : between(a, b, step, 5);
    uint64_t indices = 0;
    memcpy(&indices, block + 2, 6);
    for (int i = 0; i < 16; i++)
        texels[i] = (texels[i] & 0xffffff) | palette[indices >> 3 * i & 7] << 24;
}

void decode_bc(ImageFormat format, const uint8_t *blocks, const Bitmap *rgba)
{
    bool has_alpha = format == IMAGE_BC3;
    for (int y = 0; y < rgba->height; y += 4) {
        for (int x = 0; x < rgba->width; x += 4, blocks += image_block_size(format)) {
            uint32_t texels[16];
            decode_colors(has_alpha ? blocks + 8 : blocks, has_alpha, texels);
            if (has_alpha)
                decode_alphas(blocks, texels);
            bitmap_copy(rgba, x, y, &(Bitmap){texels, MIN(4, rgba->width - x), MIN(4, rgba->height - y), 4});
        }
    }
}
