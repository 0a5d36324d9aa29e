/* The colours of gradients and patterns. */
#pragma once

#include "backend/cpu/kernels/pixels.h"

/* Further out than this, a float has no fractions left. */
#define FURTHEST_TEXEL 16777216.0F

/* `reached` loses the lanes that no circle passes through. */
ALWAYS_INLINE F32 along_circles(const Item *item, F32 u, F32 v, I32 *reached)
{
    float a = (item->p0 - item->p2) * (item->p0 + item->p2);
    F32 b = u * item->p0 + item->p1 * item->p2, c = u * u + v * v - item->p1 * item->p1;
    F32 discriminant = b * b - a * c, root = square_root(at_least(discriminant, splat_float(0)));
    /* This form of the roots loses no digits, and holds where the equation is linear. */
    F32 q = choose(b < 0, b - root, b + root), first = choose(q != 0, c / q, splat_float(0));
    F32 second = a != 0 ? q * (1 / a) : first, high = at_least(first, second);
    F32 t = choose(item->p1 + high * item->p2 >= 0, high, at_most(first, second));
    *reached = (discriminant >= 0) & (item->p1 + t * item->p2 >= 0) & ((q != 0) | -(a != 0));
    return t;
}

/* The polynomial is within 0.00001 radians of the arctangent (Abramowitz and Stegun, 4.4.47). */
ALWAYS_INLINE F32 turns_of(F32 u, F32 v)
{
    F32 x = magnitude(u), y = magnitude(v), slope = at_most(x, y) / at_least(at_least(x, y), splat_float(1e-20F));
    F32 s = slope * slope;
    F32 turns =
        slope * (0.999866F + s * (-0.3302995F + s * (0.180141F + s * (-0.085133F + s * 0.0208351F)))) * 0.15915494F;
    turns = choose(y > x, 0.25F - turns, turns);
    turns = choose(u < 0, 0.5F - turns, turns);
    return choose(v < 0, 1 - turns, turns);
}

/* `kind` is the item's. Circles about one centre need no more than the distance from it. */
ALWAYS_INLINE Wide sample_ramp(const Item *item, ItemKind kind, const Bitmap *ramp, F32 u, F32 v)
{
    I32 reached = ~(I32){0};
    F32 t = kind == ITEM_AXIAL   ? u
            : kind == ITEM_CONIC ? turns_of(u, v)
            : item->p0 == 0      ? (square_root(u * u + v * v) - item->p1) * item->p2
                                 : along_circles(item, u, v, &reached);
    float size = (float)(ramp->height * RAMP_WIDTH);
    return widen(gather(ramp->pixels, truncate_float(within(t * (size - 2) + 1, 0, size - 1))) & (U32)reached);
}

/* A column or a row of a pattern. */
typedef struct {
    I32 index;
    U32 exists;
} Line;

/* `at` is whole. */
ALWAYS_INLINE Line line_at(F32 at, float size, bool repeats)
{
    if (repeats)
        at -= floor_float((at + 0.5F) * (1 / size)) * size;
    F32 inside = within(at, 0, size - 1);
    return (Line){truncate_float(inside), (U32)(inside == at) | -(uint32_t)repeats};
}

ALWAYS_INLINE Wide texel_at(const Bitmap *image, Line x, Line y)
{
    return widen(gather(image->pixels, y.index * image->stride + x.index) & x.exists & y.exists);
}

ALWAYS_INLINE Wide sample_pattern(const Item *item, const Bitmap *image, F32 u, F32 v)
{
    float width = (float)image->width, height = (float)image->height, half = item->p2 != 0 ? 0 : 0.5F;
    u = within(u - half, -FURTHEST_TEXEL, FURTHEST_TEXEL);
    v = within(v - half, -FURTHEST_TEXEL, FURTHEST_TEXEL);
    F32 x = floor_float(u), y = floor_float(v);
    Line left = line_at(x, width, item->p0 != 0), upper = line_at(y, height, item->p1 != 0);
    if (item->p2 != 0)
        return texel_at(image, left, upper);
    Line right = line_at(x + 1, width, item->p0 != 0), lower = line_at(y + 1, height, item->p1 != 0);
    U16 across = spread_low((U32)truncate_float((u - x) * 32767)),
        down = spread_low((U32)truncate_float((v - y) * 32767));
    return mix(mix(texel_at(image, left, upper), texel_at(image, right, upper), across),
               mix(texel_at(image, left, lower), texel_at(image, right, lower), across), down);
}

ALWAYS_INLINE Wide sample_paint(const Item *item, ItemKind kind, const Bitmap *image, I32 dx, I32 dy)
{
    F32 across = to_float(dx), down = to_float(dy);
    F32 u = (item->u + down * item->du_dy) + across * item->du_dx;
    F32 v = (item->v + down * item->dv_dy) + across * item->dv_dx;
    return kind == ITEM_PATTERN ? sample_pattern(item, image, u, v) : sample_ramp(item, kind, image, u, v);
}
