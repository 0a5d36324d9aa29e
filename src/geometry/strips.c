/*
 * Each edge adds its signed area to the cells that it crosses, in integers, so their order makes no difference. A
 * running sum along a row then gives the winding. The four cells of a column of a strip lie side by side, which makes
 * that sum one vector addition for each column, and only tiles of 4x4 cells that an edge has touched are summed.
 */
#include "geometry/strips.h"

#include <stdlib.h>
#include <string.h>

#define TILE_WIDTH 4
#define TILE_CELLS (TILE_WIDTH * STRIP_ROWS)

/* A winding of one. */
#define FULL (SUBPIXELS * SUBPIXELS)
#define SLOPE_BITS 24

typedef uint32_t Column __attribute__((vector_size(STRIP_ROWS * sizeof(uint32_t)), aligned(4), may_alias));
typedef int32_t Signed __attribute__((vector_size(STRIP_ROWS * sizeof(int32_t))));

typedef struct {
    uint32_t *cells;
    uint8_t *touched;
    ptrdiff_t tiles;     /* in each row of strips */
    int32_t top, bottom; /* in subpixels */
} Grid;

/* `left` and `right` are measured from the cell's left side. What lies right of the edge counts for the next cell. */
ALWAYS_INLINE void add_to_cell(uint32_t *cell, int32_t cover, int32_t left, int32_t right)
{
    int32_t beyond = cover * (left + right) >> (SUBPIXEL_BITS + 1);
    cell[0] += (uint32_t)(cover - beyond);
    cell[STRIP_ROWS] += (uint32_t)beyond;
}

ALWAYS_INLINE void add_to_row(const Grid *grid, int row, int32_t left, int32_t right, int32_t cover)
{
    ptrdiff_t first_tile = (row >> 2) * grid->tiles;
    uint8_t *touched = grid->touched + first_tile;
    int32_t column = left >> SUBPIXEL_BITS, side = column * SUBPIXELS;
    uint32_t *cell = grid->cells + first_tile * TILE_CELLS + column * STRIP_ROWS + (row & 3);
    touched[column >> 2] = 1;
    int32_t from = left - side, done = 0;
    if (right > side + SUBPIXELS) {
        float rate = (float)cover / (float)(right - left);
        do {
            side += SUBPIXELS;
            int32_t reached = (int32_t)((float)(side - left) * rate);
            add_to_cell(cell, reached - done, from, SUBPIXELS);
            cell += STRIP_ROWS;
            touched[++column >> 2] = 1;
            done = reached;
            from = 0;
        } while (right > side + SUBPIXELS);
    }
    add_to_cell(cell, cover - done, from, right - side);
    touched[(column + 1) >> 2] = 1;
}

ALWAYS_INLINE void add_edge(const Grid *grid, FixedPoint from, FixedPoint to)
{
    bool descends = from.y < to.y;
    FixedPoint upper = descends ? from : to, lower = descends ? to : from;
    int32_t y = MAX(upper.y, grid->top), end = MIN(lower.y, grid->bottom);
    if (y >= end)
        return;
    int32_t sign = descends ? SUBPIXELS : -SUBPIXELS;
    int64_t slope = (int64_t)((double)(lower.x - upper.x) * (1 << SLOPE_BITS) / (lower.y - upper.y));
    int64_t exact = ((int64_t)upper.x << SLOPE_BITS) + (1 << (SLOPE_BITS - 1)) + (y - upper.y) * slope;
    int32_t x = (int32_t)(exact >> SLOPE_BITS);
    for (int row = (y - grid->top) >> SUBPIXEL_BITS; y < end; row++) {
        int32_t height = MIN((y | (SUBPIXELS - 1)) + 1, end) - y;
        exact += height * slope;
        int32_t next = (int32_t)(exact >> SLOPE_BITS);
        add_to_row(grid, row, MIN(x, next), MAX(x, next), height * sign);
        x = next;
        y += height;
    }
}

ALWAYS_INLINE Column to_alphas(Column winding, bool is_even_odd)
{
    if (is_even_odd)
        winding = ((winding + FULL) & (2 * FULL - 1)) - FULL;
    Signed amount = (Signed)winding, sign = amount >> 31;
    Column size = (Column)(amount ^ sign) - (Column)sign;
    return ((((size << 8) - size + FULL / 2) >> 16) | (Column)((Signed)size > FULL)) & 0xff;
}

/* The first tile from `at` that is touched, or `count`, which is a multiple of 8. Those before `at` are not. */
ALWAYS_INLINE ptrdiff_t find_touched(const uint8_t *touched, ptrdiff_t at, ptrdiff_t count)
{
    for (at &= ~7; at < count; at += 8) {
        uint64_t eight;
        memcpy(&eight, touched + at, sizeof eight);
        if (eight)
            return at + __builtin_ctzll(eight) / 8;
    }
    return count;
}

ALWAYS_INLINE void sweep(Strips *strips, Column *columns, uint8_t *touched, ptrdiff_t tiles, int y, bool is_even_odd)
{
    Column winding = {0};
    Strip *strip = strips->strips.items + strips->strips.count;
    size_t used = strips->alphas.count;
    uint8_t *const all_alphas = strips->alphas.items;
    for (ptrdiff_t first = find_touched(touched, 0, tiles), end; first < tiles; strip++) {
        /* One idle tile is cheaper to sum than a new strip is to start. */
        for (end = first; touched[end] | touched[end + 1]; end++)
            touched[end] = 0;
        ptrdiff_t width = (end - first) * TILE_WIDTH;
        Column last = {0};
        for (ptrdiff_t x = 0; x < width; x += TILE_WIDTH) {
            Column *tile = columns + first * TILE_WIDTH + x, rows = {0};
            for (int i = 0; i < TILE_WIDTH; i++) {
                winding += tile[i];
                tile[i] = (Column){0};
                last = to_alphas(winding, is_even_odd);
                rows |= last << 8 * i;
            }
            for (int row = 0; row < STRIP_ROWS; row++)
                memcpy(all_alphas + used + row * width + x, &(uint32_t){rows[row]}, sizeof(uint32_t));
        }
        ptrdiff_t next = find_touched(touched, end, tiles);
        uint32_t in_gap = last[0] | last[1] << 8 | last[2] << 16 | last[3] << 24;
        *strip = (Strip){(int16_t)(first * TILE_WIDTH),
                         (int16_t)y,
                         (int16_t)width,
                         (int16_t)(in_gap ? (next - end) * TILE_WIDTH : 0),
                         (uint32_t)used,
                         in_gap};
        used += (size_t)width * STRIP_ROWS;
        first = next;
    }
    strips->strips.count = (size_t)(strip - strips->strips.items);
    strips->alphas.count = used;
}

static bool reserve(Strips *strips, size_t tiles)
{
    if (tiles <= strips->touched.count)
        return true;
    if (!ARRAY_RESERVE(&strips->strips, tiles / 2) ||
        !ARRAY_RESERVE(&strips->alphas, tiles * TILE_CELLS + ALPHA_SLACK) ||
        !ARRAY_RESERVE(&strips->cells, tiles * TILE_CELLS) || !ARRAY_RESERVE(&strips->touched, tiles))
        return false;
    size_t before = strips->touched.count;
    memset(strips->cells.items + before * TILE_CELLS, 0, (tiles - before) * TILE_CELLS * sizeof(uint32_t));
    memset(strips->touched.items + before, 0, tiles - before);
    strips->touched.count = tiles;
    return true;
}

bool strips_make(Strips *strips, EdgeList edges, RelumeFillRule rule, int width, int top, int bottom)
{
    /* An edge on the right side touches two more columns, and the sweep looks two tiles past those. */
    ptrdiff_t tiles = ROUND_UP((width + 1) / TILE_WIDTH + 3, 8), rows = (bottom - top + STRIP_ROWS - 1) / STRIP_ROWS;
    strips->strips.count = strips->alphas.count = 0;
    if (!reserve(strips, (size_t)(tiles * rows)))
        return false;
    const Grid grid = {strips->cells.items, strips->touched.items, tiles, top * SUBPIXELS, bottom * SUBPIXELS};
    for (size_t i = 0; i < edges.run_count; i++) {
        const EdgeRun run = edges.runs[i];
        if (run.top < grid.bottom && run.bottom > grid.top)
            for (const FixedPoint *at = edges.points + run.first, *end = at + run.count; at < end; at++)
                add_edge(&grid, at[0], at[1]);
    }
    for (ptrdiff_t row = 0; row < rows; row++) {
        Column *columns = (Column *)(grid.cells + row * tiles * TILE_CELLS);
        int y = top + (int)row * STRIP_ROWS;
        if (rule == RELUME_EVENODD)
            sweep(strips, columns, grid.touched + row * tiles, tiles, y, true);
        else
            sweep(strips, columns, grid.touched + row * tiles, tiles, y, false);
    }
    return true;
}

void strips_finish(Strips *strips)
{
    free(strips->strips.items);
    free(strips->alphas.items);
    free(strips->cells.items);
    free(strips->touched.items);
    *strips = (Strips){0};
}
