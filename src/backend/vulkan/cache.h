/* What is resident on a device. Small levels share pages, and the page that was used longest ago is evicted first. */
#pragma once

#include "backend/vulkan/transfer.h"
#include "base/list.h"

/* An atlas, or one image that is large or compressed. */
typedef struct {
    Link link; /* among the spares, or else the pages */
    Link atlas_link;
    DeviceImage image;
    bool is_atlas;
    uint64_t used_in; /* the cache's turn */
    List residents;
    int64_t live_area, used_area;     /* of the residents, and of all that were ever placed here */
    int32_t shelf_x, shelf_y, bottom; /* where the next one goes, and where the shelf after this one starts */
} Page;

/* One level of one content, which is forgotten before it is freed. */
typedef struct {
    Link link;
    Page *page;
    Content *content;
    int level;
    uint64_t revision;
    PixelRect place;
    bool compressed; /* its page holds its blocks */
} Resident;

/* Zeroed and given its device and pipelines, it is ready. */
typedef struct {
    Device *device;
    Pipelines *pipelines;
    Map residents;
    List pages;   /* in the order of their use */
    List atlases; /* only the last takes new residents */
    List spares;
    Staging staging;
    uint64_t turn;       /* what has been used in this one is not evicted */
    bool keeps_all;      /* nothing is evicted */
    RelumeError failure; /* of system memory, or of a backup; the executor clears it */
} Cache;

/* Starts a turn, in which what the cache has of the plan stays. `plan` may be NULL. */
void cache_begin(Cache *cache, const Plan *plan);

/* Records the uploads that a plan needs, and gives the resident for each of its images. */
bool cache_prepare(Cache *cache, const Plan *plan, Resident **residents);

/* The same for all levels of a content. */
bool cache_admit(Cache *cache, Content *content);

/* The least that the plan's images take, or UINT64_MAX if one is too large. */
uint64_t cache_weigh(const Cache *cache, const Plan *plan);

/* Whether the content goes onto the device as blocks, and not as their pixels. */
bool cache_keeps_blocks(const Cache *cache, const Content *content);

bool cache_holds(const Cache *cache, const Content *content, int level);

/* Reads stranded content back, and leaves other content as it is. */
bool cache_rescue(Cache *cache, Content *content);

/* Frees one page, if any may go. It may run what has been recorded. */
bool cache_evict(Cache *cache);

void cache_forget(Cache *cache, const Content *content);

/* Frees what forgetting has left empty or wasteful. No recorded command may refer to the cache. */
void cache_trim(Cache *cache);

/* On a lost device: frees about as much as the first frame on the next will need. Then it can only be finished. */
void cache_hand_over(Cache *cache);

/* It touches no content, so any thread may do it at any later time. */
void cache_finish(Cache *cache);
