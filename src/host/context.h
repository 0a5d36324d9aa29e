/* The recovery ladder: which executor draws, and when to try the GPU again. Only the render thread uses it. */
#pragma once

#include "backend/vulkan/vulkan.h"
#include "base/courier.h"
#include "base/pool.h"

#include <relume/display.h>

/* For the first device, and for destroying one. */
#define DRIVER_TIME MILLISECONDS(10000)
#define DRIVER_SILENCE "the Vulkan driver does not answer"

typedef struct {
    Backend *backend; /* what draws now */
    Backend *cpu;     /* always there, so that falling back to it cannot fail */
    struct wl_display *compositor;
    bool allow_software;
    Crew crew;
    uint64_t budget;  /* as the application gave it, or 0 */
    int failures;     /* of the GPU, since it last drew all that was asked of it */
    int64_t retry_at; /* NEVER unless the CPU is standing in */

    /* Devices are made and destroyed by the courier, which meanwhile has whatever of these it needs. */
    Courier *courier;
    int64_t sent_at; /* of the errand whose parcel has yet to be taken back, or 0 */
    Gpu *gpu;
    bool gives_up_gpu; /* the next device is to have a new instance */
    bool is_software;
    Backend *dead; /* lost executors */
    Backend *hung; /* and those that cannot be destroyed yet */
    int64_t hung_check_at;
    RelumeError refusal; /* why it did not start on Vulkan, if it tried to */
} Context;

/* After a failure it still needs finishing. */
RelumeStatus context_init(Context *context, const RelumeConnectOptions *options, struct wl_display *compositor,
                          Pool *pool, RelumeError *error);

/* False if a driver call is stuck, and may still use the compositor's connection. */
bool context_finish(Context *context);

/* Replaces a lost executor, whose targets are gone. `faulty` is false for a rehearsal. */
void context_replace(Context *context, bool faulty);

/* At `retry_at`: a Vulkan executor to try, or NULL and a later time. It does not wait. */
Backend *context_retry(Context *context);

/* Gives up a Vulkan executor that could not draw, and waits longer for the next. */
void context_fall_back(Context *context);

/* Whether the courier may be using the compositor's connection. */
bool context_is_creating(Context *context);

/*
 * Has lost executors destroyed. That is put off until the picture is back, since freeing memory takes time. Returns
 * when to call it again.
 */
int64_t context_tidy(Context *context);

/* The same now, for when their memory is needed. False if there were none. */
bool context_free_dead(Context *context);
