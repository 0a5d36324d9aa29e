/* Displays, their surfaces and the blenders that draw on those. relume/host.h has the rules for all their calls. */
#ifndef RELUME_DISPLAY_H
#define RELUME_DISPLAY_H

#include <relume/window.h>

/* Zero is the default of each field. It is read only during the call that takes it. */
typedef struct RelumeConnectOptions {
    /*
     * AUTO: a hardware Vulkan device if there is one, else the CPU. VULKAN: any Vulkan device, software ones included.
     * Both draw on the CPU for as long as a lost GPU stays away.
     */
    RelumeBackend backend;
    int32_t threads; /* the most that rasterise on the CPU; by default one a core */
    /* Bytes of textures and targets on the device: by default half of its memory, or on the CPU a quarter of RAM. */
    uint64_t memory_budget;
    /* Bytes of what is on screen that stay decoded in RAM too, for a quick recovery: by default 24 MiB. */
    uint64_t recovery_memory;
    double wait_ms;      /* for a compositor that is not up yet; may be INFINITY */
    double refresh_rate; /* of the headless display, in hertz: from 1 to 1,000, and by default 60 */
    uint64_t reserved[4];
} RelumeConnectOptions;

/* Zero is the default. The blender keeps its own reference to the manager's handle. */
typedef struct RelumeBlenderOptions {
    RelumeTextures *textures; /* from relume_display_create_textures; by default it gets a manager of its own */
    uint64_t reserved[4];
} RelumeBlenderOptions;

/*
 * Sets `display`: a compositor connection and one rendering context. `name` is a Wayland socket, "headless" for
 * surfaces in memory, or NULL for WAYLAND_DISPLAY. `options` may be NULL.
 */
RELUME_API RelumeStatus relume_host_connect(RelumeHost *host, const char *name, const RelumeConnectOptions *options,
                                            RelumeCompletion done);

/* What draws, and on which device, as of the last signal dispatched. The name is valid until the next dispatch. */
RELUME_API RelumeBackend relume_display_backend(const RelumeDisplay *display);
RELUME_API const char *relume_display_device(const RelumeDisplay *display);

/* As of the last signal dispatched, and valid until the next dispatch. It lists at most 64. */
RELUME_API RelumeMonitors relume_display_monitors(const RelumeDisplay *display);

/* Drops the context as a real loss would, on either back end. Completes once that back end draws again. */
RELUME_API RelumeStatus relume_display_lose_context(RelumeDisplay *display, RelumeCompletion done);

/* Sets `surface`: a window, which appears with its first scene. */
RELUME_API RelumeStatus relume_display_create_surface(RelumeDisplay *display, const RelumeSurfaceOptions *options,
                                                      RelumeCompletion done);

/* Sets `textures`: a manager that the display's blenders can share, with one copy of each texture on the device. */
RELUME_API RelumeStatus relume_display_create_textures(RelumeDisplay *display, RelumeCompletion done);

/* The size as of the last signal dispatched. */
RELUME_API RelumeSize relume_surface_size(const RelumeSurface *surface);

/* Asks for one RELUME_SIGNAL_FRAME. Fails at once on a closed surface. */
RELUME_API RelumeStatus relume_surface_request_next_frame(RelumeSurface *surface);

/* Sets `blender`. A surface has one at a time; closing it clears the surface. `options` may be NULL. */
RELUME_API RelumeStatus relume_surface_create_blender(RelumeSurface *surface, const RelumeBlenderOptions *options,
                                                      RelumeCompletion done);

/* The manager whose descriptors this blender's scenes may name. Its handle is valid as long as the blender's. */
RELUME_API RelumeTextures *relume_blender_textures(const RelumeBlender *blender);

/*
 * Replaces what is shown, starting from transparent, and retains the scene. Completes when the frame has been drawn, or
 * with `dropped` set when a newer scene overtook it or the window is hidden. A loss never fails it. A bad descriptor
 * does, and the previous scene stays. Updating a texture repaints the shown scene; deleting one leaves it as it is.
 */
RELUME_API RelumeStatus relume_blender_update(RelumeBlender *blender, RelumeScene *scene, RelumeCompletion done);

/* Sets `pixels`: the shown scene, as the current back end draws it. */
RELUME_API RelumeStatus relume_blender_read_pixels(RelumeBlender *blender, RelumeCompletion done);

/* Sets `critical`: the shown scene at this place in the call order. No pixel is copied. */
RELUME_API RelumeStatus relume_blender_capture(RelumeBlender *blender, RelumeCompletion done);

#endif
