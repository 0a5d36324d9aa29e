/* The Vulkan executor's table: targets, frames and reading back. */
#include "backend/vulkan/painter.h"
#include "backend/vulkan/swapchain.h"
#include "base/error.h"

#include <stdio.h>
#include <stdlib.h>

#define FRAMES_TO_REGROW 256

typedef struct {
    Backend base;
    Device device;
    Pipelines pipelines;
    Cache cache;
    Painter painter;
    List targets;
    List orphans; /* targets that could not be destroyed, because the device is hung */
} VulkanBackend;

typedef struct {
    Target base;
    Link link;
    VulkanBackend *vulkan;
    Stash stash;
    Swapchain swapchain; /* with an output, and then `slate` has only the tiles of the last frame */
    Slate slate;
} VulkanTarget;

/* Ends each call: a loss outranks whatever else it ended with. */
static DrawResult conclude(VulkanBackend *vulkan, DrawResult result, RelumeError *error)
{
    Device *device = &vulkan->device;
    if (device->recording)
        device_flush(device, VK_NULL_HANDLE); /* the cache counts on its uploads */
    const RelumeError *cause = device->lost                 ? &device->loss
                               : vulkan->cache.failure.code ? &vulkan->cache.failure
                                                            : NULL;
    if (cause && error)
        *error = *cause;
    result = device->lost ? DRAW_LOST : cause ? DRAW_FAILED : device->is_full ? DRAW_FULL : result;
    vulkan->cache.failure.code = RELUME_OK;
    device->is_full = false;
    return result;
}

/* A layer is quicker to draw again than a texture is to load. */
static bool make_room(Device *device)
{
    VulkanBackend *vulkan = CONTAINER_OF(device, VulkanBackend, device);
    LIST_EACH(link, &vulkan->targets)
        if (!vulkan->cache.keeps_all && stash_evict(&CONTAINER_OF(link, VulkanTarget, link)->stash))
            return true;
    return cache_evict(&vulkan->cache);
}

static Sheet *create_sheet(Stash *stash, int32_t width, int32_t height)
{
    VulkanBackend *vulkan = CONTAINER_OF(stash, VulkanTarget, stash)->vulkan;
    DeviceSheet *sheet = malloc(sizeof *sheet);
    if (sheet && device_image_init(&sheet->image, &vulkan->device, &vulkan->pipelines,
                                   &(ImageShape){width, height, PIXEL_FORMAT, LAYER_USAGE, VK_NULL_HANDLE}))
        return &sheet->base;
    free(sheet);
    return NULL;
}

static void destroy_sheet(Stash *stash, Sheet *sheet)
{
    device_image_finish(&((DeviceSheet *)sheet)->image, &CONTAINER_OF(stash, VulkanTarget, stash)->vulkan->device);
    free(sheet);
}

static void destroy(Backend *backend)
{
    VulkanBackend *vulkan = (VulkanBackend *)backend;
    painter_finish(&vulkan->painter);
    cache_finish(&vulkan->cache);
    pipelines_finish(&vulkan->pipelines, &vulkan->device);
    device_finish(&vulkan->device);
    free(vulkan);
}

static void free_target(VulkanBackend *vulkan, VulkanTarget *target)
{
    if (!vulkan->device.hung) {
        stash_clear(&target->stash);
        slate_finish(&target->slate, &vulkan->device);
        swapchain_finish(&target->swapchain, &vulkan->device);
    }
    if (vulkan->device.hung)
        list_append(&vulkan->orphans, &target->link);
    else
        free(target);
}

static void destroy_target(Backend *backend, Target *target)
{
    list_remove(&((VulkanBackend *)backend)->targets, &((VulkanTarget *)target)->link);
    free_target((VulkanBackend *)backend, (VulkanTarget *)target);
}

static bool wind_down(Backend *backend)
{
    VulkanBackend *vulkan = (VulkanBackend *)backend;
    while (!device_is_hung(&vulkan->device) && vulkan->orphans.first)
        free_target(vulkan, CONTAINER_OF(list_shift(&vulkan->orphans), VulkanTarget, link));
    if (!vulkan->device.hung)
        cache_hand_over(&vulkan->cache);
    return !vulkan->device.hung;
}

static DrawResult create_target(Backend *backend, const Target *wanted, Target **made, RelumeError *error)
{
    VulkanBackend *vulkan = (VulkanBackend *)backend;
    VulkanTarget *target = calloc(1, sizeof *target);
    if (!target) {
        (void)FAIL_MEMORY(error);
        return DRAW_FAILED;
    }
    static const SheetOps sheets = {create_sheet, destroy_sheet};
    *target = (VulkanTarget){*wanted, .vulkan = vulkan,
                             .stash = {.ops = &sheets, .budget = backend_layer_budget(backend->budget)}};
    list_append(&vulkan->targets, &target->link);
    cache_begin(&vulkan->cache, NULL);
    DrawResult result = DRAW_DONE;
    if (wanted->output)
        result = swapchain_init(&target->swapchain, &vulkan->device, &vulkan->pipelines, wanted, error);
    else
        device_image_init(&target->slate.image, &vulkan->device, &vulkan->pipelines,
                          &(ImageShape){wanted->width, wanted->height, PIXEL_FORMAT, TARGET_USAGE, VK_NULL_HANDLE});
    result = conclude(vulkan, result, error);
    if (result == DRAW_DONE)
        *made = &target->base;
    else
        destroy_target(backend, &target->base);
    return result;
}

static DrawResult draw_on(VulkanBackend *vulkan, VulkanTarget *target, Slate *slate, VkSemaphore ready, Plan *plan,
                          RelumeError *error)
{
    Painter *painter = &vulkan->painter;
    cache_begin(&vulkan->cache, plan);
    bool is_drawn = !schedule_build(&painter->schedule, plan, &slate->held, &target->stash, painter->crew, error) &&
                    painter_prepare(painter);
    if (is_drawn) {
        painter_record(painter, &slate->image);
        if (target->base.output)
            device_image_use(&slate->image, &vulkan->device, USE_PRESENT);
        tiles_copy(&slate->held, &painter->schedule.tiles);
        target->base.effort = schedule_effort(&painter->schedule);
    }
    if ((is_drawn || ready) && !device_flush(&vulkan->device, ready))
        return DRAW_LOST;
    if (!vulkan->device.lost)
        stash_end_frame(&target->stash, is_drawn);
    return is_drawn ? DRAW_DONE : DRAW_FAILED;
}

static DrawResult try_draw(VulkanBackend *vulkan, VulkanTarget *target, Plan *plan, RelumeError *error)
{
    Output *output = target->base.output;
    Slate *slate = &target->slate;
    VkSemaphore ready = VK_NULL_HANDLE;
    DrawResult result = vulkan->device.lost ? DRAW_LOST : DRAW_DONE;
    if (output && result == DRAW_DONE)
        result = swapchain_acquire(&target->swapchain, &vulkan->device, &slate, &ready, error);
    if (result == DRAW_DONE)
        result = draw_on(vulkan, target, slate, ready, plan, error);
    if (output && result == DRAW_DONE) {
        Damage damage = tiles_compare(&target->slate.held, &slate->held);
        tiles_copy(&target->slate.held, &slate->held);
        result = swapchain_present(&target->swapchain, &vulkan->device, output, damage, error);
    }
    return conclude(vulkan, result, error);
}

/* What is cached may be all that keeps a frame from fitting. The room for it then grows back slowly. */
static DrawResult draw(Backend *backend, Target *target, Plan *plan, RelumeError *error)
{
    VulkanBackend *vulkan = (VulkanBackend *)backend;
    Stash *stash = &((VulkanTarget *)target)->stash;
    uint64_t most = backend_layer_budget(backend->budget);
    stash->budget = MIN(stash->budget + most / FRAMES_TO_REGROW, most);
    DrawResult result = try_draw(vulkan, (VulkanTarget *)target, plan, error);
    if (result == DRAW_FULL) {
        painter_shed(&vulkan->painter);
        stash->budget = 0;
        result = try_draw(vulkan, (VulkanTarget *)target, plan, error);
    }
    if (result != DRAW_LOST)
        cache_trim(&vulkan->cache);
    return vulkan->device.lost ? conclude(vulkan, result, error) : result;
}

static DrawResult read_target(Backend *backend, Target *target, const Bitmap *into, RelumeError *error)
{
    VulkanBackend *vulkan = (VulkanBackend *)backend;
    cache_begin(&vulkan->cache, NULL);
    if (staging_reserve(&vulkan->cache.staging, &vulkan->device))
        transfer_download(&vulkan->cache.staging, &vulkan->device, &((VulkanTarget *)target)->slate.image, 0, 0, into);
    return conclude(vulkan, DRAW_DONE, error);
}

static DrawResult probe(Backend *backend, RelumeError *error)
{
    VulkanBackend *vulkan = (VulkanBackend *)backend;
    if (device_flush(&vulkan->device, VK_NULL_HANDLE)) {
        cache_trim(&vulkan->cache);
        painter_trim(&vulkan->painter);
    }
    return conclude(vulkan, DRAW_DONE, error);
}

static bool may_fit(Backend *backend, const Plan *plan)
{
    const VulkanBackend *vulkan = (VulkanBackend *)backend;
    uint64_t images = cache_weigh(&vulkan->cache, plan);
    return gpu_takes_image(vulkan->device.gpu, plan->area.x1, plan->area.y1, TARGET_USAGE) &&
           images <= backend->budget && plan->items.count * sizeof(Item) <= backend->budget - images;
}

static bool holds(Backend *backend, const Content *content, int level)
{
    const Cache *cache = &((VulkanBackend *)backend)->cache;
    if (level != ALL_LEVELS)
        return cache_holds(cache, content, level);
    for (level = 0; level < content->image.level_count; level++)
        if (!cache_holds(cache, content, level))
            return false;
    return true;
}

static DrawResult admit(Backend *backend, Content *content, bool evicts, RelumeError *error)
{
    VulkanBackend *vulkan = (VulkanBackend *)backend;
    cache_begin(&vulkan->cache, NULL);
    vulkan->cache.keeps_all = !evicts;
    cache_admit(&vulkan->cache, content);
    vulkan->cache.keeps_all = false;
    return conclude(vulkan, DRAW_DONE, error);
}

static DrawResult rescue(Backend *backend, Content *content, RelumeError *error)
{
    VulkanBackend *vulkan = (VulkanBackend *)backend;
    cache_rescue(&vulkan->cache, content);
    return conclude(vulkan, DRAW_DONE, error);
}

static void forget(Backend *backend, const Content *content)
{
    cache_forget(&((VulkanBackend *)backend)->cache, content);
}

static void trim(Backend *backend)
{
    cache_trim(&((VulkanBackend *)backend)->cache);
}

static uint64_t allocated(Backend *backend)
{
    return ((VulkanBackend *)backend)->device.allocated;
}

/* The other half is for the desktop, and for the device before a loss, which goes only once this one has drawn. */
static uint64_t default_budget(const Gpu *gpu)
{
    return gpu_local_memory(gpu) / 2;
}

Backend *vulkan_backend_create(Gpu *gpu, Crew crew, uint64_t budget, RelumeError *error)
{
    static const BackendOps ops = {destroy, create_target, destroy_target, draw, read_target};
    static const DeviceOps cache = {probe, wind_down, may_fit, holds, admit, rescue, forget, trim, allocated};
    VulkanBackend *vulkan = calloc(1, sizeof *vulkan);
    if (!vulkan) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    vulkan->base = (Backend){.ops = &ops,
                             .cache = &cache,
                             .budget = budget ? budget : default_budget(gpu),
                             .kind = RELUME_BACKEND_VULKAN,
                             .block_formats = gpu->block_formats};
    snprintf(vulkan->base.device, sizeof vulkan->base.device, "%s", gpu->properties.deviceName);
    vulkan->cache = (Cache){.device = &vulkan->device, .pipelines = &vulkan->pipelines};
    vulkan->painter = (Painter){.cache = &vulkan->cache, .crew = crew};
    if (device_init(&vulkan->device, gpu) && pipelines_init(&vulkan->pipelines, &vulkan->device)) {
        vulkan->device.budget = vulkan->base.budget;
        vulkan->device.make_room = make_room;
        return &vulkan->base;
    }
    conclude(vulkan, DRAW_LOST, error);
    destroy(&vulkan->base);
    return NULL;
}
