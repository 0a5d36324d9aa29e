/* A window's swapchain. */
#include "backend/vulkan/swapchain.h"

#include "base/clock.h"
#include "base/error.h"

#include <stdlib.h>

#define MAX_FORMATS 256
#define ACQUIRE_DEADLINE MILLISECONDS(10)

/* The driver may wait for the compositor in these calls, with no timeout. */
static VkResult send(Device *device, DeviceCall *call, Swapchain *swapchain, const char *name)
{
    device_send(device, call, swapchain);
    return device_receive(device, name);
}

/* Trouble with the window is not the device's fault; a dead compositor shows up as almost any error. */
static DrawResult check(Device *device, VkResult result, const char *call, RelumeError *error)
{
    if (result == VK_SUCCESS || result == VK_SUBOPTIMAL_KHR || result == VK_INCOMPLETE)
        return DRAW_DONE;
    if (result == VK_ERROR_DEVICE_LOST || device->hung) {
        device_check(device, result, call);
        return DRAW_LOST;
    }
    if (result == VK_ERROR_OUT_OF_DEVICE_MEMORY || result == VK_ERROR_OUT_OF_HOST_MEMORY) {
        device_fail_full(device);
        return DRAW_FULL;
    }
    error_set(error, RELUME_ERR_NO_DISPLAY, "%s in %s", vulkan_result_name(result), call);
    return DRAW_STALE;
}

static VkResult query_surface(const Gpu *gpu, VkSurfaceKHR surface, VkSurfaceCapabilitiesKHR *capabilities)
{
    VkBool32 supported = VK_FALSE;
    VkSurfaceFormatKHR formats[MAX_FORMATS];
    uint32_t count = MAX_FORMATS;
    VkResult result = gpu->vk.GetPhysicalDeviceSurfaceSupportKHR(gpu->physical, gpu->queue_family, surface, &supported);
    if (result >= 0)
        result = supported ? gpu->vk.GetPhysicalDeviceSurfaceCapabilitiesKHR(gpu->physical, surface, capabilities)
                           : VK_ERROR_INCOMPATIBLE_DRIVER;
    if (result >= 0)
        result = gpu->vk.GetPhysicalDeviceSurfaceFormatsKHR(gpu->physical, surface, &count, formats);
    if (result < 0)
        return result;
    for (uint32_t i = 0; i < count; i++)
        if (formats[i].format == PIXEL_FORMAT && formats[i].colorSpace == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR)
            return VK_SUCCESS;
    return VK_ERROR_FORMAT_NOT_SUPPORTED;
}

static VkResult create(const Device *device, void *subject)
{
    Swapchain *swapchain = subject;
    VkExtent2D size = swapchain->size;
    const Gpu *gpu = device->gpu;
    const NativeSurface *native = swapchain->native;
    VkWaylandSurfaceCreateInfoKHR surface_info = {.sType = VK_STRUCTURE_TYPE_WAYLAND_SURFACE_CREATE_INFO_KHR,
                                                  .display = native->display,
                                                  .surface = native->surface};
    VkSurfaceKHR surface;
    VkResult result = gpu->vk.CreateWaylandSurfaceKHR(gpu->instance, &surface_info, NULL, &surface);
    if (result != VK_SUCCESS)
        return result;
    swapchain->surface = surface;
    VkSurfaceCapabilitiesKHR offered;
    result = query_surface(gpu, surface, &offered);
    if (result != VK_SUCCESS)
        return result;
    if (size.width > offered.maxImageExtent.width || size.height > offered.maxImageExtent.height ||
        (offered.supportedUsageFlags & TARGET_USAGE) != TARGET_USAGE)
        return VK_ERROR_FORMAT_NOT_SUPPORTED;

    VkSwapchainCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
        .surface = surface,
        .minImageCount = CLAMP(3, offered.minImageCount, offered.maxImageCount ? offered.maxImageCount : UINT32_MAX),
        .imageFormat = PIXEL_FORMAT,
        .imageColorSpace = VK_COLOR_SPACE_SRGB_NONLINEAR_KHR,
        .imageExtent = size,
        .imageArrayLayers = 1,
        .imageUsage = TARGET_USAGE,
        .preTransform = offered.currentTransform,
        .compositeAlpha =
            !swapchain->is_opaque && offered.supportedCompositeAlpha & VK_COMPOSITE_ALPHA_PRE_MULTIPLIED_BIT_KHR
                ? VK_COMPOSITE_ALPHA_PRE_MULTIPLIED_BIT_KHR
                : VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
        /* Every Wayland driver has it. FIFO blocks while a window is hidden, and frame callbacks already pace us. */
        .presentMode = VK_PRESENT_MODE_MAILBOX_KHR,
    };
    VkSwapchainKHR handle;
    result = device->vk.CreateSwapchainKHR(device->handle, &info, NULL, &handle);
    if (result == VK_SUCCESS)
        swapchain->handle = handle;
    return result;
}

static VkResult present(const Device *device, void *subject)
{
    const Swapchain *swapchain = subject;
    /* No rectangle at all would stand for the whole image. */
    VkRectLayerKHR rects[MAX_DAMAGE] = {{.extent = {1, 1}}};
    for (int i = 0; i < swapchain->damage.count; i++) {
        VkRect2D rect = rect_of(swapchain->damage.rects[i], 0, 0);
        rects[i] = (VkRectLayerKHR){rect.offset, rect.extent, 0};
    }
    VkPresentRegionsKHR regions = {.sType = VK_STRUCTURE_TYPE_PRESENT_REGIONS_KHR,
                                   .swapchainCount = 1,
                                   .pRegions = &(VkPresentRegionKHR){(uint32_t)MAX(swapchain->damage.count, 1), rects}};
    VkPresentInfoKHR info = {.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                             .pNext = device->gpu->tells_damage ? &regions : NULL,
                             .swapchainCount = 1,
                             .pSwapchains = &swapchain->handle,
                             .pImageIndices = &swapchain->current};
    return device->vk.QueuePresentKHR(device->queue, &info);
}

static VkResult destroy(const Device *device, void *subject)
{
    Swapchain *swapchain = subject;
    device->vk.DestroySwapchainKHR(device->handle, swapchain->handle, NULL);
    device->gpu->vk.DestroySurfaceKHR(device->gpu->instance, swapchain->surface, NULL);
    swapchain->surface = VK_NULL_HANDLE;
    return VK_SUCCESS;
}

static bool wrap_images(Swapchain *swapchain, Device *device, const Pipelines *pipelines, const Target *target)
{
    uint32_t count;
    if (!VK_CALL(device, GetSwapchainImagesKHR, device->handle, swapchain->handle, &count, NULL))
        return false;
    VkImage *handles = calloc(count, sizeof(VkImage));
    swapchain->slates = calloc(count, sizeof *swapchain->slates);
    if (!handles || !swapchain->slates)
        device_fail_full(device);
    else if (VK_CALL(device, GetSwapchainImagesKHR, device->handle, swapchain->handle, &count, handles))
        for (; swapchain->count < count; swapchain->count++)
            device_image_init(&swapchain->slates[swapchain->count].image, device, pipelines,
                              &(ImageShape){target->width, target->height, PIXEL_FORMAT,
                                            VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, handles[swapchain->count]});
    free(handles);
    return !device->lost && !device->is_full;
}

DrawResult swapchain_init(Swapchain *swapchain, Device *device, const Pipelines *pipelines, const Target *target,
                          RelumeError *error)
{
    if (device->lost || target->output->ops->open_native(target->output, &swapchain->native, error))
        return DRAW_FAILED;
    swapchain->size = (VkExtent2D){(uint32_t)target->width, (uint32_t)target->height};
    swapchain->is_opaque = target->output->is_opaque;
    const char *call = "vkCreateSwapchainKHR";
    DrawResult result = check(device, send(device, create, swapchain, call), call, error);
    if (result != DRAW_DONE)
        return result;
    VkSemaphoreCreateInfo semaphore = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    return wrap_images(swapchain, device, pipelines, target) &&
                   VK_CREATE(device, CreateSemaphore, &semaphore, &swapchain->acquired)
               ? DRAW_DONE
               : DRAW_LOST;
}

void slate_finish(Slate *slate, Device *device)
{
    device_image_finish(&slate->image, device);
    tiles_finish(&slate->held);
}

void swapchain_finish(Swapchain *swapchain, Device *device)
{
    for (; swapchain->count; swapchain->count--)
        slate_finish(&swapchain->slates[swapchain->count - 1], device);
    VK_DESTROY(device, DestroySemaphore, swapchain->acquired);
    swapchain->acquired = VK_NULL_HANDLE;
    if (swapchain->surface && send(device, destroy, swapchain, "vkDestroySwapchainKHR") == VK_TIMEOUT)
        return;
    free(swapchain->slates);
    if (swapchain->native)
        swapchain->native->release(swapchain->native);
}

DrawResult swapchain_acquire(Swapchain *swapchain, Device *device, Slate **slate, VkSemaphore *ready,
                             RelumeError *error)
{
    if (!swapchain->has_current) {
        VkResult acquired = device->vk.AcquireNextImageKHR(device->handle, swapchain->handle, ACQUIRE_DEADLINE,
                                                           swapchain->acquired, VK_NULL_HANDLE, &swapchain->current);
        if (acquired == VK_TIMEOUT || acquired == VK_NOT_READY)
            return DRAW_BUSY;
        DrawResult result = check(device, acquired, "vkAcquireNextImageKHR", error);
        if (result != DRAW_DONE)
            return result;
        DeviceImage *image = &swapchain->slates[swapchain->current].image;
        image->use = image->use == USE_PRESENT ? USE_REACQUIRED : USE_ACQUIRED;
        swapchain->has_current = true;
        *ready = swapchain->acquired;
    }
    *slate = &swapchain->slates[swapchain->current];
    return DRAW_DONE;
}

DrawResult swapchain_present(Swapchain *swapchain, Device *device, Output *output, Damage damage, RelumeError *error)
{
    const char *call = "vkQueuePresentKHR";
    swapchain->damage = damage;
    swapchain->has_current = false;
    output->ops->begin_present(output);
    DrawResult result = check(device, send(device, present, swapchain, call), call, error);
    output->ops->end_present(output, result == DRAW_DONE);
    /* A present may queue work of the driver's own, which must be over too before anything is destroyed. */
    return device_flush(device, VK_NULL_HANDLE) ? result : DRAW_LOST;
}
