/* Buffers and images on a device. */
#include "backend/vulkan/resources.h"

/* Swapchains make allocations of their own. */
#define SPARE_ALLOCATIONS 256

/* The first type with `wanted` too, or else the first with `needed`. Vulkan promises one for each use here. */
static uint32_t choose_memory_type(const Gpu *gpu, uint32_t allowed, VkMemoryPropertyFlags needed,
                                   VkMemoryPropertyFlags wanted)
{
    const VkMemoryPropertyFlags tries[] = {needed | wanted, needed};
    for (size_t attempt = 0; attempt < COUNT_OF(tries); attempt++)
        for (uint32_t i = 0; i < gpu->memory.memoryTypeCount; i++)
            if (allowed >> i & 1 && (gpu->memory.memoryTypes[i].propertyFlags & tries[attempt]) == tries[attempt])
                return i;
    return 0;
}

static bool has_room(const Device *device, VkDeviceSize size)
{
    return device->allocated + size <= device->budget &&
           device->allocations < device->gpu->properties.limits.maxMemoryAllocationCount - SPARE_ALLOCATIONS;
}

static bool allocate(Device *device, const VkMemoryRequirements *requirements, VkMemoryPropertyFlags needed,
                     VkMemoryPropertyFlags wanted, DeviceMemory *memory)
{
    VkMemoryAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .allocationSize = requirements->size,
        .memoryTypeIndex = choose_memory_type(device->gpu, requirements->memoryTypeBits, needed, wanted),
    };
    /* A driver may refuse for a moment, so it is asked twice even when there is nothing to evict. */
    for (int refusals = 0; !device->lost;) {
        VkDeviceMemory handle;
        VkResult result = has_room(device, requirements->size)
                              ? device->vk.AllocateMemory(device->handle, &info, NULL, &handle)
                              : VK_ERROR_OUT_OF_DEVICE_MEMORY;
        if (result == VK_SUCCESS) {
            *memory = (DeviceMemory){handle, requirements->size};
            device->allocated += memory->size;
            device->allocations++;
            return true;
        }
        if (result != VK_ERROR_OUT_OF_DEVICE_MEMORY && result != VK_ERROR_OUT_OF_HOST_MEMORY &&
            result != VK_ERROR_TOO_MANY_OBJECTS)
            return device_check(device, result, "vkAllocateMemory");
        if ((requirements->size > device->budget || !device->make_room(device)) && ++refusals == 2)
            return device_fail_full(device);
    }
    return false;
}

static void deallocate(Device *device, const DeviceMemory *memory)
{
    VK_DESTROY(device, FreeMemory, memory->handle);
    device->allocated -= memory->size;
    device->allocations -= memory->size > 0;
}

/* `write` has its type and what it describes. */
static bool create_descriptor(Descriptor *descriptor, Device *device, VkDescriptorSetLayout layout,
                              VkWriteDescriptorSet write)
{
    VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .maxSets = 1,
                                       .poolSizeCount = 1,
                                       .pPoolSizes = &(VkDescriptorPoolSize){write.descriptorType, 1}};
    if (!VK_CREATE(device, CreateDescriptorPool, &pool, &descriptor->pool))
        return false;
    VkDescriptorSetAllocateInfo set = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                       .descriptorPool = descriptor->pool,
                                       .descriptorSetCount = 1,
                                       .pSetLayouts = &layout};
    if (!VK_CALL(device, AllocateDescriptorSets, device->handle, &set, &descriptor->set))
        return false;
    write.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET;
    write.dstSet = descriptor->set;
    write.descriptorCount = 1;
    device->vk.UpdateDescriptorSets(device->handle, 1, &write, 0, NULL);
    return true;
}

bool buffer_reserve(Buffer *buffer, Device *device, size_t size, VkBufferUsageFlags usage)
{
    if (size <= buffer->size)
        return true;
    size = MAX(size, buffer->size + buffer->size / 2);
    buffer_finish(buffer, device);
    VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage};
    if (!VK_CREATE(device, CreateBuffer, &info, &buffer->handle))
        return false;

    VkMemoryRequirements requirements;
    device->vk.GetBufferMemoryRequirements(device->handle, buffer->handle, &requirements);
    /* The processor reads uncached memory very slowly. */
    VkMemoryPropertyFlags wanted = usage & VK_BUFFER_USAGE_TRANSFER_DST_BIT ? VK_MEMORY_PROPERTY_HOST_CACHED_BIT : 0;
    if (!allocate(device, &requirements, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
                  wanted, &buffer->memory) ||
        !VK_CALL(device, BindBufferMemory, device->handle, buffer->handle, buffer->memory.handle, 0) ||
        !VK_CALL(device, MapMemory, device->handle, buffer->memory.handle, 0, VK_WHOLE_SIZE, 0, &buffer->data))
        return false;
    buffer->size = size;
    return true;
}

bool buffer_describe(Buffer *buffer, Device *device, const Pipelines *pipelines)
{
    VkDescriptorBufferInfo info = {buffer->handle, 0,
                                   MIN(buffer->size, device->gpu->properties.limits.maxStorageBufferRange)};
    return buffer->descriptor.pool ||
           create_descriptor(
               &buffer->descriptor, device, pipelines->frame_layout,
               (VkWriteDescriptorSet){.descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, .pBufferInfo = &info});
}

void buffer_finish(Buffer *buffer, Device *device)
{
    VK_DESTROY(device, DestroyDescriptorPool, buffer->descriptor.pool);
    VK_DESTROY(device, DestroyBuffer, buffer->handle);
    deallocate(device, &buffer->memory);
    *buffer = (Buffer){0};
}

static bool create_own_image(DeviceImage *image, Device *device, const ImageShape *shape)
{
    VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = shape->format,
        .extent = {(uint32_t)shape->width, (uint32_t)shape->height, 1},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = shape->usage,
    };
    if (!VK_CREATE(device, CreateImage, &info, &image->handle))
        return false;
    VkMemoryRequirements requirements;
    device->vk.GetImageMemoryRequirements(device->handle, image->handle, &requirements);
    if (!allocate(device, &requirements, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, &image->memory))
        return false;
    return VK_CALL(device, BindImageMemory, device->handle, image->handle, image->memory.handle, 0);
}

static bool describe_image(DeviceImage *image, Device *device, const Pipelines *pipelines)
{
    VkDescriptorImageInfo info = {VK_NULL_HANDLE, image->view, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
    return create_descriptor(
        &image->descriptor, device, pipelines->image_layout,
        (VkWriteDescriptorSet){.descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, .pImageInfo = &info});
}

static const VkImageSubresourceRange whole_image = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

static bool create_parts(DeviceImage *image, Device *device, const Pipelines *pipelines, const ImageShape *shape)
{
    *image = (DeviceImage){.width = shape->width, .height = shape->height, .format = shape->format};
    image->handle = shape->borrowed;
    image->is_borrowed = shape->borrowed;
    if (!gpu_takes_image(device->gpu, shape->width, shape->height, shape->usage))
        return device_fail_full(device);
    if (device->lost || (!shape->borrowed && !create_own_image(image, device, shape)))
        return false;
    VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                  .image = image->handle,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                  .format = shape->format,
                                  .subresourceRange = whole_image};
    VkFramebufferCreateInfo framebuffer = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                           .renderPass = pipelines->passes[0],
                                           .attachmentCount = 1,
                                           .pAttachments = &image->view,
                                           .width = (uint32_t)shape->width,
                                           .height = (uint32_t)shape->height,
                                           .layers = 1};
    return VK_CREATE(device, CreateImageView, &view, &image->view) &&
           (!(shape->usage & VK_IMAGE_USAGE_SAMPLED_BIT) || describe_image(image, device, pipelines)) &&
           (!(shape->usage & VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT) ||
            VK_CREATE(device, CreateFramebuffer, &framebuffer, &image->framebuffer));
}

bool device_image_init(DeviceImage *image, Device *device, const Pipelines *pipelines, const ImageShape *shape)
{
    if (create_parts(image, device, pipelines, shape))
        return true;
    device_image_finish(image, device);
    return false;
}

void device_image_finish(DeviceImage *image, Device *device)
{
    VK_DESTROY(device, DestroyFramebuffer, image->framebuffer);
    VK_DESTROY(device, DestroyDescriptorPool, image->descriptor.pool);
    VK_DESTROY(device, DestroyImageView, image->view);
    if (!image->is_borrowed)
        VK_DESTROY(device, DestroyImage, image->handle);
    deallocate(device, &image->memory);
    *image = (DeviceImage){0};
}

void device_image_use(DeviceImage *image, Device *device, ImageUse use)
{
    /* An image that comes from the swapchain is waited for at the colour output stage, so its barrier starts there. */
    static const struct {
        VkImageLayout layout;
        VkPipelineStageFlags stage;
        VkAccessFlags access;
    } uses[] = {
        [USE_NONE] = {VK_IMAGE_LAYOUT_UNDEFINED, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, 0},
        [USE_UPLOAD] = {VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, VK_PIPELINE_STAGE_TRANSFER_BIT,
                        VK_ACCESS_TRANSFER_WRITE_BIT},
        [USE_SAMPLE] = {VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL, VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT,
                        VK_ACCESS_SHADER_READ_BIT},
        [USE_DRAW] = {VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL, VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
                      VK_ACCESS_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT},
        [USE_READ] = {VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, VK_PIPELINE_STAGE_TRANSFER_BIT,
                      VK_ACCESS_TRANSFER_READ_BIT},
        [USE_PRESENT] = {VK_IMAGE_LAYOUT_PRESENT_SRC_KHR, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, 0},
        [USE_ACQUIRED] = {VK_IMAGE_LAYOUT_UNDEFINED, VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT, 0},
        [USE_REACQUIRED] = {VK_IMAGE_LAYOUT_PRESENT_SRC_KHR, VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT, 0},
    };
    /* Uploads between two other uses never overlap, and passes wait for one another by themselves. */
    if (image->use == use)
        return;
    VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = uses[image->use].access,
        .dstAccessMask = uses[use].access,
        .oldLayout = uses[image->use].layout,
        .newLayout = uses[use].layout,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = image->handle,
        .subresourceRange = whole_image,
    };
    device->vk.CmdPipelineBarrier(device->commands, uses[image->use].stage, uses[use].stage, 0, 0, NULL, 0, NULL, 1,
                                  &barrier);
    image->use = use;
}
