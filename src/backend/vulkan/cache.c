/* Places images in pages and uploads them. A first upload, and one after a loss or an eviction, are the same code. */
#include "backend/vulkan/cache.h"

#include "base/error.h"

#include <stdlib.h>

#define ATLAS_SIDE 1024
#define MAX_ATLAS_ITEM_SIDE 256

/* Memory that has just been freed is quicker to allocate than new, but freeing much takes longer than it saves. */
#define HANDED_OVER ((uint64_t)32 << 20)

static Page *page_at(Link *link)
{
    return CONTAINER_OF(link, Page, link);
}

static Resident *resident_at(Link *link)
{
    return CONTAINER_OF(link, Resident, link);
}

static Resident *find(const Cache *cache, const Content *content, int level)
{
    const MapEntry *entry = map_find(&cache->residents, plan_image_key(content->id, level));
    return entry ? entry->pointer : NULL;
}

static void destroy_resident(Cache *cache, Resident *resident)
{
    resident->page->live_area -= pixel_rect_area(resident->place);
    list_remove(&resident->page->residents, &resident->link);
    map_remove(&cache->residents, map_find(&cache->residents, plan_image_key(resident->content->id, resident->level)));
    free(resident);
}

/* Its residents are already out of the map, or else the map is going too. */
static void destroy_page(Cache *cache, List *list, Page *page)
{
    LIST_EACH(link, &page->residents)
        free(resident_at(link));
    device_image_finish(&page->image, cache->device);
    list_remove(list, &page->link);
    if (page->is_atlas)
        list_remove(&cache->atlases, &page->atlas_link);
    free(page);
}

static void destroy_pages(Cache *cache, List *list)
{
    LIST_EACH(link, list)
        destroy_page(cache, list, page_at(link));
}

static void touch(Cache *cache, Page *page)
{
    if (page->used_in == cache->turn)
        return;
    page->used_in = cache->turn;
    list_remove(&cache->pages, &page->link);
    list_append(&cache->pages, &page->link);
}

static Page *create_page(Cache *cache, VkFormat format, PixelSize size)
{
    Page *page = calloc(1, sizeof *page);
    ImageShape shape = {size.width, size.height, format,
                        VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
                        0};
    if (!page)
        (void)FAIL_MEMORY(&cache->failure);
    if (!page || !device_image_init(&page->image, cache->device, cache->pipelines, &shape)) {
        free(page);
        return NULL;
    }
    list_append(&cache->pages, &page->link);
    return page;
}

/* A texture that is replaced on every frame gets the page of its predecessor. */
static Page *take_single(Cache *cache, VkFormat format, PixelSize size)
{
    LIST_EACH(link, &cache->spares) {
        Page *page = page_at(link);
        if (page->image.width == size.width && page->image.height == size.height && page->image.format == format) {
            list_remove(&cache->spares, link);
            list_append(&cache->pages, link);
            return page;
        }
    }
    return create_page(cache, format, size);
}

static Page *take_atlas_room(Cache *cache, int32_t width, int32_t height, PixelRect *place)
{
    Page *page = cache->atlases.last ? CONTAINER_OF(cache->atlases.last, Page, atlas_link) : NULL;
    if (page && page->shelf_x + width > ATLAS_SIDE) {
        page->shelf_x = 0;
        page->shelf_y = page->bottom;
    }
    if (!page || page->shelf_y + height > ATLAS_SIDE) {
        if (!(page = create_page(cache, PIXEL_FORMAT, (PixelSize){ATLAS_SIDE, ATLAS_SIDE})))
            return NULL;
        page->is_atlas = true;
        list_append(&cache->atlases, &page->atlas_link);
    }
    *place = pixel_rect(page->shelf_x, page->shelf_y, page->shelf_x + width, page->shelf_y + height);
    page->shelf_x = place->x1;
    page->bottom = MAX(page->bottom, place->y1);
    return page;
}

bool cache_keeps_blocks(const Cache *cache, const Content *content)
{
    return formats_have(cache->device->gpu->block_formats, content->image.format);
}

/* ETC is defined to the bit, so the device may decode it. The shader decodes BC from its bytes. */
static VkFormat stored_format(const Cache *cache, const Content *content)
{
    if (!cache_keeps_blocks(cache, content) || formats_have(FORMATS_BC, content->image.format))
        return PIXEL_FORMAT;
    return content->image.format == IMAGE_ETC2_ALPHA ? VK_FORMAT_ETC2_R8G8B8A8_UNORM_BLOCK
                                                     : VK_FORMAT_ETC2_R8G8B8_UNORM_BLOCK;
}

/* The size of what the device holds of a level: its pixels, or its blocks taken for pixels. */
static Bitmap stored_shape(const Cache *cache, const Content *content, int level)
{
    int32_t width = content->image.levels[level].bitmap.width, height = content->image.levels[level].bitmap.height;
    if (cache_keeps_blocks(cache, content)) {
        int32_t pictures = content->image.format == IMAGE_ETC2_PAIR ? 2 : 1;
        width = (width + 3) / 4 * (int32_t)(image_block_size(content->image.format) / sizeof(Pixel)) / pictures;
        height = (height + 3) / 4 * pictures;
    }
    return (Bitmap){NULL, width, height, width};
}

static Resident *create_resident(Cache *cache, Content *content, int level, const Bitmap *stored)
{
    bool compressed = cache_keeps_blocks(cache, content);
    int32_t width = stored->width, height = stored->height;
    PixelRect place = pixel_rect(0, 0, width, height);
    VkFormat format = stored_format(cache, content);
    Page *page = compressed || content->pins || MAX(width, height) > MAX_ATLAS_ITEM_SIDE
                     ? take_single(cache, format, size_in_image(format, width, height))
                     : take_atlas_room(cache, width, height, &place);
    if (!page)
        return NULL;
    Resident *resident = malloc(sizeof *resident);
    MapEntry *entry = resident ? map_insert(&cache->residents, plan_image_key(content->id, level)) : NULL;
    if (!entry) {
        free(resident);
        if (!page->is_atlas)
            destroy_page(cache, &cache->pages, page);
        (void)FAIL_MEMORY(&cache->failure);
        return NULL;
    }
    *resident = (Resident){.page = page, .content = content, .level = level, .place = place, .compressed = compressed};
    entry->pointer = resident;
    list_append(&page->residents, &resident->link);
    page->live_area += (int64_t)width * height;
    page->used_area += (int64_t)width * height;
    return resident;
}

/* The content is open. */
static Resident *upload(Cache *cache, Resident *resident, Content *content, int level)
{
    Bitmap stored = stored_shape(cache, content, level);
    const Bitmap *pixels = cache_keeps_blocks(cache, content) ? NULL : content_level(content, level);
    stored.pixels = pixels ? pixels->pixels : (void *)content->image.levels[level].blocks;
    if (!pixels && !cache_keeps_blocks(cache, content)) {
        (void)FAIL_MEMORY(&cache->failure);
        return NULL;
    }
    PixelRect part = resident ? content_changed_since(content, resident->revision, level)
                              : pixel_rect(0, 0, stored.width, stored.height);
    if (!staging_reserve(&cache->staging, cache->device) ||
        (!resident && !(resident = create_resident(cache, content, level, &stored))))
        return NULL;
    touch(cache, resident->page);
    resident->revision = content->revision;
    return transfer_upload(&cache->staging, cache->device, &resident->page->image, resident->place.x0,
                           resident->place.y0, &stored, part)
               ? resident
               : NULL;
}

static Resident *bring_up_to_date(Cache *cache, Content *content, int level)
{
    Resident *resident = find(cache, content, level);
    if (resident)
        touch(cache, resident->page);
    if (resident && resident->revision == content->revision)
        return resident;
    if (content_open(content, &cache->failure))
        return NULL;
    resident = upload(cache, resident, content, level);
    content_close(content);
    return resident;
}

void cache_begin(Cache *cache, const Plan *plan)
{
    cache->turn++;
    for (size_t i = 0; plan && i < plan->images.count; i++) {
        const Resident *resident = find(cache, plan->images.items[i].content, plan->images.items[i].level);
        if (resident)
            touch(cache, resident->page);
    }
}

bool cache_prepare(Cache *cache, const Plan *plan, Resident **residents)
{
    for (size_t i = 0; i < plan->images.count; i++) {
        residents[i] = bring_up_to_date(cache, plan->images.items[i].content, plan->images.items[i].level);
        if (!residents[i])
            return false;
    }
    if (!device_record(cache->device))
        return false;
    for (size_t i = 0; i < plan->images.count; i++)
        device_image_use(&residents[i]->page->image, cache->device, USE_SAMPLE);
    return true;
}

bool cache_admit(Cache *cache, Content *content)
{
    for (int level = 0; level < content->image.level_count; level++)
        if (!bring_up_to_date(cache, content, level))
            return false;
    return true;
}

uint64_t cache_weigh(const Cache *cache, const Plan *plan)
{
    uint64_t size = plan->images.count ? staging_size(cache->device) : 0;
    for (size_t i = 0; i < plan->images.count; i++) {
        const Content *content = plan->images.items[i].content;
        Bitmap stored = stored_shape(cache, content, plan->images.items[i].level);
        PixelSize sides = size_in_image(stored_format(cache, content), stored.width, stored.height);
        if (!gpu_takes_image(cache->device->gpu, sides.width, sides.height, VK_IMAGE_USAGE_SAMPLED_BIT))
            return UINT64_MAX;
        size += bitmap_area(&stored) * sizeof(Pixel);
    }
    return size;
}

bool cache_holds(const Cache *cache, const Content *content, int level)
{
    const Resident *resident = find(cache, content, level);
    return resident && resident->revision == content->revision;
}

bool cache_rescue(Cache *cache, Content *content)
{
    if (!content_is_stranded(content))
        return true;
    if (content_prepare_rescue(content, &cache->failure))
        return false;
    for (int level = 0; level < content->image.level_count; level++) {
        const Resident *resident = find(cache, content, level);
        Bitmap stored = stored_shape(cache, content, level);
        stored.pixels = (void *)image_storage(&content->image, level).data;
        if (!transfer_download(&cache->staging, cache->device, &resident->page->image, resident->place.x0,
                               resident->place.y0, &stored)) {
            content_strand(content);
            return false;
        }
    }
    return true;
}

static bool is_pinned(const Page *page)
{
    LIST_EACH(link, &page->residents)
        if (resident_at(link)->content->pins)
            return true;
    return false;
}

static bool evict(Cache *cache, Page *page)
{
    LIST_EACH(link, &page->residents)
        if (!cache_rescue(cache, resident_at(link)->content))
            return false;
    LIST_EACH(link, &page->residents)
        destroy_resident(cache, resident_at(link));
    destroy_page(cache, &cache->pages, page);
    return true;
}

bool cache_evict(Cache *cache)
{
    if (cache->spares.first) {
        destroy_page(cache, &cache->spares, page_at(cache->spares.first));
        return true;
    }
    for (Link *link = cache->pages.first; link && !cache->keeps_all && page_at(link)->used_in != cache->turn;
         link = link->next)
        if (!is_pinned(page_at(link)))
            return evict(cache, page_at(link));
    return false;
}

void cache_forget(Cache *cache, const Content *content)
{
    for (int level = 0; level < content->image.level_count; level++) {
        Resident *resident = find(cache, content, level);
        if (!resident)
            continue;
        Page *page = resident->page;
        destroy_resident(cache, resident);
        if (!page->is_atlas) {
            list_remove(&cache->pages, &page->link);
            list_append(&cache->spares, &page->link);
        }
    }
}

void cache_trim(Cache *cache)
{
    destroy_pages(cache, &cache->spares);
    /* Room in an atlas is never reused. One that is mostly dead goes, and its survivors move when next drawn. */
    LIST_EACH(link, &cache->atlases) {
        Page *page = CONTAINER_OF(link, Page, atlas_link);
        if (link->next ? page->live_area * 2 < page->used_area : !page->live_area)
            evict(cache, page);
    }
    cache->failure.code = RELUME_OK;
}

void cache_hand_over(Cache *cache)
{
    uint64_t before = cache->device->allocated;
    while (cache->pages.last && before - cache->device->allocated < HANDED_OVER)
        destroy_page(cache, &cache->pages, page_at(cache->pages.last));
    buffer_finish(&cache->staging.buffer, cache->device);
}

void cache_finish(Cache *cache)
{
    destroy_pages(cache, &cache->spares);
    destroy_pages(cache, &cache->pages);
    map_finish(&cache->residents);
    buffer_finish(&cache->staging.buffer, cache->device);
}
