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

/*
 * Pixels are widened once, into planes, before their many taps. Of a source that is taken for white only the alphas
 * count, so one plane holds those of two vectors, and two are blurred for the price of half of one.
 */
#define PLANE_SIZE MAX(BLUR_PIECE + 2 * MAX_BLUR_RADIUS + 2 * LANES, (MAX_RASTER_ROWS + 2 * MAX_BLUR_RADIUS) * LANES)

typedef struct {
    uint32_t first[PLANE_SIZE], second[PLANE_SIZE];
} Planes;

/* `other` is how far away the second vector of a white source is. */
ALWAYS_INLINE void put_in_planes(Planes *planes, int at, const Pixel *from, ptrdiff_t other, bool whitens)
{
    Wide wide = widen(load(from));
    U16 first = whitens ? (U16)(load(from) >> 24 | load(from + other) >> 24 << 16) : wide.blue_red;
    store(planes->first + at, (U32)(first << BLUR_BITS));
    if (!whitens)
        store(planes->second + at, (U32)(wide.green_alpha << BLUR_BITS));
}

ALWAYS_INLINE void convolve(Pixel *to, ptrdiff_t other, const Planes *planes, int at, int step, const Bell *bell,
                            bool whitens)
{
    U16 first = (U16){0} + (1 << (BLUR_BITS - 1)), second = first;
    for (ptrdiff_t i = 0, before = at, after = at; i <= bell->radius; i++, before -= step, after += step) {
        first += times_fraction((U16)load(planes->first + before) + (U16)load(planes->first + after), bell->weights[i]);
        if (!whitens)
            second += times_fraction((U16)load(planes->second + before) + (U16)load(planes->second + after),
                                     bell->weights[i]);
    }
    Wide sum = {first >> BLUR_BITS, second >> BLUR_BITS};
    if (whitens) {
        U16 low = spread_low((U32)sum.blue_red), high = spread_low((U32)sum.blue_red >> 16);
        store(to + other, narrow((Wide){high, high}));
        sum = (Wide){low, low};
    }
    store(to, narrow(sum));
}

/* The edges of the image go on. */
ALWAYS_INLINE void repeat_value(Planes *planes, int from, int first, int end, bool whitens)
{
    for (int i = first; i < end; i++) {
        planes->first[i] = planes->first[from];
        if (!whitens)
            planes->second[i] = planes->second[from];
    }
}

ALWAYS_INLINE void blur_across(const Patch at, const Bitmap *image, const Bell *bell, bool whitens)
{
    Planes planes;
    const int radius = bell->radius;
    for (int y = 0; y < at.rows; y += 1 + whitens) {
        const Pixel *from = bitmap_at(image, 0, at.dy + y);
        int other = y + 1 < at.rows;
        for (int x = 0; x < at.width; x += BLUR_PIECE) {
            int count = MIN(BLUR_PIECE, at.width - x), first = MAX(x - radius, 0),
                end = MIN(x + count + radius, at.width);
            int origin = x - radius;
            for (int i = first; i < end; i += LANES)
                put_in_planes(&planes, i - origin, from + i, (ptrdiff_t)other * image->stride, whitens);
            repeat_value(&planes, first - origin, 0, first - origin, whitens);
            repeat_value(&planes, end - 1 - origin, end - origin, ROUND_UP(count, LANES) + 2 * radius, whitens);
            for (int i = 0; i < count; i += LANES)
                convolve(at.first + y * at.stride + x + i, other * at.stride, &planes, radius + i, 1, bell, whitens);
        }
    }
}

ALWAYS_INLINE void blur_down(const Patch at, const Bitmap *image, const Bell *bell, bool whitens)
{
    Planes planes;
    const Bitmap source = *image;
    const int radius = bell->radius, last = at.item->texels.y1 - 1;
    for (int x = 0; x < at.width; x += (1 + whitens) * LANES) {
        int other = x + LANES < at.width ? LANES : 0;
        for (int y = 0; y < at.rows + 2 * radius; y++)
            put_in_planes(&planes, y * LANES, bitmap_at(&source, x, CLAMP(at.dy + y - radius, 0, last)), other,
                          whitens);
        for (int y = 0; y < at.rows; y++)
            convolve(at.first + y * at.stride + x, other, &planes, (y + radius) * LANES, LANES, bell, whitens);
    }
}

static inline void blur(const Patch *patch, const Bitmap *image)
{
    const Item *item = patch->item;
    Bell bell;
    bell_init(&bell, item->du_dx + item->dv_dy);
    if (item->dv_dy == 0 && item->p0 != 0)
        blur_across(*patch, image, &bell, true);
    else if (item->dv_dy == 0)
        blur_across(*patch, image, &bell, false);
    else if (item->p0 != 0)
        blur_down(*patch, image, &bell, true);
    else
        blur_down(*patch, image, &bell, false);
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
