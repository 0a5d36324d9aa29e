/* Keeps a planner's masks and ramps. */
#include "plan/stock.h"

#include <stdlib.h>

#define IDLE_ALLOWANCE ((size_t)4 << 20)

void stock_begin(Stock *stock)
{
    stock->turn++;
    if (stock->size <= stock->size_after_sweep + IDLE_ALLOWANCE && stock->turn % 256)
        return;
    for (size_t i = stock->entries.count; stock->size > IDLE_ALLOWANCE && i-- > 0;) {
        Stocked *entry = &stock->entries.items[i];
        if (entry->used_in + TURNS_KEPT >= stock->turn)
            continue;
        if (stock->dropped)
            stock->dropped(stock, entry->content);
        stock->size -= stocked_size(entry);
        content_release(entry->content);
        uint64_t key = entry->key;
        *entry = stock->entries.items[--stock->entries.count];
        map_find(&stock->indices, entry->key)->index = i;
        map_remove(&stock->indices, map_find(&stock->indices, key));
    }
    stock->size_after_sweep = stock->size;
}

Stocked *stock_add(Stock *stock, uint64_t key, int width, int height)
{
    Image image = {.premultiplied = true, .level_count = 1};
    if (!ARRAY_RESERVE(&stock->entries, stock->entries.count + 1) ||
        bitmap_init(&image.levels[0].bitmap, width, height, NULL))
        return NULL;
    bitmap_fill(&image.levels[0].bitmap, 0);
    Content *content = content_from_image(&image);
    MapEntry *index = content ? map_insert(&stock->indices, key) : NULL;
    if (!index) {
        content_release(content);
        return NULL;
    }
    index->index = stock->entries.count++;
    Stocked *entry = &stock->entries.items[index->index];
    *entry = (Stocked){.content = content, .texels = pixel_rect(0, 0, width, height), .key = key};
    stock->size += stocked_size(entry);
    return entry;
}

static void set_coverage(const Bitmap *mask, int x, int y, uint32_t alpha)
{
    if (x < mask->width && y < mask->height)
        *bitmap_at(mask, x, y) = alpha * 0x01010101U;
}

static void copy_raster(const Bitmap *mask, const Raster *raster)
{
    for (int row = 0; row < RASTER_TILE; row++) {
        for (const EdgeTile *tile = raster->tiles.items; tile < raster->tiles.items + raster->tiles.count; tile++)
            for (int x = 0; x < RASTER_TILE; x++)
                set_coverage(mask, tile->x + x, tile->y + row, tile->alphas[row][x]);
        for (const Gap *gap = raster->gaps.items; gap < raster->gaps.items + raster->gaps.count; gap++)
            for (int x = 0; x < gap->width; x++)
                set_coverage(mask, gap->x + x, gap->y + row, gap->alphas[row]);
    }
}

Stocked *stock_add_mask(Stock *stock, uint64_t key, PathView path, const Matrix *matrix, PixelRect bounds)
{
    int width = pixel_rect_width(bounds), height = pixel_rect_height(bounds);
    Matrix placed = *matrix;
    placed.e -= bounds.x0;
    placed.f -= bounds.y0;
    Area all = {0, 0, width, height};
    Edges *edges = &stock->edges;
    edges_clear(edges);
    bool is_ready = !polygons_fill(&stock->polygons, path, &placed, all) && edges_add(edges, &stock->polygons, all) &&
                    raster_reserve(&stock->raster, width);
    Stocked *entry = is_ready ? stock_add(stock, key, width, height) : NULL;
    if (!entry)
        return NULL;
    entry->left = bounds.x0;
    entry->top = bounds.y0;
    Figure figure = {edges, 0, edges->runs.count, RELUME_NONZERO, width};
    for (int top = 0; top < height; top += MAX_RASTER_ROWS) {
        raster_make(&stock->raster, &figure, top, MIN(top + MAX_RASTER_ROWS, height));
        copy_raster(stocked_bitmap(entry), &stock->raster);
    }
    return entry;
}

void stock_finish(Stock *stock)
{
    for (size_t i = 0; i < stock->entries.count; i++)
        content_release(stock->entries.items[i].content);
    free(stock->entries.items);
    map_finish(&stock->indices);
    polygons_finish(&stock->polygons);
    edges_finish(&stock->edges);
    raster_finish(&stock->raster);
    *stock = (Stock){0};
}
