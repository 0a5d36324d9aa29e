/*
 * A logical device with one queue and one command buffer. Every submit is waited for, so between the executor's calls
 * nothing is in flight and anything may be changed or destroyed.
 */
#pragma once

#include "backend/vulkan/gpu.h"

#define PIXEL_FORMAT VK_FORMAT_B8G8R8A8_UNORM

typedef struct {
    struct {
        DEVICE_FUNCTIONS(DECLARE_FUNCTION)
    } vk;
    Gpu *gpu;
    VkDevice handle;
    VkQueue queue;
    VkCommandPool command_pool;
    VkCommandBuffer commands;
    VkFence fence;
    bool recording;
    uint64_t allocated; /* bytes, without the images of swapchains */

    /* Sticky. Any failure counts as a loss, since the cure is the same: drop the cache and draw again. */
    bool lost;
    bool hung; /* its work never ended, so none of its objects may be destroyed */
    RelumeError loss;
} Device;

/* Every Vulkan result goes through here. True if the call succeeded and the device is not lost. */
bool device_check(Device *device, VkResult result, const char *call);

#define VK_CALL(device, name, ...) device_check((device), (device)->vk.name(__VA_ARGS__), "vk" #name)

/* A failed call leaves its output undefined, so this clears it. */
#define VK_CREATE(device, name, info, made)                                                                            \
    (VK_CALL((device), name, (device)->handle, (info), NULL, (made)) || (*(made) = VK_NULL_HANDLE, false))

#define VK_DESTROY(device, name, object)                                                                               \
    do {                                                                                                               \
        if ((object) && !(device)->hung)                                                                               \
            (device)->vk.name((device)->handle, (object), NULL);                                                       \
    } while (0)

bool device_init(Device *device, Gpu *gpu);
void device_finish(Device *device);

/* Makes `commands` ready to record, unless it already is. */
bool device_record(Device *device);

/* Submits what was recorded, if anything, and waits with a deadline. Drawing waits for `before_drawing`, if given. */
bool device_flush(Device *device, VkSemaphore before_drawing);

/* After a flush: whether the device is still there. A wait may succeed on a lost one, with its memory garbage. */
bool device_is_alive(Device *device);
