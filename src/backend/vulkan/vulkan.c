/* The Vulkan executor's table: targets, frames and reading back. */
#include "backend/vulkan/painter.h"
#include "backend/vulkan/swapchain.h"
#include "base/error.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    Backend base;
    Device device;
    Pipelines pipelines;
    Cache cache;
    Painter painter;
    List orphans; /* targets that could not be destroyed, because the device is hung */
} VulkanBackend;

typedef struct {
    Target base;
    Link link;
    Swapchain swapchain; /* with an output */
    DeviceImage image;   /* without */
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

static bool make_room(Device *device)
{
    return cache_evict(&CONTAINER_OF(device, VulkanBackend, device)->cache);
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

static void destroy_target(Backend *backend, Target *base)
{
    VulkanBackend *vulkan = (VulkanBackend *)backend;
    VulkanTarget *target = (VulkanTarget *)base;
    if (!vulkan->device.hung) {
        device_image_finish(&target->image, &vulkan->device);
        swapchain_finish(&target->swapchain, &vulkan->device);
    }
    if (vulkan->device.hung)
        list_append(&vulkan->orphans, &target->link);
    else
        free(target);
}

static bool wind_down(Backend *backend)
{
    VulkanBackend *vulkan = (VulkanBackend *)backend;
    while (!device_is_hung(&vulkan->device) && vulkan->orphans.first)
        destroy_target(backend, &CONTAINER_OF(list_shift(&vulkan->orphans), VulkanTarget, link)->base);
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
    target->base = *wanted;
    cache_begin(&vulkan->cache, NULL);
    DrawResult result = DRAW_DONE;
    if (wanted->output)
        result = swapchain_init(&target->swapchain, &vulkan->device, &vulkan->pipelines, wanted, error);
    else
        device_image_init(&target->image, &vulkan->device, &vulkan->pipelines,
                          &(ImageShape){wanted->width, wanted->height, PIXEL_FORMAT,
                                        VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
                                        VK_NULL_HANDLE});
    result = conclude(vulkan, result, error);
    if (result == DRAW_DONE)
        *made = &target->base;
    else
        destroy_target(backend, &target->base);
    return result;
}

static DrawResult draw_prepared(VulkanBackend *vulkan, VulkanTarget *target, const Plan *plan, RelumeError *error)
{
    Device *device = &vulkan->device;
    Output *output = target->base.output;
    DeviceImage *image = &target->image;
    DrawResult result = output ? swapchain_acquire(&target->swapchain, device, &image, error) : DRAW_DONE;
    if (result != DRAW_DONE)
        return result;
    painter_record(&vulkan->painter, plan, image);
    if (output)
        device_image_use(image, device, USE_PRESENT);
    if (!device_flush(device, target->swapchain.acquired))
        return DRAW_LOST;
    return output ? swapchain_present(&target->swapchain, device, output, error) : DRAW_DONE;
}

static DrawResult try_draw(VulkanBackend *vulkan, VulkanTarget *target, const Plan *plan, RelumeError *error)
{
    bool is_prepared = painter_prepare(&vulkan->painter, plan);
    return conclude(vulkan, is_prepared ? draw_prepared(vulkan, target, plan, error) : DRAW_FULL, error);
}

static DrawResult draw(Backend *backend, Target *target, const Plan *plan, RelumeError *error)
{
    VulkanBackend *vulkan = (VulkanBackend *)backend;
    DrawResult result = try_draw(vulkan, (VulkanTarget *)target, plan, error);
    if (result == DRAW_FULL) {
        painter_shed(&vulkan->painter);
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
        transfer_download(&vulkan->cache.staging, &vulkan->device, &((VulkanTarget *)target)->image, 0, 0, into);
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
    return (uint32_t)MAX(plan->width, plan->height) <= vulkan->device.gpu->properties.limits.maxImageDimension2D &&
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
    uint64_t largest = 0;
    for (uint32_t i = 0; i < gpu->memory.memoryHeapCount; i++)
        if (gpu->memory.memoryHeaps[i].flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT)
            largest = MAX(largest, gpu->memory.memoryHeaps[i].size);
    return largest / 2;
}

Backend *vulkan_backend_create(Gpu *gpu, uint64_t budget, RelumeError *error)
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
                             .samples_blocks = gpu->samples_blocks};
    snprintf(vulkan->base.device, sizeof vulkan->base.device, "%s", gpu->properties.deviceName);
    vulkan->cache = (Cache){.device = &vulkan->device, .pipelines = &vulkan->pipelines};
    vulkan->painter.cache = &vulkan->cache;
    if (device_init(&vulkan->device, gpu) && pipelines_init(&vulkan->pipelines, &vulkan->device)) {
        vulkan->device.budget = vulkan->base.budget;
        vulkan->device.make_room = make_room;
        return &vulkan->base;
    }
    conclude(vulkan, DRAW_LOST, error);
    destroy(&vulkan->base);
    return NULL;
}
