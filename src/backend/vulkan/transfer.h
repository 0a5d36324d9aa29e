/* Copies between system memory and images on a device, through one staging buffer. */
#pragma once

#include "backend/vulkan/resources.h"

/* Zeroed, it is empty. */
typedef struct {
    Buffer buffer;
    size_t used; /* by uploads that are recorded and have not run */
} Staging;

/* Bitmaps carry an image of blocks as rows of their bytes. This is how many pixels one block takes there, or 0. */
static inline int32_t pixels_for_block(VkFormat format)
{
    return format == VK_FORMAT_ETC2_R8G8B8_UNORM_BLOCK ? 2 : format == VK_FORMAT_ETC2_R8G8B8A8_UNORM_BLOCK ? 4 : 0;
}

/* What a size in such a bitmap is in the image. */
static inline PixelSize size_in_image(VkFormat format, int32_t width, int32_t height)
{
    int32_t block = pixels_for_block(format);
    return block ? (PixelSize){width / block * 4, height * 4} : (PixelSize){width, height};
}

size_t staging_size(const Device *device);

/* Comes before the others. It is the only one that allocates, so an eviction can always read back. */
bool staging_reserve(Staging *staging, Device *device);

/* Records the upload of a part of `from`, whose corner goes to (x, y). It runs those before it if it must. */
bool transfer_upload(Staging *staging, Device *device, DeviceImage *image, int x, int y, const Bitmap *from,
                     PixelRect part);

/* Fills `into` from (x, y), now. It is false unless the device was still alive after the last pixel was copied. */
bool transfer_download(Staging *staging, Device *device, DeviceImage *image, int x, int y, const Bitmap *into);
