/* Buffers and images on a device. Zeroed, they are empty. Making one may evict others; if it fails it is not usable. */
#pragma once

#include "backend/vulkan/pipeline.h"

typedef struct {
    VkDeviceMemory handle;
    VkDeviceSize size;
} DeviceMemory;

/* Always mapped, and coherent. */
typedef struct {
    VkBuffer handle;
    DeviceMemory memory;
    void *data;
    size_t size;
} Buffer;

/* Replaces a buffer that is too small, without keeping its content. */
bool buffer_reserve(Buffer *buffer, Device *device, size_t size, VkBufferUsageFlags usage);
void buffer_finish(Buffer *buffer, Device *device);

typedef enum { USE_NONE, USE_UPLOAD, USE_SAMPLE, USE_DRAW, USE_READ, USE_PRESENT, USE_ACQUIRED } ImageUse;

typedef struct {
    VkImage handle;
    bool is_borrowed;
    DeviceMemory memory;
    VkImageView view;
    VkFramebuffer framebuffer; /* if it can be drawn into */
    VkDescriptorPool pool;     /* these two if it can be sampled */
    VkDescriptorSet set;
    int32_t width, height;
    ImageUse use;
} DeviceImage;

typedef struct {
    int32_t width, height;
    VkFormat format;
    VkImageUsageFlags usage;
    VkImage borrowed; /* from a swapchain; otherwise one is made */
} ImageShape;

bool device_image_init(DeviceImage *image, Device *device, const Pipelines *pipelines, const ImageShape *shape);
void device_image_finish(DeviceImage *image, Device *device);

/* Records the barrier between the image's last use and its next. */
void device_image_use(DeviceImage *image, Device *device, ImageUse use);
