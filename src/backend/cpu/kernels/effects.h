/* Blurring and recolouring. Each fills whole rows of a layer, and may write into the slack after them. */
#pragma once

#include "backend/cpu/kernels/pixels.h"

/* Sums keep this many bits below a level: two channels of 255 still fit a signed 16-bit number. */
#define BLUR_BITS 6

/* Rows are blurred in pieces of this many pixels. */
#define BLUR_PIECE 256

typedef struct {
    int radius;
    U16 weights[MAX_BLUR_RADIUS + 1]; /* in 32768ths; that of the centre is halved, as it is taken twice */
} Bell;

static inline void bell_init(Bell *bell, float deviation)
{
    float heights[MAX_BLUR_RADIUS + 1], sum = 1;
    bell->radius = (int)ceilf(3 * deviation);
    for (int i = 1; i <= bell->radius; i++)
        sum += 2 * (heights[i] = expf((float)(i * i) / (-2 * deviation * deviation)));
    uint16_t rest = 16384;
    for (int i = 1; i <= bell->radius; i++) {
        uint16_t weight = (uint16_t)lrintf(heights[i] / sum * 32768);
        bell->weights[i] = (U16){0} + weight;
        rest -= weight;
    }
    bell->weights[0] = (U16){0} + rest;
}

/* `taps` has the rows or the shifts of one, from -radius to radius. */
ALWAYS_INLINE void convolve(Pixel *to, const Pixel *const *taps, int count, const Bell *bell, bool whitens)
{
    for (int x = 0; x < count; x += LANES) {
        Wide sum = {(U16){0} + (1 << (BLUR_BITS - 1)), (U16){0} + (1 << (BLUR_BITS - 1))};
        for (int i = 0; i <= bell->radius; i++) {
            Wide a = widen(load(taps[-i] + x)), b = widen(load(taps[i] + x));
            if (!whitens)
                sum.blue_red += times_fraction((a.blue_red + b.blue_red) << BLUR_BITS, bell->weights[i]);
            sum.green_alpha += times_fraction((a.green_alpha + b.green_alpha) << BLUR_BITS, bell->weights[i]);
        }
        U32 pixels = narrow((Wide){sum.blue_red >> BLUR_BITS, sum.green_alpha >> BLUR_BITS});
        store(to + x, whitens ? narrow((Wide){spread_alpha(pixels), spread_alpha(pixels)}) : pixels);
    }
}

static inline void blur_across(Pixel *to, const Pixel *from, int width, const Bell *bell, bool whitens)
{
    Pixel padded[BLUR_PIECE + 2 * MAX_BLUR_RADIUS + LANES];
    const Pixel *taps[2 * MAX_BLUR_RADIUS + 1];
    int radius = bell->radius;
    for (int i = 0; i <= 2 * MAX_BLUR_RADIUS; i++)
        taps[i] = padded + i;
    for (int x = 0; x < width; x += BLUR_PIECE) {
        int count = MIN(BLUR_PIECE, width - x), first = MAX(x - radius, 0), end = MIN(x + count + radius, width);
        int before = first - (x - radius);
        for (int i = 0; i < before; i++)
            padded[i] = from[0];
        memcpy(padded + before, from + first, (size_t)(end - first) * sizeof(Pixel));
        for (int i = before + end - first; i < count + 2 * radius + LANES; i++)
            padded[i] = from[end - 1];
        if (whitens)
            convolve(to + x, taps + radius, count, bell, true);
        else
            convolve(to + x, taps + radius, count, bell, false);
    }
}

static inline void blur(const Patch *patch, const Bitmap *image)
{
    const Item *item = patch->item;
    Bell bell;
    bell_init(&bell, item->du_dx + item->dv_dy);
    for (int y = 0; y < patch->rows; y++) {
        Pixel *row = patch->first + y * patch->stride;
        if (item->dv_dy == 0) {
            blur_across(row, bitmap_at(image, 0, patch->dy + y), patch->width, &bell, item->p0 != 0);
            continue;
        }
        const Pixel *taps[2 * MAX_BLUR_RADIUS + 1];
        for (int i = -MAX_BLUR_RADIUS; i <= MAX_BLUR_RADIUS; i++)
            taps[MAX_BLUR_RADIUS + i] = bitmap_at(image, 0, CLAMP(patch->dy + y + i, 0, item->texels.y1 - 1));
        convolve(row, taps + MAX_BLUR_RADIUS, patch->width, &bell, false);
    }
}

/* Only canvases in Display P3 come this way. */
static inline F32 apply_curve(F32 value, bool to_light)
{
    for (int i = 0; i < LANES; i++) {
        float v = value[i];
        if (to_light)
            value[i] = v <= 0.04045F ? v / 12.92F : powf((v + 0.055F) / 1.055F, 2.4F);
        else
            value[i] = v <= 0.0031308F ? v * 12.92F : 1.055F * powf(v, 1 / 2.4F) - 0.055F;
    }
    return value;
}

static inline void recolor(const Patch *patch, const Bitmap *image)
{
    const Item item = *patch->item;
    bool is_linear = item.kind == ITEM_RECOLOR_LINEAR;
    for (int y = 0; y < patch->rows; y++) {
        for (int x = 0; x < patch->width; x += LANES) {
            Straight source = straighten(load(bitmap_at(image, x, patch->dy + y)) & first_lanes(patch->width - x));
            for (int i = 0; is_linear && i < 3; i++)
                source.rgb[i] = apply_curve(source.rgb[i], true);
            F32 rgb[3];
            for (int i = 0; i < 3; i++) {
                const float *row = item.matrix + 3 * i;
                rgb[i] = within(row[0] * source.rgb[0] + row[1] * source.rgb[1] + row[2] * source.rgb[2] + item.offset,
                                0, 1);
                rgb[i] = (is_linear ? apply_curve(rgb[i], false) : rgb[i]) * source.alpha;
            }
            store(patch->first + y * patch->stride + x, pack(rgb, source.alpha));
        }
    }
}
