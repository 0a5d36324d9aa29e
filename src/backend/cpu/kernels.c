/*
 * Draws items into a band, as plan/plan.h defines them. Loops always work on whole vectors: lanes past the end of a run
 * get a transparent source, which leaves the pixels there as they are.
 */
#include "backend/cpu/kernels.h"

#include "backend/cpu/simd.h"

#include <math.h>

_Static_assert(LANES <= BITMAP_SLACK, "a vector must fit in the slack after a row");

/* Pixels with 16 bits for each channel. */
typedef struct {
    U16 blue_red, green_alpha;
} Wide;

/* One item's part of a band. */
typedef struct {
    const Item *item;
    Pixel *first; /* at the left of the item's bounds, in its first row here */
    ptrdiff_t stride;
    int width, rows;
    int skipped; /* rows of the item above the band */
} Patch;

/* One pair of a box's edges. */
typedef struct {
    F32 low, high, pixels_per_unit, most_coverage;
    float first, last, slope; /* the edges reach from first + dy * slope to last + dy * slope, in dx */
} Edges;

ALWAYS_INLINE Wide widen(U32 pixels)
{
    return (Wide){(U16)pixels & 0xff, (U16)pixels >> 8};
}

ALWAYS_INLINE U32 narrow(Wide pixels)
{
    return (U32)(pixels.blue_red | pixels.green_alpha << 8);
}

ALWAYS_INLINE Wide multiply(Wide a, Wide b)
{
    return (Wide){times_255ths(a.blue_red, b.blue_red), times_255ths(a.green_alpha, b.green_alpha)};
}

ALWAYS_INLINE Wide fade(Wide pixels, U16 fraction)
{
    return (Wide){times_fraction(pixels.blue_red, fraction), times_fraction(pixels.green_alpha, fraction)};
}

ALWAYS_INLINE Wide mix(Wide a, Wide b, U16 fraction)
{
    Wide step = fade((Wide){b.blue_red - a.blue_red, b.green_alpha - a.green_alpha}, fraction);
    return (Wide){a.blue_red + step.blue_red, a.green_alpha + step.green_alpha};
}

/* No channel can carry into the next, because no colour exceeds its alpha. */
ALWAYS_INLINE void draw_over(Pixel *at, U32 source)
{
    U16 rest = spread_alpha(~source);
    store(at, source + narrow(multiply(widen(load(at)), (Wide){rest, rest})));
}

static void set_pixels(const Patch *patch, Pixel color)
{
    int width = patch->width, whole = width & -LANES;
    U32 source = splat(color), tail = first_lanes(width - whole);
    Pixel *row = patch->first;
    for (int y = patch->rows; y > 0; y--, row += patch->stride) {
        for (int x = 0; x < whole; x += LANES)
            store(row + x, source);
        if (whole < width)
            store(row + whole, (source & tail) | (load(row + whole) & ~tail));
    }
}

/* Draws `from`, or with none the colour alone. */
ALWAYS_INLINE void blend_rows(const Patch *patch, const Pixel *from, ptrdiff_t from_stride, bool has_source,
                              bool tinted)
{
    int width = patch->width, last = (width - 1) & -LANES;
    U32 color = splat(patch->item->color), tail = first_lanes(width - last);
    ptrdiff_t stride = patch->stride;
    Pixel *row = patch->first;
    for (int y = 0, rows = patch->rows; y < rows; y++, row += stride) {
        for (int x = 0;; x += LANES) {
            U32 source = has_source ? load(from + y * from_stride + x) : color;
            if (tinted)
                source = narrow(multiply(widen(source), widen(color)));
            if (x == last) {
                draw_over(row + x, source & tail);
                break;
            }
            draw_over(row + x, source);
        }
    }
}

static void fill(const Patch *patch)
{
    if (patch->item->color >> 24 == 0xff)
        set_pixels(patch, patch->item->color);
    else
        blend_rows(patch, NULL, 0, false, false);
}

static void blit(const Patch *patch, const Pixel *from, ptrdiff_t from_stride)
{
    if (patch->item->color == PIXEL_WHITE)
        blend_rows(patch, from, from_stride, true, false);
    else
        blend_rows(patch, from, from_stride, true, true);
}

ALWAYS_INLINE Edges edges_of(float start, float per_dx, float per_dy, float low, float high)
{
    float units_per_pixel = sqrtf(MAX(per_dx * per_dx + per_dy * per_dy, 1e-30F)), scale = 1 / units_per_pixel;
    Edges edges = {splat_float(low),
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

ALWAYS_INLINE F32 coverage_between(const Edges *edges, F32 at)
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

/* In the last column the texel to the right is read, from the next row or the slack, but has no weight. */
ALWAYS_INLINE Wide sample_linear(const Texels *texels, F32 u, F32 v)
{
    I32 x = truncate_float(at_most(at_least(u - 0.5F, splat_float(0)), texels->last_u) * 32768);
    I32 y = truncate_float(at_most(at_least(v - 0.5F, splat_float(0)), texels->last_v) * 32768);
    I32 right_weight = x & 32767, lower_weight = y & 32767, upper = (y >> 15) * texels->stride + (x >> 15);
    U32 a, b, c, d;
    gather_pairs(texels->corner, upper, &a, &b);
    gather_pairs(texels->corner, upper + (texels->stride & (lower_weight != 0)), &c, &d);
    U16 across = spread_low((U32)right_weight);
    return mix(mix(widen(a), widen(b), across), mix(widen(c), widen(d), across), spread_low((U32)lower_weight));
}

/* The one loop for everything that has a box. Constant arguments strip it down to each kind. */
ALWAYS_INLINE void draw_box(const Patch *patch, const Bitmap *image, ItemKind kind, bool tinted)
{
    const Item item = *patch->item;
    const Edges sides = edges_of(item.u, item.du_dx, item.du_dy, item.u0, item.u1);
    const Edges ends = edges_of(item.v, item.dv_dx, item.dv_dy, item.v0, item.v1);
    const Wide color = widen(splat(item.color));
    Texels texels = {0};
    if (kind == ITEM_NEAREST || kind == ITEM_LINEAR)
        texels = (Texels){bitmap_at(image, item.texels.x0, item.texels.y0), (I32)splat((uint32_t)image->stride),
                          splat_float((float)(item.texels.x1 - item.texels.x0 - 1)),
                          splat_float((float)(item.texels.y1 - item.texels.y0 - 1))};

    const Patch at = *patch;
    for (int y = 0; y < at.rows; y++) {
        Pixel *row = at.first + y * at.stride;
        float dy = (float)(at.skipped + y), row_u = item.u + dy * item.du_dy, row_v = item.v + dy * item.dv_dy;
        int start = 0, end = at.width;
        if (kind != ITEM_MASK) {
            float first = MAX(sides.first + dy * sides.slope, ends.first + dy * ends.slope) + 1;
            float last = MIN(sides.last + dy * sides.slope, ends.last + dy * ends.slope) + 1;
            start = (int)CLAMP(first, 0, (float)at.width);
            end = (int)CLAMP(last, 0, (float)at.width);
        }
        for (int x = start; x < end; x += LANES) {
            F32 dx = __builtin_convertvector(lane_numbers() + x, F32);
            F32 u = row_u + dx * item.du_dx, v = row_v + dx * item.dv_dx;
            U32 covered = (U32)truncate_float(coverage_between(&sides, u) * coverage_between(&ends, v) * 32767);
            U32 in_run = first_lanes(end - x);
            if (kind == ITEM_MASK) {
                U16 kept = spread_alpha(narrow(fade(color, spread_low(covered))) | ~in_run);
                store(row + x, narrow(multiply(widen(load(row + x)), (Wide){kept, kept})));
                continue;
            }
            Wide paint = kind == ITEM_LINEAR    ? sample_linear(&texels, u, v)
                         : kind == ITEM_NEAREST ? sample_nearest(&texels, u, v)
                                                : color;
            if (tinted)
                paint = multiply(paint, color);
            draw_over(row + x, narrow(fade(paint, spread_low(covered & in_run))));
        }
    }
}

static void draw_resampled(const Patch *patch, const Bitmap *image)
{
    if (patch->item->kind == ITEM_NEAREST)
        draw_box(patch, image, ITEM_NEAREST, true);
    else if (patch->item->color == PIXEL_WHITE)
        draw_box(patch, image, ITEM_LINEAR, false);
    else
        draw_box(patch, image, ITEM_LINEAR, true);
}

void DRAW_BAND(const Band *band, const Plan *plan, const uint32_t *indices, size_t count, const Bitmap *const *images,
               Pixel *layers)
{
    int band_rows = band->bottom - band->top, depth = 0;
    ptrdiff_t stride = band->stride, layer_size = band_rows * stride;
    Pixel *surface = band->pixels;
    if (!plan->keeps_target)
        set_pixels(&(Patch){NULL, surface, stride, band->width, band_rows, 0}, plan->background);

    for (size_t i = 0; i < count && (i % 64 || !*band->interrupted); i++) {
        const Item *item = &plan->items.items[indices[i]];
        __builtin_prefetch(&plan->items.items[indices[MIN(i + 4, count - 1)]]);
        PixelRect bounds = item->bounds;
        int top = MAX(bounds.y0, band->top);
        ptrdiff_t offset = (top - band->top) * stride + bounds.x0;
        Patch patch = {
            item, surface + offset, stride, bounds.x1 - bounds.x0, MIN(bounds.y1, band->bottom) - top, top - bounds.y0};
        switch ((ItemKind)item->kind) {
        case ITEM_FILL:
            fill(&patch);
            break;
        case ITEM_BOX:
            draw_box(&patch, NULL, ITEM_BOX, false);
            break;
        case ITEM_MASK:
            draw_box(&patch, NULL, ITEM_MASK, false);
            break;
        case ITEM_BLIT: {
            const Bitmap *image = images[item->image];
            blit(&patch,
                 bitmap_at(image, item->texels.x0 + (int)item->u, item->texels.y0 + (int)item->v + patch.skipped),
                 image->stride);
            break;
        }
        case ITEM_NEAREST:
        case ITEM_LINEAR:
            draw_resampled(&patch, images[item->image]);
            break;
        case ITEM_GROUP_BEGIN:
            surface = layers + depth++ * layer_size;
            patch.first = surface + offset;
            set_pixels(&patch, 0);
            break;
        case ITEM_GROUP_END: {
            const Pixel *layer = patch.first;
            surface = --depth ? layers + (depth - 1) * layer_size : band->pixels;
            patch.first = surface + offset;
            blit(&patch, layer, stride);
            break;
        }
        }
    }
}
