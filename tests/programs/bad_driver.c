/*
 * Stands between a program and the Vulkan loader, and misbehaves for as long as a file is in the folder $BAD_DRIVER:
 *
 *     weak           a new instance has no BC formats, and images of at most 1,024 pixels a side
 *     discrete       its devices claim to be discrete GPUs
 *     stuck-query    vkGetPhysicalDeviceProperties does not return
 *     refuse-create  vkCreateDevice fails once; the file is then removed
 *     stuck-create   vkCreateDevice does not return
 *     stuck-present  nor does vkQueuePresentKHR
 *     suspend        the machine sleeps for a minute, and its images come back scrambled; the file is then removed
 *
 * The machine seems to have been up for $BAD_DRIVER_UPTIME seconds, if that is set.
 */
#include <vulkan/vulkan_core.h>

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define MAX_IMAGES 4096
#define CALLS(X)                                                                                                       \
    X(CreateDevice)                                                                                                    \
    X(GetDeviceProcAddr)                                                                                               \
    X(GetPhysicalDeviceFeatures)                                                                                       \
    X(GetPhysicalDeviceProperties) X(QueueSubmit) X(QueuePresentKHR) X(AllocateMemory) X(BindImageMemory) X(FreeMemory)

#define DECLARE(name) _Atomic(PFN_vk##name) name; // NOLINT(bugprone-macro-parentheses): it declares `name`
static struct {
    CALLS(DECLARE)
} real;

/* The allocations, and whether each belongs to an image. */
static struct {
    VkDevice device;
    VkDeviceMemory memory;
    VkDeviceSize size;
    bool is_image;
} blocks[MAX_IMAGES];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_long seconds_asleep;
static long seconds_ahead;

static bool is_on(const char *fault, bool once)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", getenv("BAD_DRIVER"), fault);
    return (once ? unlink(path) : access(path, F_OK)) == 0;
}

static void block_while(const char *fault)
{
    while (is_on(fault, false))
        usleep(10000);
}

int clock_gettime(clockid_t clock, struct timespec *time) // NOLINT(readability-inconsistent-declaration-parameter-name)
{
    int result = (int)syscall(SYS_clock_gettime, clock, time);
    time->tv_sec += (clock == CLOCK_BOOTTIME ? seconds_asleep : 0) + (clock == CLOCK_REALTIME ? 0 : seconds_ahead);
    return result;
}

__attribute__((constructor)) static void set_uptime(void)
{
    const char *uptime = getenv("BAD_DRIVER_UPTIME");
    struct timespec now;
    if (uptime && clock_gettime(CLOCK_MONOTONIC, &now) == 0)
        seconds_ahead = strtol(uptime, NULL, 10) - now.tv_sec;
}

/* The kernel knows nothing of that. */
int pthread_cond_timedwait(pthread_cond_t *cond, pthread_mutex_t *mutex, const struct timespec *abstime)
{
    struct timespec until = *abstime;
    bool is_real_time = until.tv_sec > 1000000000;
    until.tv_sec -= is_real_time ? 0 : seconds_ahead;
    return pthread_cond_clockwait(cond, mutex, is_real_time ? CLOCK_REALTIME : CLOCK_MONOTONIC, &until);
}

static VkResult CreateDevice(VkPhysicalDevice gpu, const VkDeviceCreateInfo *info, const VkAllocationCallbacks *hooks,
                             VkDevice *made)
{
    block_while("stuck-create");
    return is_on("refuse-create", true) ? VK_ERROR_INITIALIZATION_FAILED : real.CreateDevice(gpu, info, hooks, made);
}

static VkResult QueuePresentKHR(VkQueue queue, const VkPresentInfoKHR *info)
{
    block_while("stuck-present");
    return real.QueuePresentKHR(queue, info);
}

static void GetPhysicalDeviceFeatures(VkPhysicalDevice gpu, VkPhysicalDeviceFeatures *features)
{
    real.GetPhysicalDeviceFeatures(gpu, features);
    features->textureCompressionBC &= !is_on("weak", false);
}

static void GetPhysicalDeviceProperties(VkPhysicalDevice gpu, VkPhysicalDeviceProperties *properties)
{
    block_while("stuck-query");
    real.GetPhysicalDeviceProperties(gpu, properties);
    if (is_on("discrete", false))
        properties->deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
    if (is_on("weak", false))
        properties->limits.maxImageDimension2D = 1024;
}

static void replace_block(VkDeviceMemory old, VkDevice device, VkDeviceMemory memory, VkDeviceSize size, bool is_image)
{
    pthread_mutex_lock(&lock);
    int at = 0;
    while (at < MAX_IMAGES - 1 && blocks[at].memory != old)
        at++;
    blocks[at].device = device;
    blocks[at].memory = memory;
    blocks[at].size = size ? size : blocks[at].size;
    blocks[at].is_image = is_image;
    pthread_mutex_unlock(&lock);
}

static VkResult AllocateMemory(VkDevice device, const VkMemoryAllocateInfo *info, const VkAllocationCallbacks *hooks,
                               VkDeviceMemory *made)
{
    VkResult result = real.AllocateMemory(device, info, hooks, made);
    if (result == VK_SUCCESS)
        replace_block(VK_NULL_HANDLE, device, *made, info->allocationSize, false);
    return result;
}

static VkResult BindImageMemory(VkDevice device, VkImage image, VkDeviceMemory memory, VkDeviceSize offset)
{
    replace_block(memory, device, memory, 0, true);
    return real.BindImageMemory(device, image, memory, offset);
}

static void FreeMemory(VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks *hooks)
{
    replace_block(memory, device, VK_NULL_HANDLE, 0, false);
    real.FreeMemory(device, memory, hooks);
}

/* A software device's memory can all be mapped. */
static void suspend(void)
{
    pthread_mutex_lock(&lock);
    for (int i = 0; i < MAX_IMAGES; i++) {
        VkDevice device = blocks[i].device;
        void *data;
        if (!blocks[i].is_image || ((PFN_vkMapMemory)real.GetDeviceProcAddr(device, "vkMapMemory"))(
                                       device, blocks[i].memory, 0, VK_WHOLE_SIZE, 0, &data) != VK_SUCCESS)
            continue;
        memset(data, 0x5a, blocks[i].size);
        ((PFN_vkUnmapMemory)real.GetDeviceProcAddr(device, "vkUnmapMemory"))(device, blocks[i].memory);
    }
    pthread_mutex_unlock(&lock);
    seconds_asleep += 60;
}

static VkResult QueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo *submits, VkFence fence)
{
    if (is_on("suspend", true))
        suspend();
    return real.QueueSubmit(queue, count, submits, fence);
}

static PFN_vkVoidFunction GetDeviceProcAddr(VkDevice device, const char *name);

static PFN_vkVoidFunction intercept(const char *name, PFN_vkVoidFunction found)
{
#define INTERCEPT(call)                                                                                                \
    if (found && strcmp(name, "vk" #call) == 0) {                                                                      \
        real.call = (PFN_vk##call)found;                                                                               \
        return (PFN_vkVoidFunction)(call);                                                                             \
    }
    CALLS(INTERCEPT)
    return found;
}

static PFN_vkVoidFunction GetDeviceProcAddr(VkDevice device, const char *name)
{
    return intercept(name, real.GetDeviceProcAddr(device, name));
}

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char *pName)
{
    void *loader = dlopen(REAL_LOADER, RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND);
    return intercept(pName, ((PFN_vkGetInstanceProcAddr)dlsym(loader, "vkGetInstanceProcAddr"))(instance, pName));
}
