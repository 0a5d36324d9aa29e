/* The loops for items whose coverage comes from the rasteriser. */
#pragma once

#include "backend/cpu/kernels/paints.h"

_Static_assert(LANES <= sizeof(EdgeTile), "a vector of alphas must fit in the room after the last tile");

typedef enum { INK_COLOR, INK_LAYER, INK_AXIAL, INK_RADIAL, INK_OTHER_PAINT } InkKind;

/* What a shape is filled with. */
typedef struct {
    Wide color;
    Patch patch;
    Item item;
    Bitmap image;
    const Pixel *layer; /* like the patch's first pixel */
} Ink;

/* Within the patch: the raster's origin, and how far a tile may reach and still be drawn whole. */
typedef struct {
    int left, top, right, bottom;
} Placement;

/* For the pixels at these places in the patch. */
ALWAYS_INLINE Wide paint_at(const Ink *ink, InkKind kind, I32 x, I32 y)
{
    ItemKind painted = kind == INK_AXIAL              ? ITEM_AXIAL
                       : kind == INK_RADIAL           ? ITEM_RADIAL
                       : ink->item.kind == ITEM_CONIC ? ITEM_CONIC
                                                      : ITEM_PATTERN;
    Wide paint = sample_paint(&ink->item, painted, &ink->image, ink->patch.dx + x, ink->patch.dy + y);
    return ink->item.color == PIXEL_WHITE ? paint : multiply(paint, ink->color);
}

ALWAYS_INLINE U32 cover(const Ink *ink, InkKind kind, Wide paint, U32 alphas, U32 below)
{
    U16 coverage = spread_low(alphas);
    U32 source = narrow(scale(paint, coverage));
    return kind == INK_LAYER && ink->item.blend == RELUME_COPY ? source + narrow(scale(widen(below), 255 - coverage))
                                                               : over(source, below);
}

ALWAYS_INLINE void draw_vector(const Ink *ink, InkKind kind, int x, int y, U32 alphas)
{
    ptrdiff_t offset = y * ink->patch.stride + x;
    Wide paint = kind == INK_LAYER   ? widen(load(ink->layer + offset))
                 : kind >= INK_AXIAL ? paint_at(ink, kind, lane_numbers() + x, (I32){0} + y)
                                     : ink->color;
    store(ink->patch.first + offset, cover(ink, kind, paint, alphas, load(ink->patch.first + offset)));
}

ALWAYS_INLINE void draw_whole_tile(const Ink *ink, InkKind kind, const EdgeTile *tile, int x, int y)
{
    const ptrdiff_t stride = ink->patch.stride;
    for (int row = 0; row < RASTER_TILE; row += LANES / RASTER_TILE) {
        ptrdiff_t offset = (y + row) * stride + x;
        Pixel *at = ink->patch.first + offset;
        Wide paint = kind == INK_LAYER ? widen(load_rows(ink->layer + offset, stride))
                     : kind >= INK_AXIAL
                         ? paint_at(ink, kind, (lane_numbers() & 3) + x, (lane_numbers() >> 2) + (y + row))
                         : ink->color;
        const uint8_t *alphas = (const uint8_t *)tile->alphas + row * RASTER_TILE;
        store_rows(at, stride, cover(ink, kind, paint, load_bytes(alphas), load_rows(at, stride)));
    }
}

ALWAYS_INLINE void draw_tiles(const Ink *ink, InkKind kind, const Raster *raster, Placement place)
{
    for (const EdgeTile *tile = raster->tiles.items, *last = tile + raster->tiles.count; tile < last; tile++) {
        int x = place.left + tile->x, y = place.top + tile->y;
        if (x >= 0 && x + RASTER_TILE <= place.right && y + RASTER_TILE <= place.bottom) {
            draw_whole_tile(ink, kind, tile, x, y);
            continue;
        }
        int start = MAX(x, 0), count = MIN(x + RASTER_TILE, ink->patch.width) - start;
        for (int row = 0; count > 0 && row < MIN(RASTER_TILE, ink->patch.rows - y); row++)
            draw_vector(ink, kind, start, y + row,
                        load_bytes((const uint8_t *)tile->alphas + row * RASTER_TILE + (start - x)) &
                            first_lanes(count));
    }
}

/* Draws one source on each row of a gap. It goes down before it goes across, so only one loop has an end to guess. */
ALWAYS_INLINE void draw_sources(Pixel *at, ptrdiff_t stride, int width, int rows, const U32 sources[RASTER_TILE])
{
    int x = 0;
    for (; x + LANES < width; x += LANES)
        for (int row = 0; row < rows; row++)
            draw_over(at + row * stride + x, sources[row]);
    for (int row = 0; row < rows; row++)
        draw_over(at + row * stride + x, sources[row] & first_lanes(width - x));
}

ALWAYS_INLINE void draw_gap(const Ink *ink, InkKind kind, const Gap gap, int rows)
{
    const Item *item = &ink->item;
    Pixel *at = ink->patch.first + gap.y * ink->patch.stride + gap.x;
    bool is_full = (gap.alphas[0] & gap.alphas[1] & gap.alphas[2] & gap.alphas[3]) == 0xff;
    if (kind == INK_COLOR && item->color >> 24 == 0xff && gap.width > 2 * LANES && is_full) {
        set_pixels(&(Patch){NULL, at, ink->patch.stride, gap.width, rows, 0, 0}, item->color);
    } else if (kind == INK_COLOR || (kind == INK_AXIAL && item->du_dx == 0)) {
        U32 sources[RASTER_TILE];
        for (int row = 0; row < rows; row++)
            sources[row] =
                narrow(scale(kind == INK_COLOR ? ink->color : paint_at(ink, kind, (I32){0}, (I32){0} + gap.y + row),
                             (U16){0} + gap.alphas[row]));
        draw_sources(at, ink->patch.stride, gap.width, rows, sources);
    } else {
        int whole = kind >= INK_AXIAL && is_full ? gap.width & -LANES : 0;
        for (int row = 0; whole && row < rows; row++)
            for (int x = 0; x < whole; x += LANES)
                draw_over(at + row * ink->patch.stride + x,
                          narrow(paint_at(ink, kind, lane_numbers() + (gap.x + x), (I32){0} + (gap.y + row))));
        for (int x = whole; x < gap.width; x += LANES)
            for (int row = 0; row < rows; row++)
                draw_vector(ink, kind, gap.x + x, gap.y + row, splat(gap.alphas[row]) & first_lanes(gap.width - x));
    }
}

ALWAYS_INLINE void draw_raster(const Ink *ink, InkKind kind, const Raster *raster, Placement place)
{
    draw_tiles(ink, kind, raster, place);
    for (const Gap *at = raster->gaps.items, *last = at + raster->gaps.count; at < last; at++) {
        Gap gap = *at;
        int start = MAX(place.left + gap.x, 0), end = MIN(place.left + gap.x + gap.width, ink->patch.width);
        gap.x = (int16_t)start;
        gap.y = (int16_t)(place.top + gap.y);
        gap.width = (int16_t)(end - start);
        if (start >= end)
            continue;
        if (kind == INK_COLOR && gap.y + RASTER_TILE <= place.bottom)
            draw_gap(ink, kind, gap, RASTER_TILE);
        else
            draw_gap(ink, kind, gap, MIN(RASTER_TILE, ink->patch.rows - gap.y));
    }
}

static inline void draw_shape(const Patch *patch, const Raster *raster, Placement place, const Bitmap *image,
                              const Pixel *layer)
{
    const Ink ink = {widen(splat(patch->item->color)), *patch, *patch->item, image ? *image : (Bitmap){0}, layer};
    if (layer)
        draw_raster(&ink, INK_LAYER, raster, place);
    else if (ink.item.kind == ITEM_AXIAL)
        draw_raster(&ink, INK_AXIAL, raster, place);
    else if (ink.item.kind == ITEM_RADIAL)
        draw_raster(&ink, INK_RADIAL, raster, place);
    else if (image)
        draw_raster(&ink, INK_OTHER_PAINT, raster, place);
    else
        draw_raster(&ink, INK_COLOR, raster, place);
}
