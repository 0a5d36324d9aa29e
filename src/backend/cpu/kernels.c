/*
 * Draws items into a band, as plan/item.h defines them. Loops always work on whole vectors: lanes past the end of a run
 * get a transparent source, which leaves the pixels there as they are.
 */
#include "backend/cpu/kernels/blends.h"
#include "backend/cpu/kernels/boxes.h"
#include "backend/cpu/kernels/effects.h"
#include "backend/cpu/kernels/shapes.h"

static const Bitmap *image_of(const Band *band, const Item *item)
{
    if (item->from_layer)
        return &((const CpuSheet *)schedule_sheet(band->schedule, item))->bitmap;
    return item_has_image(item) ? &band->images[item->image] : NULL;
}

/* A small image is over before the processor has seen that it is being read. */
ALWAYS_INLINE void prefetch_blit(const Band *band, const Item *item)
{
    const Bitmap *image = item->kind == ITEM_BLIT && !item->from_layer ? &band->images[item->image] : NULL;
    if (!image || image->stride > 64)
        return;
    int top = MAX(band->window.y0 - item->bounds.y0, 0),
        rows = MIN(item->bounds.y1, band->window.y1) - item->bounds.y0 - top;
    const Pixel *first = bitmap_at(image, 0, item->texels.y0 + (int)item->v + top);
    for (int i = 0; i < rows * image->stride; i += CACHE_LINE / sizeof(Pixel))
        __builtin_prefetch(first + i);
}

static bool draw_shaped(const Band *band, const Patch *patch, PixelRect part, const Pixel *layer)
{
    const PixelRect bounds = band->schedule->plan->shapes.items[patch->item->shape].bounds;
    Figure figure = schedule_figure(band->schedule, patch->item);
    if (!IN_THIS_SET(raster_make)(band->raster, &figure, part.y0 - bounds.y0, part.y1 - bounds.y0))
        return false;
    /* Past the shape's own right side, and below the part, tiles have no coverage and so may be drawn whole. */
    Placement placement = {bounds.x0 - part.x0, bounds.y0 - part.y0,
                           patch->width + (part.x1 == bounds.x1 ? RASTER_TILE : 0), band->window.y1 - part.y0};
    draw_shape(patch, band->raster, placement, image_of(band, patch->item), layer);
    return true;
}

/* Source-over, whatever its blend. */
ALWAYS_INLINE bool draw_item(const Band *band, const Patch *patch, PixelRect part)
{
    const Item *item = patch->item;
    const Bitmap *image = image_of(band, item);
    if (item->is_shaped)
        return draw_shaped(band, patch, part, NULL);
    if (item->kind == ITEM_BLIT)
        blit(patch,
             bitmap_at(image, item->texels.x0 + (int)item->u + patch->dx, item->texels.y0 + (int)item->v + patch->dy),
             image->stride);
    else if (item->kind == ITEM_FILL)
        fill(patch, item->color);
    else if (item->kind == ITEM_BOX)
        draw_box(patch, NULL, ITEM_BOX, false);
    else if (item->kind == ITEM_BLUR)
        blur(patch, image);
    else if (item->kind >= ITEM_RECOLOR)
        recolor(patch, image);
    else
        draw_resampled(patch, image);
    return true;
}

/* `spare` is like the patch's first pixel, in a layer that is free. */
static bool draw_blended(const Band *band, const Patch *patch, PixelRect part, Pixel *spare)
{
    const Item *item = patch->item;
    if (item->blend == RELUME_DESTINATION_OUT && item->kind == ITEM_FILL && !item->is_shaped &&
        item->color >> 24 == 0xff) {
        set_pixels(patch, 0);
        return true;
    }
    Patch apart = *patch;
    apart.first = spare;
    set_pixels(&apart, 0);
    bool is_drawn = draw_item(band, &apart, part);
    blend_patch(patch, spare, PIXEL_WHITE, item->blend);
    return is_drawn;
}

static void begin_group(const Patch *below, Pixel *layer)
{
    Patch patch = *below;
    patch.first = layer;
    if (patch.item->blend == RELUME_COPY)
        for (ptrdiff_t row = 0; row < patch.rows * patch.stride; row += patch.stride)
            memcpy(layer + row, below->first + row, (size_t)patch.width * sizeof(Pixel));
    else
        set_pixels(&patch, 0);
}

static bool end_group(const Band *band, const Patch *patch, PixelRect part, const Pixel *layer)
{
    const Item *item = patch->item;
    if (item->is_shaped)
        return draw_shaped(band, patch, part, layer);
    if (item->blend == RELUME_SOURCE_OVER)
        blit(patch, layer, patch->stride);
    else
        blend_patch(patch, layer, item->color, item->blend);
    return true;
}

static bool overwrites(const Item *item, PixelRect window)
{
    return item_hides(item, window) || (item->kind >= ITEM_BLUR && item->kind <= ITEM_RECOLOR_LINEAR);
}

bool IN_THIS_SET(draw_band)(const Band *band, const Item *items, const uint32_t *indices, size_t count)
{
    const PixelRect window = band->window;
    const ptrdiff_t stride = band->stride, layer_size = pixel_rect_height(window) * stride;
    int depth = 0;
    Pixel *surface = band->pixels;
    if (band->clears && !(count && overwrites(&items[indices[0]], window)))
        set_pixels(&(Patch){NULL, surface, stride, pixel_rect_width(window), pixel_rect_height(window), 0, 0},
                   band->background);

    bool is_drawn = true;
    for (size_t i = 0; i < count && is_drawn && (i % 64 || !*band->interrupted); i++) {
        const Item *item = &items[indices[i]];
        __builtin_prefetch(&items[indices[MIN(i + 8, count - 1)]]);
        if (band->has_many_images && i + 1 < count)
            prefetch_blit(band, &items[indices[i + 1]]);
        PixelRect part = pixel_rect_intersection(item->bounds, window);
        if (pixel_rect_is_empty(part))
            continue;
        if (item->kind == ITEM_GROUP_END)
            surface = --depth ? band->layers + (depth - 1) * layer_size : band->pixels;
        ptrdiff_t offset = (part.y0 - window.y0) * stride + (part.x0 - window.x0);
        Patch patch = {item,
                       surface + offset,
                       stride,
                       pixel_rect_width(part),
                       pixel_rect_height(part),
                       part.x0 - item->bounds.x0,
                       part.y0 - item->bounds.y0};
        if (item->kind < ITEM_GROUP_BEGIN && item->blend == RELUME_SOURCE_OVER) {
            is_drawn = draw_item(band, &patch, part);
            continue;
        }
        Pixel *above = band->layers + depth * layer_size;
        if (item->kind == ITEM_GROUP_BEGIN) {
            begin_group(&patch, above + offset);
            surface = above;
            depth++;
        } else if (item->kind == ITEM_GROUP_END) {
            is_drawn = end_group(band, &patch, part, above + offset);
        } else {
            is_drawn = draw_blended(band, &patch, part, above + offset);
        }
    }
    return is_drawn;
}
