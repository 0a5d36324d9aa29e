/* Rasterises a frame's shapes for the device. */
#include "backend/vulkan/coverage.h"

#include "base/thread.h"

#include <stdlib.h>
#include <string.h>

#define CUTS_PER_STEP 8

/* Waking a worker takes about as long as rasterising this many rows. */
#define ROWS_PER_THREAD 2000

typedef struct {
    Coverage *coverage;
    const Schedule *schedule;
    const atomic_bool *interrupted;
    atomic_llong room;
    atomic_bool has_failed;
} Work;

/* Joins the tiles and gaps just made into strips, and keeps those that reach into the part. */
static bool keep_strips(Cutter *cutter, PixelRect bounds, PixelRect part)
{
    const Raster *made = &cutter->made;
    const EdgeTile *tile = made->tiles.items, *last_tile = tile + made->tiles.count;
    const Gap *gap = made->gaps.items, *last_gap = gap + made->gaps.count;
    if (!ARRAY_RESERVE(&cutter->strips, cutter->strips.count + made->tiles.count) ||
        !ARRAY_RESERVE(&cutter->alphas, cutter->alphas.count + made->tiles.count * sizeof tile->alphas))
        return false;
    while (tile < last_tile) {
        int x = tile->x, y = tile->y, end = x;
        size_t used = cutter->alphas.count;
        for (; tile < last_tile && tile->x == end && tile->y == y; tile++, end += RASTER_TILE) {
            memcpy(cutter->alphas.items + used, tile->alphas, sizeof tile->alphas);
            used += sizeof tile->alphas;
        }
        Strip strip = {(int16_t)(bounds.x0 + x), (int16_t)(bounds.y0 + y), (int16_t)(end - x),
                       .alphas = (uint32_t)cutter->alphas.count};
        if (gap < last_gap && gap->x == end && gap->y == y) {
            strip.gap = gap->width;
            memcpy(strip.in_gap, gap++->alphas, sizeof strip.in_gap);
        }
        if (strip.x < part.x1 && strip.x + strip.width + strip.gap > part.x0) {
            cutter->alphas.count = used;
            cutter->strips.items[cutter->strips.count++] = strip;
        }
    }
    return true;
}

static bool make_cut(Work *work, Cut *cut, int seat)
{
    Cutter *cutter = &work->coverage->cutters.items[seat];
    PixelRect part = cut->part;
    size_t alphas_before = cutter->alphas.count;
    cut->seat = seat;
    cut->first = cutter->strips.count;
    PixelRect bounds = work->schedule->plan->shapes.items[cut->item->shape].bounds;
    Figure figure = schedule_figure(work->schedule, cut->item);
    for (int top = part.y0 - bounds.y0, bottom = part.y1 - bounds.y0; top < bottom; top += MAX_RASTER_ROWS) {
        if (!raster_make(&cutter->made, &figure, top, MIN(top + MAX_RASTER_ROWS, bottom)) ||
            !keep_strips(cutter, bounds, part) || *work->interrupted)
            return false;
    }
    cut->count = cutter->strips.count - cut->first;
    long long size = (long long)(cut->count * sizeof(Span) + cutter->alphas.count - alphas_before);
    return atomic_fetch_sub(&work->room, size) >= size;
}

static void make_cuts(void *context, int index, int seat)
{
    Work *work = context;
    size_t first = (size_t)index * CUTS_PER_STEP, end = MIN(first + CUTS_PER_STEP, work->coverage->cuts.count);
    for (size_t i = first; i < end && !work->has_failed; i++)
        if (!make_cut(work, &work->coverage->cuts.items[i], seat))
            work->has_failed = true;
}

bool coverage_make(Coverage *coverage, const Schedule *schedule, Crew crew, size_t limit)
{
    size_t rows = 0, count = coverage->cuts.count;
    for (size_t i = 0; i < count; i++)
        rows += (size_t)pixel_rect_height(coverage->cuts.items[i].part);
    size_t threads = MIN(rows / ROWS_PER_THREAD + 1, (size_t)crew.threads);
    if (!ARRAY_RESERVE(&coverage->cutters, threads))
        return false;
    while (coverage->cutters.count < threads)
        coverage->cutters.items[coverage->cutters.count++] = (Cutter){0};
    for (size_t i = 0; i < coverage->cutters.count; i++)
        coverage->cutters.items[i].strips.count = coverage->cutters.items[i].alphas.count = 0;
    Work work = {coverage, schedule, thread_interruption(), (long long)limit, false};
    pool_for(crew.pool, (int)((count + CUTS_PER_STEP - 1) / CUTS_PER_STEP), (int)threads, make_cuts, &work);
    coverage->span_count = coverage->alpha_count = 0;
    for (size_t i = 0; i < threads; i++) {
        coverage->span_count += coverage->cutters.items[i].strips.count;
        coverage->alpha_count += coverage->cutters.items[i].alphas.count;
    }
    return !work.has_failed;
}

void coverage_write_alphas(Coverage *coverage, void *buffer, size_t offset)
{
    for (size_t i = 0; i < coverage->cutters.count; i++) {
        Cutter *cutter = &coverage->cutters.items[i];
        if (cutter->alphas.count)
            memcpy((uint8_t *)buffer + offset, cutter->alphas.items, cutter->alphas.count);
        cutter->offset = offset;
        offset += cutter->alphas.count;
    }
}

void coverage_write_spans(const Coverage *coverage, const Cut *cut, uint32_t item, Span *spans)
{
    const Cutter *cutter = &coverage->cutters.items[cut->seat];
    for (size_t i = 0; i < cut->count; i++) {
        Span span = {cutter->strips.items[cut->first + i], item};
        span.strip.alphas += (uint32_t)cutter->offset;
        spans[i] = span;
    }
}

void coverage_finish(Coverage *coverage)
{
    for (size_t i = 0; i < coverage->cutters.count; i++) {
        raster_finish(&coverage->cutters.items[i].made);
        free(coverage->cutters.items[i].strips.items);
        free(coverage->cutters.items[i].alphas.items);
    }
    free(coverage->cutters.items);
    free(coverage->cuts.items);
    *coverage = (Coverage){0};
}
