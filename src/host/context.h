/* The recovery ladder: which executor draws, and when to try the GPU again. Only the render thread uses it. */
#pragma once

#include "backend/vulkan/vulkan.h"
#include "base/pool.h"

#include <relume/display.h>

typedef struct {
    Backend *backend; /* what draws now */
    Backend *cpu;     /* always there, so that falling back to it cannot fail */
    Gpu *gpu;
    struct wl_display *compositor;
    bool allow_software;
    int failures;     /* of the GPU, since it last drew all that was asked of it */
    int64_t retry_at; /* NEVER unless the CPU is standing in */
} Context;

/* After a failure it still needs finishing. */
RelumeStatus context_init(Context *context, const RelumeConnectOptions *options, struct wl_display *compositor,
                          Pool *pool, RelumeError *error);
void context_finish(Context *context);

/* Replaces a lost executor, whose targets are gone. `faulty` is false for a rehearsal. */
void context_replace(Context *context, bool faulty);

/* At `retry_at`: a Vulkan executor to try, or NULL and a later time. */
Backend *context_retry(Context *context);

/* Gives up a Vulkan executor that could not draw, and waits longer for the next. */
void context_fall_back(Context *context);
