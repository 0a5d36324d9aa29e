/* What an executor needs from a window in order to present. The display floor implements it. */
#pragma once

#include "image/bitmap.h"

typedef struct Output Output;

/* Only handles: the executors make no Wayland request themselves. */
typedef struct {
    struct wl_display *display;
    struct wl_surface *surface;
} NativeSurface;

typedef struct {
    /*
     * Lends memory for the next frame, with the stride of bitmap_target_stride. Its pixels are NULL while the
     * compositor holds every buffer.
     */
    RelumeStatus (*lock_pixels)(Output *output, int32_t width, int32_t height, Bitmap *bitmap, RelumeError *error);
    void (*show_pixels)(Output *output);

    /* A surface that no swapchain has used. The previous swapchain must be gone; its last frame stays until then. */
    RelumeStatus (*open_native)(Output *output, NativeSurface *native, RelumeError *error);
    /* These two go around each present. */
    void (*begin_present)(Output *output);
    void (*end_present)(Output *output, bool presented);
} OutputOps;

struct Output {
    const OutputOps *ops;
};
