/* The Vulkan executor. It needs only Vulkan 1.0, and opens the loader at run time. */
#pragma once

#include "backend/backend.h"
#include "base/pool.h"

#include <relume/devices.h>

#define MAX_DEVICES 16

/* An instance and the GPU chosen from it. Its executors, one for each life of the device, keep it open. */
typedef struct Gpu Gpu;

/* Prefers hardware. With a compositor, the GPU must be able to present to it. */
Gpu *gpu_open(struct wl_display *compositor, bool allow_software, RelumeError *error);
void gpu_close(Gpu *gpu);

bool gpu_is_software(const Gpu *gpu);

/* Describes the devices that gpu_open chooses from, and counts them. None comes with an error. */
size_t gpu_list(struct wl_display *compositor, RelumeDevice list[MAX_DEVICES], RelumeError *error);

/* A budget of 0 is half of the memory that the GPU has. */
Backend *vulkan_backend_create(Gpu *gpu, Crew crew, uint64_t budget, RelumeError *error);
