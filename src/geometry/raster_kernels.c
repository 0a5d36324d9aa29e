/*
 * Each edge adds its signed area to the cells that it crosses, in integers, so their order makes no difference. A
 * running sum along a row then gives the winding, and only the tiles that an edge has touched are summed.
 *
 * A loop that walked an edge from cell to cell would spend its time on mispredicted branches. So the work goes in
 * stages, each a flat loop: edges are measured, then cut into steps of at most a pixel, and each step is split where it
 * leaves its cell.
 */
#include "geometry/raster.h"

#include "base/simd.h"

#define TILE_CELLS (RASTER_TILE * RASTER_TILE)

/* A winding of one. An area is counted twice, so that a trapezoid's needs no halving. */
#define FULL_BITS (2 * SUBPIXEL_BITS + 1)
#define FULL (1 << FULL_BITS)

#define MAX_EDGES 128
#define MAX_STEPS 256

typedef uint32_t Column __attribute__((vector_size(RASTER_TILE * sizeof(uint32_t)), aligned(4), may_alias));
typedef uint8_t Bytes __attribute__((vector_size(TILE_CELLS)));
typedef int32_t Signed __attribute__((vector_size(RASTER_TILE * sizeof(int32_t))));

typedef struct {
    uint64_t *cells;
    uint8_t *touched;
    int32_t columns;     /* of tiles */
    int32_t top, bottom; /* in subpixels */
} Grid;

/* An edge is followed along its longer axis, by the distance t from its start. */
typedef struct {
    int32_t x[MAX_EDGES], y[MAX_EDGES];
    float x_per_t[MAX_EDGES], y_per_t[MAX_EDGES], length[MAX_EDGES];
    float first_t[MAX_EDGES];  /* at a side of a pixel, which may lie before the start */
    int32_t points[MAX_EDGES]; /* how many are needed from there, a pixel apart; 0 if it adds nothing to these rows */
    int32_t starts_at[MAX_EDGES], ends_at[MAX_EDGES]; /* its ends, counted from 1, or -1 and 0 if left out */
    int count;
} Measures;

/* Points, of which each ends a step from the one before unless it is a jump. */
typedef struct {
    int32_t x[MAX_STEPS + 2 * LANES], y[MAX_STEPS + 2 * LANES], is_jump[MAX_STEPS + 2 * LANES];
    int32_t crossing_x[MAX_STEPS], crossing_y[MAX_STEPS];
} Steps;

ALWAYS_INLINE I32 load_whole(const int32_t *from)
{
    return (I32)load(from);
}

/* Parts of steps, each within one cell. */
typedef struct {
    uint32_t cells[2 * (MAX_STEPS + LANES)];
    uint64_t amounts[2 * (MAX_STEPS + LANES)];
} Parts;

/* One that adds nothing goes to a cell of its lane's own in the spare tile, so that it waits for no other. */
ALWAYS_INLINE void set_parts(Parts *parts, int at, const Grid *grid, I32 x0, I32 y0, I32 x1, I32 y1, I32 is_void)
{
    I32 column = lesser(x0, x1) >> SUBPIXEL_BITS, upper = lesser(y0, y1), row = (upper - grid->top) >> SUBPIXEL_BITS;
    is_void |= (upper < grid->top) | (upper >= grid->bottom) | (y0 == y1);
    I32 cell = (row >> 2) * (grid->columns * TILE_CELLS) + column * RASTER_TILE + (row & 3) + TILE_CELLS;
    I32 cover = (y1 - y0) & ~is_void, beyond = cover * (x0 + x1 - column * (2 * SUBPIXELS));
    store(parts->cells + at, (U32)choose_whole(is_void, lane_numbers(), cell));
    store_pairs(parts->amounts + at, (U32)beyond, (U32)(cover * (2 * SUBPIXELS) + (beyond >> 31)));
}

/* Where each step crosses a side of a pixel, which it does at most once, or else one of its ends. */
static void find_crossings(Steps *steps, int count)
{
    for (int i = 0; i < count; i += LANES) {
        I32 x0 = load_whole(steps->x + i), x1 = load_whole(steps->x + i + 1), dx = x1 - x0;
        I32 y0 = load_whole(steps->y + i), y1 = load_whole(steps->y + i + 1), dy = y1 - y0;
        I32 side = (lesser(x0, x1) | (SUBPIXELS - 1)) + 1, floor = (lesser(y0, y1) | (SUBPIXELS - 1)) + 1;
        I32 goes_across = greater(x0, x1) > side;
        I32 way = choose_whole(goes_across, side - x0, lesser(floor, greater(y0, y1)) - y0);
        I32 whole = choose_whole(goes_across, dx, dy);
        F32 share = to_float(way) / to_float(whole | (whole == 0));
        /* The offset keeps these positive, where truncating rounds. A jump may come out as anything. */
        const int offset = 2 * SUBPIXELS;
        store(steps->crossing_x + i,
              (U32)(x0 - offset + truncate_float(share * to_float(dx) + ((float)offset + 0.5F))));
        store(steps->crossing_y + i,
              (U32)(y0 - offset + truncate_float(share * to_float(dy) + ((float)offset + 0.5F))));
    }
}

static void add_steps(const Grid *grid_at, Steps *steps, int point_count)
{
    const Grid grid = *grid_at;
    Parts parts;
    int count = 0;
    store(steps->x + point_count, splat(0));
    store(steps->y + point_count, splat(0));
    store(steps->is_jump + point_count, splat(~0U));
    find_crossings(steps, point_count - 1);
    for (int i = 0; i + 1 < point_count; i += LANES, count += 2 * LANES) {
        I32 x = load_whole(steps->crossing_x + i), y = load_whole(steps->crossing_y + i);
        I32 is_jump = load_whole(steps->is_jump + i + 1);
        set_parts(&parts, count, &grid, load_whole(steps->x + i), load_whole(steps->y + i), x, y, is_jump);
        set_parts(&parts, count + LANES, &grid, x, y, load_whole(steps->x + i + 1), load_whole(steps->y + i + 1),
                  is_jump);
    }
    for (int first = 0; first < count; first += 2 * LANES) {
#pragma GCC unroll 32
        for (int i = first; i < first + 2 * LANES; i++) {
            size_t cell = parts.cells[i];
            grid.cells[cell] += parts.amounts[i];
            grid.touched[cell / TILE_CELLS] = 1;
        }
    }
}

/* `left` is how many edges of their run there are from that point on. */
ALWAYS_INLINE void measure(Measures *edges, const Grid *grid, const Edges *all, uint32_t point, int left)
{
    const int32_t *xs = all->xs.items + point, *ys = all->ys.items + point;
    I32 x = load_whole(xs), y = load_whole(ys), end_y = load_whole(ys + 1);
    F32 dx = to_float(load_whole(xs + 1) - x), dy = to_float(end_y - y);
    I32 is_steep = magnitude(dy) >= magnitude(dx), is_level = y == end_y;
    F32 length = at_least(at_least(magnitude(dx), magnitude(dy)), splat_float(1));
    I32 start = choose_whole(is_steep, y, x);
    F32 behind = to_float(choose_whole(choose(is_steep, dy, dx) > 0, start, -start) & (SUBPIXELS - 1));

    /* The rows are widened by more than a point is rounded. */
    F32 t_per_y = length / choose(is_level, length, dy);
    F32 a = (to_float(grid->top - y) - 2) * t_per_y, b = (to_float(grid->bottom - y) + 2) * t_per_y;
    F32 enters = at_most(at_least(at_most(a, b), splat_float(0)), length);
    F32 leaves = at_most(at_least(at_least(a, b), splat_float(0)), length);
    I32 first = truncate_float(enters + behind) & -SUBPIXELS, last = truncate_float(leaves + behind) + SUBPIXELS - 1;
    I32 counts = (greater(y, end_y) >= grid->top) & (lesser(y, end_y) <= grid->bottom) & ~is_level;

    int at = edges->count;
    store(edges->x + at, (U32)x);
    store(edges->y + at, (U32)y);
    store(edges->x_per_t + at, (U32)(dx / length));
    store(edges->y_per_t + at, (U32)(dy / length));
    store(edges->length + at, (U32)length);
    store(edges->first_t + at, (U32)(to_float(first) - behind));
    store(edges->points + at, (U32)((((last - first) >> SUBPIXEL_BITS) + 1) & counts));
    store(edges->starts_at + at, ((U32)lane_numbers() + point + 1) | (U32)(first > 0));
    store(edges->ends_at + at, ((U32)lane_numbers() + point + 2) & (U32)(leaves >= length));
    edges->count += MIN(left, LANES);
}

static void add_edges(const Grid *grid, Measures *edges)
{
    uint8_t listed[MAX_EDGES];
    int listed_count = 0;
    for (int i = 0; i < edges->count; i++) {
        listed[listed_count] = (uint8_t)i;
        listed_count += edges->points[i] != 0;
    }
    edges->count = 0;

    Steps steps;
    int count = 0, reached = 0;
    const F32 offsets = to_float(lane_numbers() * SUBPIXELS);
    for (const uint8_t *edge = listed; edge < listed + listed_count; edge++) {
        int i = *edge;
        F32 t = edges->first_t[i] + offsets;
        /* An edge that starts where the last one ended writes over that point, as each further vector does. */
        int goes_on = edges->starts_at[i] == reached;
        reached = edges->ends_at[i];
        for (int left = edges->points[i];; left -= LANES - 1, t += (LANES - 1) * SUBPIXELS, goes_on = 1) {
            if (count > MAX_STEPS - LANES) {
                add_steps(grid, &steps, count);
                count = goes_on = 0;
            }
            count -= goes_on;
            F32 along = within(t, 0, edges->length[i]);
            store(steps.x + count, (U32)greater(edges->x[i] + round_float(along * edges->x_per_t[i]), (I32){0}));
            store(steps.y + count, (U32)(edges->y[i] + round_float(along * edges->y_per_t[i])));
            store(steps.is_jump + count, first_lanes(1 - goes_on));
            count += MIN(left, LANES);
            if (left <= LANES)
                break;
        }
    }
    add_steps(grid, &steps, count);
}

/* With 14 bits for a winding of one. */
ALWAYS_INLINE Column size_of(Column winding, bool is_even_odd)
{
    if (is_even_odd)
        winding = ((winding + FULL) & (2 * FULL - 1)) - FULL;
#ifdef X86
    return (Column)_mm_abs_epi32((__m128i)winding) >> (FULL_BITS - 14);
#else
    Column sign = (Column)((Signed)winding >> 31);
    return ((winding ^ sign) - sign) >> (FULL_BITS - 14);
#endif
}

/* The coverage of four columns, one after the other. */
ALWAYS_INLINE Bytes to_alphas(const Column sizes[RASTER_TILE])
{
#ifdef X86
    const __m128i factor = _mm_set1_epi16(2 * 255);
    return (Bytes)_mm_packus_epi16(_mm_mulhrs_epi16(_mm_packs_epi32((__m128i)sizes[0], (__m128i)sizes[1]), factor),
                                   _mm_mulhrs_epi16(_mm_packs_epi32((__m128i)sizes[2], (__m128i)sizes[3]), factor));
#else
    Bytes alphas;
    for (int i = 0; i < TILE_CELLS; i++)
        alphas[i] = (uint8_t)((MIN(sizes[i / RASTER_TILE][i % RASTER_TILE], 1 << 14) * 255 + (1 << 13)) >> 14);
    return alphas;
#endif
}

/* A bit for each of 64 marks, which it clears. */
ALWAYS_INLINE uint64_t take_marks(uint8_t *marks)
{
    uint64_t bits = 0;
    for (int i = 0; i < 64; i += 8) {
        uint64_t eight;
        memcpy(&eight, marks + i, sizeof eight);
        bits |= eight * 0x0102040810204080 >> 56 << i;
    }
    memset(marks, 0, 64);
    return bits;
}

/* Every row of cells adds up to nothing, so the winding runs on from one row of tiles to the next. */
ALWAYS_INLINE void sweep(Raster *raster, const Grid *grid, int top, int bottom, bool is_even_odd)
{
    EdgeTile *tile = raster->tiles.items;
    Gap *gap = raster->gaps.items;
    Column winding = {0};
    const int columns = grid->columns, mark_count = (bottom - top + RASTER_TILE - 1) / RASTER_TILE * columns;
    const uint32_t per_column = UINT32_MAX / (uint32_t)columns + 1;
    uint8_t *const touched = grid->touched + 1;
    uint64_t *const all_cells = grid->cells + TILE_CELLS;
    int gap_start = 0;
    for (int first = 0; first < mark_count; first += 64) {
        for (uint64_t bits = take_marks(touched + first); bits; bits &= bits - 1) {
            int mark = first + __builtin_ctzll(bits), row = (int)((uint64_t)mark * per_column >> 32);
            int x = (mark - row * columns) * RASTER_TILE, y = top + row * RASTER_TILE;
            Column flat = size_of(winding, is_even_odd), sizes[RASTER_TILE] = {flat, flat, flat, flat};
            uint32_t in_gap = ((Column)to_alphas(sizes))[0];
            *gap = (Gap){(int16_t)gap_start, (int16_t)y, (int16_t)(x - gap_start), {0}};
            memcpy(gap->alphas, &in_gap, sizeof in_gap);
            gap += (in_gap != 0) & (x > gap_start);
            gap_start = x + RASTER_TILE;

            Column *cells = (Column *)(all_cells + mark * TILE_CELLS);
            for (int i = 0; i < RASTER_TILE; i++) {
                Column upper = cells[2 * i], lower = cells[2 * i + 1];
                Column beyond = {upper[0], upper[2], lower[0], lower[2]};
                winding += (Column){upper[1], upper[3], lower[1], lower[3]} + (beyond >> 31);
                sizes[i] = size_of(winding - beyond, is_even_odd);
            }
            for (int i = 0; i < 2 * TILE_CELLS; i += LANES)
                store((uint32_t *)cells + i, splat(0));
            Bytes a = to_alphas(sizes);
            Bytes rows = {a[0], a[4], a[8],  a[12], a[1], a[5], a[9],  a[13],
                          a[2], a[6], a[10], a[14], a[3], a[7], a[11], a[15]};
            tile->x = (int16_t)x;
            tile->y = (int16_t)y;
            memcpy(tile++->alphas, &rows, sizeof rows);
        }
    }
    raster->tiles.count = (size_t)(tile - raster->tiles.items);
    raster->gaps.count = (size_t)(gap - raster->gaps.items);
}

bool IN_THIS_SET(raster_make)(Raster *raster, const Figure *figure, int top, int bottom)
{
    size_t columns = raster_columns(figure->width);
    if (!raster_reserve(raster, figure->width))
        return false;
    const Grid grid = {raster->cells.items, raster->touched.items, (int32_t)columns, top * SUBPIXELS,
                       bottom * SUBPIXELS};
    const Edges *edges = figure->edges;
    Measures measures;
    measures.count = 0;
    for (size_t i = figure->first_run; i < figure->first_run + figure->run_count; i++) {
        const EdgeRun run = edges->runs.items[i];
        if (run.top >= grid.bottom || run.bottom <= grid.top)
            continue;
        if (measures.count > MAX_EDGES - RUN_LENGTH)
            add_edges(&grid, &measures);
        for (uint32_t at = 0; at < run.count; at += LANES)
            measure(&measures, &grid, edges, run.first + at, (int)(run.count - at));
    }
    add_edges(&grid, &measures);
    if (figure->rule == RELUME_EVENODD)
        sweep(raster, &grid, top, bottom, true);
    else
        sweep(raster, &grid, top, bottom, false);
    return true;
}
