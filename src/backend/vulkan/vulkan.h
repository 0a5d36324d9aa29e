/* The Vulkan executor. It needs only Vulkan 1.0, and opens the loader at run time. */
#pragma once

#include "backend/backend.h"

/* An instance and the GPU chosen from it. It outlives the executors made on it, one for each life of the device. */
typedef struct Gpu Gpu;

/* Prefers hardware. With a compositor, the GPU must be able to present to it. */
Gpu *gpu_open(struct wl_display *compositor, bool allow_software, RelumeError *error);
void gpu_close(Gpu *gpu);

Backend *vulkan_backend_create(Gpu *gpu, RelumeError *error);
