/* The loops for items that have a box. */
#pragma once

#include "backend/cpu/kernels/pixels.h"

#include <stdlib.h>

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

ALWAYS_INLINE I32 nearest_index(const Texels *texels, F32 u, F32 v)
{
    I32 x = truncate_float(at_most(at_least(u, splat_float(0)), texels->last_u));
    I32 y = truncate_float(at_most(at_least(v, splat_float(0)), texels->last_v));
    return y * texels->stride + x;
}

/* The first of the two texels along one axis, with the weight of the second in its 15 low bits. */
ALWAYS_INLINE I32 place_between(F32 at, F32 last)
{
    return truncate_float(at_most(at_least(at - 0.5F, splat_float(0)), last) * 32768);
}

/* In the last column the texel to the right is read, from the next row or the slack, but has no weight. */
ALWAYS_INLINE Wide sample_across(const Pixel *corner, const uint32_t *indices, U16 weight)
{
    U32 left, right;
    gather_pairs(corner, indices, &left, &right);
    return mix(widen(left), widen(right), weight);
}

ALWAYS_INLINE Texels texels_of(const Item *item, const Bitmap *image)
{
    return (Texels){bitmap_at(image, item->texels.x0, item->texels.y0), (I32)splat((uint32_t)image->stride),
                    splat_float((float)(pixel_rect_width(item->texels) - 1)),
                    splat_float((float)(pixel_rect_height(item->texels) - 1))};
}

#define MAX_QUEUED 64

/* One vector of a box's pixels. */
typedef struct {
    U16 coverage, across, down;
    uint32_t upper[LANES], lower[LANES]; /* the indices of texels */
} Sample;

/*
 * The vectors of a box that are yet to be drawn. Its rows differ in length, so a loop along each would be mispredicted;
 * and placing and blending in one loop would need more registers than there are.
 */
typedef struct {
    int32_t x[MAX_QUEUED + LANES], y[MAX_QUEUED + LANES]; /* in the item's bounds */
    float end[MAX_QUEUED + LANES];                        /* of its row */
    int count;
} Queue;

typedef struct {
    Sides sides, ends;
    Texels texels;
    Item item;
    Patch patch;
} Box;

ALWAYS_INLINE void place_samples(const Box *box, ItemKind kind, const Queue *queue, Sample *samples)
{
    const Item *item = &box->item;
    const F32 lanes = to_float(lane_numbers());
    for (int i = 0; i < queue->count; i++) {
        F32 dx = to_float((I32)splat((uint32_t)queue->x[i])) + lanes, dy = to_float((I32)splat((uint32_t)queue->y[i]));
        F32 u = (item->u + dy * item->du_dy) + dx * item->du_dx, v = (item->v + dy * item->dv_dy) + dx * item->dv_dx;
        I32 covered = truncate_float(coverage_between(&box->sides, u) * coverage_between(&box->ends, v) * 32767);
        samples[i].coverage = spread_low((U32)(covered & (dx < queue->end[i])));
        if (kind == ITEM_NEAREST)
            store(samples[i].upper, (U32)nearest_index(&box->texels, u, v));
        if (kind != ITEM_LINEAR)
            continue;
        I32 x = place_between(u, box->texels.last_u), y = place_between(v, box->texels.last_v);
        I32 down = y & 32767, upper = (y >> 15) * box->texels.stride + (x >> 15);
        samples[i].across = spread_low((U32)(x & 32767));
        samples[i].down = spread_low((U32)down);
        store(samples[i].upper, (U32)upper);
        store(samples[i].lower, (U32)(upper + (box->texels.stride & (down > 0))));
    }
}

ALWAYS_INLINE void draw_queue(const Box *box, ItemKind kind, bool tinted, Queue *queue)
{
    Sample samples[MAX_QUEUED + LANES];
    place_samples(box, kind, queue, samples);
    const Pixel *corner = box->texels.corner;
    const Patch at = box->patch;
    const Wide color = widen(splat(box->item.color));
    for (int i = 0, count = queue->count; i < count; i++) {
        const Sample *sample = &samples[i];
        Wide paint = kind == ITEM_LINEAR    ? mix(sample_across(corner, sample->upper, sample->across),
                                                  sample_across(corner, sample->lower, sample->across), sample->down)
                     : kind == ITEM_NEAREST ? widen(gather(corner, (I32)load(sample->upper)))
                                            : color;
        if (tinted)
            paint = multiply(paint, color);
        draw_over(at.first + ((queue->y[i] - at.dy) * at.stride + (queue->x[i] - at.dx)),
                  narrow(fade(paint, sample->coverage)));
    }
    queue->count = 0;
}

/* Where each row of the patch starts and ends, and how many vectors it has. */
ALWAYS_INLINE void find_rows(const Box *box, int32_t *starts, float *stops, int32_t *lengths)
{
    const Sides *sides = &box->sides, *ends = &box->ends;
    const float left = (float)box->patch.dx, right = (float)(box->patch.dx + box->patch.width);
    for (int y = 0; y < box->patch.rows; y += LANES) {
        F32 dy = to_float(lane_numbers() + box->patch.dy + y);
        F32 first = at_least(sides->first + dy * sides->slope, ends->first + dy * ends->slope) + 1;
        F32 last = at_most(sides->last + dy * sides->slope, ends->last + dy * ends->slope) + 1;
        I32 start = truncate_float(within(first, left, right)), end = truncate_float(within(last, left, right));
        store(starts + y, (U32)start);
        store(stops + y, (U32)to_float(end));
        store(lengths + y, (U32)greater(end - start + (LANES - 1), (I32){0}) / LANES);
    }
}

/* The one loop for everything that has a box. Constant arguments strip it down to each kind. */
ALWAYS_INLINE void draw_box(const Patch *patch, const Bitmap *image, ItemKind kind, bool tinted)
{
    const Item *item = patch->item;
    const Box box = {edges_of(item->u, item->du_dx, item->du_dy, item->u0, item->u1),
                     edges_of(item->v, item->dv_dx, item->dv_dy, item->v0, item->v1),
                     kind == ITEM_BOX ? (Texels){0} : texels_of(item, image), *item, *patch};
    int32_t starts[MAX_RASTER_ROWS], lengths[MAX_RASTER_ROWS];
    float stops[MAX_RASTER_ROWS];
    find_rows(&box, starts, stops, lengths);
    Queue queue;
    queue.count = 0;
    for (int y = 0, done = 0; y < box.patch.rows;) {
        for (int count = 0; y < box.patch.rows && count <= MAX_QUEUED; queue.count = count) {
            store(queue.x + count, (U32)(starts[y] + (done + lane_numbers()) * LANES));
            store(queue.y + count, splat((uint32_t)(box.patch.dy + y)));
            store(queue.end + count, (U32)splat_float(stops[y]));
            int left = lengths[y] - done;
            count += MIN(left, LANES);
            done = left > LANES ? done + LANES : 0;
            y += left <= LANES;
        }
        draw_queue(&box, kind, tinted, &queue);
    }
}

/* One vector's width of an image that is not turned. */
typedef struct {
    const Pixel *corner;
    ptrdiff_t stride;
    uint32_t indices[LANES];
    I32 offsets; /* from the least of those, at which `corner` is if the vectors are counted */
    U16 across;
    F32 covered;
} Column;

/* Its rows of pixels. */
typedef struct {
    int32_t places[MAX_RASTER_ROWS];
    float coverages[MAX_RASTER_ROWS];
} Rows;

/* Texels that lie within one vector or two are quicker to load together. With 0 they may lie anywhere. */
ALWAYS_INLINE Wide sample_row(const Column *column, int vectors, int row)
{
    const Pixel *from = column->corner + row * column->stride;
    if (!vectors)
        return sample_across(from, column->indices, column->across);
    __builtin_prefetch(from + 48);
    U32 sides[2];
    for (int i = 0; i < 2; i++) {
        sides[i] = permute(load(from + i), column->offsets);
        if (vectors == 2)
            sides[i] = (U32)choose_whole(column->offsets < LANES, (I32)sides[i],
                                         (I32)permute(load(from + i + LANES), column->offsets));
    }
    return mix(widen(sides[0]), widen(sides[1]), column->across);
}

/* Neighbours down a column share their rows of texels. A plain one is covered all over, and has no tint. */
ALWAYS_INLINE void draw_column(const Patch at, const Column *column, const Rows *rows, int vectors, bool is_plain)
{
    const Wide color = widen(splat(at.item->color));
    Wide upper = {0}, lower = {0};
    for (int y = 0, upper_row = -1, lower_row = -1; y < at.rows; y++) {
        int row = rows->places[y] >> 15, weight = rows->places[y] & 32767;
        if (row != upper_row)
            upper = row == lower_row ? lower : sample_row(column, vectors, row);
        upper_row = row;
        if (weight && lower_row != row + 1)
            lower = sample_row(column, vectors, lower_row = row + 1);
        Wide paint = mix(upper, lower, (U16){0} + (uint16_t)weight);
        if (!is_plain)
            paint = fade(multiply(paint, color),
                         spread_low((U32)truncate_float(column->covered * rows->coverages[y] * 32767)));
        draw_over(at.first + y * at.stride, narrow(paint));
    }
}

ALWAYS_INLINE void draw_any_column(const Patch at, const Column *column, const Rows *rows, int vectors, bool is_plain)
{
    if (is_plain)
        draw_column(at, column, rows, vectors, true);
    else
        draw_column(at, column, rows, vectors, false);
}

/* The same bytes as draw_box, for an image that is not turned. */
static inline void draw_upright(const Patch *patch, const Bitmap *image)
{
    const Item item = *patch->item;
    const Sides sides = edges_of(item.u, item.du_dx, 0, item.u0, item.u1),
                ends = edges_of(item.v, 0, item.dv_dy, item.v0, item.v1);
    const Texels texels = texels_of(&item, image);
    Patch at = *patch;
    Rows rows;
    for (int y = 0; y < at.rows; y += LANES) {
        F32 v = item.v + to_float(lane_numbers() + at.dy + y) * item.dv_dy;
        store(rows.places + y, (U32)place_between(v, texels.last_v));
        store(rows.coverages + y, (U32)coverage_between(&ends, v));
    }
    /* Coverage rises and then falls, so the ends tell. */
    bool are_rows_plain = item.color == PIXEL_WHITE && rows.coverages[0] == 1 && rows.coverages[at.rows - 1] == 1;
    for (int x = 0; x < at.width; x += LANES, at.first += LANES) {
        F32 u = item.u + to_float(lane_numbers() + at.dx + x) * item.du_dx;
        I32 place = place_between(u, texels.last_u), indices = place >> 15;
        int least = MIN(indices[0], indices[LANES - 1]), reach = abs(indices[0] - indices[LANES - 1]);
        Column column = {texels.corner + (reach < 2 * LANES ? least : 0),
                         image->stride,
                         {0},
                         indices - least,
                         spread_low((U32)(place & 32767)),
                         (F32)((U32)coverage_between(&sides, u) & first_lanes(at.width - x))};
        store(column.indices, (U32)indices);
        bool is_plain = are_rows_plain && column.covered[0] == 1 && column.covered[LANES - 1] == 1;
        if (reach < LANES)
            draw_any_column(at, &column, &rows, 1, is_plain);
        else if (reach < 2 * LANES)
            draw_any_column(at, &column, &rows, 2, is_plain);
        else
            draw_any_column(at, &column, &rows, 0, is_plain);
    }
}

static inline void draw_resampled(const Patch *patch, const Bitmap *image)
{
    bool is_upright = patch->item->dv_dx == 0 && patch->item->du_dy == 0;
    if (patch->item->kind == ITEM_NEAREST)
        draw_box(patch, image, ITEM_NEAREST, true);
    else if (is_upright)
        draw_upright(patch, image);
    else if (patch->item->color == PIXEL_WHITE)
        draw_box(patch, image, ITEM_LINEAR, false);
    else
        draw_box(patch, image, ITEM_LINEAR, true);
}
