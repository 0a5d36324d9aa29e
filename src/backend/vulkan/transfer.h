/* Copies between system memory and images on a device, through one staging buffer. */
#pragma once

#include "backend/vulkan/resources.h"

/* Zeroed, it is empty. */
typedef struct {
    Buffer buffer;
    size_t used; /* by uploads that are recorded and have not run */
} Staging;

size_t staging_size(const Device *device);

/* Comes before the others. It is the only one that allocates, so an eviction can always read back. */
bool staging_reserve(Staging *staging, Device *device);

/* Records the upload of a part of `from`, whose corner goes to (x, y). It runs those before it if it must. */
bool transfer_upload(Staging *staging, Device *device, DeviceImage *image, int x, int y, const Bitmap *from,
                     PixelRect part);

/* Fills `into` from (x, y), now. It is false unless the device was still alive after the last pixel was copied. */
bool transfer_download(Staging *staging, Device *device, DeviceImage *image, int x, int y, const Bitmap *into);
