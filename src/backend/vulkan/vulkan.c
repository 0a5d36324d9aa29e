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
} VulkanBackend;

typedef struct {
    Target base;
    Swapchain swapchain; /* with an output */
    DeviceImage image;   /* without */
} VulkanTarget;

/* A loss outranks whatever else a call ended with. */
static DrawResult conclude(const VulkanBackend *vulkan, DrawResult result, RelumeError *error)
{
    if (!vulkan->device.lost)
        return result;
    if (error)
        *error = vulkan->device.loss;
    return DRAW_LOST;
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
    Device *device = &((VulkanBackend *)backend)->device;
    VulkanTarget *target = (VulkanTarget *)base;
    swapchain_finish(&target->swapchain, device);
    device_image_finish(&target->image, device);
    free(target);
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
    if (result != DRAW_DONE) {
        device_flush(device, VK_NULL_HANDLE); /* the cache counts on its uploads */
        return result;
    }
    painter_record(&vulkan->painter, plan, image);
    if (output)
        device_image_use(image, device, USE_PRESENT);
    if (!device_flush(device, target->swapchain.acquired))
        return DRAW_LOST;
    return output ? swapchain_present(&target->swapchain, device, output, error) : DRAW_DONE;
}

static DrawResult draw(Backend *backend, Target *target, const Plan *plan, RelumeError *error)
{
    VulkanBackend *vulkan = (VulkanBackend *)backend;
    DrawResult result = DRAW_LOST;
    if (painter_prepare(&vulkan->painter, plan)) {
        result = draw_prepared(vulkan, (VulkanTarget *)target, plan, error);
        cache_trim(&vulkan->cache);
    }
    return conclude(vulkan, result, error);
}

static DrawResult read_target(Backend *backend, Target *target, const Bitmap *into, RelumeError *error)
{
    VulkanBackend *vulkan = (VulkanBackend *)backend;
    Device *device = &vulkan->device;
    DeviceImage *image = &((VulkanTarget *)target)->image;
    Buffer buffer = {0};
    if (buffer_reserve(&buffer, device, bitmap_area(into) * sizeof(Pixel), VK_BUFFER_USAGE_TRANSFER_DST_BIT) &&
        device_record(device)) {
        VkBufferImageCopy region = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                    .imageExtent = {(uint32_t)into->width, (uint32_t)into->height, 1}};
        VkMemoryBarrier to_host = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                   .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                   .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
        device_image_use(image, device, USE_READ);
        device->vk.CmdCopyImageToBuffer(device->commands, image->handle, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                                        buffer.handle, 1, &region);
        device->vk.CmdPipelineBarrier(device->commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0,
                                      1, &to_host, 0, NULL, 0, NULL);
        if (device_flush(device, VK_NULL_HANDLE)) {
            bitmap_copy(into, 0, 0, &(Bitmap){buffer.data, into->width, into->height, into->width});
            device_is_alive(device); /* or else what was just copied may be garbage */
        }
    }
    buffer_finish(&buffer, device);
    return conclude(vulkan, DRAW_DONE, error);
}

static void forget(Backend *backend, const Content *content)
{
    cache_forget(&((VulkanBackend *)backend)->cache, content);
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

static uint64_t measure(Backend *backend)
{
    VulkanBackend *vulkan = (VulkanBackend *)backend;
    cache_trim(&vulkan->cache);
    return vulkan->device.allocated;
}

Backend *vulkan_backend_create(Gpu *gpu, RelumeError *error)
{
    static const BackendOps ops = {destroy, create_target, destroy_target, draw, read_target, forget, probe, measure};
    VulkanBackend *vulkan = calloc(1, sizeof *vulkan);
    if (!vulkan) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    vulkan->base = (Backend){.ops = &ops, .kind = RELUME_BACKEND_VULKAN, .samples_blocks = gpu->samples_blocks};
    snprintf(vulkan->base.device, sizeof vulkan->base.device, "%s", gpu->properties.deviceName);
    vulkan->cache = (Cache){.device = &vulkan->device, .pipelines = &vulkan->pipelines};
    vulkan->painter.cache = &vulkan->cache;
    if (device_init(&vulkan->device, gpu) && pipelines_init(&vulkan->pipelines, &vulkan->device))
        return &vulkan->base;
    conclude(vulkan, DRAW_LOST, error);
    destroy(&vulkan->base);
    return NULL;
}
