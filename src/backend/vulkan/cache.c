/* Places images in pages and uploads them. A first upload and one after a loss are the same code. */
#include "backend/vulkan/cache.h"

#include <stdlib.h>
#include <string.h>

#define ATLAS_SIDE 1024
#define MAX_ATLAS_ITEM_SIDE 256

/* The staging buffer doubles each time that it fills, between these sizes. The smaller holds any one row. */
#define MIN_STAGING ((size_t)1 << 20)
#define MAX_STAGING ((size_t)16 << 20)

static bool fail_memory(Cache *cache)
{
    return device_check(cache->device, VK_ERROR_OUT_OF_HOST_MEMORY, "the texture cache");
}

static void destroy_resident(Cache *cache, Resident *resident)
{
    resident->page->live_area -= pixel_rect_area(resident->place);
    list_remove(&resident->page->residents, &resident->link);
    map_remove(&cache->residents, map_find(&cache->residents, resident->key));
    free(resident);
}

static void destroy_page(Cache *cache, List *list, Page *page)
{
    LIST_EACH(link, &page->residents)
        destroy_resident(cache, CONTAINER_OF(link, Resident, link));
    device_image_finish(&page->image, cache->device);
    list_remove(list, &page->link);
    free(page);
}

static void destroy_pages(Cache *cache, List *list)
{
    LIST_EACH(link, list)
        destroy_page(cache, list, CONTAINER_OF(link, Page, link));
}

static Page *create_page(Cache *cache, List *list, int32_t width, int32_t height)
{
    Page *page = calloc(1, sizeof *page);
    if (!page) {
        fail_memory(cache);
        return NULL;
    }
    page->is_atlas = list == &cache->atlases;
    list_append(list, &page->link);
    ImageShape shape = {width, height, PIXEL_FORMAT, VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT, 0};
    return device_image_init(&page->image, cache->device, cache->pipelines, &shape) ? page : NULL;
}

/* A texture that is replaced on every frame gets the page of its predecessor. */
static Page *take_single(Cache *cache, int32_t width, int32_t height)
{
    LIST_EACH(link, &cache->spares) {
        Page *page = CONTAINER_OF(link, Page, link);
        if (page->image.width == width && page->image.height == height) {
            list_remove(&cache->spares, link);
            list_append(&cache->singles, link);
            return page;
        }
    }
    return create_page(cache, &cache->singles, width, height);
}

static Page *take_atlas_room(Cache *cache, int32_t width, int32_t height, PixelRect *place)
{
    Page *page = cache->atlases.last ? CONTAINER_OF(cache->atlases.last, Page, link) : NULL;
    if (page && page->shelf_x + width > ATLAS_SIDE) {
        page->shelf_x = 0;
        page->shelf_y = page->bottom;
    }
    if (!page || page->shelf_y + height > ATLAS_SIDE)
        page = create_page(cache, &cache->atlases, ATLAS_SIDE, ATLAS_SIDE);
    if (!page)
        return NULL;
    *place = pixel_rect(page->shelf_x, page->shelf_y, page->shelf_x + width, page->shelf_y + height);
    page->shelf_x = place->x1;
    page->bottom = MAX(page->bottom, place->y1);
    return page;
}

/* What the device holds of a level: its pixels, or its blocks taken for pixels. */
static Bitmap stored_form(const PlanImage *wanted, bool compressed)
{
    const Image *image = &wanted->content->image;
    const ImageLevel *level = &image->levels[wanted->level];
    if (!compressed)
        return level->bitmap;
    int32_t width = (level->bitmap.width + 3) / 4 * (int32_t)(image_block_size(image->format) / sizeof(Pixel));
    return (Bitmap){(void *)level->blocks, width, (level->bitmap.height + 3) / 4, width};
}

static Resident *create_resident(Cache *cache, const PlanImage *wanted)
{
    bool compressed = wanted->content->image.format != IMAGE_PIXELS && cache->device->gpu->samples_blocks;
    if (!compressed && !content_level(wanted->content, wanted->level)) {
        fail_memory(cache);
        return NULL;
    }
    Bitmap stored = stored_form(wanted, compressed);
    int32_t width = stored.width, height = stored.height;
    PixelRect place = pixel_rect(0, 0, width, height);
    Page *page = compressed || MAX(width, height) > MAX_ATLAS_ITEM_SIDE ? take_single(cache, width, height)
                                                                        : take_atlas_room(cache, width, height, &place);

    Resident *resident = page ? malloc(sizeof *resident) : NULL;
    MapEntry *entry = resident ? map_insert(&cache->residents, wanted->key) : NULL;
    if (!entry) {
        free(resident);
        fail_memory(cache);
        return NULL;
    }
    *resident = (Resident){.page = page, .key = wanted->key, .place = place, .compressed = compressed};
    entry->pointer = resident;
    list_append(&page->residents, &resident->link);
    page->live_area += (int64_t)width * height;
    page->used_area += (int64_t)width * height;
    return resident;
}

/* Leaves room for at least `size` bytes, by running the uploads so far if it must. */
static bool make_staging_room(Cache *cache, size_t size)
{
    if (cache->staged + size <= cache->staging.size)
        return true;
    if (cache->staged && !device_flush(cache->device, VK_NULL_HANDLE))
        return false;
    cache->staged = 0;
    return buffer_reserve(&cache->staging, cache->device, CLAMP(cache->staging.size * 2, MIN_STAGING, MAX_STAGING),
                          VK_BUFFER_USAGE_TRANSFER_SRC_BIT) &&
           device_record(cache->device);
}

static bool upload(Cache *cache, const Resident *resident, const Bitmap *stored, PixelRect part)
{
    int columns = part.x1 - part.x0, rows = part.y1 - part.y0;
    size_t row_size = (size_t)columns * sizeof(Pixel);
    Device *device = cache->device;
    for (int row = 0, count; row < rows; row += count) {
        if (!make_staging_room(cache, row_size))
            return false;
        count = (int)MIN((size_t)(rows - row), (cache->staging.size - cache->staged) / row_size);
        for (int i = 0; i < count; i++)
            memcpy((uint8_t *)cache->staging.data + cache->staged + (size_t)i * row_size,
                   bitmap_at(stored, part.x0, part.y0 + row + i), row_size);
        VkBufferImageCopy region = {
            .bufferOffset = cache->staged,
            .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
            .imageOffset = {resident->place.x0 + part.x0, resident->place.y0 + part.y0 + row, 0},
            .imageExtent = {(uint32_t)columns, (uint32_t)count, 1},
        };
        device_image_use(&resident->page->image, device, USE_UPLOAD);
        device->vk.CmdCopyBufferToImage(device->commands, cache->staging.handle, resident->page->image.handle,
                                        VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &region);
        cache->staged = ROUND_UP(cache->staged + (size_t)count * row_size, 16);
    }
    return true;
}

static Resident *bring_up_to_date(Cache *cache, const PlanImage *wanted)
{
    const Content *content = wanted->content;
    const MapEntry *entry = map_find(&cache->residents, wanted->key);
    Resident *resident = entry ? entry->pointer : NULL;
    if (resident && resident->revision == content->revision)
        return resident;

    bool is_new = !resident;
    if (is_new && !(resident = create_resident(cache, wanted)))
        return NULL;
    Bitmap stored = stored_form(wanted, resident->compressed);
    PixelRect part = is_new ? pixel_rect(0, 0, stored.width, stored.height)
                            : content_changed_since(content, resident->revision, wanted->level);
    if (!upload(cache, resident, &stored, part))
        return NULL;
    resident->revision = content->revision;
    return resident;
}

bool cache_prepare(Cache *cache, const Plan *plan, Resident **residents)
{
    cache->staged = 0;
    for (size_t i = 0; i < plan->images.count; i++) {
        residents[i] = bring_up_to_date(cache, &plan->images.items[i]);
        if (!residents[i])
            return false;
    }
    for (size_t i = 0; i < plan->images.count; i++)
        device_image_use(&residents[i]->page->image, cache->device, USE_SAMPLE);
    return true;
}

void cache_forget(Cache *cache, const Content *content)
{
    for (int level = 0; level < content->image.level_count; level++) {
        const MapEntry *entry = map_find(&cache->residents, plan_image_key(content->id, level));
        if (!entry)
            continue;
        Page *page = ((Resident *)entry->pointer)->page;
        destroy_resident(cache, entry->pointer);
        if (!page->is_atlas) {
            list_remove(&cache->singles, &page->link);
            list_append(&cache->spares, &page->link);
        }
    }
}

void cache_trim(Cache *cache)
{
    destroy_pages(cache, &cache->spares);
    /* Room in an atlas is never reused. One that is mostly dead goes, and its survivors move when next drawn. */
    LIST_EACH(link, &cache->atlases) {
        Page *page = CONTAINER_OF(link, Page, link);
        if (link->next ? page->live_area * 2 < page->used_area : !page->live_area)
            destroy_page(cache, &cache->atlases, page);
    }
}

void cache_finish(Cache *cache)
{
    destroy_pages(cache, &cache->spares);
    destroy_pages(cache, &cache->singles);
    destroy_pages(cache, &cache->atlases);
    map_finish(&cache->residents);
    buffer_finish(&cache->staging, cache->device);
}
