/* The health of a display and its surfaces. These calls answer at once, even while the render thread is stuck. */
#ifndef RELUME_STATS_H
#define RELUME_STATS_H

#include <relume/host.h>

#define RELUME_RECENT_LOSSES 8

/* A loss of the rendering context. */
typedef struct RelumeLoss {
    double time_ms; /* on CLOCK_MONOTONIC, like a frame's */
    char reason[120];
} RelumeLoss;

/* A plain value: the caller's copy of the figures at one moment. */
typedef struct RelumeDisplayStats {
    RelumeBackend backend;
    char device[256];
    bool connected;
    uint64_t losses;
    RelumeLoss recent_losses[RELUME_RECENT_LOSSES]; /* as many as there have been, the newest first */
    double last_recovery_ms;             /* from finding a loss to having drawn again; NAN before the first */
    uint64_t memory_used, memory_budget; /* on the device; on the CPU, of decoded textures */
    double busy_ms;                      /* since the render thread last took a new call; 0 if it is idle */
    uint64_t reserved[8];
} RelumeDisplayStats;

/* A plain value, likewise. */
typedef struct RelumeSurfaceStats {
    RelumeBackend backend; /* of its last frame: the CPU draws one that does not fit on the device */
    bool hidden;           /* the compositor is gone, or has left a request for a frame unanswered for 500 ms */
    /* Since the compositor took a new frame to the screen, or since the surface was made if it never has. */
    double ms_since_present;
    uint64_t frames;
    double last_frame_ms, mean_frame_ms, worst_frame_ms; /* to plan, draw and hand over, among the last 120 */
    uint64_t redrawn_pixels, redrawn_layers;             /* what its last frame could not take from earlier ones */
    uint64_t reserved[8];
} RelumeSurfaceStats;

/* Both fill in `stats` on the host's application thread, and fail at once on a closed object. */
RELUME_API RelumeStatus relume_display_stats(RelumeDisplay *display, RelumeDisplayStats *stats);
RELUME_API RelumeStatus relume_surface_stats(RelumeSurface *surface, RelumeSurfaceStats *stats);

#endif
