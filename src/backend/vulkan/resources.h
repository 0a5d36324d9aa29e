/* Buffers and images on a device. Zeroed, they are empty. Making one may evict others; if it fails it is not usable. */
#pragma once

#include "backend/vulkan/pipeline.h"

typedef struct {
    VkDeviceMemory handle;
    VkDeviceSize size;
} DeviceMemory;

/* A set with one binding, in a pool of its own. */
typedef struct {
    VkDescriptorPool pool;
    VkDescriptorSet set;
} Descriptor;

/* Always mapped, and coherent. */
typedef struct {
    VkBuffer handle;
    DeviceMemory memory;
    void *data;
    size_t size;
    Descriptor descriptor; /* once it is described */
} Buffer;

/* Replaces a buffer that is too small, without keeping its content. */
bool buffer_reserve(Buffer *buffer, Device *device, size_t size, VkBufferUsageFlags usage);

/* Lets shaders read as much of it as the device allows. */
bool buffer_describe(Buffer *buffer, Device *device, const Pipelines *pipelines);
void buffer_finish(Buffer *buffer, Device *device);

typedef enum {
    USE_NONE,
    USE_UPLOAD,
    USE_SAMPLE,
    USE_DRAW,
    USE_READ,
    USE_PRESENT,
    USE_ACQUIRED,   /* from a swapchain, for the first time */
    USE_REACQUIRED, /* with the frame that it last presented */
} ImageUse;

typedef struct {
    VkImage handle;
    bool is_borrowed;
    DeviceMemory memory;
    VkImageView view;
    VkFramebuffer framebuffer; /* if it can be drawn into */
    Descriptor descriptor;     /* if it can be sampled */
    int32_t width, height;
    VkFormat format;
    ImageUse use;
} DeviceImage;

typedef struct {
    int32_t width, height;
    VkFormat format;
    VkImageUsageFlags usage;
    VkImage borrowed; /* from a swapchain; otherwise one is made */
} ImageShape;

/* A blend may copy from whatever is drawn into. */
#define TARGET_USAGE (VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT)
#define LAYER_USAGE (TARGET_USAGE | VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT)

bool device_image_init(DeviceImage *image, Device *device, const Pipelines *pipelines, const ImageShape *shape);
void device_image_finish(DeviceImage *image, Device *device);

/* Records the barrier between the image's last use and its next. */
void device_image_use(DeviceImage *image, Device *device, ImageUse use);

/* As seen from (x, y). */
static inline VkRect2D rect_of(PixelRect rect, int x, int y)
{
    return (VkRect2D){{rect.x0 - x, rect.y0 - y},
                      {(uint32_t)pixel_rect_width(rect), (uint32_t)pixel_rect_height(rect)}};
}
