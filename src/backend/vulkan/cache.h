/* What is resident on a device. Each level of a content is uploaded when a plan first uses it; small ones share pages.
 */
#pragma once

#include "backend/vulkan/resources.h"
#include "base/list.h"

/* An atlas, or one image that is large or compressed. */
typedef struct {
    Link link;
    DeviceImage image;
    bool is_atlas;
    List residents;
    int64_t live_area, used_area;     /* of the residents, and of all that were ever placed here */
    int32_t shelf_x, shelf_y, bottom; /* where the next one goes, and where the shelf after this one starts */
} Page;

typedef struct {
    Link link;
    Page *page;
    uint64_t key, revision;
    PixelRect place;
    bool compressed; /* its page holds the bytes of its blocks, for the shader to decode */
} Resident;

typedef struct {
    Device *device;
    const Pipelines *pipelines;
    Map residents;
    List atlases; /* only the last takes new residents */
    List singles, spares;
    Buffer staging;
    size_t staged;
} Cache;

/* Records the uploads that a plan needs, and gives the resident for each of its images. */
bool cache_prepare(Cache *cache, const Plan *plan, Resident **residents);

void cache_forget(Cache *cache, const Content *content);

/* Frees what forgetting has left empty or wasteful. No recorded command may refer to the cache. */
void cache_trim(Cache *cache);

void cache_finish(Cache *cache);
