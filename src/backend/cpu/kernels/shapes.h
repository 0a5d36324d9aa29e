/* The loop for items whose coverage comes in strips. */
#pragma once

#include "backend/cpu/kernels/paints.h"

_Static_assert(LANES <= ALPHA_SLACK, "a vector must fit in the slack after the alphas");

typedef enum { INK_COLOR, INK_PAINT, INK_LAYER } InkKind;

/* What a shape is filled with. */
typedef struct {
    Wide color;
    Patch patch;
    Item item;
    const Bitmap *image;
    const Pixel *layer; /* like the patch's first pixel */
} Ink;

/* The pixels from x to `end` of one row of the patch. Without `alphas` all have the coverage `alpha`. */
ALWAYS_INLINE void draw_run(const Ink *ink, InkKind kind, int x, int end, int y, const uint8_t *alphas, uint32_t alpha)
{
    ptrdiff_t offset = y * ink->patch.stride;
    for (int i = 0; x < end; x += LANES, i += LANES) {
        Pixel *at = ink->patch.first + offset + x;
        U16 coverage = spread_low((alphas ? load_bytes(alphas + i) : splat(alpha)) & first_lanes(end - x));
        Wide paint = kind == INK_LAYER ? widen(load(ink->layer + offset + x)) : ink->color;
        if (kind == INK_PAINT) {
            paint = sample_paint(&ink->item, ink->image, ink->patch.dx + x, ink->patch.dy + y);
            if (ink->item.color != PIXEL_WHITE)
                paint = multiply(paint, ink->color);
        }
        U32 source = narrow(scale(paint, coverage));
        if (kind == INK_LAYER && ink->item.blend == RELUME_COPY)
            store(at, source + narrow(scale(widen(load(at)), 255 - coverage)));
        else
            draw_over(at, source);
    }
}

/* The strips' origin is at (left, top) in the patch. */
ALWAYS_INLINE void draw_strips(const Ink *ink, InkKind kind, const Strips *strips, int left, int top)
{
    const Patch patch = ink->patch;
    const uint8_t *const all_alphas = strips->alphas.items;
    for (const Strip *at = strips->strips.items, *last = at + strips->strips.count; at < last; at++) {
        const Strip strip = *at;
        int x = left + strip.x, y = top + strip.y, rows = MIN(STRIP_ROWS, patch.rows - y);
        int start = MAX(x, 0), end = MIN(x + strip.width, patch.width);
        const uint8_t *alphas = all_alphas + strip.alphas + (start - x);
        for (int row = 0; row < rows; row++, alphas += strip.width)
            draw_run(ink, kind, start, end, y + row, alphas, 0);

        start = MAX(x + strip.width, 0);
        end = MIN(x + strip.width + strip.gap, patch.width);
        if (start >= end)
            continue;
        if (kind == INK_COLOR && strip.in_gap == UINT32_MAX) {
            fill(&(Patch){NULL, patch.first + y * patch.stride + start, patch.stride, end - start, rows, 0, 0},
                 ink->item.color);
            continue;
        }
        for (int row = 0; row < rows; row++)
            if (strip_gap_alpha(&strip, row))
                draw_run(ink, kind, start, end, y + row, NULL, strip_gap_alpha(&strip, row));
    }
}

static inline void draw_shape(const Patch *patch, const Strips *strips, const Shape *shape, const Bitmap *image,
                              const Pixel *layer)
{
    const Item *item = patch->item;
    const Ink ink = {widen(splat(item->color)), *patch, *item, image, layer};
    int left = shape->bounds.x0 - item->bounds.x0 - patch->dx, top = shape->bounds.y0 - item->bounds.y0 - patch->dy;
    if (layer)
        draw_strips(&ink, INK_LAYER, strips, left, top);
    else if (image)
        draw_strips(&ink, INK_PAINT, strips, left, top);
    else
        draw_strips(&ink, INK_COLOR, strips, left, top);
}
