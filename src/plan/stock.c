/* Keeps a planner's masks and ramps. */
#include "plan/stock.h"

#include <stdlib.h>

#define IDLE_ALLOWANCE ((size_t)4 << 20)

/* The surfaces of a display take turns with one planner. */
#define TURNS_KEPT 8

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
    *entry = (Stocked){.content = content, .key = key};
    stock->size += stocked_size(entry);
    return entry;
}

static void copy_strips(const Bitmap *mask, const Strips *strips)
{
    for (const Strip *strip = strips->strips.items; strip < strips->strips.items + strips->strips.count; strip++) {
        int count = MIN(strip->width + strip->gap, mask->width - strip->x);
        for (int row = 0; row < MIN(STRIP_ROWS, mask->height - strip->y); row++) {
            const uint8_t *alphas = strips->alphas.items + strip->alphas + row * strip->width;
            for (int x = 0; x < count; x++)
                *bitmap_at(mask, strip->x + x, strip->y + row) =
                    (x < strip->width ? alphas[x] : strip_gap_alpha(strip, row)) * 0x01010101U;
        }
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
    edges->points.count = edges->runs.count = 0;
    /* With no edges this only makes room, so that nothing can fail once the entry is there. */
    bool is_ready = !polygons_fill(&stock->polygons, path, &placed, all) && edges_add(edges, &stock->polygons, all) &&
                    strips_make(&stock->strips, (EdgeList){0}, RELUME_NONZERO, width, 0, MAX_RASTER_ROWS);
    Stocked *entry = is_ready ? stock_add(stock, key, width, height) : NULL;
    if (!entry)
        return NULL;
    entry->left = bounds.x0;
    entry->top = bounds.y0;
    EdgeList list = {edges->points.items, edges->runs.items, edges->runs.count};
    for (int top = 0; top < height; top += MAX_RASTER_ROWS) {
        strips_make(&stock->strips, list, RELUME_NONZERO, width, top, MIN(top + MAX_RASTER_ROWS, height));
        copy_strips(stocked_bitmap(entry), &stock->strips);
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
    strips_finish(&stock->strips);
    *stock = (Stock){0};
}
