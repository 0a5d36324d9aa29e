/* Opens the loader, makes an instance and lists or chooses GPUs. */
#include "backend/vulkan/gpu.h"

#include "base/error.h"
#include "base/libraries.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_QUEUE_FAMILIES 16

const char *vulkan_result_name(VkResult result)
{
#define NAME(value)                                                                                                    \
    case value:                                                                                                        \
        return #value
    switch (result) {
        NAME(VK_TIMEOUT);
        NAME(VK_ERROR_OUT_OF_HOST_MEMORY);
        NAME(VK_ERROR_OUT_OF_DEVICE_MEMORY);
        NAME(VK_ERROR_INITIALIZATION_FAILED);
        NAME(VK_ERROR_DEVICE_LOST);
        NAME(VK_ERROR_LAYER_NOT_PRESENT);
        NAME(VK_ERROR_EXTENSION_NOT_PRESENT);
        NAME(VK_ERROR_INCOMPATIBLE_DRIVER);
        NAME(VK_ERROR_TOO_MANY_OBJECTS);
        NAME(VK_ERROR_FORMAT_NOT_SUPPORTED);
        NAME(VK_ERROR_SURFACE_LOST_KHR);
        NAME(VK_ERROR_OUT_OF_DATE_KHR);
    default:
        return "an unknown Vulkan error";
    }
#undef NAME
}

static RelumeStatus create_instance(Gpu *gpu, RelumeError *error)
{
    /* It is never closed: drivers leave exit handlers and threads behind. */
    void *loader = dlopen("libvulkan.so.1", RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    PFN_vkGetInstanceProcAddr find = loader ? (PFN_vkGetInstanceProcAddr)dlsym(loader, "vkGetInstanceProcAddr") : NULL;
    if (!find)
        return FAIL(error, RELUME_ERR_NO_DEVICE, "the Vulkan loader, libvulkan.so.1, is not installed");

    static const char *const extensions[] = {VK_KHR_SURFACE_EXTENSION_NAME, VK_KHR_WAYLAND_SURFACE_EXTENSION_NAME};
    VkInstanceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pApplicationInfo = &(VkApplicationInfo){.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                                 .pEngineName = "Relume",
                                                 .apiVersion = VK_API_VERSION_1_0},
        .enabledExtensionCount = gpu->presents ? COUNT_OF(extensions) : 0,
        .ppEnabledExtensionNames = extensions,
    };
    VkInstance instance;
    size_t libraries = libraries_count();
    VkResult result = ((PFN_vkCreateInstance)find(NULL, "vkCreateInstance"))(&info, NULL, &instance);
    if (result != VK_SUCCESS)
        return FAIL(error, RELUME_ERR_NO_DEVICE, "no Vulkan driver could start (%s)", vulkan_result_name(result));
    /* The loader unloads drivers with their last instance, and not every driver survives many reloads. */
    libraries_keep_after(libraries);
    gpu->instance = instance;
#define LOAD(name) gpu->vk.name = (PFN_vk##name)find(instance, "vk" #name);
    INSTANCE_FUNCTIONS(LOAD)
#undef LOAD
    return RELUME_OK;
}

static bool find_queue_family(Gpu *gpu, struct wl_display *compositor)
{
    VkQueueFamilyProperties families[MAX_QUEUE_FAMILIES];
    uint32_t count = MAX_QUEUE_FAMILIES;
    gpu->vk.GetPhysicalDeviceQueueFamilyProperties(gpu->physical, &count, families);
    for (gpu->queue_family = 0; gpu->queue_family < count; gpu->queue_family++)
        if (families[gpu->queue_family].queueFlags & VK_QUEUE_GRAPHICS_BIT &&
            (!compositor ||
             gpu->vk.GetPhysicalDeviceWaylandPresentationSupportKHR(gpu->physical, gpu->queue_family, compositor)))
            return true;
    return false;
}

static bool has_extension(const Gpu *gpu, const char *name)
{
    uint32_t count = 0;
    gpu->vk.EnumerateDeviceExtensionProperties(gpu->physical, NULL, &count, NULL);
    VkExtensionProperties *all = calloc(count + 1, sizeof *all);
    bool is_found = false;
    if (all && gpu->vk.EnumerateDeviceExtensionProperties(gpu->physical, NULL, &count, all) >= 0)
        for (uint32_t i = 0; i < count; i++)
            is_found |= strcmp(all[i].extensionName, name) == 0;
    free(all);
    return is_found;
}

/* Makes it the Gpu's device, and says whether it can draw there. */
static bool try_device(Gpu *gpu, VkPhysicalDevice device, struct wl_display *compositor)
{
    gpu->physical = device;
    gpu->vk.GetPhysicalDeviceProperties(device, &gpu->properties);
    gpu->vk.GetPhysicalDeviceMemoryProperties(device, &gpu->memory);
    VkPhysicalDeviceFeatures features;
    gpu->vk.GetPhysicalDeviceFeatures(device, &features);
    gpu->block_formats =
        (features.textureCompressionBC ? FORMATS_BC : 0) | (features.textureCompressionETC2 ? FORMATS_ETC : 0);
    return find_queue_family(gpu, compositor);
}

/* The first that fits: the loader and the user's settings have already put the preferred GPU in front. */
static bool choose_device(Gpu *gpu, struct wl_display *compositor, bool software)
{
    VkPhysicalDevice devices[MAX_DEVICES];
    uint32_t count = MAX_DEVICES;
    if (gpu->vk.EnumeratePhysicalDevices(gpu->instance, &count, devices) < 0)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceProperties properties;
        gpu->vk.GetPhysicalDeviceProperties(devices[i], &properties);
        if ((properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU) == software &&
            try_device(gpu, devices[i], compositor)) {
            gpu->tells_damage = compositor && has_extension(gpu, VK_KHR_INCREMENTAL_PRESENT_EXTENSION_NAME);
            return true;
        }
    }
    return false;
}

static RelumeDevice describe(const Gpu *gpu, bool is_usable)
{
    static const RelumeDeviceKind kinds[] = {
        [VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU] = RELUME_DEVICE_INTEGRATED,
        [VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU] = RELUME_DEVICE_DISCRETE,
        [VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU] = RELUME_DEVICE_VIRTUAL,
        [VK_PHYSICAL_DEVICE_TYPE_CPU] = RELUME_DEVICE_SOFTWARE,
    };
    const VkPhysicalDeviceProperties *properties = &gpu->properties;
    RelumeDevice device = {
        .kind = properties->deviceType < COUNT_OF(kinds) ? kinds[properties->deviceType] : RELUME_DEVICE_OTHER,
        .vendor_id = properties->vendorID,
        .device_id = properties->deviceID,
        .max_side = properties->limits.maxImageDimension2D,
        .memory = gpu_local_memory(gpu),
        .is_usable = is_usable,
        .samples_bc = gpu->block_formats & FORMATS_BC,
        .samples_etc = gpu->block_formats & FORMATS_ETC,
    };
    snprintf(device.name, sizeof device.name, "%s", properties->deviceName);
    uint32_t version = properties->apiVersion;
    snprintf(device.vulkan_version, sizeof device.vulkan_version, "%u.%u.%u", VK_API_VERSION_MAJOR(version),
             VK_API_VERSION_MINOR(version), VK_API_VERSION_PATCH(version));
    return device;
}

size_t gpu_list(struct wl_display *compositor, RelumeDevice list[MAX_DEVICES], RelumeError *error)
{
    Gpu gpu = {.presents = compositor};
    if (create_instance(&gpu, error))
        return 0;
    VkPhysicalDevice devices[MAX_DEVICES];
    uint32_t count = MAX_DEVICES;
    if (gpu.vk.EnumeratePhysicalDevices(gpu.instance, &count, devices) < 0)
        count = 0;
    for (uint32_t i = 0; i < count; i++)
        list[i] = describe(&gpu, try_device(&gpu, devices[i], compositor));
    gpu.vk.DestroyInstance(gpu.instance, NULL);
    if (!count)
        error_set(error, RELUME_ERR_NO_DEVICE, "no Vulkan driver has found a device");
    return count;
}

static void destroy(Gpu *gpu)
{
    if (gpu->instance)
        gpu->vk.DestroyInstance(gpu->instance, NULL);
    free(gpu);
}

Gpu *gpu_open(struct wl_display *compositor, bool allow_software, RelumeError *error)
{
    Gpu *gpu = calloc(1, sizeof *gpu);
    if (!gpu) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    gpu->references = 1;
    gpu->presents = compositor;
    if (create_instance(gpu, error) == RELUME_OK) {
        if (choose_device(gpu, compositor, false) || (allow_software && choose_device(gpu, compositor, true)))
            return gpu;
        error_set(error, RELUME_ERR_NO_DEVICE, "no Vulkan device can %s",
                  compositor ? "present to this compositor" : "draw");
    }
    destroy(gpu);
    return NULL;
}

bool gpu_is_software(const Gpu *gpu)
{
    return gpu->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
}

uint64_t gpu_local_memory(const Gpu *gpu)
{
    uint64_t largest = 0;
    for (uint32_t i = 0; i < gpu->memory.memoryHeapCount; i++)
        if (gpu->memory.memoryHeaps[i].flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT)
            largest = MAX(largest, gpu->memory.memoryHeaps[i].size);
    return largest;
}

bool gpu_takes_image(const Gpu *gpu, int32_t width, int32_t height, VkImageUsageFlags usage)
{
    const VkPhysicalDeviceLimits *limits = &gpu->properties.limits;
    bool fits_framebuffer =
        (uint32_t)width <= limits->maxFramebufferWidth && (uint32_t)height <= limits->maxFramebufferHeight;
    return (uint32_t)MAX(width, height) <= limits->maxImageDimension2D &&
           (fits_framebuffer || !(usage & VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT));
}

void gpu_close(Gpu *gpu)
{
    if (gpu && --gpu->references == 0)
        destroy(gpu);
}
