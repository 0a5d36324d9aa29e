/* A logical device, its submits, and how it is found to be lost. */
#include "backend/vulkan/device.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/thread.h"

/* Kernels reset a stuck GPU within seconds. A software device cannot hang, but may be slow. */
#define HANG_DEADLINE MILLISECONDS(5000)
#define SOFTWARE_HANG_DEADLINE MILLISECONDS(10000)

/* A wait goes in slices, so that it can be interrupted. If it is not over soon after that, the device counts as hung.
 */
#define WAIT_SLICE MILLISECONDS(100)
#define GRACE MILLISECONDS(900)

#define SHORTEST_SUSPEND MILLISECONDS(100)

bool device_check(Device *device, VkResult result, const char *call)
{
    if (result != VK_SUCCESS && !device->lost) {
        device->lost = true;
        device->hung = result == VK_TIMEOUT;
        error_set(&device->loss, RELUME_ERR_NO_DEVICE, "%s in %s", vulkan_result_name(result), call);
        /* It returns promptly on a lost device, and must come before its objects are destroyed. */
        if (result == VK_ERROR_DEVICE_LOST && device->handle)
            device->vk.DeviceWaitIdle(device->handle);
    }
    return !device->lost;
}

bool device_fail_full(Device *device)
{
    device->is_full = true;
    return false;
}

static int64_t device_patience(const Device *device)
{
    return gpu_is_software(device->gpu) ? SOFTWARE_HANG_DEADLINE : HANG_DEADLINE;
}

typedef struct {
    DeviceCall *call;
    const Device *device;
    void *subject;
    VkResult result;
} Parcel;

static void make_call(void *argument)
{
    Parcel *parcel = argument;
    parcel->result = parcel->call(parcel->device, parcel->subject);
}

void device_send(Device *device, DeviceCall *call, void *subject)
{
    if (!device->courier && !(device->courier = courier_create(sizeof(Parcel))))
        return;
    *(Parcel *)courier_parcel(device->courier) = (Parcel){call, device, subject, VK_SUCCESS};
    courier_send(device->courier, make_call);
}

VkResult device_receive(Device *device, const char *name)
{
    if (!device->courier)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    if (courier_wait(device->courier, clock_now() + device_patience(device)))
        return ((Parcel *)courier_parcel(device->courier))->result;
    device_check(device, VK_TIMEOUT, name);
    device->hung = true; /* even if it was lost before */
    return VK_TIMEOUT;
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
        .enabledExtensionCount = (uint32_t)gpu->presents + gpu->tells_damage,
        .ppEnabledExtensionNames =
            (const char *[]){VK_KHR_SWAPCHAIN_EXTENSION_NAME, VK_KHR_INCREMENTAL_PRESENT_EXTENSION_NAME},
        .pEnabledFeatures =
            &(VkPhysicalDeviceFeatures){.textureCompressionETC2 = (gpu->block_formats & FORMATS_ETC) != 0},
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
    *device = (Device){.gpu = gpu, .suspended = clock_suspended_at_most()};
    gpu->references++;
    VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, .flags = VK_FENCE_CREATE_SIGNALED_BIT};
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
    courier_destroy(device->courier, NULL);
    VK_DESTROY(device, DestroyCommandPool, device->command_pool);
    VK_DESTROY(device, DestroyFence, device->fence);
    if (device->handle)
        device->vk.DestroyDevice(device->handle, NULL);
    gpu_close(device->gpu);
}

bool device_is_hung(Device *device)
{
    if (!device->hung || (device->courier && !courier_wait(device->courier, 0)))
        return device->hung;
    VkResult status = device->vk.GetFenceStatus(device->handle, device->fence);
    if (status == VK_ERROR_DEVICE_LOST)
        device->vk.DeviceWaitIdle(device->handle);
    return device->hung = status == VK_NOT_READY;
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
    int64_t left = device_patience(device);
    VkResult result;
    do
        result = device->vk.WaitForFences(device->handle, 1, &device->fence, VK_TRUE, WAIT_SLICE);
    while (result == VK_TIMEOUT && (left -= WAIT_SLICE) > 0 && !thread_is_interrupted_for(GRACE));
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
    /* Some drivers lose what is in device memory over a suspend, and report nothing. */
    if (!device->lost && clock_suspended_at_least() > device->suspended + SHORTEST_SUSPEND) {
        device->lost = true;
        error_set(&device->loss, RELUME_ERR_NO_DEVICE, "the machine resumed from suspend");
    }
    return !device->lost && VK_CALL(device, GetFenceStatus, device->handle, device->fence);
}
