/* Opens the loader, makes an instance and chooses a GPU. */
#include "backend/vulkan/gpu.h"

#include "base/error.h"
#include "base/libraries.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#define MAX_DEVICES 16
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

/* The first that fits: the loader and the user's settings have already put the preferred GPU in front. */
static bool choose_device(Gpu *gpu, struct wl_display *compositor, bool software)
{
    VkPhysicalDevice devices[MAX_DEVICES];
    uint32_t count = MAX_DEVICES;
    if (gpu->vk.EnumeratePhysicalDevices(gpu->instance, &count, devices) < 0)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        gpu->physical = devices[i];
        gpu->vk.GetPhysicalDeviceProperties(gpu->physical, &gpu->properties);
        if (gpu_is_software(gpu) == software && find_queue_family(gpu, compositor)) {
            VkPhysicalDeviceFeatures features;
            gpu->vk.GetPhysicalDeviceFeatures(gpu->physical, &features);
            gpu->samples_blocks = features.textureCompressionBC;
            gpu->tells_damage = compositor && has_extension(gpu, VK_KHR_INCREMENTAL_PRESENT_EXTENSION_NAME);
            gpu->vk.GetPhysicalDeviceMemoryProperties(gpu->physical, &gpu->memory);
            return true;
        }
    }
    return false;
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

void gpu_close(Gpu *gpu)
{
    if (gpu && --gpu->references == 0)
        destroy(gpu);
}
