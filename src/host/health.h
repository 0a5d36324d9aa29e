/* What a watchdog is told. The render thread writes it under the host's health lock, which nothing slow ever holds. */
#pragma once

#include "backend/backend.h"
#include "base/clock.h"

#include <relume/stats.h>

/* Wayland does not say that a window is hidden; it just stops asking for frames. */
#define HIDDEN_AFTER MILLISECONDS(500)

#define TIMED_FRAMES 120

typedef struct {
    RelumeBackend backend;
    int64_t presented_at;
    int64_t waiting_since; /* as in its window */
    uint64_t frames;
    Effort effort;
    float frame_ms[TIMED_FRAMES];
} SurfaceHealth;

/* All for the render thread. */

/* Publishes the back end, the memory, the connection and what each window waits for. */
void health_publish(RelumeDisplay *display);

void health_note_loss(RelumeDisplay *display, const char *reason);
void health_note_recovery(RelumeDisplay *display, int64_t duration);
void health_note_frame(RelumeSurface *surface, const Target *target, int64_t duration);
void health_note_present(RelumeSurface *surface);
