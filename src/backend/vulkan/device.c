/* A logical device, its submits, and how it is found to be lost. */
#include "backend/vulkan/device.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/thread.h"

/* Kernels reset a stuck GPU within seconds. A software device cannot hang, but may be slow. */
#define HANG_DEADLINE MILLISECONDS(5000)
#define SOFTWARE_HANG_DEADLINE MILLISECONDS(10000)

/* A wait goes in slices, and after each it can be interrupted. The device then counts as hung. */
#define WAIT_SLICE MILLISECONDS(1000)

bool device_check(Device *device, VkResult result, const char *call)
{
    if (result != VK_SUCCESS && !device->lost) {
        device->lost = true;
        device->hung = result == VK_TIMEOUT;
        device->gpu->abandoned |= device->hung;
        error_set(&device->loss, RELUME_ERR_NO_DEVICE, "%s in %s", vulkan_result_name(result), call);
        /* It returns promptly on a lost device, and must come before its objects are destroyed. */
        if (result == VK_ERROR_DEVICE_LOST && device->handle)
            device->vk.DeviceWaitIdle(device->handle);
    }
    return !device->lost;
}

static bool create_handle(Device *device)
{
    Gpu *gpu = device->gpu;
    VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &(VkDeviceQueueCreateInfo){.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                                        .queueFamilyIndex = gpu->queue_family,
                                                        .queueCount = 1,
                                                        .pQueuePriorities = &(float){0.5F}},
        .enabledExtensionCount = gpu->presents,
        .ppEnabledExtensionNames = &(const char *){VK_KHR_SWAPCHAIN_EXTENSION_NAME},
    };
    VkDevice handle;
    if (!device_check(device, gpu->vk.CreateDevice(gpu->physical, &info, NULL, &handle), "vkCreateDevice"))
        return false;
    device->handle = handle;
#define LOAD(name) device->vk.name = (PFN_vk##name)gpu->vk.GetDeviceProcAddr(handle, "vk" #name);
    DEVICE_FUNCTIONS(LOAD)
#undef LOAD
    device->vk.GetDeviceQueue(handle, gpu->queue_family, 0, &device->queue);
    return true;
}

bool device_init(Device *device, Gpu *gpu)
{
    *device = (Device){.gpu = gpu};
    VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                    .queueFamilyIndex = gpu->queue_family};
    if (!create_handle(device) || !VK_CREATE(device, CreateFence, &fence, &device->fence) ||
        !VK_CREATE(device, CreateCommandPool, &pool, &device->command_pool))
        return false;
    VkCommandBufferAllocateInfo buffer = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                          .commandPool = device->command_pool,
                                          .commandBufferCount = 1};
    return VK_CALL(device, AllocateCommandBuffers, device->handle, &buffer, &device->commands);
}

void device_finish(Device *device)
{
    VK_DESTROY(device, DestroyCommandPool, device->command_pool);
    VK_DESTROY(device, DestroyFence, device->fence);
    if (device->handle && !device->hung)
        device->vk.DestroyDevice(device->handle, NULL);
}

bool device_record(Device *device)
{
    VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                     .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    if (!device->recording && !device->lost)
        device->recording = VK_CALL(device, BeginCommandBuffer, device->commands, &info);
    return !device->lost;
}

static bool wait_for_fence(Device *device)
{
    bool software = device->gpu->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    int64_t left = software ? SOFTWARE_HANG_DEADLINE : HANG_DEADLINE;
    VkResult result;
    do
        result = device->vk.WaitForFences(device->handle, 1, &device->fence, VK_TRUE, WAIT_SLICE);
    while (result == VK_TIMEOUT && (left -= WAIT_SLICE) > 0 && !thread_is_interrupted());
    return device_check(device, result, "vkWaitForFences");
}

bool device_flush(Device *device, VkSemaphore before_drawing)
{
    VkSubmitInfo submit = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .waitSemaphoreCount = before_drawing ? 1 : 0,
        .pWaitSemaphores = &before_drawing,
        .pWaitDstStageMask = &(VkPipelineStageFlags){VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT},
        .commandBufferCount = device->recording,
        .pCommandBuffers = &device->commands,
    };
    if (device->lost || (device->recording && !VK_CALL(device, EndCommandBuffer, device->commands)))
        return false;
    device->recording = false;
    return VK_CALL(device, ResetFences, device->handle, 1, &device->fence) &&
           VK_CALL(device, QueueSubmit, device->queue, 1, &submit, device->fence) && wait_for_fence(device) &&
           device_is_alive(device);
}

bool device_is_alive(Device *device)
{
    return !device->lost && VK_CALL(device, GetFenceStatus, device->handle, device->fence);
}
