/*
 * A logical device with one queue and one command buffer. Every submit is waited for, so between the executor's calls
 * nothing is in flight and anything may be changed or destroyed.
 */
#pragma once

#include "backend/vulkan/gpu.h"
#include "base/courier.h"

#define PIXEL_FORMAT VK_FORMAT_B8G8R8A8_UNORM

typedef struct Device {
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
    Courier *courier;  /* made when it is first needed */
    int64_t suspended; /* how long the machine had been when the device was made */

    uint64_t allocated, budget; /* bytes, without the images of swapchains */
    uint32_t allocations;
    bool (*make_room)(struct Device *device); /* frees something, unless it gives false */
    bool is_full;                             /* an allocation was given up; the executor clears it */

    /* Sticky. Any other failure counts as a loss, since the cure is the same: drop the cache and draw again. */
    bool lost;
    bool hung; /* its work has not ended, so none of its objects may be destroyed */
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

/* For what does not fit in the device or in system memory. It gives false. */
bool device_fail_full(Device *device);

/* A call with no timeout. It reads the device, and its subject must stay where it is until the device is not hung. */
typedef VkResult DeviceCall(const Device *device, void *subject);

/* Starts it on the courier. device_receive must follow before any other. */
void device_send(Device *device, DeviceCall *call, void *subject);

/* Its result. If that is VK_TIMEOUT the call did not come back, and the device is hung. */
VkResult device_receive(Device *device, const char *name);

bool device_init(Device *device, Gpu *gpu);
/* It must not be hung. */
void device_finish(Device *device);

/* Looks again, without waiting: a hang ends when the kernel resets the GPU. */
bool device_is_hung(Device *device);

/* Makes `commands` ready to record, unless it already is. */
bool device_record(Device *device);

/* Submits what was recorded, if anything, and waits with a deadline. Drawing waits for `before_drawing`, if given. */
bool device_flush(Device *device, VkSemaphore before_drawing);

/* After a flush: whether its memory can be trusted. A wait may succeed on a lost device, and after a suspend. */
bool device_is_alive(Device *device);
