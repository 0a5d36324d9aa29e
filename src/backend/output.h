/* What an executor needs from a window in order to present. The display floor implements it. */
#pragma once

#include "plan/damage.h"

typedef struct Output Output;

/* Only handles: the executors make no Wayland request themselves. They stay valid until it is released. */
typedef struct NativeSurface {
    struct wl_display *display;
    struct wl_surface *surface;
    void (*release)(struct NativeSurface *native);
} NativeSurface;

typedef struct {
    /*
     * Lends memory for the next frame, with the stride of bitmap_target_stride. Its pixels are NULL while the
     * compositor holds every buffer. `held` says what that memory holds, and the caller keeps it up to date.
     */
    RelumeStatus (*lock_pixels)(Output *output, int32_t width, int32_t height, Bitmap *bitmap, Tiles **held,
                                RelumeError *error);
    /* The damage is where it differs from the frame before. */
    void (*show_pixels)(Output *output, const Damage *damage);

    /* A surface that no swapchain has used. The last frame of the one before stays until this has its first. */
    RelumeStatus (*open_native)(Output *output, NativeSurface **native, RelumeError *error);
    /* These two go around each present. */
    void (*begin_present)(Output *output);
    void (*end_present)(Output *output, bool presented);
} OutputOps;

struct Output {
    const OutputOps *ops;
    bool is_opaque; /* its frames are shown without their alpha; a change takes a new target */
};
