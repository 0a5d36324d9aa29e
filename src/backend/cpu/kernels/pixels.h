/* Arithmetic on vectors of pixels, and the loops for plain rectangles of them. */
#pragma once

#include "backend/cpu/kernels.h"
#include "base/simd.h"

_Static_assert(LANES <= BITMAP_SLACK, "a vector must fit in the slack after a row");

/* Pixels with 16 bits for each channel. */
typedef struct {
    U16 blue_red, green_alpha;
} Wide;

/* The part of an item that is being drawn. */
typedef struct {
    const Item *item;
    Pixel *first;
    ptrdiff_t stride;
    int width, rows;
    int dx, dy; /* of the first pixel in the item's bounds */
} Patch;

/* Pixels as fractions, with straight alpha. */
typedef struct {
    F32 rgb[3], alpha;
} Straight;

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
ALWAYS_INLINE U32 over(U32 source, U32 below)
{
    U16 rest = spread_alpha(~source);
    return source + narrow(multiply(widen(below), (Wide){rest, rest}));
}

ALWAYS_INLINE void draw_over(Pixel *at, U32 source)
{
    store(at, over(source, load(at)));
}

ALWAYS_INLINE Wide scale(Wide pixels, U16 alpha)
{
    return multiply(pixels, (Wide){alpha, alpha});
}

ALWAYS_INLINE void store_first(Pixel *at, U32 pixels, int count)
{
    U32 kept = first_lanes(count);
    store(at, (pixels & kept) | (load(at) & ~kept));
}

ALWAYS_INLINE Straight straighten(U32 pixels)
{
    F32 alpha = to_float((I32)(pixels >> 24)), divisor = at_least(alpha, splat_float(1));
    Straight straight = {.alpha = alpha * (1.0F / 255)};
    for (int i = 0; i < 3; i++)
        straight.rgb[i] = to_float((I32)(pixels >> (16 - 8 * i) & 0xff)) / divisor;
    return straight;
}

/* Of premultiplied fractions, which it keeps within the alpha. */
ALWAYS_INLINE U32 pack(const F32 rgb[3], F32 alpha)
{
    U32 pixels = (U32)truncate_float(alpha * 255 + 0.5F) << 24;
    for (int i = 0; i < 3; i++)
        pixels |= (U32)truncate_float(at_most(at_least(rgb[i], splat_float(0)), alpha) * 255 + 0.5F) << (16 - 8 * i);
    return pixels;
}

static inline void set_pixels(const Patch *patch, Pixel color)
{
    int width = patch->width, whole = width & -LANES;
    U32 source = splat(color);
    Pixel *row = patch->first;
    for (int y = patch->rows; y > 0; y--, row += patch->stride) {
        for (int x = 0; x < whole; x += LANES)
            store(row + x, source);
        if (whole < width)
            store_first(row + whole, source, width - whole);
    }
}

/* What is drawn over a patch: pixels, a colour, or their product. */
typedef struct {
    U32 color;
    const Pixel *pixels;
    ptrdiff_t stride;
    bool has_pixels, is_tinted;
} Source;

ALWAYS_INLINE U32 source_at(const Source *source, const Pixel *at)
{
    U32 pixels = source->has_pixels ? load(at) : source->color;
    return source->is_tinted ? narrow(multiply(widen(pixels), widen(source->color))) : pixels;
}

/* So many vectors are drawn without a loop. */
#define BLOCK 4

/* A large image comes from memory, and the processor's own prefetching stops at the end of each page. */
#define PREFETCHED_PIXELS 512

ALWAYS_INLINE void blend_blocks(const Patch at, const Source *source, int width)
{
    for (int y = 0; y < at.rows; y++) {
        Pixel *row = at.first + y * at.stride;
        const Pixel *from = source->pixels + y * source->stride;
        for (int x = 0; x < width; x += BLOCK * LANES) {
            for (int i = 0; source->has_pixels && i < BLOCK * LANES; i += 16)
                __builtin_prefetch(from + x + i + PREFETCHED_PIXELS);
            for (int i = x; i < x + BLOCK * LANES; i += LANES)
                draw_over(row + i, source_at(source, from + i));
        }
    }
}

/* The last so many vectors of each row, from `left`. */
ALWAYS_INLINE void blend_ends(const Patch at, const Source *source, int left, int vectors)
{
    const int last = (vectors - 1) * LANES;
    const U32 tail = first_lanes(at.width - left - last);
    const Pixel *from = source->pixels + left;
    for (Pixel *row = at.first + left, *end = row + at.rows * at.stride; row != end;
         row += at.stride, from += source->stride) {
        for (int x = 0; x < last; x += LANES)
            draw_over(row + x, source_at(source, from + x));
        draw_over(row + last, source_at(source, from + last) & tail);
    }
}

ALWAYS_INLINE void blend_rows(const Patch at, const Source source)
{
    int left = (at.width - 1) & -(BLOCK * LANES), vectors = (at.width - 1 - left) / LANES + 1;
    if (left)
        blend_blocks(at, &source, left);
    if (vectors == 1)
        blend_ends(at, &source, left, 1);
    else if (vectors == 2)
        blend_ends(at, &source, left, 2);
    else if (vectors == 3)
        blend_ends(at, &source, left, 3);
    else
        blend_ends(at, &source, left, BLOCK);
}

static inline void fill(const Patch *patch, Pixel color)
{
    if (color >> 24 == 0xff)
        set_pixels(patch, color);
    else
        blend_rows(*patch, (Source){splat(color), patch->first, 0, false, false});
}

ALWAYS_INLINE void blit(const Patch *patch, const Pixel *from, ptrdiff_t from_stride)
{
    if (patch->item->color == PIXEL_WHITE)
        blend_rows(*patch, (Source){splat(0), from, from_stride, true, false});
    else
        blend_rows(*patch, (Source){splat(patch->item->color), from, from_stride, true, true});
}
