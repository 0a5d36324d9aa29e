/* Inside a Gpu: the instance, the physical device, and the Vulkan functions that Relume calls. */
#pragma once

#include "backend/vulkan/vulkan.h"
#include "image/image.h"

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>
#include <vulkan/vulkan_wayland.h>

// clang-format off
#define INSTANCE_FUNCTIONS(X) \
    X(DestroyInstance) X(EnumeratePhysicalDevices) X(GetPhysicalDeviceProperties) X(GetPhysicalDeviceFeatures) \
    X(GetPhysicalDeviceMemoryProperties) X(GetPhysicalDeviceQueueFamilyProperties) X(CreateDevice) \
    X(GetDeviceProcAddr) X(CreateWaylandSurfaceKHR) X(DestroySurfaceKHR) X(GetPhysicalDeviceSurfaceSupportKHR) \
    X(GetPhysicalDeviceWaylandPresentationSupportKHR) X(GetPhysicalDeviceSurfaceCapabilitiesKHR) \
    X(GetPhysicalDeviceSurfaceFormatsKHR) X(EnumerateDeviceExtensionProperties)

#define DEVICE_FUNCTIONS(X) \
    X(DestroyDevice) X(DeviceWaitIdle) X(GetDeviceQueue) X(QueueSubmit) X(CreateFence) X(DestroyFence) X(ResetFences) \
    X(WaitForFences) X(GetFenceStatus) X(CreateSemaphore) X(DestroySemaphore) X(CreateCommandPool) \
    X(DestroyCommandPool) X(AllocateCommandBuffers) X(BeginCommandBuffer) X(EndCommandBuffer) X(AllocateMemory) \
    X(FreeMemory) X(MapMemory) X(CreateBuffer) X(DestroyBuffer) X(GetBufferMemoryRequirements) X(BindBufferMemory) \
    X(CreateImage) X(DestroyImage) X(GetImageMemoryRequirements) X(BindImageMemory) X(CreateImageView) \
    X(DestroyImageView) X(CreateSampler) X(DestroySampler) X(CreateFramebuffer) X(DestroyFramebuffer) \
    X(CreateRenderPass) X(DestroyRenderPass) X(CreateShaderModule) X(DestroyShaderModule) X(CreatePipelineLayout) \
    X(DestroyPipelineLayout) X(CreateGraphicsPipelines) X(DestroyPipeline) X(CreateDescriptorSetLayout) \
    X(DestroyDescriptorSetLayout) X(CreateDescriptorPool) X(DestroyDescriptorPool) X(AllocateDescriptorSets) \
    X(UpdateDescriptorSets) X(CmdPipelineBarrier) X(CmdCopyBufferToImage) X(CmdCopyImageToBuffer) \
    X(CmdBeginRenderPass) X(CmdEndRenderPass) X(CmdBindPipeline) X(CmdBindDescriptorSets) X(CmdBindVertexBuffers) \
    X(CmdPushConstants) X(CmdSetViewport) X(CmdSetScissor) X(CmdDraw) X(CreateSwapchainKHR) X(DestroySwapchainKHR) \
    X(GetSwapchainImagesKHR) X(AcquireNextImageKHR) X(QueuePresentKHR) X(CmdCopyImage)
// clang-format on

#define DECLARE_FUNCTION(name) PFN_vk##name name;

struct Gpu {
    struct {
        INSTANCE_FUNCTIONS(DECLARE_FUNCTION)
    } vk;
    atomic_int references; /* its opener's, and one for each device */
    VkInstance instance;
    VkPhysicalDevice physical;
    uint32_t queue_family;
    bool presents, tells_damage;
    /* It decodes ETC itself. Small GPUs lack BC, so one that has it can afford to decode that in a shader. */
    ImageFormats block_formats;
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceMemoryProperties memory;
};

/* The bytes of its largest local heap. */
uint64_t gpu_local_memory(const Gpu *gpu);

/* Whether it can make an image of that size. One that is drawn into has limits of its own, which may be lower. */
bool gpu_takes_image(const Gpu *gpu, int32_t width, int32_t height, VkImageUsageFlags usage);

const char *vulkan_result_name(VkResult result);
