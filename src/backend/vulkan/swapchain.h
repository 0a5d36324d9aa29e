/* A window's swapchain. It never changes size: a resize makes a new one, on a new surface. */
#pragma once

#include "backend/vulkan/resources.h"

/* Zeroed, it is empty; after a failed init it still needs finishing. */
typedef struct {
    NativeSurface *native;
    VkExtent2D size;
    VkSurfaceKHR surface;
    VkSwapchainKHR handle;
    VkSemaphore acquired; /* the frame's submit must wait for it */
    DeviceImage *images;
    uint32_t count, current;
} Swapchain;

DrawResult swapchain_init(Swapchain *swapchain, Device *device, const Pipelines *pipelines, const Target *target,
                          RelumeError *error);

/* If the device is hung afterwards, it is not finished, and must stay where it is until it can be. */
void swapchain_finish(Swapchain *swapchain, Device *device);

DrawResult swapchain_acquire(Swapchain *swapchain, Device *device, DeviceImage **image, RelumeError *error);

/* The frame must be finished, so that a compositor never waits for this device. */
DrawResult swapchain_present(Swapchain *swapchain, Device *device, Output *output, RelumeError *error);
