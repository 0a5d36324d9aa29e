/* The loop for items that have a box. */
#pragma once

#include "backend/cpu/kernels/pixels.h"

/* One pair of a box's edges. */
typedef struct {
    F32 low, high, pixels_per_unit, most_coverage;
    float first, last, slope; /* the edges reach from first + dy * slope to last + dy * slope, in dx */
} Sides;

ALWAYS_INLINE Sides edges_of(float start, float per_dx, float per_dy, float low, float high)
{
    float units_per_pixel = sqrtf(MAX(per_dx * per_dx + per_dy * per_dy, 1e-30F)), scale = 1 / units_per_pixel;
    Sides edges = {splat_float(low),
                   splat_float(high),
                   splat_float(scale),
                   splat_float(MIN((high - low) * scale, 1)),
                   -INFINITY,
                   INFINITY,
                   0};
    /* Edges that run almost along the rows say little about where a row starts, and say it imprecisely. */
    if (fabsf(per_dx) * 64 > units_per_pixel) {
        float run = 1 / per_dx, margin = 0.5F * units_per_pixel;
        float a = (low - margin - start) * run, b = (high + margin - start) * run;
        edges.first = MIN(a, b);
        edges.last = MAX(a, b);
        edges.slope = -per_dy * run;
    }
    return edges;
}

ALWAYS_INLINE F32 coverage_between(const Sides *edges, F32 at)
{
    F32 inside = at_most(at - edges->low, edges->high - at) * edges->pixels_per_unit + 0.5F;
    return at_most(at_least(inside, splat_float(0)), edges->most_coverage);
}

/* A rectangle of an image. */
typedef struct {
    const Pixel *corner;
    I32 stride;
    F32 last_u, last_v;
} Texels;

ALWAYS_INLINE Wide sample_nearest(const Texels *texels, F32 u, F32 v)
{
    I32 x = truncate_float(at_most(at_least(u, splat_float(0)), texels->last_u));
    I32 y = truncate_float(at_most(at_least(v, splat_float(0)), texels->last_v));
    return widen(gather(texels->corner, y * texels->stride + x));
}

/* The first of the two texels along one axis, with the weight of the second in its 15 low bits. */
ALWAYS_INLINE I32 place_between(F32 at, F32 last)
{
    return truncate_float(at_most(at_least(at - 0.5F, splat_float(0)), last) * 32768);
}

/* In the last column the texel to the right is read, from the next row or the slack, but has no weight. */
ALWAYS_INLINE Wide sample_across(const Pixel *corner, I32 indices, U16 weight)
{
    U32 left, right;
    gather_pairs(corner, indices, &left, &right);
    return mix(widen(left), widen(right), weight);
}

ALWAYS_INLINE Wide sample_linear(const Texels *texels, F32 u, F32 v)
{
    I32 x = place_between(u, texels->last_u), y = place_between(v, texels->last_v);
    I32 lower_weight = y & 32767, upper = (y >> 15) * texels->stride + (x >> 15);
    U16 across = spread_low((U32)(x & 32767));
    return mix(sample_across(texels->corner, upper, across),
               sample_across(texels->corner, upper + (texels->stride & (lower_weight != 0)), across),
               spread_low((U32)lower_weight));
}

ALWAYS_INLINE Texels texels_of(const Item *item, const Bitmap *image)
{
    return (Texels){bitmap_at(image, item->texels.x0, item->texels.y0), (I32)splat((uint32_t)image->stride),
                    splat_float((float)(pixel_rect_width(item->texels) - 1)),
                    splat_float((float)(pixel_rect_height(item->texels) - 1))};
}

/* The one loop for everything that has a box. Constant arguments strip it down to each kind. */
ALWAYS_INLINE void draw_box(const Patch *patch, const Bitmap *image, ItemKind kind, bool tinted)
{
    const Item item = *patch->item;
    const Sides sides = edges_of(item.u, item.du_dx, item.du_dy, item.u0, item.u1);
    const Sides ends = edges_of(item.v, item.dv_dx, item.dv_dy, item.v0, item.v1);
    const Wide color = widen(splat(item.color));
    const Texels texels = kind == ITEM_BOX ? (Texels){0} : texels_of(&item, image);

    const Patch at = *patch;
    const float left = (float)at.dx, right = (float)(at.dx + at.width);
    for (int y = 0; y < at.rows; y++) {
        Pixel *row = at.first + y * at.stride - at.dx;
        float dy = (float)(at.dy + y), row_u = item.u + dy * item.du_dy, row_v = item.v + dy * item.dv_dy;
        float first = MAX(sides.first + dy * sides.slope, ends.first + dy * ends.slope) + 1;
        float last = MIN(sides.last + dy * sides.slope, ends.last + dy * ends.slope) + 1;
        int start = (int)CLAMP(first, left, right), end = (int)CLAMP(last, left, right);
        for (int x = start; x < end; x += LANES) {
            F32 dx = to_float(lane_numbers() + x);
            F32 u = row_u + dx * item.du_dx, v = row_v + dx * item.dv_dx;
            U32 covered = (U32)truncate_float(coverage_between(&sides, u) * coverage_between(&ends, v) * 32767);
            U32 in_run = first_lanes(end - x);
            Wide paint = kind == ITEM_LINEAR    ? sample_linear(&texels, u, v)
                         : kind == ITEM_NEAREST ? sample_nearest(&texels, u, v)
                                                : color;
            if (tinted)
                paint = multiply(paint, color);
            draw_over(row + x, narrow(fade(paint, spread_low(covered & in_run))));
        }
    }
}

/* The same bytes for an image that is not turned. It goes down columns, where neighbours share their rows of texels. */
ALWAYS_INLINE void draw_upright(const Patch *patch, const Bitmap *image, bool tinted)
{
    const Item item = *patch->item;
    const Patch at = *patch;
    const Sides sides = edges_of(item.u, item.du_dx, 0, item.u0, item.u1),
                ends = edges_of(item.v, 0, item.dv_dy, item.v0, item.v1);
    const Texels texels = texels_of(&item, image);
    const Wide color = widen(splat(item.color));
    const ptrdiff_t stride = image->stride;
    int32_t places[MAX_RASTER_ROWS];
    float coverages[MAX_RASTER_ROWS];
    for (int y = 0; y < at.rows; y += LANES) {
        F32 v = item.v + to_float(lane_numbers() + at.dy + y) * item.dv_dy;
        store(places + y, (U32)place_between(v, texels.last_v));
        store(coverages + y, (U32)coverage_between(&ends, v));
    }
    for (int x = 0; x < at.width; x += LANES) {
        F32 u = item.u + to_float(lane_numbers() + at.dx + x) * item.du_dx;
        F32 covered = (F32)((U32)coverage_between(&sides, u) & first_lanes(at.width - x));
        I32 place = place_between(u, texels.last_u), columns = place >> 15;
        U16 across = spread_low((U32)(place & 32767));
        Wide upper = {0}, lower = {0};
        for (int y = 0, upper_row = -1, lower_row = -1; y < at.rows; y++) {
            int row = places[y] >> 15, weight = places[y] & 32767;
            if (row != upper_row)
                upper = row == lower_row ? lower : sample_across(texels.corner + row * stride, columns, across);
            upper_row = row;
            if (weight && lower_row != row + 1)
                lower = sample_across(texels.corner + (lower_row = row + 1) * stride, columns, across);
            Wide paint = mix(upper, lower, (U16){0} + (uint16_t)weight);
            if (tinted)
                paint = multiply(paint, color);
            U16 coverage = spread_low((U32)truncate_float(covered * coverages[y] * 32767));
            draw_over(at.first + y * at.stride + x, narrow(fade(paint, coverage)));
        }
    }
}

static inline void draw_resampled(const Patch *patch, const Bitmap *image)
{
    bool is_upright = patch->item->dv_dx == 0 && patch->item->du_dy == 0;
    if (patch->item->kind == ITEM_NEAREST)
        draw_box(patch, image, ITEM_NEAREST, true);
    else if (is_upright && patch->item->color == PIXEL_WHITE)
        draw_upright(patch, image, false);
    else if (is_upright)
        draw_upright(patch, image, true);
    else if (patch->item->color == PIXEL_WHITE)
        draw_box(patch, image, ITEM_LINEAR, false);
    else
        draw_box(patch, image, ITEM_LINEAR, true);
}
