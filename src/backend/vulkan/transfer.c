/* Uploads and read-backs, some rows at a time. */
#include "backend/vulkan/transfer.h"

/* The smaller holds any one row. */
#define MIN_STAGING ((uint64_t)64 << 10)
#define MAX_STAGING ((uint64_t)4 << 20)

size_t staging_size(const Device *device)
{
    return (size_t)CLAMP(device->budget / 16 / MIN_STAGING * MIN_STAGING, MIN_STAGING, MAX_STAGING);
}

bool staging_reserve(Staging *staging, Device *device)
{
    if (!device->recording)
        staging->used = 0;
    return buffer_reserve(&staging->buffer, device, staging_size(device),
                          VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT);
}

static bool run_recorded(Staging *staging, Device *device)
{
    staging->used = 0;
    return device_flush(device, VK_NULL_HANDLE);
}

/* As many of the rows as there is room for, and their place in the image. */
static Bitmap take_rows(const Staging *staging, VkFormat format, int x, int y, int width, int rows,
                        VkBufferImageCopy *region)
{
    int count = (int)MIN((size_t)rows, (staging->buffer.size - staging->used) / ((size_t)width * sizeof(Pixel)));
    PixelSize corner = size_in_image(format, x, y), size = size_in_image(format, width, count);
    *region = (VkBufferImageCopy){.bufferOffset = staging->used,
                                  .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                  .imageOffset = {corner.width, corner.height, 0},
                                  .imageExtent = {(uint32_t)size.width, (uint32_t)size.height, 1}};
    return (Bitmap){(void *)((uint8_t *)staging->buffer.data + staging->used), width, count, width};
}

bool transfer_upload(Staging *staging, Device *device, DeviceImage *image, int x, int y, const Bitmap *from,
                     PixelRect part)
{
    int width = part.x1 - part.x0;
    for (int row = part.y0; row < part.y1;) {
        if (staging->used + (size_t)width * sizeof(Pixel) > staging->buffer.size && !run_recorded(staging, device))
            return false;
        if (!device_record(device))
            return false;
        VkBufferImageCopy region;
        Bitmap rows = take_rows(staging, image->format, x + part.x0, y + row, width, part.y1 - row, &region);
        bitmap_copy(&rows, 0, 0, &(Bitmap){bitmap_at(from, part.x0, row), width, rows.height, from->stride});
        device_image_use(image, device, USE_UPLOAD);
        device->vk.CmdCopyBufferToImage(device->commands, staging->buffer.handle, image->handle,
                                        VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &region);
        staging->used = ROUND_UP(staging->used + bitmap_area(&rows) * sizeof(Pixel), 16);
        row += rows.height;
    }
    return true;
}

bool transfer_download(Staging *staging, Device *device, DeviceImage *image, int x, int y, const Bitmap *into)
{
    static const VkMemoryBarrier to_host = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                            .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                            .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
    if (device->recording && !run_recorded(staging, device))
        return false;
    staging->used = 0;
    for (int row = 0; row < into->height;) {
        if (!device_record(device))
            return false;
        VkBufferImageCopy region;
        Bitmap rows = take_rows(staging, image->format, x, y + row, into->width, into->height - row, &region);
        device_image_use(image, device, USE_READ);
        device->vk.CmdCopyImageToBuffer(device->commands, image->handle, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                                        staging->buffer.handle, 1, &region);
        device->vk.CmdPipelineBarrier(device->commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0,
                                      1, &to_host, 0, NULL, 0, NULL);
        if (!run_recorded(staging, device))
            return false;
        bitmap_copy(into, 0, row, &rows);
        row += rows.height;
    }
    return device_is_alive(device);
}
