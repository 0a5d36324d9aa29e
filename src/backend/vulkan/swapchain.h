/* A window's swapchain. It never changes size: a resize makes a new one, on a new surface. */
#pragma once

#include "backend/vulkan/resources.h"

/* An image, and the frame that it keeps from one use to the next. */
typedef struct {
    DeviceImage image;
    Tiles held;
} Slate;

void slate_finish(Slate *slate, Device *device);

/* Zeroed, it is empty; after a failed init it still needs finishing. */
typedef struct {
    NativeSurface *native;
    VkExtent2D size;
    bool is_opaque;
    VkSurfaceKHR surface;
    VkSwapchainKHR handle;
    VkSemaphore acquired;
    Slate *slates;
    uint32_t count, current;
    bool has_current; /* it stays acquired until a frame for it succeeds */
    Damage damage;    /* of the present */
} Swapchain;

DrawResult swapchain_init(Swapchain *swapchain, Device *device, const Pipelines *pipelines, const Target *target,
                          RelumeError *error);

/* If the device is hung afterwards, it is not finished, and must stay where it is until it can be. */
void swapchain_finish(Swapchain *swapchain, Device *device);

/* A submit must wait for `ready`, if it is set, whatever comes of the frame. */
DrawResult swapchain_acquire(Swapchain *swapchain, Device *device, Slate **slate, VkSemaphore *ready,
                             RelumeError *error);

/* The frame must be finished, so that a compositor never waits for this device. */
DrawResult swapchain_present(Swapchain *swapchain, Device *device, Output *output, Damage damage, RelumeError *error);
